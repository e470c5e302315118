//! Obligations in WS1S, for MONA. A number is the finite set of the places of its binary ones.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};
use whowins_budget::Budget;
use whowins_logic::{Compiler, Dfa, Form, Formula, Numeration, Pattern, Track};
use whowins_words::words;

use super::{Definitions, Named};
use crate::obstacle::{Attempt, Obstacle};
use whowins_verify::obligations::Obligation;
use whowins_verify::translation::track_name;

/// No automaton with more is written out.
const MOST_TRANSITIONS: u64 = 1 << 16;

const ARITHMETIC: &str = "\
ws1s;
pred plus(var2 a, b, s) = ex2 c: 0 notin c & all1 p:
  (p + 1 in c <=> ((p in a & p in b) | (p in c & (p in a | p in b)))) & (p in s <=> ((p in a <=> p in b) <=> p in c));
pred atmost(var2 a, b) = a = b | ex1 p: p notin a & p in b & all1 q: q > p => (q in a <=> q in b);
";

fn names(tracks: &[Track]) -> String {
    Vec::from_iter(tracks.iter().map(|&track| track_name(track))).join(", ")
}

/// Sums, built by doubling and adding. Each step names a new set and holds around all that follows it, so MONA can
/// forget each as soon as it is used.
#[derive(Default)]
struct Sums {
    steps: Vec<(String, String)>,
}

impl Sums {
    fn add(&mut self, a: Option<String>, b: String) -> String {
        let Some(a) = a else { return b };
        let sum = format!("s{}", self.steps.len());
        self.steps.push((sum.clone(), format!("plus({a}, {b}, {sum})")));
        sum
    }

    /// `Σ coefficient · set + constant`, all positive, by Horner's rule over the coefficients' bits.
    fn total(&mut self, terms: &[(String, BigInt)], constant: &BigInt) -> String {
        let mut total: Option<String> = None;
        for bit in (0..terms.iter().map(|term| term.1.bits()).max().unwrap_or(0)).rev() {
            total = total.map(|half| self.add(Some(half.clone()), half));
            for (set, _) in terms.iter().filter(|term| term.1.bit(bit)) {
                total = Some(self.add(total, set.clone()));
            }
        }
        let ones = Vec::from_iter((0..constant.bits()).filter(|&bit| constant.bit(bit)).map(|bit| bit.to_string()));
        if ones.is_empty() {
            total.unwrap_or_else(|| "empty".to_owned())
        } else {
            self.add(total, format!("{{{}}}", ones.join(", ")))
        }
    }

    fn around(self, test: String) -> String {
        self.steps.into_iter().rev().fold(test, |inner, (set, step)| format!("(ex2 {set}: {step} & {inner})"))
    }
}

/// `relation` between the positive part of `form` and its negative part, plus a multiple of `modulus`.
fn compare(form: &Form, modulus: Option<&BigInt>, relation: fn(String, String) -> String) -> String {
    let reduced = |value: &BigInt| modulus.map_or_else(|| value.clone(), |modulus| value.mod_floor(modulus));
    let mut added = Vec::new();
    let mut subtracted = Vec::new();
    for (&track, factor) in &form.terms {
        let factor = reduced(factor);
        let side = if factor.is_negative() { &mut subtracted } else { &mut added };
        side.push((track_name(track), factor.abs()));
    }
    subtracted.extend(modulus.map(|modulus| ("quotient".to_owned(), modulus.clone())));

    let constant = reduced(&form.constant);
    let mut sums = Sums::default();
    let left = sums.total(&added, &constant.clone().max(BigInt::zero()));
    let right = sums.total(&subtracted, &(-constant).max(BigInt::zero()));
    let test = sums.around(relation(left, right));
    if modulus.is_some() { format!("(ex2 quotient: {test})") } else { test }
}

/// The bit of `set` at `place` is `on`, or off.
fn bit_is(place: &str, set: &str, on: bool) -> String {
    format!("{place} {} {set}", if on { "in" } else { "notin" })
}

/// A run from the top place down, with the bits of the state at each place in the sets `q0`, `q1`, ….
fn automaton(dfa: &Dfa) -> Attempt<String> {
    let states = dfa.outputs().len() as u32;
    let tracks = Vec::from_iter(dfa.tracks().iter().map(|&track| track_name(track)));
    if dfa.numeration() != Numeration::Base(2) {
        return Err(Obstacle::Unstatable(words!(
            "it needs a numeration other than base 2, which Walnut has and MONA lacks",
            "它需要二进制以外的记数系统，Walnut 有而 MONA 没有"
        )));
    }
    if u64::from(states) << tracks.len().min(32) > MOST_TRANSITIONS {
        return Err(Obstacle::Unstatable(words!(
            "its automaton is too large to write out",
            "它的自动机太大，无法写出"
        )));
    }
    let state_sets = Vec::from_iter((0..states.next_power_of_two().ilog2().max(1)).map(|bit| format!("q{bit}")));
    let spells = |place: &str, sets: &[String], number: u32| {
        Vec::from_iter(sets.iter().zip(0..).map(|(set, bit)| bit_is(place, set, number >> bit & 1 == 1)))
    };
    let state_is = |place: &str, state: u32| spells(place, &state_sets, state).join(" & ");

    let mut transitions = Vec::new();
    for state in 0..states {
        for letter in 0..1u32 << tracks.len() {
            let column = (0..tracks.len()).map(|index| (letter >> index & 1) as u8);
            let Some(next) = dfa.next(state, column) else { continue };
            let given = [vec![state_is("p + 1", state)], spells("p", &tracks, letter)].concat().join(" & ");
            transitions.push(format!("(({given}) => ({}))", state_is("p", next)));
        }
    }
    let accepting = (0..states).filter(|&state| dfa.outputs()[state as usize] != 0);
    let accepts = String::from_iter(accepting.map(|state| format!(" | ({})", state_is("0", state))));
    let has_digit = String::from_iter(tracks.iter().map(|track| format!(" | p in {track}")));
    let starts = state_is("top", 0);
    Ok(format!(
        "(ex2 {}: (false{accepts}) & ex1 top: {starts} & (all1 p: (false{has_digit}) => p < top) & all1 p: \
         p < top => (\n    {}))",
        state_sets.join(", "),
        transitions.join("\n  & "),
    ))
}

fn formula(definitions: &mut Definitions, formula: &Formula, budget: &Budget) -> Attempt<String> {
    let mut joined = |sign: &str| {
        let items = formula.children().iter().map(|item| self::formula(definitions, item, budget));
        items.collect::<Attempt<Vec<_>>>().map(|items| items.join(sign))
    };
    budget.spend(10)?;
    let named = match formula {
        Formula::Const(value) => return Ok(value.to_string()),
        Formula::Zero(form) => return Ok(compare(form, None, |a, b| format!("{a} = {b}"))),
        Formula::NonPositive(form) => return Ok(compare(form, None, |a, b| format!("atmost({a}, {b})"))),
        Formula::Multiple(form, modulus) => return Ok(compare(form, Some(modulus), |a, b| format!("{a} = {b}"))),
        Formula::Has(track, Pattern::Power(2)) => return Ok(format!("(ex1 p: {} = {{p}})", track_name(*track))),
        Formula::Has(_, pattern) => {
            return automaton(
                &Compiler::new(pattern.numeration().unwrap_or(Numeration::FIBONACCI)).compile(formula, budget)?,
            );
        }
        Formula::Accepts(dfa) => return automaton(dfa),
        Formula::Bitwise(table, tracks) => {
            let [x, y, z] = tracks.map(track_name);
            let row =
                |row: usize| format!(" | (p {} {x} & p {} {y})", ["notin", "in"][row >> 1], ["notin", "in"][row & 1]);
            return Ok(format!(
                "(all1 p: p in {z} <=> (false{}))",
                String::from_iter((0..4).filter(|&row| table[row]).map(row))
            ));
        }
        Formula::Not(_) => return Ok(format!("~({})", joined("")?)),
        Formula::And(_) => return Ok(format!("({})", joined(" & ")?)),
        Formula::Or(_) => return Ok(format!("({})", joined(" | ")?)),
        Formula::Exists(tracks, _) => return Ok(format!("(ex2 {}: {})", names(tracks), joined("")?)),
        Formula::Shared(body) => Named::shared(body),
        Formula::Call(predicate, arguments) => Named::call(predicate, arguments),
    };
    let parameters =
        if named.parameters.is_empty() { String::new() } else { format!("var2 {}", names(&named.parameters)) };
    let define = |definitions: &mut Definitions, name: &str| {
        Ok(format!("pred {name}({parameters}) =\n  {};\n", self::formula(definitions, named.body, budget)?))
    };
    Ok(format!("{}({})", definitions.name(&named, define)?, names(&named.arguments)))
}

pub(super) fn write(notes: &[String], obligations: &[Obligation], budget: &Budget) -> Attempt<String> {
    let mut definitions = Definitions::default();
    let mut checks = String::new();
    for Obligation { text, violation } in obligations {
        let free = Vec::from_iter(violation.free());
        let body = formula(&mut definitions, violation, budget)?;
        let binder = if free.is_empty() { String::new() } else { format!("ex2 {}: ", names(&free)) };
        checks += &format!("\n# {text}\n~({binder}{body});\n");
    }
    let notes: String = notes.iter().map(|note| format!("# {note}\n")).collect();
    Ok(format!(
        "{notes}# MONA must print \"Formula is valid\"; its exit code is 0 either way.\n{ARITHMETIC}{}{checks}",
        definitions.text
    ))
}
