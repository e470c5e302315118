//! What holds at every position that play reaches.
//!
//! Extents grow by one move at a time, and an end that keeps moving is given up. Bounds over params are guessed, and
//! kept where the starts meet them and no move breaks them.

use whowins_analysis::{Bound, End, Extent, Facts, Interval, Length, Order};
use whowins_rules::{BinOp, Clause, CmpOp, Cond, Data, Node, Num, PartRule, Type, UnOp};
use whowins_words::words;

use super::descent::{descent, total};
use super::givens::Givens;
use super::narrowing::narrow_codes;
use super::play::{Play, holds};
use super::questions::Report;
use crate::terms::{length, minus, settled};
use crate::{Fit, Unfit};

/// Rounds of growth before an end that still moves is given up.
const GROWING_ROUNDS: usize = 3;
const NARROWING_ROUNDS: usize = 2;
/// Play of at most so many moves is followed to its end, where nothing else bounds its numbers.
const SHORT_PLAY: f64 = 64.0;
/// No line of play is longer in a program that has the memory for its positions.
pub(super) const LONGEST_PLAY: f64 = 4e9;
/// No program has the memory for a longer one.
const LONGEST_LIST: usize = 1 << 31;
/// A coordinate of fewer values needs no bound over params.
const FEW_VALUES: f64 = 12.0;
/// With more coordinates, none is compared with another.
const MOST_COMPARED: usize = 5;

/// A position that is asked about or moved to, with what is known where that happens.
#[derive(Clone)]
pub(super) struct Arrival {
    pub facts: Facts,
    pub position: Vec<Num>,
    /// About how often it happens for one case, or from one position.
    pub count: f64,
}

#[derive(Clone)]
pub(super) struct Reach<'a> {
    givens: &'a Givens,
    play: &'a Play,
    pub starts: Vec<Arrival>,
    pub extents: Vec<Extent>,
    /// For each coordinate, an expression over params that it never passes.
    pub caps: Vec<Option<Num>>,
    /// Over the position.
    invariants: Vec<Cond>,
    /// Where there is one, all play ends. A list counts by its length.
    pub order: Option<Order>,
    /// The most moves in a line.
    pub depth: Option<f64>,
}

/// Adds the positions that `node` asks a solver about.
fn add_starts(facts: &Facts, node: Node<'_>, count: f64, starts: &mut Vec<Arrival>) {
    if !node.walk().any(Node::is_question) {
        return;
    }
    if let Node::Data(Data::Ask(_, Some(position), _)) = node {
        starts.push(Arrival {
            facts: facts.clone(),
            position: position.iter().cloned().map(Data::into_num).collect(),
            count,
        });
    }
    let (clauses, children) = (node.own_clauses(), node.children());
    add_starts_under(facts, clauses, &children[clauses.len()..], count, starts);
}

fn add_starts_under(facts: &Facts, clauses: &[Clause], nodes: &[Node<'_>], count: f64, starts: &mut Vec<Arrival>) {
    for (place, node) in clauses.iter().map(Node::from).chain(nodes.iter().copied()).enumerate() {
        let (rounds, inside) = facts.binding_count(&clauses[..place.min(clauses.len())]);
        add_starts(&inside, node, count * rounds.mean, starts);
    }
}

fn widened_range(before: &Interval, grown: &Interval) -> Interval {
    if before.is_empty() {
        return grown.clone();
    }
    Interval {
        low: if grown.low < before.low { End::Below } else { grown.low.clone() },
        high: if grown.high > before.high { End::Above } else { grown.high.clone() },
    }
}

/// `grown`, with each end that has moved taken as far as it can go.
fn widened(before: &Extent, grown: &Extent) -> Extent {
    let longer =
        |a: &Length, b: &Length| if a == b { b.clone() } else { widened_range(&a.bound.range, &b.bound.range).into() };
    match (before, grown) {
        (Extent::Number(a), Extent::Number(b)) => {
            Extent::Number(Bound { range: widened_range(&a.range, &b.range), ..b.clone() })
        }
        (Extent::Text(a, ours), Extent::Text(b, theirs)) => Extent::Text(longer(a, b), widened_range(ours, theirs)),
        (Extent::List(a, ours), Extent::List(b, theirs)) => Extent::list(longer(a, b), widened(ours, theirs)),
        (Extent::Tuple(a), Extent::Tuple(b)) => Extent::Tuple(a.iter().zip(b).map(|(a, b)| widened(a, b)).collect()),
        _ => grown.clone(),
    }
}

fn shortened(extent: &Extent, most: usize) -> Extent {
    let shorter = |Length { bound, mean }: &Length| {
        let high = bound.range.high.clone().min(End::from(most).max(bound.range.low.clone()));
        Length::from(Bound { range: Interval { high, ..bound.range.clone() }, ..bound.clone() }).averaging(*mean)
    };
    match extent {
        Extent::Text(length, codes) => Extent::Text(shorter(length), codes.clone()),
        Extent::List(length, member) => Extent::list(shorter(length), shortened(member, most)),
        Extent::Tuple(members) => Extent::Tuple(members.iter().map(|member| shortened(member, most)).collect()),
        other => other.clone(),
    }
}

fn hulls(a: &[Extent], b: &[Extent]) -> Vec<Extent> {
    a.iter().zip(b).map(|(a, b)| a.hull(b)).collect()
}

impl<'a> Reach<'a> {
    /// No bound uses what is known only after `stage`.
    pub fn new(givens: &'a Givens, play: &'a Play, report: &Report, stage: usize) -> Fit<Reach<'a>> {
        let (facts, mut starts) = (givens.facts_in_a_case(), Vec::new());
        report.answer.iter().for_each(|answer| add_starts(&facts, Node::Num(answer), 1.0, &mut starts));
        for line in &report.lines {
            let items = Vec::from_iter(line.items.iter().map(|(_, item)| Node::Data(item)));
            add_starts_under(&facts, &line.clauses, &items, 1.0, &mut starts);
        }
        let width = play.axes.len();
        let extents = vec![Extent::Nothing; width];
        let mut reach = Reach {
            givens,
            play,
            starts,
            extents,
            caps: vec![None; width],
            invariants: Vec::new(),
            order: None,
            depth: None,
        };
        // A start that is not legal is an error, and has no right answer.
        reach.starts = reach.starts.iter().filter_map(|start| reach.legal(start.clone())).collect();
        if reach.starts.is_empty() {
            return Err(Unfit::because(words!("no start within the limits is legal", "数据范围内没有合法的初始局面")));
        }

        let mut ends = vec![Interval::ALL; width];
        reach.grow(&ends);
        reach.guess_bounds(stage);
        reach.grow(&ends);
        (reach.order, reach.depth) = descent(&reach, play);
        if reach.extents.iter().any(|extent| extent.numbers().size().is_infinite() || extent.size().is_infinite()) {
            reach.bound_by_depth(&mut ends);
        }
        givens.budget.check()?;
        Ok(reach.with_lengths_up_to(LONGEST_LIST))
    }

    /// The same where no list or text is longer than `most`.
    pub fn with_lengths_up_to(&self, most: usize) -> Reach<'a> {
        Reach { extents: self.extents.iter().map(|extent| shortened(extent, most)).collect(), ..self.clone() }
    }

    /// The same, where the position is legal; `None` if it never is.
    fn legal(&self, mut arrival: Arrival) -> Option<Arrival> {
        for (axis, coordinate) in self.play.axes.iter().zip(&arrival.position).filter(|(axis, _)| axis.is_number()) {
            axis.low.iter().for_each(|low| arrival.facts.compare(coordinate, CmpOp::Ge, low));
            axis.high.iter().for_each(|high| arrival.facts.compare(coordinate, CmpOp::Le, high));
        }
        Some(arrival).filter(|arrival| !arrival.facts.is_impossible())
    }

    /// All that is known of a position beyond its extents.
    pub fn conditions(&self) -> Vec<Cond> {
        let declared = self.play.axes.iter().filter(|axis| axis.is_number()).flat_map(|axis| &axis.legality);
        declared.chain(&self.play.axioms).chain(&self.invariants).cloned().collect()
    }

    /// `facts` about the params, at a position within the extents.
    pub fn within_extents(&self, facts: &Facts) -> Facts {
        let mut facts = facts.clone();
        (0..).zip(&self.extents).for_each(|(axis, extent)| facts.learn(&Data::Var(axis), extent.clone()));
        facts
    }

    /// The same, at a position that play reaches.
    pub fn at_position(&self, facts: &Facts) -> Facts {
        let mut facts = self.within_extents(facts);
        self.conditions().iter().for_each(|condition| facts.assume(condition, true));
        facts
    }

    /// The same with a fresh allowance, for all params.
    pub fn anywhere(&self) -> Facts {
        self.at_position(&self.givens.facts.drawing_on(&self.givens.budget))
    }

    fn playing(&self) -> Facts {
        let mut facts = self.anywhere();
        self.play.endings.iter().for_each(|line| facts.assume(&line.condition, false));
        facts
    }

    /// Each part that a move may leave.
    pub fn arrivals(&self) -> Vec<Arrival> {
        let playing = self.playing();
        let mut all = Vec::new();
        for rule in &self.play.moves {
            for PartRule { each, target, .. } in &rule.parts {
                let (count, facts) = playing.binding_count(&[&rule.clauses[..], each.as_slice()].concat());
                all.extend(self.legal(Arrival { facts, position: target.clone(), count: count.mean }));
            }
        }
        all
    }

    /// Holds every score.
    pub fn scores(&self) -> Interval {
        let (anywhere, playing) = (self.anywhere(), self.playing());
        let lines = self.play.endings.iter().chain(&self.play.stuck);
        let payoffs = lines.filter_map(|line| Some(anywhere.given(&line.condition, true).range(line.payoff.as_ref()?)));
        let gains =
            self.play.moves.iter().filter_map(|rule| Some(playing.after(&rule.clauses).range(rule.gains.as_ref()?)));
        let either_way = |ranges: &mut dyn Iterator<Item = Interval>| {
            let all = ranges.fold(Interval::new(0, 0), |all, one| all.hull(&one));
            all.hull(&all.unary(UnOp::Neg))
        };
        let moves = Length::up_to(self.depth.unwrap_or(self.cells()).min(LONGEST_PLAY)).bound.range;
        either_way(&mut { gains }).binary(BinOp::Mul, &moves).binary(BinOp::Add, &either_way(&mut { payoffs }))
    }

    /// No fewer than the positions.
    fn cells(&self) -> f64 {
        self.extents.iter().map(|extent| extent.range().size()).product()
    }

    /// Of where all of `arrivals` come to.
    fn extents_of(&self, arrivals: &[Arrival], ends: &[Interval]) -> Vec<Extent> {
        let of_axis = |axis: usize| {
            let own = |Arrival { facts, position, .. }: &Arrival| {
                let value = Data::from(position[axis].clone());
                match facts.extent(&value) {
                    number @ Extent::Number(_) => Extent::number(number.range()),
                    list @ (Extent::Text(..) | Extent::List(..)) => {
                        let Length { mut bound, mean } = list.length();
                        bound.range = bound.range.meet(&facts.range(&settled(facts, &length(&value))));
                        list.with_length(Length::from(bound).averaging(mean))
                    }
                    other => other,
                }
            };
            self.confined(axis, &Extent::all(arrivals.iter().map(own)), ends)
        };
        (0..self.play.axes.len()).map(of_axis).collect()
    }

    fn confined(&self, axis: usize, extent: &Extent, ends: &[Interval]) -> Extent {
        let (facts, declared) = (&self.givens.facts, &self.play.axes[axis]);
        let low = declared.low.as_ref().map_or(End::Below, |low| facts.range(low).low);
        let highs = declared.high.iter().chain(&self.caps[axis]).map(|high| facts.range(high).high);
        let mut extent = extent.within(&Interval::new(low, highs.min().unwrap_or(End::Above)).meet(&ends[axis]));
        narrow_codes(&mut extent, &Interval::new(0, u32::from(char::MAX)));
        extent
    }

    /// The starts, and all that one move reaches from the present extents.
    fn step(&self, ends: &[Interval]) -> Vec<Extent> {
        self.extents_of(&[self.starts.clone(), self.arrivals()].concat(), ends)
    }

    fn grow(&mut self, ends: &[Interval]) {
        self.extents = self.extents_of(&self.starts, ends);
        for round in 0.. {
            let grown = hulls(&self.extents, &self.step(ends));
            if grown == self.extents || self.givens.budget.check().is_err() {
                break;
            }
            let wide =
                (0..grown.len()).map(|axis| self.confined(axis, &widened(&self.extents[axis], &grown[axis]), ends));
            self.extents = if round < GROWING_ROUNDS { grown.clone() } else { wide.collect() };
        }
        for _ in 0..NARROWING_ROUNDS {
            self.extents = self.step(ends);
        }
    }

    /// Takes `guess` as an invariant, if it is one.
    fn admit(&mut self, guess: Cond) -> bool {
        let is_met = |arrivals: &[Arrival]| {
            arrivals.iter().all(|Arrival { facts, position, .. }| {
                let values = Vec::from_iter(position.iter().cloned().map(Data::from));
                holds(&facts.drawing_on(&self.givens.budget), &self.givens.at(Node::Cond(&guess), &values).into_cond())
            })
        };
        if !is_met(&self.starts) {
            return false;
        }
        self.invariants.push(guess.clone());
        let is_kept = is_met(&self.arrivals());
        self.invariants.truncate(self.invariants.len() - usize::from(!is_kept));
        is_kept
    }

    fn guess_bounds(&mut self, stage: usize) {
        let (givens, play) = (self.givens, self.play);
        let is_wide = |axis: &usize| play.axes[*axis].is_number() && self.extents[*axis].range().size() > FEW_VALUES;
        let wide = Vec::from_iter((0..play.axes.len()).filter(is_wide));
        let measure = |param: usize| {
            if givens.kinds[param] == Type::Number { Num::Param(param) } else { length(&givens.leaf(param)) }
        };
        let mut measures = Vec::from_iter(
            givens
                .read_params()
                .into_iter()
                .filter(|&param| !matches!(givens.kinds[param], Type::Tuple(_)))
                .map(measure),
        );
        // A length comes before the count that tells it, as indices are compared with lengths.
        measures.sort_by_key(|measure| matches!(measure, Num::Param(_)));

        for _ in 0..wide.len().min(2) {
            for &axis in &wide {
                let own = self.starts.iter().map(|start| &start.position[axis]).chain(&play.axes[axis].high);
                let is_known_in_time = |cap: &&Num| {
                    let node = Node::Num(cap);
                    cap.constant().is_none()
                        && !node.uses_outer_loops()
                        && givens.stage([node]) <= stage
                        && !node.walk().any(Node::is_question)
                };
                let guesses =
                    own.chain(&measures).filter(is_known_in_time).flat_map(|cap| [minus(cap, 1), cap.clone()]);
                for cap in Vec::from_iter(guesses) {
                    if self.caps[axis].is_none() && self.admit(Num::Var(axis).compare(CmpOp::Le, cap.clone())) {
                        self.caps[axis] = Some(cap);
                    }
                }
            }
            for (&a, &b) in
                wide.iter().flat_map(|a| wide.iter().map(move |b| (a, b))).filter(|_| wide.len() <= MOST_COMPARED)
            {
                let guess = Num::Var(a).compare(CmpOp::Le, Num::Var(b));
                if a != b && !self.conditions().contains(&guess) {
                    self.admit(guess);
                }
            }
        }
    }

    /// Short play can be followed move by move. In longer play, a number that each move changes by little stays near its
    /// start, and no heap outgrows a total that no move raises.
    fn bound_by_depth(&mut self, ends: &mut [Interval]) {
        let at_start = self.extents_of(&self.starts, ends);
        if let Some(depth) = self.depth.filter(|&depth| depth <= SHORT_PLAY) {
            self.extents = at_start;
            for _ in 0..depth as usize {
                self.extents = hulls(&self.extents, &self.step(ends));
            }
            return;
        }
        let moves = Length::up_to(self.depth.unwrap_or(LONGEST_PLAY)).bound.range;
        let arrivals = self.arrivals();
        for axis in (0..ends.len()).filter(|&axis| self.play.axes[axis].is_number()) {
            let changes = arrivals
                .iter()
                .map(|Arrival { facts, position, .. }| facts.range(&minus(&position[axis], Num::Var(axis))));
            let change = changes.fold(Interval::new(0, 0), |all, one| all.hull(&one));
            ends[axis] = at_start[axis].range().binary(BinOp::Add, &change.binary(BinOp::Mul, &moves));
        }
        for (axis, declared) in self.play.axes.iter().enumerate() {
            let holds_heaps =
                declared.kind.settled() == Type::list(Type::Number) && self.extents[axis].numbers().at_least(0);
            let adds_nothing = |Arrival { facts, position, .. }: &Arrival| {
                facts.proves(
                    &total(Some(facts), &position[axis].clone().into()),
                    CmpOp::Le,
                    &total(None, &Data::Var(axis)),
                )
            };
            if holds_heaps && arrivals.iter().all(adds_nothing) {
                let start = &at_start[axis];
                ends[axis] = Interval::new(
                    0,
                    start.numbers().binary(BinOp::Mul, &start.length().bound.range).high.max(0.into()),
                );
            }
        }
        self.grow(ends);
    }
}
