//! Chooses the cases on which a solution is most likely to be wrong, with their right answers.
//!
//! Uniform sampling almost never meets a losing position of a game such as Wythoff's, so those are sought at every
//! scale: from the theorem, or by making a winning move.

use std::collections::BTreeMap;

use fastrand::Rng;
use whowins_budget::{Budget, Reservation, Stop};
use whowins_rules::format::Slot;
use whowins_rules::{Error, Int, Outcome};

use crate::answer_key::{Answer, AnswerKey};
use crate::domain::{Amount, Case, Cases, Domain, special_numbers, uniform};
use whowins_engine::Fallible;

/// Tries at one scale, and scales, that may be out of reach before the rest are left alone.
const PATIENCE: usize = 2;
/// How many values of the header and the params are tried at each scale, and how many random cases under each.
const SETTINGS: usize = 3;
const RANDOM_CASES: usize = 8;
/// The longest list in a case at the edge of the limits, and how many such long cases there are.
const LONG_LIST: usize = 200_000;
const LONG_CASES: usize = 4;

/// Why a case was chosen. Where there is no room for all, earlier kinds go first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Small,
    Edge,
    /// A loss or a draw.
    Rare,
    /// At or beside a power, a Fibonacci number or a number with many divisors.
    Special,
    Neighbour,
    Random,
}

#[derive(Clone)]
pub(crate) struct Trial {
    pub(crate) case: Case,
    pub(crate) outcomes: Vec<Outcome>,
    pub(crate) kind: Kind,
}

pub(crate) struct Sampler<'a> {
    domain: &'a Domain,
    pub(crate) answers: AnswerKey<'a>,
    /// Pays for `tried`.
    room: Reservation,
    rng: Rng,
    /// `None` where there is no answer.
    tried: BTreeMap<Case, Option<(Vec<Outcome>, Kind)>>,
    /// The least size of a case whose answer was out of reach.
    pub(crate) beyond: Option<Int>,
    misses: usize,
    /// Why some case had no right answer.
    pub(crate) fault: Option<Error>,
}

impl Domain {
    /// Whether an entry is an input of a case's own, as opposed to what the cases of one input may share.
    fn is_own(&self, index: usize) -> bool {
        let entry = &self.entries[index];
        let shared = entry.in_header && !self.layout.fields.is_empty();
        let sizes_set = self.entries.iter().any(|set| set.is_set() && set.length == Some(Amount::Read(entry.slot)));
        !shared && !sizes_set && !matches!(entry.slot, Slot::Param(_))
    }
}

impl<'a> Sampler<'a> {
    pub(crate) fn new(domain: &'a Domain, seed: u64, budget: &'a Budget) -> Sampler<'a> {
        Sampler {
            domain,
            answers: AnswerKey::new(domain, budget),
            room: budget.reservation(),
            rng: Rng::with_seed(seed),
            tried: BTreeMap::new(),
            beyond: None,
            misses: 0,
            fault: None,
        }
    }

    /// Every case that has an answer, least first; or why there is none.
    pub(crate) fn trials(&self) -> Result<Vec<Trial>, whowins_engine::Error> {
        use whowins_engine::Error;
        self.domain.check_budget()?;
        let trials = self.answered();
        if !trials.is_empty() {
            return Ok(trials);
        }
        Err(match (&self.beyond, &self.fault) {
            (Some(_), _) => {
                Error::from(Stop::Steps).reached(|| "no case within the limits could be answered".to_owned())
            }
            (None, Some(fault)) => fault.clone().into(),
            (None, None) => {
                Error::input("the limits allow no input at all", "check that each range's first end is the smaller")
            }
        })
    }

    fn answered(&self) -> Vec<Trial> {
        let trial = |(case, known): (&Case, &Option<(Vec<Outcome>, Kind)>)| {
            known.clone().map(|(outcomes, kind)| Trial { case: case.clone(), outcomes, kind })
        };
        let mut trials: Vec<Trial> = self.tried.iter().filter_map(trial).collect();
        trials.sort_by_cached_key(|trial| trial.case.size());
        trials
    }

    /// Finds the answers to `case`, and gives the last of them.
    fn add(&mut self, case: &Case, kind: Kind) -> Fallible<Option<Outcome>> {
        if !self.tried.contains_key(case) && self.misses < PATIENCE && self.domain.capacity(case).is_some() {
            let known = match self.answers.of(case)? {
                Answer::Outcomes(outcomes) => Some((outcomes, kind)),
                Answer::Illegal(fault) => {
                    self.fault.get_or_insert(fault);
                    None
                }
                Answer::OutOfReach => {
                    self.misses += 1;
                    self.beyond = self.beyond.take().into_iter().chain([case.height()]).min();
                    None
                }
            };
            // The case is copied once more when it is dealt to an input.
            self.room.grow(2 * (case.numbers() * size_of::<Int>() + size_of::<Trial>()) as u64)?;
            self.tried.insert(case.clone(), known);
        }
        let Some(Some((outcomes, known_as))) = self.tried.get_mut(case) else { return Ok(None) };
        *known_as = kind.min(*known_as);
        Ok(outcomes.last().copied())
    }

    pub(crate) fn add_small(&mut self, cases: &[Case]) -> Fallible<()> {
        self.misses = 0;
        let mut grouped: Vec<&Case> = cases.iter().collect();
        grouped.sort_by_cached_key(|case| {
            (0..case.0.len())
                .filter(|&index| !self.domain.is_own(index))
                .map(|index| &case.0[index])
                .collect::<Vec<_>>()
        });
        grouped.into_iter().try_for_each(|case| self.add(case, Kind::Small).map(drop))
    }

    /// Adds cases at every scale up to the limits, and then their edges.
    pub(crate) fn add_large(&mut self) -> Fallible<()> {
        let most = self.largest_bits();
        let mut bits = 3;
        let mut hopeless = 0;
        while hopeless < PATIENCE {
            self.misses = 0;
            self.scale(bits)?;
            hopeless += usize::from(self.misses >= PATIENCE);
            if bits >= most {
                break;
            }
            // Past machine words the scales spread out.
            bits = most.min(bits + 1 + bits.saturating_sub(56) / 8);
        }
        self.misses = if hopeless < PATIENCE { 0 } else { PATIENCE - 1 };
        self.edges()
    }

    /// The bits of the largest number that a case can ask about.
    fn largest_bits(&self) -> u64 {
        let domain = self.domain;
        let corner = domain
            .build(|index, _, low, high| if domain.entries[index].counts { low.max(&Int::ONE) } else { high }.clone());
        let mut tops = Vec::from_iter(corner.map(|case| case.height()));
        // Under `cases n in 1..top`, a count is such a number too.
        if matches!(domain.layout.cases, Cases::Each(..)) {
            let counts = domain.entries.iter().filter(|entry| entry.counts);
            tops.extend(counts.filter_map(|entry| domain.ends(entry, &Case::default(), 0)).map(|(_, high)| high));
        }
        tops.iter().max().map_or(64, Int::bits)
    }

    /// A number of about `bits` bits above `low`; sometimes a much smaller one.
    fn number(rng: &mut Rng, bits: u64, low: &Int, high: &Int) -> Int {
        let bits = if rng.u8(..5) == 0 { rng.u64(..=bits) } else { bits };
        let top = (low + &Int::ONE.shifted_left(bits)).min(high.clone());
        uniform(rng, &(low + &(&top - low).shifted_right(2)), &top)
    }

    /// A random case, with the header and the params of `setting` if that is given.
    fn random(&mut self, bits: u64, setting: Option<&Case>, param_bits: u64) -> Option<Case> {
        let domain = self.domain;
        let rng = &mut self.rng;
        domain.build(|index, item, low, high| match setting.and_then(|setting| setting.0[index].get(item)) {
            Some(kept) if !domain.is_own(index) => kept.clone(),
            _ if domain.entries[index].counts => low + rng.i64(0..6),
            _ if matches!(domain.entries[index].slot, Slot::Param(_)) => Sampler::number(rng, param_bits, low, high),
            _ => Sampler::number(rng, bits, low, high),
        })
    }

    /// Adds random, special and rare cases whose numbers have about `bits` bits.
    fn scale(&mut self, bits: u64) -> Fallible<()> {
        let shares = (0..self.domain.entries.len()).any(|index| !self.domain.is_own(index));
        for setting in 0..if shares { SETTINGS } else { 1 } {
            // Small params come first, since they keep large positions within reach.
            let Some(setting) = self.random(bits, None, [3, bits / 2, bits][setting]) else { continue };
            let mut cases: Vec<(Case, Kind)> =
                (0..RANDOM_CASES).filter_map(|_| Some((self.random(bits, Some(&setting), 0)?, Kind::Random))).collect();
            cases.extend(self.special_cases(&setting, bits).into_iter().map(|case| (case, Kind::Special)));
            for (index, (case, kind)) in cases.iter().enumerate() {
                self.probe(case, *kind, index < RANDOM_CASES / 2 || (!shares && index % 7 == 0))?;
            }
            self.by_theorem(&setting, bits)?;
        }
        Ok(())
    }

    /// Cases whose inputs lie at or beside neighbouring special numbers.
    fn special_cases(&mut self, setting: &Case, bits: u64) -> Vec<Case> {
        let domain = self.domain;
        let is_input = |&index: &usize| domain.is_own(index) && !domain.entries[index].counts;
        let inputs: Vec<usize> = (0..domain.entries.len()).filter(is_input).collect();
        // The setting with its first two inputs replaced.
        let starting = |pair: [Int; 2]| {
            let mut replacements = pair.into_iter();
            domain.altered(setting, |index, _, old| {
                let replacement = if inputs.contains(&index) { replacements.next() } else { None };
                replacement.unwrap_or(old.clone())
            })
        };
        let mut cases = Vec::new();
        for family in special_numbers(&Int::ONE.shifted_left(bits)) {
            for [smaller, larger] in family.array_windows().filter(|[_, larger]| (larger - 1).bits() == bits) {
                for pair in (-1..=1).flat_map(|first| (-1..=1).map(move |second| [larger + first, smaller + second])) {
                    let Some(case) = starting(pair) else { continue };
                    // A program may treat its two inputs differently.
                    cases.extend(swapped(domain, &case));
                    cases.push(case);
                }
            }
        }
        cases.sort();
        cases.dedup();
        cases
    }

    /// Adds `case`, and with `seek` the loss or draw that it is or that lies one move on.
    fn probe(&mut self, case: &Case, kind: Kind, seek: bool) -> Fallible<()> {
        let rare = match self.add(case, kind)? {
            Some(Outcome::Win) if seek => self.after_winning_move(case).or_else(|| self.nearby_loss(case)),
            Some(Outcome::Lose | Outcome::Draw) if seek => Some(case.clone()),
            _ => None,
        };
        rare.map_or(Ok(()), |case| self.add_rare(&case))
    }

    /// Adds `case`, and if it is not won, its neighbours.
    fn add_rare(&mut self, case: &Case) -> Fallible<()> {
        if self.add(case, Kind::Random)?.is_none_or(|outcome| outcome == Outcome::Win) {
            return Ok(());
        }
        self.add(case, Kind::Rare)?;
        for neighbour in neighbours(self.domain, case) {
            self.add(&neighbour, Kind::Neighbour)?;
        }
        Ok(())
    }

    /// Where the inputs are the position itself, the case that a winning move leaves.
    fn after_winning_move(&mut self, case: &Case) -> Option<Case> {
        let domain = self.domain;
        let game = &domain.setup.game;
        let itself = game.rules.starts_at_inputs(game.inputs.len());
        let terms = domain.questions(case).filter(|asked| itself && asked.len() == 1)?.pop()?;
        let (term, left) =
            self.answers.ask(case, |session| session.start(&terms).and_then(|sum| session.good_move(&sum))).ok()??;
        let position = left.single()?;
        domain.altered(case, |index, item, old| match domain.entries[index].slot {
            Slot::Input(input) if item == term => position.numbers()[input].clone(),
            _ => old.clone(),
        })
    }

    /// Walks the last input down a little way, to the first case that is not won.
    fn nearby_loss(&mut self, case: &Case) -> Option<Case> {
        let last = self.domain.entries.iter().rposition(|entry| matches!(entry.slot, Slot::Input(_)))?;
        let steps = if case.0[last].len() > 100 || self.rng.u8(..4) > 0 { 0 } else { 24 };
        for step in 1..=steps {
            let near = self
                .domain
                .altered(case, |index, item, old| old - if (index, item) == (last, 0) { step } else { 0 })?;
            match self.answers.of(&near).ok()? {
                Answer::Outcomes(outcomes) if outcomes.last() != Some(&Outcome::Win) => return Some(near),
                Answer::OutOfReach => return None,
                _ => {}
            }
        }
        None
    }

    /// Adds losses and draws that the theorem, if one is known by now, has at this scale.
    fn by_theorem(&mut self, setting: &Case, bits: u64) -> Fallible<()> {
        let domain = self.domain;
        let top = Int::ONE.shifted_left(bits);
        let range = |input| {
            let entry = &domain.entries[domain.find(Slot::Input(input))?];
            let (low, high) = domain.ends(entry, setting, 0).filter(|_| entry.length.is_none())?;
            Some((low.clone(), high.min(&low + &top)))
        };
        let Some(mut ranges) = (0..domain.setup.game.inputs.len()).map(range).collect::<Option<Vec<_>>>() else {
            return Ok(());
        };
        // One input is kept out of its lowest quarter, so that the case is really of this scale.
        let raised = self.rng.usize(..ranges.len());
        let (low, high) = &mut ranges[raised];
        *low = &*low + &(&*high - &*low).shifted_right(2);
        for outcome in [Outcome::Lose, Outcome::Draw] {
            let seed = self.rng.u64(..);
            let examples =
                self.answers.ask(setting, |session| Ok(session.examples(outcome, &ranges, seed, RANDOM_CASES)));
            for inputs in examples.unwrap_or_default() {
                let given = |index: usize, _, old: &Int| {
                    if let Slot::Input(input) = domain.entries[index].slot { &inputs[input] } else { old }.clone()
                };
                domain.altered(setting, given).map_or(Ok(()), |case| self.add_rare(&case))?;
            }
        }
        Ok(())
    }

    /// Adds cases whose numbers are at or beside the ends of their limits. A few of the first have the longest lists.
    fn edges(&mut self) -> Fallible<()> {
        for round in 0..64 {
            let domain = self.domain;
            let rng = &mut self.rng;
            let long = (1..=LONG_CASES).contains(&round);
            let case = domain.build(|index, _, low, high| match if round < 2 { 0 } else { rng.u8(..6) } {
                _ if domain.entries[index].counts && long => Int::from(LONG_LIST),
                _ if domain.entries[index].counts => low + rng.i64(0..3),
                _ if long && round > 1 && domain.entries[index].length.is_some() => uniform(rng, low, high),
                0..3 => high.clone(),
                3 => high - rng.i64(1..4),
                4 => low.clone(),
                _ => low + 1,
            });
            case.map_or(Ok(()), |case| self.probe(&case, Kind::Edge, true))?;
        }
        Ok(())
    }
}

/// `case` with its first two single inputs exchanged.
fn swapped(domain: &Domain, case: &Case) -> Option<Case> {
    let [a, b] =
        [0, 1].map(|input| domain.find(Slot::Input(input)).filter(|&index| domain.entries[index].length.is_none()));
    let mut other = case.clone();
    other.0.swap(a?, b?);
    domain.altered(&other, |_, _, old| old.clone())
}

/// The cases in which one of the first inputs, or all, are one more or one less. Long lists have none.
fn neighbours(domain: &Domain, case: &Case) -> Vec<Case> {
    if case.0.iter().any(|numbers| numbers.len() >= 100) {
        return Vec::new();
    }
    let is_input = |index: usize| matches!(domain.entries[index].slot, Slot::Input(_));
    let moved = |is_moved: &dyn Fn(usize, usize) -> bool| {
        [-1, 1].map(|step| domain.altered(case, |index, item, old| old + if is_moved(index, item) { step } else { 0 }))
    };
    let mut found = Vec::new();
    for input in (0..case.0.len()).filter(|&index| is_input(index)).take(4) {
        found.extend(moved(&|index, item| index == input && item == 0));
    }
    found.extend(moved(&|index, _| is_input(index)));
    found.into_iter().flatten().collect()
}
