//! The arithmetic period of Grundy values that have no bound, and the formula that it gives.

use whowins_budget::Budget;
use whowins_logic::{Compiler, Form, Formula};
use whowins_rules::{At, BinOp, Call, CmpOp, Data, Datum, Function, Int, Linear, Names, Num, Origin, Type};
use whowins_verify::translation::{big, ints};
use whowins_verify::{ArithmeticPeriod, Expression, LegalValues, Values};

use crate::obstacle::Attempt;
use crate::period_of;

/// Where the values are looked at, as a number of bits, and how many of them. Rules within the logic have no constant
/// that reaches the later place.
const WINDOWS: [(u64, usize); 3] = [(0, 256), (110, 1024), (110, 16_384)];
/// A formula with more characters is no better than a table.
const LONGEST_TEXT: usize = 400;

/// The Grundy values of `count` inputs in a row, if all are legal.
fn values(known: &LegalValues, first: &Int, count: usize, budget: &Budget) -> Attempt<Option<Vec<Int>>> {
    let Values::Graph(graph) = &known.values else { return Ok(None) };
    let (n, end) = (Form::track(known.tracks()[0]), first + &count.into());
    let bounds = [Formula::at_most(&Form::of(big(first)), &n), Formula::less(&n, &Form::of(big(&end)))];
    let window = Compiler::new(graph.numeration()).compile(&Formula::all(bounds), budget)?;
    let shown = window.and(&known.legal, budget)?.and(graph, budget)?;
    // A value may have a few more digits than its input.
    let length = graph.numeration().digits(end.to_big().magnitude(), budget)?.len() + 8;
    budget.spend((count * length) as u64)?;
    let mut rows = Vec::from_iter(shown.paths(&[], length, budget)?.first(count).into_iter().map(ints));
    rows.sort();
    Ok((rows.len() == count).then(|| rows.into_iter().map(|mut row| row.remove(1)).collect()))
}

/// The least arithmetic period of the values of one input, verified.
pub(super) fn find(known: &LegalValues, budget: &Budget) -> Attempt<Option<ArithmeticPeriod>> {
    for (bits, count) in WINDOWS {
        let Some(values) = values(known, &Int::ONE.shifted_left(bits), count, budget)? else { continue };
        let differences = Vec::from_iter(values.windows(2).map(|pair| &pair[1] - &pair[0]));
        let Some(guess) = period_of(&differences) else { continue };
        let saltus = (&values[guess.end()] - &values[guess.preperiod]).to_u64().and_then(|rise| rise.try_into().ok());
        if let Some(saltus @ 1..) = saltus
            && let Some(least) = ArithmeticPeriod::least(known, guess.period as u32, saltus, budget)?
        {
            return Ok(Some(least));
        }
    }
    Ok(None)
}

/// `[members][place]`, or the member where all are the same.
fn looked_up(members: Vec<Int>, place: Num) -> Num {
    if members.iter().all(|member| *member == members[0]) {
        return members[0].clone().into();
    }
    let arguments = vec![Data::Const(Datum::list(members.into_iter().map(Datum::Number))), place.into()];
    let call = Call { function: Function::Member(Origin::Start), arguments, result: Type::Number, at: At::default() };
    Num::Of(Box::new(Data::Call(Box::new(call))))
}

/// The values of one variable as so many whole periods and a list of what is added to them, verified.
pub(in crate::restate) fn formula(known: &LegalValues, budget: &Budget) -> Attempt<Option<Num>> {
    let found = if known.tracks().len() == 1 { find(known, budget)? } else { None };
    let Some(ArithmeticPeriod { period, saltus, preperiod }) = found else { return Ok(None) };
    let short = |length: &Int| length.to_usize().filter(|&length| length < LONGEST_TEXT);
    let (Some(period), Some(preperiod)) = (short(&period), short(&preperiod)) else { return Ok(None) };
    let Some(values) = values(known, &Int::ZERO, preperiod + period, budget)? else { return Ok(None) };

    let n = || Num::Var(0);
    let laps = if period == 1 { n() } else { n().op(BinOp::Div, period) };
    let mut added = Vec::from_iter((preperiod..values.len()).map(|n| &values[n] - &(&saltus * &(n / period).into())));
    added.rotate_right(preperiod % period);
    let sum = Num::from(saltus).op(BinOp::Mul, laps).op(BinOp::Add, looked_up(added, n().op(BinOp::Mod, period)));
    let late = Linear::of(&sum).to_num();
    let whole = match preperiod {
        0 => late,
        1 => Num::choice(n().compare(CmpOp::Eq, 0), values[0].clone().into(), late),
        _ => Num::choice(n().compare(CmpOp::Lt, preperiod), looked_up(values[..preperiod].to_vec(), n()), late),
    };
    if Names::default().num(&whole).len() > LONGEST_TEXT {
        return Ok(None);
    }
    let wrong = known.wrong(&Expression::Num(whole.clone()), budget)?;
    Ok(wrong.is_some_and(|wrong| wrong.is_empty()).then_some(whole))
}
