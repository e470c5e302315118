//! What arithmetic can tell of the moves, given a formula: which are good, without trying each, and whether all descend.

use whowins_budget::Budget;
use whowins_rules::{BinOp, Calculator, CmpOp, Cond, Error, Family, Num, Outcome, ParamValue, Position, Sum};
use whowins_verify::laws::{Entailment, Formula, FormulaLaw, Move, Part, Play, Statement, entails};

/// Some moves, each as the index of a part and what replaces one copy of it.
pub type Moves = Vec<(usize, Sum)>;

/// So many rounds of a rule that arithmetic cannot rule out may be no new good move.
const MOST_MISSES: usize = 8;

/// The same of another position.
fn at(position: &[Num]) -> impl Fn(&Num) -> Option<Num> {
    |leaf| if let Num::Var(index) = leaf { position.get(*index).cloned() } else { None }
}

/// Whether every move is shown to lower the ranking, as only the winner's must for a law about outcomes.
pub fn all_play_ends(law: &FormulaLaw, budget: &Budget) -> bool {
    let (induction, play) = (law.induction(), law.induction().play());
    let lowers = |rule| {
        let Move { is_legal, parts } = induction.any_move(rule);
        let [Part { target, .. }] = &parts[..] else { return false };
        let is_lower = law.ranking().0.iter().rfold(Cond::Const(false), |later, rank| {
            let is = |op| rank.substitute(&at(target)).compare(op, rank.clone());
            Cond::any([
                Cond::all([is(CmpOp::Lt), rank.clone().compare(CmpOp::Gt, 0)]),
                Cond::all([is(CmpOp::Eq), later]),
            ])
        });
        let given = [&law.statement().given[..], &[play.is_legal(), play.goes_on(), is_legal]].concat();
        entails(&given, &is_lower, budget) == Ok(Entailment::Holds)
    };
    induction.is_about_values() || (0..play.rules().len()).all(lowers)
}

/// That `step`, made in `position`, keeps the value of `sum`; `None` where the formula cannot say that.
fn keeps(
    statement: &Statement,
    step: &Move,
    position: Position<'_>,
    sum: &Sum,
    calculator: &mut Calculator,
) -> Result<Option<Cond>, Error> {
    let (Some(whole), Some(own)) =
        (statement.value(sum, calculator)?, statement.value(&Sum::of(position), calculator)?)
    else {
        return Ok(None);
    };
    Ok(match (&statement.formula, &step.parts[..]) {
        (Formula::Outcome { lose, draw }, [Part { copies, target }]) if *copies == 1.into() => {
            Some(if whole.outcome == Outcome::Win { lose } else { draw }.substitute(&at(target)))
        }
        (Formula::Grundy { value, vague: Cond::Const(false) }, parts) => {
            whole.grundy.zip(own.grundy).map(|(total, own)| {
                let share = |part: &Part| {
                    let counts = part.copies.clone().op(BinOp::Mod, 2).compare(CmpOp::Eq, 1);
                    Num::choice(counts, value.substitute(&at(&part.target)), 0.into())
                };
                let left = parts.iter().map(share).reduce(|total, share| total.op(BinOp::Xor, share));
                left.unwrap_or(0.into()).compare(CmpOp::Eq, &total ^ &own).substitute(&|_| None)
            })
        }
        _ => None,
    })
}

/// Up to `limit` moves from `sum`, which is not lost, that keep its value by `statement`; and whether there are no
/// others. Each is the solution of a few inequalities, and is then tried by the evaluator.
pub fn solve_for_moves(
    family: &Family,
    statement: &Statement,
    params: &[ParamValue],
    sum: &Sum,
    limit: usize,
    budget: &Budget,
) -> Result<(Moves, bool), Error> {
    let play = Play::new(family);
    let calculator = &mut Calculator::new(params, budget);
    let mut moves = Moves::new();
    let mut is_complete = true;
    for (index, (position, _)) in sum.parts().enumerate() {
        let here: Vec<Num> = position.numbers().iter().cloned().map(Num::Const).collect();
        for rule in 0..play.rules().len() {
            let (step, slots) = (play.any_move(rule), play.slots(rule));
            let Some(keeps) = keeps(statement, &step, position, sum, calculator)? else { return Ok((moves, false)) };
            let is_good = Cond::all([play.goes_on(), step.is_legal.clone(), keeps]);
            let mut given = vec![is_good.with_params(params, budget).substitute(&at(&here))];
            let most_rounds = limit - moves.len() + MOST_MISSES;
            is_complete &= loop {
                let point = match entails(&given, &Cond::Const(false), budget) {
                    Ok(Entailment::Doubt(point)) if given.len() <= most_rounds && moves.len() < limit => point,
                    entailment => break budget.check().map(|()| entailment == Ok(Entailment::Holds))?,
                };
                let round = || slots.iter().map(|slot| (*slot, point.locals.get(slot).cloned().unwrap_or_default()));
                given.push(Cond::any(round().map(|(slot, value)| Num::Local(slot).compare(CmpOp::Ne, value))));
                round().for_each(|(slot, value)| calculator.bind(slot, value));
                if calculator.at(position.numbers()).cond(&is_good) == Ok(true) {
                    let found = (index, step.left(calculator)?);
                    moves.extend((!moves.contains(&found)).then_some(found));
                }
            };
            if moves.len() == limit {
                return Ok((moves, false));
            }
        }
    }
    Ok((moves, is_complete))
}
