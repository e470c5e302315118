//! Obligations as commands for Walnut, with the automata that they call and any numeration that Walnut lacks.
//!
//! Walnut's subtraction is partial, so none is written: each side of a comparison has only positive terms. It refuses to
//! bind a variable that does not occur, and orders the parameters of a definition by their names. Before version 7 it has no
//! comments, so the notes have a file of their own.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};
use rustc_hash::{FxBuildHasher, FxHashMap};
use whowins_budget::Budget;
use whowins_logic::{Compiler, Dfa, Form, Formula, Numeration, Track};
use whowins_verify::Automaton;
use whowins_verify::obligations::Obligation;
use whowins_verify::translation::track_name;
use whowins_words::words;

use super::{Export, Named};
use crate::obstacle::{Attempt, Obstacle};

/// No automaton with more is written out.
const MOST_TRANSITIONS: usize = 1 << 20;
/// Before version 8, Walnut reads a number into 32 bits.
const NUMBER_BITS: u64 = 31;
/// A variable that means nothing. Walnut drops the other variables of a formula whose part is plainly true or false, so
/// such a part is made to speak of this one.
const IDLE: Track = Track::MAX;

/// They make `+` addition, by induction along the order of the words. So Walnut need not trust an adder of ours.
const ADDER_CHECKS: [(&str, &str); 3] = [
    ("adding 0 changes nothing", "Ax,y,z y=0 => (x+y=z <=> x=z)"),
    ("adding the next number gives the next sum", "Ax,y,v (Eu $NEXT(y,u) & x+u=v) <=> (Ez x+y=z & $NEXT(z,v))"),
    ("1 is next to 0", "Ax,y (x=0 & y=1) => $NEXT(x,y)"),
];

/// A formula as text.
struct Written {
    text: String,
    /// The variables that occur free in the text. There is one at least.
    free: BTreeSet<Track>,
}

struct Writer<'a> {
    numeration: Numeration,
    /// Ends every name, so that no file that another export left in Walnut's library is ever read.
    stamp: String,
    /// By the address of its formula: the name of a definition, and its parameters in Walnut's order.
    defined: FxHashMap<usize, (String, Vec<Track>)>,
    definitions: String,
    automata: Vec<String>,
    budget: &'a Budget,
}

fn name(track: Track) -> String {
    if track == IDLE { "z".to_owned() } else { track_name(track) }
}

fn names<'a>(tracks: impl IntoIterator<Item = &'a Track>) -> String {
    Vec::from_iter(tracks.into_iter().map(|&track| name(track))).join(",")
}

/// Walnut's own `msd_pell` and `msd_trib` are passed over, as only the adder that is written here is checked.
fn system(numeration: Numeration) -> String {
    match numeration {
        Numeration::Base(base) => format!("msd_{base}"),
        Numeration::FIBONACCI => "msd_fib".to_owned(),
        _ => {
            let factor = |factor: &i64| format!("_{factor}").replace('-', "m");
            format!("msd_whowins{}", String::from_iter(numeration.recurrence().iter().map(factor)))
        }
    }
}

/// The file of an automaton, each of whose tracks has this `alphabet`. A missing transition rejects.
fn automaton_file(dfa: &Dfa, alphabet: &str, budget: &Budget) -> Attempt<String> {
    let table = Automaton::of(dfa, MOST_TRANSITIONS)
        .ok_or(Obstacle::Unstatable(words!("its automaton is too large to write out", "它的自动机太大，无法写出")))?;
    let radix = table.numeration.radix();
    let mut text = vec![alphabet; table.tracks].join(" ") + "\n";
    for (state, row) in table.next.iter().enumerate() {
        budget.spend(20 * row.len() as u64)?;
        text += &format!("\n{state} {}\n", u8::from(table.output[state] != 0));
        for (letter, next) in row.iter().enumerate().filter_map(|(letter, next)| Some((letter, (*next)?))) {
            let digits = (0..table.tracks as u32).rev().map(|place| format!("{} ", letter / radix.pow(place) % radix));
            text += &format!("{}-> {next}\n", String::from_iter(digits));
        }
    }
    Ok(text)
}

/// The files that define a numeration: its words, and its adder.
fn custom_base(numeration: Numeration, budget: &Budget) -> Attempt<Vec<(String, String)>> {
    let alphabet = format!("{{{}}}", Vec::from_iter((0..numeration.radix()).map(|digit| digit.to_string())).join(","));
    let words = Dfa::constant(numeration, 1).over(&[0], budget)?;
    let adder = numeration.adder(budget)?;
    let file = |ending: &str, dfa: &Dfa| {
        Ok((format!("Custom Bases/{}{ending}.txt", system(numeration)), automaton_file(dfa, &alphabet, budget)?))
    };
    [file("", &words), file("_addition", &adder)].into_iter().collect()
}

/// The variable `c0` is `value`, which is too large for one literal. It is built up two bits at a time.
fn large_constant(value: &BigInt) -> String {
    let steps = value.bits().saturating_sub(NUMBER_BITS).div_ceil(2);
    (0..steps).rev().fold(format!("c{steps}={}", value >> (2 * steps)), |higher, step| {
        format!("(Ec{0} {higher} & c{step}=4*c{0}+{1})", step + 1, (value >> (2 * step)) % 4)
    })
}

/// The positive part of `form` and its negative part, put into `relation`.
fn compare(form: &Form, relation: impl Fn(&str, &str) -> String) -> Attempt<Written> {
    let mut sides = [Vec::new(), Vec::new()];
    for (&track, factor) in &form.terms {
        let term =
            if factor.abs().is_one() { name(track) } else { format!("{}*{}", factor_text(factor)?, name(track)) };
        sides[usize::from(factor.is_negative())].push(term);
    }
    let constant = form.constant.abs();
    let is_large = constant.bits() > NUMBER_BITS;
    if !constant.is_zero() {
        sides[usize::from(form.constant.is_negative())].push(if is_large {
            "c0".to_owned()
        } else {
            constant.to_string()
        });
    }
    let [left, right] = sides.map(|terms| if terms.is_empty() { "0".to_owned() } else { terms.join("+") });
    let test = relation(&left, &right);
    let text = if is_large { format!("(Ec0 {} & {test})", large_constant(&constant)) } else { test };
    Ok(Written { text, free: form.terms.keys().copied().collect() })
}

fn factor_text(factor: &BigInt) -> Attempt<String> {
    let text = (factor.bits() <= NUMBER_BITS).then(|| factor.abs().to_string());
    text.ok_or(Obstacle::Unstatable(words!(
        "it has a factor that is too large for Walnut",
        "它有一个系数对 Walnut 来说太大"
    )))
}

fn constant(value: bool) -> Written {
    Written { text: if value { "z>=0" } else { "z<0" }.to_owned(), free: BTreeSet::from([IDLE]) }
}

impl Writer<'_> {
    fn formula(&mut self, formula: &Formula) -> Attempt<Written> {
        self.budget.spend(10)?;
        match formula {
            Formula::Const(value) => Ok(constant(*value)),
            Formula::Zero(form) => compare(form, |a, b| format!("{a}={b}")),
            Formula::NonPositive(form) if form.constant.is_one() => compare(&(form + -1), |a, b| format!("{a}<{b}")),
            Formula::NonPositive(form) => compare(form, |a, b| format!("{a}<={b}")),
            Formula::Multiple(form, modulus) => {
                let times = format!("{}*q", factor_text(modulus)?);
                let reduced = Form { constant: form.constant.mod_floor(modulus), ..form.clone() };
                compare(&reduced, |a, b| match b {
                    "0" => format!("(Eq {a}={times})"),
                    _ => format!("(Eq {a}={b}+{times} | {a}+{times}={b})"),
                })
            }
            Formula::Not(inner) => self.formula(inner).map(|it| Written { text: format!("~({})", it.text), ..it }),
            Formula::And(items) => self.joined(items, " & "),
            Formula::Or(items) => self.joined(items, " | "),
            Formula::Exists(tracks, body) => {
                let Written { text, free } = self.formula(body)?;
                let (bound, mut free): (BTreeSet<_>, BTreeSet<_>) =
                    free.iter().partition(|track| tracks.contains(track));
                let idle = if free.is_empty() && free.insert(IDLE) { " & z>=0" } else { "" };
                Ok(Written {
                    text: if bound.is_empty() { text } else { format!("(E{} {text}{idle})", names(&bound)) },
                    free,
                })
            }
            Formula::Shared(body) => self.call(&Named::shared(body)),
            Formula::Call(predicate, arguments) => self.call(&Named::call(predicate, arguments)),
            about_digits => self.automaton(&Compiler::new(self.numeration).compile(about_digits, self.budget)?),
        }
    }

    fn joined(&mut self, items: &[Formula], sign: &str) -> Attempt<Written> {
        let items = items.iter().map(|item| self.formula(item)).collect::<Attempt<Vec<_>>>()?;
        let text = format!("({})", Vec::from_iter(items.iter().map(|item| item.text.as_str())).join(sign));
        Ok(Written { text, free: items.into_iter().flat_map(|item| item.free).collect() })
    }

    fn automaton(&mut self, dfa: &Dfa) -> Attempt<Written> {
        if dfa.is_empty() || dfa.tracks().is_empty() {
            return Ok(constant(!dfa.is_empty()));
        }
        let file = automaton_file(dfa, &system(self.numeration), self.budget)?;
        let index = self.automata.iter().position(|known| *known == file).unwrap_or_else(|| {
            self.automata.push(file);
            self.automata.len() - 1
        });
        let text = format!("${}({})", self.automaton_name(index), names(dfa.tracks()));
        Ok(Written { text, free: dfa.tracks().iter().copied().collect() })
    }

    fn automaton_name(&self, index: usize) -> String {
        format!("automaton{}_{}", index + 1, self.stamp)
    }

    /// A call of `named`, which is defined on its first use.
    fn call(&mut self, named: &Named<'_>) -> Attempt<Written> {
        if !self.defined.contains_key(&named.address) {
            let Written { text, free } = self.formula(named.body)?;
            let label = named.name.map_or_else(|| format!("rules{}", self.defined.len() + 1), str::to_owned);
            self.definitions += &self.command("def", &label, &text);
            let mut parameters = Vec::from_iter(free);
            parameters.sort_by_key(|&track| name(track));
            self.defined.insert(named.address, (label, parameters));
        }
        let (label, parameters) = &self.defined[&named.address];
        let argument = |parameter: &Track| {
            named.parameters.iter().position(|own| own == parameter).map_or(IDLE, |index| named.arguments[index])
        };
        let arguments = Vec::from_iter(parameters.iter().map(argument));
        let text = format!("${label}_{}({})", self.stamp, names(&arguments));
        Ok(Written { text, free: arguments.into_iter().collect() })
    }

    fn command(&self, verb: &str, label: &str, text: &str) -> String {
        format!("{verb} {label}_{} \"?{} {text}\";\n", self.stamp, system(self.numeration))
    }
}

/// The one numeration that the obligations need. Arithmetic alone is quickest in base 2.
fn numeration_of(obligations: &[Obligation]) -> Attempt<Numeration> {
    let mut needed = Vec::new();
    obligations.iter().for_each(|obligation| obligation.violation.needs(&mut needed));
    match needed[..] {
        [] => Ok(Numeration::Base(2)),
        [Some(numeration)] => Ok(numeration),
        _ => Err(Obstacle::Unstatable(words!(
            "it needs the digits of two different numerations",
            "它需要两种不同记数系统的数位"
        ))),
    }
}

pub(super) fn write(notes: &[String], obligations: &[Obligation], budget: &Budget) -> Attempt<Export> {
    let numeration = numeration_of(obligations)?;
    let stamp = format!("{:06x}", FxBuildHasher.hash_one(notes) & 0xff_ffff);
    let (defined, definitions, automata) = Default::default();
    let mut writer = Writer { numeration, stamp, defined, definitions, automata, budget };
    let mut own_base = Vec::new();
    let mut checks = Vec::new();
    if matches!(numeration, Numeration::Pisot(_)) && numeration != Numeration::FIBONACCI {
        own_base = custom_base(numeration, budget)?;
        writer.definitions = writer.command("def", "next", "x<y & ~(Ez x<z & z<y)");
        let next = format!("next_{}", writer.stamp);
        checks.extend(ADDER_CHECKS.map(|(text, check)| (text, check.replace("NEXT", &next))));
    }
    for Obligation { text, violation } in obligations {
        let violation = writer.formula(violation)?;
        checks.push((*text, format!("~(E{} {})", names(&violation.free), violation.text)));
    }

    let advice = format!(
        "Put these files into Walnut's folder, and give Walnut the command: load whowins.txt;\n\
         It must print TRUE {} times, and neither FALSE nor an error.\n",
        checks.len(),
    );
    let mut commands = std::mem::take(&mut writer.definitions);
    for (number, (text, check)) in (1..).zip(checks) {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        commands += &writer.command("eval", &format!("check{number}_{}", Vec::from_iter(words).join("_")), &check);
    }
    let mut files = vec![
        ("Command Files/whowins-notes.txt".to_owned(), notes.join("\n") + "\n" + &advice),
        ("Command Files/whowins.txt".to_owned(), commands),
    ];
    files.extend(own_base);
    let path = |index| format!("Automata Library/{}.txt", writer.automaton_name(index));
    files.extend(writer.automata.iter().enumerate().map(|(index, file)| (path(index), file.clone())));
    Ok(Export { files })
}
