//! The proof by remainders: few classes of positions, and the class that each move leads to.
//!
//! The table is read off one large member of each class, and then shown to hold for all its members.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use whowins_budget::Budget;
use whowins_prove::{Formulas, Goal, Proved};
use whowins_rules::{BinOp, CmpOp, Cond, Evaluator, Int, Node, Num, Outcome, Position, Sum};

const MOST_CLASSES: i64 = 40;
const MOST_MOVES: usize = 12;
/// A coordinate with at most this many values is part of the class as it is.
const FEW_VALUES: i64 = 4;
/// How far exceptions to the pattern are looked for.
const EXCEPTIONS: i64 = 200;

/// One move that the members of a class have.
pub(super) struct Arrow {
    /// What it adds to each heap; 0 for the other coordinates.
    pub shift: Vec<i64>,
    pub class: Vec<i64>,
    /// That class's `Outcome as i64`, or its Grundy value.
    pub value: i64,
}

pub(super) struct Class {
    pub key: Vec<i64>,
    pub value: i64,
    /// No member has any other move. For Grundy values, every member has them all.
    pub arrows: Vec<Arrow>,
    /// The arrow that keeps a win or a draw from every member that is in play.
    pub good: Option<usize>,
}

/// A verified table.
pub(super) struct Classes {
    /// What tells the classes apart: one expression for each coordinate.
    pub keys: Vec<Num>,
    /// The heap, and the size below which the table does not apply.
    pub from: Option<(usize, i64)>,
    pub rows: Vec<Class>,
}

struct Builder<'a> {
    theorem: &'a Proved,
    formulas: &'a Formulas,
    budget: &'a Budget,
    modulus: i64,
    /// The coordinates without bound.
    heaps: Vec<usize>,
    keys: Vec<Num>,
}

/// The least common multiple of the moduli in `formulas`, if it makes few classes.
fn modulus(formulas: &Formulas) -> Option<i64> {
    let conditions = formulas.lose.iter().chain(&formulas.draw).map(Node::Cond);
    let mut multiple = Int::ONE;
    for node in conditions.chain(formulas.grundy.iter().map(Node::Num)).flat_map(Node::walk) {
        if let Node::Num(Num::Binary(BinOp::Mod, _, modulus, _)) = node
            && let Some(modulus) = modulus.constant()
        {
            (multiple, _) = (&multiple * modulus).div_mod(&multiple.gcd(modulus))?;
        }
    }
    multiple.to_i64().filter(|multiple| (2..=MOST_CLASSES).contains(multiple))
}

impl Builder<'_> {
    fn value(&self, position: &[i64]) -> Option<i64> {
        let sum = Sum::of(Position::new(&Vec::from_iter(position.iter().map(|&value| Int::from(value)))));
        match self.theorem.goal() {
            Goal::Grundy => self.theorem.grundy(&sum, self.budget).ok()??.to_i64(),
            Goal::Outcome => Some(self.theorem.outcome(&sum, self.budget).ok()?? as i64),
        }
    }

    /// `position` with each heap changed.
    fn with_heaps(&self, position: &[i64], change: impl Fn(usize, i64) -> i64) -> Vec<i64> {
        position
            .iter()
            .enumerate()
            .map(|(at, &value)| if self.heaps.contains(&at) { change(at, value) } else { value })
            .collect()
    }

    /// Where the moves from `member` lead, if they are few and none splits.
    fn targets(&self, member: &[i64]) -> Option<BTreeSet<Vec<i64>>> {
        let position = Vec::from_iter(member.iter().map(|&value| Int::from(value)));
        let mut evaluator = Evaluator::new(self.theorem.instance(), self.budget);
        let mut targets = BTreeSet::new();
        let mut suits = true;
        if evaluator.ending(Position::new(&position)).ok()?.is_none() {
            let note = |left: &Sum| {
                let target = left.single().and_then(|target| target.numbers().iter().map(Int::to_i64).collect());
                suits = target.is_some();
                targets.extend(target);
                suits &= targets.len() <= MOST_MOVES;
                Ok(if suits { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            };
            evaluator.each_move(Position::new(&position), note).ok()?;
        }
        suits.then_some(targets)
    }

    /// A row as one large member of the class shows it.
    fn class(&self, key: Vec<i64>) -> Option<Class> {
        let member = self.with_heaps(&key, |_, residue| residue + 1000 * self.modulus);
        let arrow = |target: &Vec<i64>| {
            let shift = |at: usize| if self.heaps.contains(&at) { target[at] - member[at] } else { 0 };
            let class = self.with_heaps(target, |_, heap| heap % self.modulus);
            Some(Arrow { shift: (0..key.len()).map(shift).collect(), class, value: self.value(target)? })
        };
        let arrows = self.targets(&member)?.iter().rev().map(arrow).collect::<Option<_>>()?;
        Some(Class { value: self.value(&member)?, key, arrows, good: None })
    }

    /// The members of a class whose first heap is at least `least`.
    fn members(&self, class: &Class, least: i64) -> Cond {
        let tests = self.keys.iter().zip(&class.key).map(|(key, &value)| key.clone().compare(CmpOp::Eq, value));
        Cond::all(tests.chain([Num::Var(self.heaps[0]).compare(CmpOp::Ge, least)]))
    }

    /// Over a position and a target: the move is this arrow.
    fn is(&self, arrow: &Arrow) -> Cond {
        let width = self.keys.len();
        let wanted = |at: usize| {
            if self.heaps.contains(&at) { Num::Var(at).op(BinOp::Add, arrow.shift[at]) } else { arrow.class[at].into() }
        };
        Cond::all((0..width).map(|at| Num::Var(width + at).compare(CmpOp::Eq, wanted(at))))
    }

    /// The positions that the formulas give this value.
    fn valued(&self, value: i64) -> Option<Cond> {
        if self.theorem.goal() == Goal::Grundy {
            return Some(self.formulas.grundy.clone()?.compare(CmpOp::Eq, value));
        }
        let lose = self.formulas.lose.clone()?;
        let draw = self.formulas.draw.clone()?;
        [Cond::any([lose.clone(), draw.clone()]).negated(), lose, draw].into_iter().nth(value as usize)
    }

    /// Shows one row for the members from `least` on, and finds its good move.
    fn verify(&self, class: &mut Class, least: i64) -> bool {
        let Builder { theorem, budget, .. } = self;
        let members = self.members(class, least);
        let is_listed = Cond::any(class.arrows.iter().map(|arrow| self.is(arrow)));
        if !theorem.every_move(&members, &is_listed, budget) {
            return false;
        }
        if class.arrows.is_empty() {
            return true;
        }
        let all_have = |arrow: &Arrow| theorem.some_move(&members, &self.is(arrow), budget);
        if theorem.goal() == Goal::Grundy {
            return class.arrows.iter().all(all_have) && theorem.in_play(&members, budget);
        }
        let outcome = Outcome::ALL[class.value as usize];
        if outcome != Outcome::Lose {
            class.good =
                class.arrows.iter().position(|arrow| arrow.value == outcome.opposite() as i64 && all_have(arrow));
        }
        outcome == Outcome::Lose || class.good.is_some()
    }

    /// With one heap: the size from which every class has one value, as far as a look shows.
    fn settled(&self, rows: &[Class]) -> i64 {
        let odd = |class: &Class, turns: i64| {
            let member = self.with_heaps(&class.key, |_, residue| residue + turns * self.modulus);
            (self.value(&member) != Some(class.value)).then_some(member[self.heaps[0]] + 1)
        };
        let exceptions =
            rows.iter().flat_map(|class| (0..EXCEPTIONS / self.modulus).filter_map(move |turns| odd(class, turns)));
        exceptions.max().filter(|_| self.heaps.len() == 1).unwrap_or(0)
    }
}

/// The table for a theorem's goal, if its formulas over a position depend on few remainders and its moves are few.
pub(super) fn find(theorem: &Proved, formulas: &Formulas, budget: &Budget) -> Option<Classes> {
    // Which moves are legal may depend on finer remainders than the result does.
    let least = modulus(formulas)?;
    (1..=MOST_CLASSES / least).find_map(|times| modulo(least * times, theorem, formulas, budget))
}

fn modulo(modulus: i64, theorem: &Proved, formulas: &Formulas, budget: &Budget) -> Option<Classes> {
    let mut heaps = Vec::new();
    let mut keys = Vec::new();
    let mut classes = vec![Vec::new()];
    for (at, bounds) in theorem.instance().bounds().iter().enumerate() {
        let (low, high) = match &bounds.high {
            Some(high) => (bounds.low.to_i64()?, high.to_i64()?),
            None => (0, modulus - 1),
        };
        heaps.extend(bounds.high.is_none().then_some(at));
        keys.push(if bounds.high.is_none() { Num::Var(at).op(BinOp::Mod, modulus) } else { Num::Var(at) });
        if (bounds.high.is_some() && high - low >= FEW_VALUES) || classes.len() as i64 * (high - low + 1) > MOST_CLASSES
        {
            return None;
        }
        classes = classes.iter().flat_map(|key| (low..=high).map(move |value| [&key[..], &[value]].concat())).collect();
    }
    let heap = *heaps.first()?;
    let builder = Builder { theorem, formulas, budget, modulus, heaps, keys };
    let mut rows = classes.into_iter().map(|key| builder.class(key)).collect::<Option<Vec<_>>>()?;

    let settled = builder.settled(&rows);
    for class in &rows {
        if !theorem.implies(&builder.members(class, settled), &builder.valued(class.value)?, budget) {
            return None;
        }
    }
    // From `settled + reach` on, no move leaves the sizes at which the classes are uniform.
    let reach = rows.iter().flat_map(|class| &class.arrows).map(|arrow| -arrow.shift[heap]).fold(0, i64::max);
    let from_zero = (settled == 0).then_some(0);
    let past_exceptions = (builder.heaps.len() == 1).then_some(settled + reach);
    let holds_from = |&least: &i64| rows.iter_mut().all(|class| builder.verify(class, least));
    let least = from_zero.into_iter().chain(past_exceptions).find(holds_from)?;
    Some(Classes { keys: builder.keys, from: (least > 0).then_some((heap, least)), rows })
}

#[cfg(test)]
mod tests {
    use whowins_rules::Instance;
    use whowins_rules::Position;
    use whowins_table::{Solver, Wanted};

    use super::*;

    /// Holds every row against the rules and a table, on all small members.
    fn check(instance: &Instance, goal: Goal, classes: &Classes) {
        let budget = whowins_testkit::budget();
        let mut evaluator = Evaluator::new(instance, &budget);
        let mut solver = Solver::new(instance, &budget);
        let mut value = |sum: &Sum| match solver.value(sum, Wanted::GRUNDY, &budget).unwrap() {
            value if goal == Goal::Grundy => value.grundy.unwrap() as i64,
            value => value.outcome as i64,
        };
        let modulus =
            |key: &Num| if let Num::Binary(_, _, by, _) = key { by.constant().unwrap().to_i64().unwrap() } else { 0 };
        for (class, turns) in classes.rows.iter().flat_map(|class| (0..16).map(move |turns| (class, turns))) {
            let heap = |(at, key): (usize, &Num)| class.key[at] + modulus(key) * [turns % 4, turns / 4][at % 2];
            let member: Vec<i64> = classes.keys.iter().enumerate().map(heap).collect();
            if classes.from.is_some_and(|(heap, least)| member[heap] < least) {
                continue;
            }
            let position = Vec::from_iter(member.iter().map(|&value| Int::from(value)));
            assert_eq!(value(&Sum::of(Position::new(&position))), class.value);
            let target = |arrow: &Arrow| {
                let coordinate = |at: usize| {
                    if modulus(&classes.keys[at]) > 0 { member[at] + arrow.shift[at] } else { arrow.class[at] }
                };
                Sum::of(Position::new(&Vec::from_iter((0..member.len()).map(coordinate).map(Int::from))))
            };
            let moves = evaluator.moves(Position::new(&position)).unwrap();
            for left in &moves {
                assert_eq!(class.arrows.iter().find(|arrow| target(arrow) == *left).unwrap().value, value(left));
            }
            assert!(goal != Goal::Grundy || moves.len() == class.arrows.len());
            assert!(moves.is_empty() || class.good.is_none_or(|good| moves.contains(&target(&class.arrows[good]))));
        }
    }

    #[test]
    fn the_tables_of_random_games_are_true_of_their_small_positions() {
        let mut random = fastrand::Rng::with_seed(6);
        let mut tables = 0;
        for round in 0..60 {
            let rules = whowins_testkit::heap_game(&mut random);
            let instance = Instance::parse(&rules, &whowins_testkit::budget()).unwrap();
            let budget = whowins_testkit::budget().with_steps(30_000_000);
            let goal = if round % 2 == 0 && instance.has_grundy_values() { Goal::Grundy } else { Goal::Outcome };
            let Ok(theorem) = whowins_prove::find_theorem(&instance, goal, &budget) else { continue };
            if let Some(classes) = find(&theorem, &theorem.position_formulas(&budget), &budget) {
                check(&instance, goal, &classes);
                tables += 1;
            }
        }
        assert!(tables >= 10, "{tables}");
    }
}
