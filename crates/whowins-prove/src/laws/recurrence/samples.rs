//! A few small positions of a family, with their moves.

use std::ops::ControlFlow;

use fastrand::Rng;
use whowins_budget::{Budget, Stop};
use whowins_rules::{Calculator, Cond, Error, Family, Int, MoveRule, Node, Num, ParamValue};
use whowins_verify::laws::{Entailment, Play, entails};

/// Values for the free params, which are used in turn. The first few lists that keep the premises give the members.
const SETTINGS: [[i64; 3]; 7] = [[2, 3, 5], [3, 2, 1], [1, 4, 2], [14, 2, 3], [2, 15, 3], [5, 5, 5], [0, 0, 0]];
const MEMBERS: usize = 5;
const POSITIONS: usize = 60;
/// Most coordinates are below this, and a few are below seven times as much.
const SMALL: i64 = 14;
/// A position whose moves take longer to list is left out.
const LISTING_STEPS: u64 = 10_000;
/// For the search for one counterexample.
const DOUBTING_STEPS: u64 = 1_000_000;

/// A legal move.
pub(super) struct Move {
    pub rule: usize,
    /// Those of the rule's loop variables.
    pub values: Vec<Int>,
    pub target: Vec<Int>,
}

/// A legal position of a member.
#[derive(Clone)]
pub(super) struct Point {
    member: usize,
    /// The coordinates, and any further variables.
    pub variables: Vec<Int>,
}

/// Evaluates expressions at points. An error in one counts as no value.
pub(super) struct Lab<'a> {
    pub play: &'a Play,
    pub family: &'a Family,
    budget: &'a Budget,
    rules: Vec<MoveRule>,
    members: Vec<(Vec<ParamValue>, Calculator)>,
    pub rng: Rng,
}

/// What the rules do at a position.
pub(super) enum Listing {
    Moves(Vec<Move>),
    Ended,
    Error,
    TooLong,
}

fn known<T>(result: Result<T, Error>) -> Result<Option<T>, Stop> {
    match result {
        Err(Error::Stop(stop)) => Err(stop),
        result => Ok(result.ok()),
    }
}

impl<'a> Lab<'a> {
    /// `None` where no small params keep the premises.
    pub fn new(play: &'a Play, given: &[Cond], budget: &'a Budget) -> Result<Option<Lab<'a>>, Stop> {
        let family = play.family();
        let with = |values: &[i64; 3]| {
            let mut params = family.first().params().to_vec();
            for (&index, &value) in family.free().iter().zip(values.iter().cycle()) {
                params[index] = ParamValue::Number(value.into());
            }
            params
        };
        let mut members: Vec<(Vec<ParamValue>, Calculator)> = Vec::new();
        for params in SETTINGS.iter().map(with).chain([family.first().params().to_vec()]) {
            let mut calculator = Calculator::new(&params, budget);
            let is_new = members.len() < MEMBERS && members.iter().all(|(known, _)| *known != params);
            if is_new && known(calculator.cond(&Cond::all(given.iter().cloned())))? == Some(true) {
                members.push((params, calculator));
            }
        }
        let rules = play.rules().iter().map(MoveRule::tightened).collect();
        Ok((!members.is_empty()).then(|| Lab { play, family, budget, rules, members, rng: Rng::with_seed(5) }))
    }

    pub fn num(&mut self, term: &Num, point: &Point) -> Result<Option<Int>, Stop> {
        self.budget.meter().tick(8)?;
        known(self.members[point.member].1.at(&point.variables).num(term))
    }

    pub fn nums(&mut self, terms: &[Num], point: &Point) -> Result<Option<Vec<Int>>, Stop> {
        terms.iter().map(|term| self.num(term, point)).collect()
    }

    pub fn holds(&mut self, test: &Cond, point: &Point) -> Result<bool, Stop> {
        self.budget.meter().tick(20)?;
        Ok(known(self.members[point.member].1.at(&point.variables).cond(test))? == Some(true))
    }

    /// A point with that many variables at which all of `given` hold and `goal` does not, if one is soon found.
    pub fn counterexample(&mut self, given: &[Cond], goal: &Cond, variables: usize) -> Result<Option<Point>, Stop> {
        let Ok(Entailment::Doubt(doubt)) = entails(given, goal, &self.budget.with_steps(DOUBTING_STEPS)) else {
            return self.budget.check().map(|()| None);
        };
        let mut params = self.members[0].0.clone();
        for (index, value) in doubt.params {
            params[index] = ParamValue::Number(value);
        }
        let calculator = Calculator::new(&params, self.budget);
        self.members.push((params, calculator));
        let variables = (0..variables).map(|index| doubt.variables.get(&index).cloned().unwrap_or_default()).collect();
        let point = Point { member: self.members.len() - 1, variables };
        Ok(self.holds(&Cond::all(given.iter().cloned().chain([goal.clone().negated()])), &point)?.then_some(point))
    }

    /// The constants of the rules from 2 on, each once.
    pub fn constants(&self) -> Vec<Int> {
        let all = self.family.rules().nodes().flat_map(Node::constants).map(Int::abs);
        let mut constants: Vec<Int> = all.filter(|value| *value > Int::ONE).collect();
        constants.sort_unstable();
        constants.dedup();
        constants
    }

    /// Legal positions. Some have a coordinate at its least, and some one beyond the greatest constant of the rules.
    pub fn positions(&mut self) -> Result<Vec<Point>, Stop> {
        let family = self.family;
        let scale = self.constants().pop().map_or(Int::from(SMALL), |greatest| greatest.max(SMALL.into()));
        let mut points = Vec::new();
        'points: for index in 0..POSITIONS {
            let mut point = Point { member: index % self.members.len(), variables: Vec::new() };
            let large = self.rng.usize(..4 * family.width());
            for (coordinate, range) in family.ranges().iter().enumerate() {
                let small = if self.rng.u8(..4) == 0 { self.rng.i64(0..2) } else { self.rng.i64(0..SMALL) };
                let offset = &(&scale * if coordinate == large { self.rng.i64(1..7) } else { 0 }) + small;
                let Some(low) = self.num(&range.low, &point)? else { continue 'points };
                let offset = match range.high.as_ref().map(|high| self.num(high, &point)).transpose()? {
                    None => offset,
                    Some(Some(high)) if high >= low => offset.div_mod(&(&(&high - &low) + 1)).unwrap_or_default().1,
                    Some(_) => continue 'points,
                };
                point.variables.push(&low + &offset);
            }
            points.push(point);
        }
        Ok(points)
    }

    /// What the rules do where the variables of `point` are the position.
    pub fn listing(&mut self, point: &Point) -> Result<Listing, Stop> {
        let calculator = &mut Calculator::new(&self.members[point.member].0, &self.budget.with_steps(LISTING_STEPS));
        match self.list(calculator.at(&point.variables)) {
            Ok(listing) => Ok(listing),
            Err(Error::Input(_)) => Ok(Listing::Error),
            Err(Error::Stop(_)) => self.budget.check().map(|()| Listing::TooLong),
        }
    }

    fn list(&self, calculator: &mut Calculator) -> Result<Listing, Error> {
        for ending in &self.family.rules().endings {
            if calculator.cond(&ending.condition)? {
                return Ok(Listing::Ended);
            }
        }
        let mut moves = Vec::new();
        for (index, rule) in self.rules.iter().enumerate() {
            let target = rule.single().unwrap_or_default();
            let is_legal = self.family.is_legal(target);
            let locals: Vec<Num> = self.play.slots(index).into_iter().map(Num::Local).collect();
            let _ = calculator.run(&rule.clauses, &mut |calculator| {
                if calculator.cond(&is_legal)? {
                    let mut all =
                        |terms: &[Num]| terms.iter().map(|term| calculator.num(term)).collect::<Result<_, _>>();
                    moves.push(Move { rule: index, values: all(&locals)?, target: all(target)? });
                }
                Ok(ControlFlow::Continue(()))
            })?;
        }
        Ok(Listing::Moves(moves))
    }
}

impl Point {
    /// Other variables, under the same params.
    pub fn with(&self, variables: Vec<Int>) -> Point {
        Point { member: self.member, variables }
    }
}

/// A position and its moves. There are none where an ending holds.
pub(super) struct Sample {
    pub point: Point,
    pub moves: Vec<Move>,
}

/// The samples of a family.
pub(super) struct Survey {
    pub samples: Vec<Sample>,
    /// The coordinates that must be positive for the rules to be no error.
    pub positive: Vec<usize>,
}

/// `None` where the rules are an error at a sample without a 0.
pub(super) fn survey(lab: &mut Lab<'_>) -> Result<Option<Survey>, Stop> {
    let mut samples = Vec::new();
    let mut errors: Vec<Vec<usize>> = Vec::new();
    for point in lab.positions()? {
        match lab.listing(&point)? {
            Listing::Moves(moves) => samples.push(Sample { point, moves }),
            Listing::Ended => samples.push(Sample { point, moves: Vec::new() }),
            Listing::Error => {
                errors.push((0..point.variables.len()).filter(|&at| point.variables[at].is_zero()).collect())
            }
            Listing::TooLong => {}
        }
    }
    let mut positive = Vec::new();
    errors.sort_by_key(Vec::len);
    for zeros in errors {
        if zeros.is_empty() {
            return Ok(None);
        }
        if !zeros.iter().any(|zero| positive.contains(zero)) {
            positive.extend(zeros);
        }
    }
    positive.sort_unstable();
    samples.retain(|sample| positive.iter().all(|&at| !sample.point.variables[at].is_zero()));
    Ok(Some(Survey { samples, positive }))
}
