//! Reads an export by Walnut's documented formats, and decides it. It panics at whatever Walnut would refuse.

use std::collections::HashMap;

use whowins_logic::{Compiler, Form, Formula, Numeration};
use whowins_prove::Export;
use whowins_testkit::budget;

use super::automata::Set;

fn places(count: usize) -> Vec<String> {
    (0..count).map(|place| place.to_string()).collect()
}

/// An automaton's file, whose tracks must all have this `alphabet`.
fn read_automaton(text: &str, alphabet: &str, radix: usize) -> Set {
    let mut lines = text.lines().filter(|line| !line.is_empty());
    let tracks = Vec::from_iter(lines.next().unwrap().split(' '));
    assert!(tracks.iter().all(|&track| track == alphabet), "{tracks:?}");
    let numbers = |text: &str| Vec::from_iter(text.split_whitespace().map(|word| word.parse::<usize>().unwrap()));
    let mut states = Vec::new();
    let mut edges = HashMap::new();
    for line in lines {
        let Some((column, target)) = line.split_once("->") else {
            states.push(<[usize; 2]>::try_from(numbers(line)).unwrap());
            continue;
        };
        let column = numbers(column);
        assert!(column.len() == tracks.len() && column.iter().all(|&digit| digit < radix), "{line}");
        let letter = column.iter().fold(0, |letter, digit| letter * radix + digit);
        assert!(edges.insert((states.last().unwrap()[0], letter), numbers(target)[0]).is_none(), "{line}");
    }
    let step = |state: &Option<usize>, letter| edges.get(&((*state)?, letter)).copied();
    let accepts =
        |state: &Option<usize>| state.is_some_and(|state| states.iter().find(|it| it[0] == state).unwrap()[1] != 0);
    Set::build(places(tracks.len()), radix, Some(states[0][0]), step, accepts)
}

/// A numeration: its words, and its adder. The order is that of a dictionary.
struct System {
    words: Set,
    adder: Set,
}

impl System {
    fn named(name: &str, files: &HashMap<String, String>) -> System {
        let numeration = match name.strip_prefix("msd_").unwrap() {
            "fib" => Numeration::FIBONACCI,
            base if let Ok(base) = base.parse() => Numeration::Base(base),
            _ => {
                let words = &files[&format!("Custom Bases/{name}.txt")];
                let alphabet = words.lines().next().unwrap();
                let read = |text| read_automaton(text, alphabet, alphabet.split(',').count());
                return System {
                    words: read(words),
                    adder: read(&files[&format!("Custom Bases/{name}_addition.txt")]),
                };
            }
        };
        // Walnut brings these itself, so ours stand in for them.
        let radix = numeration.radix();
        let own = |formula: Formula, tracks: &[u32]| {
            let dfa = Compiler::new(numeration).compile(&formula, &budget()).unwrap().over(tracks, &budget()).unwrap();
            let column =
                |letter: usize| tracks.iter().rev().map(move |&place| (letter / radix.pow(place) % radix) as u8);
            let step = |state: &Option<u32>, letter| dfa.next((*state)?, column(letter));
            let accepts = |state: &Option<u32>| state.is_some_and(|state| dfa.outputs()[state as usize] != 0);
            Set::build(places(tracks.len()), radix, Some(0), step, accepts)
        };
        let is_sum = Formula::equal(&(&Form::track(0) + &Form::track(1)), &Form::track(2));
        System { words: own(Formula::Const(true), &[0]), adder: own(is_sum, &[0, 1, 2]) }
    }

    /// Without the words that are no numbers.
    fn trimmed(&self, set: &Set) -> Set {
        set.names.iter().fold(set.clone(), |set, name| set.and(&self.words.on(&[name])))
    }

    fn not(&self, set: &Set) -> Set {
        self.trimmed(&Set { accepts: set.accepts.iter().map(|accepts| !accepts).collect(), ..set.clone() })
    }
}

/// A number: the variable that holds it, and what defines that, unless it is the user's own.
#[derive(Clone)]
struct Term(String, Option<Set>);

struct Parser<'a> {
    rest: &'a str,
    name: &'a str,
    system: &'a System,
    files: &'a HashMap<String, String>,
    defined: &'a HashMap<String, Set>,
    fresh: usize,
}

impl Parser<'_> {
    fn takes(&mut self, sign: &str) -> bool {
        self.rest.trim_start().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> String {
        let text = self.rest.trim_start();
        let (word, rest) =
            text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len()));
        assert!(!word.is_empty() && !word.starts_with(['A', 'E', 'I', '_']), "a word at `{text}`");
        self.rest = rest;
        word.to_owned()
    }

    fn words(&mut self) -> Vec<String> {
        let mut words = vec![self.word()];
        while self.takes(",") {
            words.push(self.word());
        }
        words
    }

    fn fresh(&mut self) -> String {
        self.fresh += 1;
        format!("#{}", self.fresh)
    }

    /// `set`, with the variables of the terms defined and bound.
    fn about(set: Set, terms: [&Term; 2]) -> Set {
        let terms = &terms[..if terms[0].0 == terms[1].0 { 1 } else { 2 }];
        terms.iter().fold(set, |set, Term(name, own)| own.as_ref().map_or(set.clone(), |own| set.and(own).exists(name)))
    }

    fn plus(&mut self, a: &Term, b: &Term) -> Term {
        let sum = self.fresh();
        let adds = self.system.trimmed(&self.system.adder.on(&[&a.0, &b.0, &sum]));
        Term(sum, Some(Parser::about(adds, [a, b])))
    }

    /// By doubling and adding.
    fn times(&mut self, factor: i32, term: &Term) -> Term {
        if factor == 1 {
            return term.clone();
        }
        let half = self.times(factor / 2, term);
        let double = self.plus(&half, &half);
        if factor % 2 == 1 { self.plus(&double, term) } else { double }
    }

    fn product(&mut self) -> Term {
        let word = self.word();
        if !word.starts_with(|c: char| c.is_ascii_digit()) {
            return Term(word, None);
        }
        let number: i32 = word.parse().unwrap();
        let unit = if self.takes("*") {
            Term(self.word(), None)
        } else {
            // Zeros, and then perhaps a 1.
            let name = self.fresh();
            let step = |&value: &usize, digit: usize| (2 * value + digit).min(2);
            let set = Set::build(vec![name.clone()], self.system.words.radix, 0, step, |&value| {
                value == usize::from(number > 0)
            });
            Term(name, Some(set))
        };
        self.times(number.max(1), &unit)
    }

    fn sum(&mut self) -> Term {
        let mut sum = self.product();
        while self.takes("+") {
            let more = self.product();
            sum = self.plus(&sum, &more);
        }
        sum
    }

    fn comparison(&mut self) -> Set {
        let left = self.sum();
        let sign = ["<=", ">=", "<", "="].into_iter().find(|sign| self.takes(sign)).expect("a comparison");
        let right = self.sum();
        let radix = self.system.words.radix;
        let step = |order: &std::cmp::Ordering, letter: usize| order.then((letter / radix).cmp(&(letter % radix)));
        let holds = |order: &std::cmp::Ordering| sign.contains(['<', '=', '>'][(*order as i8 + 1) as usize]);
        let order = Set::build(places(2), radix, std::cmp::Ordering::Equal, step, holds);
        Parser::about(self.system.trimmed(&order.on(&[&left.0, &right.0])), [&left, &right])
    }

    fn operand(&mut self) -> Set {
        if self.takes("~") {
            return self.system.not(&self.operand());
        }
        if self.takes("$") {
            let name = self.word();
            let from_file = || {
                read_automaton(&self.files[&format!("Automata Library/{name}.txt")], self.name, self.system.words.radix)
            };
            let set = self.defined.get(&name).cloned().unwrap_or_else(from_file);
            assert!(self.takes("("));
            let arguments = self.words();
            assert!(self.takes(")"));
            return self.system.trimmed(&set.on(&Vec::from_iter(&arguments)));
        }
        if !self.takes("(") {
            return self.comparison();
        }
        let inner = self.formula();
        assert!(self.takes(")"), "`)` at `{}`", self.rest);
        inner
    }

    /// `&` and `|` bind alike, from the left.
    fn chain(&mut self) -> Set {
        let mut set = self.operand();
        while let Some(sign) = ["&", "|"].into_iter().find(|sign| self.takes(sign)) {
            let more = self.operand();
            set = if sign == "&" { set.and(&more) } else { self.system.trimmed(&set.combine(&more, |a, b| a || b)) };
        }
        set
    }

    /// A quantifier reaches as far as it can.
    fn formula(&mut self) -> Set {
        if let Some(quantifier) = ["E", "A"].into_iter().find(|sign| self.takes(sign)) {
            let (names, body) = (self.words(), self.formula());
            let dual = |set: Set| if quantifier == "A" { self.system.not(&set) } else { set };
            return dual(names.iter().fold(dual(body), |set, name| set.exists(name)));
        }
        let left = self.chain();
        let join: fn(bool, bool) -> bool = match ["=>", "<=>"].into_iter().find(|sign| self.takes(sign)) {
            None => return left,
            Some("=>") => |a, b| !a || b,
            Some(_) => |a, b| a == b,
        };
        self.system.trimmed(&left.combine(&self.chain(), join))
    }
}

/// What Walnut would print for each `eval`.
pub fn verdicts(export: &Export) -> Vec<bool> {
    let files = HashMap::from_iter(export.files.iter().cloned());
    let mut systems = HashMap::new();
    let mut defined = HashMap::new();
    let mut verdicts = Vec::new();
    for line in files["Command Files/whowins.txt"].lines() {
        let [verb, label, name, rest] = line.splitn(4, ' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let (name, rest) = (name.strip_prefix("\"?").unwrap(), rest.strip_suffix("\";").unwrap());
        let system = systems.entry(name).or_insert_with(|| System::named(name, &files));
        let mut parser = Parser { rest, name, system, files: &files, defined: &defined, fresh: 0 };
        let set = parser.formula();
        assert!(parser.rest.is_empty() && set.names.is_empty() == (verb == "eval"), "{line}");
        match verb {
            "eval" => verdicts.push(set.accepts[0]),
            "def" => assert!(defined.insert(label.to_owned(), set).is_none(), "{line}"),
            _ => panic!("{line}"),
        }
    }
    verdicts
}
