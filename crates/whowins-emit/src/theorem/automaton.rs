//! The function that runs an automaton over the digits of some numbers, the most significant first.

use whowins_prove::{Automaton, Numeration};
use whowins_rules::Int;
use whowins_words::words;

use crate::code::{Expr, Func, Term, Type, Var};
use crate::lower::Writer;
use crate::value_list::{Meaning, data};
use crate::{Fit, Unfit};

/// The most entries of an automaton's table: Java's limit on a method's size allows little more.
const MOST_TRANSITIONS: usize = 6000;
/// The weights of longer numbers would not fit into a program.
const MOST_BITS: u64 = 1000;

/// By state.
pub(super) fn outputs(automaton: &Automaton) -> Vec<u64> {
    automaton.output.iter().map(|&value| value.into()).collect()
}

/// What each digit is worth in numbers up to `greatest`, ascending; there is at least one.
fn weights(numeration: Numeration, greatest: &Int) -> Vec<Int> {
    numeration.weights().map(Int::from).take_while(|weight| weight <= greatest.max(&Int::ONE)).collect()
}

/// Its parameters take their `names`, and are at most `greatest`.
pub(super) fn write_runner(
    writer: &mut Writer<'_>,
    automaton: &Automaton,
    names: &[String],
    greatest: &Int,
    meaning: Meaning,
) -> Fit<Func> {
    let letters = automaton.next[0].len();
    if automaton.next.len() * letters > MOST_TRANSITIONS {
        return Err(Unfit::because(words!("its table is too large", "它的表太大")));
    }
    if greatest.bits() > writer.bits().min(MOST_BITS) {
        return Err(Unfit::too_large(words!("its numbers are too long", "它的数太长")));
    }
    let code = &mut writer.code;
    let weights = weights(automaton.numeration, greatest);
    let digits = weights.len() as f64;
    let about_weights = "What each digit is worth, the most significant first.";
    let weights = code.global("WEIGHTS", data(weights.into_iter().rev()), about_weights);
    let about_next = format!("The next state, at {letters} * state + letter. A letter is one digit of each number.");
    let next = code.global("NEXT", data(automaton.next.iter().flatten().map(|state| state.unwrap_or(0))), &about_next);
    let outputs = outputs(automaton);
    let about_outputs = format!("By state. {}", meaning.about(&outputs));
    let output = code.global("OUTPUT", data(outputs), &about_outputs);

    let numbers: Vec<Var> = names[..automaton.tracks].iter().map(|name| code.int(name)).collect();
    let [state, weight, letter] = ["state", "weight", "letter"].map(|name| code.int(name));
    let radix = Int::from(automaton.numeration.radix());
    let column = numbers.iter().fold(Expr::from(0), |column, &number| column * radix.clone() + number / weight);
    let mut step = vec![letter.be(column), state.set(next.at(state * letters + letter))];
    step.extend(numbers.iter().map(|&number| number.set(number % weight)));
    let body = vec![state.be(0), weight.each(weights, digits, step), output.at(state).returned()];
    Ok(code.define("run_automaton", "", &numbers, Some(Type::Int), body))
}
