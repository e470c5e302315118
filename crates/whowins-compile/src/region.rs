//! A region that play never leaves: a range for each coordinate, and bounds such as `l <= r` on their differences.
//!
//! The moves are lowered over a region to see where they lead. It is widened until they stay inside, and then narrowed to
//! what they reach. Programs still check each target wherever they cannot see that it is inside.

use crate::Refusal;
use crate::builder::{Builder, NO_NUMBER, NUMBERS, Range, Word};
use crate::forms::{Form, legal_numbers};
use crate::lower::{Lowered, Lowerer, Move, Visitor};
use crate::sweep::most_plies;
use crate::workshop::Workshop;

/// With more number variables than this, their differences are not bounded.
const MOST_COMPARED: usize = 4;
/// The greatest bound on a difference that is tried: `l <= r + 1` holds of ends that are both included.
const WIDEST_GAP: i64 = 1;
/// How often all sides together may grow before each goes to its limit, and how often the region is narrowed.
const MOST_WIDENINGS: usize = 8;
const NARROWINGS: usize = 2;

/// `lower - higher <= gap`, of two coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Order {
    pub lower: usize,
    pub higher: usize,
    pub gap: i64,
    /// Whether it holds by itself, as that of the ends of a slice does.
    is_given: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub sides: Vec<Range>,
    pub orders: Vec<Order>,
    /// Whether play stays inside from anywhere in it, and not only from the starts.
    pub is_closed: bool,
}

/// What the moves do over a region.
pub(crate) struct Survey {
    /// For each coordinate, the lowest target that is below the position's own, and the highest that is above it.
    reached: Vec<Range>,
    /// For each order, the greatest difference at a target.
    gaps: Vec<i64>,
    /// For each coordinate, the hull of the constants that it is tested for.
    thresholds: Vec<Range>,
    /// For each kind of move, what it adds to each coordinate.
    pub steps: Vec<Vec<Range>>,
    pub gains: Range,
    pub payoffs: Range,
    pub may_fail: bool,
    /// A bound on how often the code for one kind of move runs at one position.
    pub rounds: u64,
}

/// Bounds on a word of a target, and on how far it is from the same word of the position.
fn bounds_and_step(code: &mut Builder, own: Word, target: Word) -> (Range, Range) {
    let step = code.minus(target, own);
    let (own, step) = (code.range(own), code.range(step));
    let by_step = Range::words(own.low.saturating_add(step.low), own.high.saturating_add(step.high));
    (code.range(target).meet(&by_step), step)
}

impl Order {
    fn difference(&self, code: &mut Builder, coordinates: &[Word]) -> Word {
        code.minus(coordinates[self.lower], coordinates[self.higher])
    }
}

impl Region {
    /// The least region around some starts, with the orders that are worth a try.
    fn around(starts: &[Range], forms: &[Form]) -> Region {
        let (mut numbers, mut orders, mut first) = (Vec::new(), Vec::new(), 0);
        for form in forms {
            match form {
                Form::Number => numbers.push(first),
                Form::Slice(_) => orders.push(Order { lower: first, higher: first + 1, gap: 0, is_given: true }),
                _ => {}
            }
            first += form.limits(NO_NUMBER).len();
        }
        numbers.truncate(if numbers.len() <= MOST_COMPARED { MOST_COMPARED } else { 0 });
        for (&lower, &higher) in numbers.iter().flat_map(|a| numbers.iter().map(move |b| (a, b))) {
            let gap = (starts[lower].high - starts[higher].low).max(0);
            orders.extend((lower != higher && gap <= WIDEST_GAP).then_some(Order {
                lower,
                higher,
                gap,
                is_given: false,
            }));
        }
        Region { sides: starts.to_vec(), orders, is_closed: true }
    }

    pub fn contains(&self, coordinates: &[i64]) -> bool {
        self.sides.iter().zip(coordinates).all(|(side, coordinate)| side.contains(coordinate))
            && self.orders.iter().all(|order| coordinates[order.lower] - coordinates[order.higher] <= order.gap)
    }

    /// Makes the state variables stand for a position of the region.
    pub fn enter(&self, lowerer: &mut Lowerer<'_>, own: &[Word]) -> Lowered<()> {
        for order in &self.orders {
            let difference = order.difference(&mut lowerer.code, own);
            lowerer.code.assume_at_most(difference, order.gap);
        }
        let values = lowerer.decode(own)?;
        lowerer.enter(values);
        Ok(())
    }

    /// Fails unless a target is inside.
    pub fn confine(&self, code: &mut Builder, own: &[Word], target: &[Word]) {
        for ((side, &own), &target) in self.sides.iter().zip(own).zip(target).filter(|((_, own), target)| own != target)
        {
            let (bounds, _) = bounds_and_step(code, own, target);
            if bounds.low < side.low {
                code.check_at_most(side.low, target);
            }
            if bounds.high > side.high {
                code.check_at_most(target, side.high);
            }
        }
        for order in self.orders.iter().filter(|order| !order.is_given) {
            let difference = order.difference(code, target);
            code.check_at_most(difference, order.gap);
        }
    }

    fn survey(&self, shop: &mut Workshop) -> Lowered<Survey> {
        let instance = shop.instance.clone();
        let mut lowerer = Lowerer::new(shop);
        let own: Vec<Word> = self.sides.iter().map(|&side| lowerer.code.unknown(side)).collect();
        let mut surveyor = Surveyor { region: self, own: &own, survey: Survey::of_nothing(self) };
        self.enter(&mut lowerer, &own)?;
        let (over, mut payoffs) = (lowerer.code.label(), Range::words(0, 0));
        let mut note = |lowerer: &mut Lowerer<'_>, lead: Word| payoffs = payoffs.hull(&lowerer.code.range(lead));
        lowerer.endings(&instance.rules().endings, over, &mut note)?;
        lowerer.moves(&mut surveyor)?;
        lowerer.endings(&instance.rules().stuck, over, &mut note)?;
        let mut survey = Survey { payoffs, may_fail: lowerer.code.may_fail(), ..surveyor.survey };
        for &(word, constant) in &lowerer.code.thresholds {
            if let Some(coordinate) = own.iter().position(|own| *own == word) {
                survey.thresholds[coordinate] = survey.thresholds[coordinate].hull(&Range::words(constant, constant));
            }
        }
        Ok(survey)
    }

    /// Makes room for what a survey found, and says whether that was needed. A side grows as far as it must the first two times,
    /// then to a threshold, and then to its limit.
    fn widen(&mut self, survey: &Survey, limits: &[Range], growths: &mut [[u8; 2]]) -> bool {
        let before = self.clone();
        for (index, side) in self.sides.iter_mut().enumerate() {
            let (reached, tested, limit) = (survey.reached[index], survey.thresholds[index], limits[index]);
            let has_thresholds = !tested.is_empty();
            let [lower, higher] = &mut growths[index];
            if reached.low < side.low {
                let choices = [
                    reached.low,
                    reached.low,
                    if has_thresholds && tested.low <= reached.low { tested.low } else { limit.low },
                ];
                side.low = choices.get(usize::from(*lower)).map_or(limit.low, |&low| low.max(limit.low));
                *lower += u8::from(side.low > limit.low);
            }
            if reached.high > side.high {
                let choices = [
                    reached.high,
                    reached.high,
                    if has_thresholds && tested.high >= reached.high { tested.high } else { limit.high },
                ];
                side.high = choices.get(usize::from(*higher)).map_or(limit.high, |&high| high.min(limit.high));
                *higher += u8::from(side.high < limit.high);
            }
        }
        let wider = |(order, &gap): (&Order, &i64)| match order.is_given {
            true => Some(*order),
            false => (gap <= WIDEST_GAP).then_some(Order { gap: gap.max(order.gap), ..*order }),
        };
        self.orders = before.orders.iter().zip(&survey.gaps).filter_map(wider).collect();
        *self != before
    }

    /// Where other coordinates bound the length of play, a side without an end reaches only so many steps from the starts.
    fn bound_by_plies(&mut self, starts: &[Range], survey: &Survey) {
        let Some(plies) = most_plies(self, &survey.steps) else { return };
        for (index, side) in self.sides.iter_mut().enumerate().filter(|(_, side)| is_open(**side)) {
            let step = survey.steps.iter().fold(Range::words(0, 0), |all, step| all.hull(&step[index]));
            let far = |start: i64, step: i64| start.saturating_add(step.saturating_mul(plies));
            let bounded =
                side.meet(&Range::words(far(starts[index].low, step.low), far(starts[index].high, step.high)));
            self.is_closed &= bounded == *side;
            *side = bounded;
        }
    }

    /// A region around a box of starts, and a survey that covers it.
    pub fn find(starts: &[Range], shop: &mut Workshop) -> Result<(Region, Survey), Refusal> {
        let limits = limits(shop);
        let mut region = Region::around(starts, &shop.forms);
        let mut growths = vec![[0; 2]; limits.len()];
        let kinds = shop.forms.iter().flat_map(|form| form.limits(NO_NUMBER).into_iter().map(move |_| form));
        let kinds: Vec<Form> = kinds.cloned().collect();
        for ((side, limit), form) in region.sides.iter_mut().zip(&limits).zip(&kinds) {
            if !matches!(form, Form::Number | Form::Cells(_)) {
                *side = *limit;
            }
        }
        let mut survey = region.survey(shop)?;
        for round in 1.. {
            if round == MOST_WIDENINGS {
                growths.fill([3; 2]);
            }
            if !region.widen(&survey, &limits, &mut growths) {
                break;
            }
            survey = region.survey(shop)?;
        }
        for round in 1..=NARROWINGS {
            let before = region.clone();
            for (index, side) in
                region.sides.iter_mut().enumerate().filter(|(index, _)| !matches!(kinds[*index], Form::Interned))
            {
                let reached = survey.reached[index];
                *side =
                    side.meet(&Range::words(starts[index].low.min(reached.low), starts[index].high.max(reached.high)));
            }
            if region == before || round == NARROWINGS {
                break;
            }
            survey = region.survey(shop)?;
        }
        region.bound_by_plies(starts, &survey);
        let sides = &region.sides;
        region.orders.retain(|order| sides[order.lower].high - sides[order.higher].low > order.gap);
        Ok((region, survey))
    }
}

/// Whether no end was found for a side.
pub(crate) fn is_open(side: Range) -> bool {
    side.low < NUMBERS.low / 2 || side.high > NUMBERS.high / 2
}

/// All that each coordinate can be.
pub(crate) fn limits(shop: &Workshop) -> Vec<Range> {
    shop.forms
        .iter()
        .zip(shop.instance.bounds())
        .flat_map(|(form, bounds)| form.limits(legal_numbers(bounds)))
        .collect()
}

impl Survey {
    fn of_nothing(region: &Region) -> Survey {
        Survey {
            reached: vec![Range::words(i64::MAX, i64::MIN); region.sides.len()],
            gaps: vec![0; region.orders.len()],
            thresholds: vec![NO_NUMBER; region.sides.len()],
            steps: Vec::new(),
            gains: Range::words(0, 0),
            payoffs: Range::words(0, 0),
            may_fail: false,
            rounds: 0,
        }
    }
}

struct Surveyor<'a> {
    region: &'a Region,
    own: &'a [Word],
    survey: Survey,
}

impl Visitor for Surveyor<'_> {
    fn single(&mut self, lowerer: &mut Lowerer<'_>, made: &Move) -> Lowered<()> {
        self.survey.gains = self.survey.gains.hull(&lowerer.code.range(made.gain));
        self.part(lowerer, &made.target);
        Ok(())
    }

    fn begin_split(&mut self, _: &mut Lowerer<'_>) {}

    fn part(&mut self, lowerer: &mut Lowerer<'_>, target: &[Word]) {
        let mut steps = Vec::new();
        for ((reached, &own), &target) in self.survey.reached.iter_mut().zip(self.own).zip(target) {
            let (bounds, step) = bounds_and_step(&mut lowerer.code, own, target);
            reached.low = reached.low.min(if step.low < 0 { bounds.low } else { i64::MAX });
            reached.high = reached.high.max(if step.high > 0 { bounds.high } else { i64::MIN });
            steps.push(step);
        }
        self.survey.steps.push(steps);
        self.survey.rounds = self.survey.rounds.max(lowerer.code.passes_since(0));
        for (order, gap) in self.region.orders.iter().zip(&mut self.survey.gaps) {
            let difference = order.difference(&mut lowerer.code, target);
            *gap = lowerer.code.range(difference).high.max(*gap);
        }
    }

    fn finish_split(&mut self, _: &mut Lowerer<'_>) {}
}
