//! The rules' expressions in Python, with the same values, and failing where they fail.

use std::collections::BTreeMap;

use whowins_contest::judge::promises::{is_parted, level_of, slots_behind};
use whowins_rules::format::Slot;
use whowins_rules::{BinOp, Clause, Cond, Data, Datum, Fold, Int, Node, Num, Pattern, Set, Setup, UnOp};

use super::functions;
use crate::quoting::quoted;

/// Python's parser takes only about a hundred open brackets, so a deeper part becomes a function of its own.
const DEEPEST: usize = 15;
/// Python refuses to parse a longer number in decimal.
const MOST_DECIMAL_BITS: u64 = 10_000;

pub(super) struct Translator<'a> {
    setup: &'a Setup,
    /// The functions that its expressions call.
    pub(super) definitions: Vec<String>,
    /// The call that gives each `let` or default, by the address of its declaration.
    calls: BTreeMap<usize, String>,
    /// Whether one of those must be forgotten when something is read.
    pub(super) remembers: bool,
    /// The `for` variables that are in scope.
    locals: Vec<usize>,
    depth: usize,
}

/// The user's name, where Python can take it. The ending that a caller adds keeps it apart from all other names.
fn identifier(name: &str) -> Option<&str> {
    let is_plain = name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    (is_plain && name.starts_with(|first: char| first.is_ascii_alphabetic())).then_some(name)
}

pub(super) fn tuple(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    format!("({}{})", items.join(", "), if items.len() == 1 { "," } else { "" })
}

fn number(value: &Int) -> String {
    if value.bits() > MOST_DECIMAL_BITS {
        format!("int(\"{value}\")")
    } else if value.is_negative() {
        format!("({value})")
    } else {
        value.to_string()
    }
}

fn is_small(value: &Int) -> bool {
    value.to_u64().is_some_and(|value| value <= 1000)
}

fn runs(runs: impl Iterator<Item = String>) -> String {
    format!("IntSet([{}])", runs.collect::<Vec<_>>().join(", "))
}

fn literal(value: &Datum) -> String {
    match value {
        Datum::Number(value) => number(value),
        Datum::Truth(holds) => if *holds { "True" } else { "False" }.to_owned(),
        Datum::Text(text) => quoted(&text.iter().collect::<String>()),
        Datum::Tuple(members) | Datum::List(members) => tuple(members.iter().map(literal)),
        Datum::Set(set) => runs(set.runs().iter().map(|(low, high)| tuple([number(low), number(high)]))),
    }
}

impl<'a> Translator<'a> {
    pub(super) fn new(setup: &'a Setup) -> Translator<'a> {
        let (definitions, locals) = (Vec::new(), Vec::new());
        Translator { setup, definitions, calls: BTreeMap::new(), remembers: false, locals, depth: 0 }
    }

    /// The global variable of a slot that is read.
    pub(super) fn variable(&self, slot: Slot) -> String {
        match (identifier(self.setup.game.slot_name(slot)), slot) {
            (Some(name), _) => format!("{name}_"),
            (None, Slot::Param(index)) => format!("_param{index}"),
            (None, Slot::Input(index)) => format!("_input{index}"),
            (None, Slot::Count(index)) => format!("_count{index}"),
        }
    }

    fn local(&self, slot: usize) -> String {
        format!("{}_{slot}", identifier(&self.setup.game.locals[slot]).unwrap_or_default())
    }

    /// Any expression, as one that can stand beside an operator.
    pub(super) fn of(&mut self, node: Node<'_>) -> String {
        if self.depth < DEEPEST || node.children().is_empty() {
            return self.at_depth(self.depth + 1, node);
        }
        let body = self.at_depth(0, node);
        let locals: Vec<String> = self.locals.iter().map(|&slot| self.local(slot)).collect();
        let call = format!("_part{}({})", self.definitions.len(), locals.join(", "));
        self.definitions.push(format!("def {call}:\n    return {body}"));
        call
    }

    fn at_depth(&mut self, depth: usize, node: Node<'_>) -> String {
        let outer = std::mem::replace(&mut self.depth, depth);
        let text = match node {
            Node::Num(num) => self.of_num(num),
            Node::Cond(cond) => self.of_cond(cond),
            Node::Set(set) => self.of_set(set),
            Node::Data(data) => self.of_data(data),
        };
        self.depth = outer;
        text
    }

    pub(super) fn num(&mut self, num: &Num) -> String {
        self.of(Node::Num(num))
    }

    pub(super) fn cond(&mut self, cond: &Cond) -> String {
        self.of(Node::Cond(cond))
    }

    pub(super) fn data(&mut self, data: &Data) -> String {
        self.of(Node::Data(data))
    }

    /// A set that may only be searched, cut by `upto`, or made `finite`.
    fn set(&mut self, set: &Set) -> String {
        self.of(Node::Set(set))
    }

    /// What a loop over a finite set walks.
    pub(super) fn members(&mut self, set: &Set) -> String {
        match set {
            Set::Range(low, high) => format!("range({}, {} + 1)", self.num(low), self.num(high)),
            _ => format!("{}.finite()", self.set(set)),
        }
    }

    fn input_or_count(&self, index: usize) -> String {
        self.variable(index.checked_sub(self.setup.game.inputs.len()).map_or(Slot::Input(index), Slot::Count))
    }

    fn param(&mut self, index: usize) -> String {
        let setup = self.setup;
        let param = &setup.game.params[index];
        match &setup.overrides[index] {
            _ if level_of(&setup.game, Slot::Param(index)).is_some() => self.variable(Slot::Param(index)),
            Some(value) => self.abbreviation(param, Node::Data(&Data::Const(value.datum()))),
            None => self.abbreviation(param, param.default.node()),
        }
    }

    /// A call that works out a `let` or a param where it is first needed. `key` is its declaration.
    fn abbreviation<T>(&mut self, key: &T, body: Node<'_>) -> String {
        let (game, key) = (&*self.setup.game, std::ptr::from_ref(key).addr());
        if let Some(call) = self.calls.get(&key) {
            return call.clone();
        }
        let varies = |slot: Slot| level_of(game, slot) != Some(0) || is_parted(game, slot);
        let outer = std::mem::take(&mut self.locals);
        let text = self.at_depth(0, body);
        self.locals = outer;
        let call = self.define(slots_behind(self.setup, body).into_iter().any(varies), &text);
        self.calls.insert(key, call.clone());
        call
    }

    /// A call that keeps the value of `body`: for good, unless it `varies` within one input.
    fn define(&mut self, varies: bool, body: &str) -> String {
        self.remembers |= varies;
        let call = format!("_let{}()", self.definitions.len());
        let memory = if varies { "remembered" } else { "constant" };
        self.definitions.push(format!("@{memory}\ndef {call}:\n    return {body}"));
        call
    }

    fn choice(&mut self, test: &Cond, yes: Node<'_>, no: Node<'_>) -> String {
        format!("({} if {} else {})", self.of(yes), self.cond(test), self.of(no))
    }

    fn of_num(&mut self, num: &Num) -> String {
        match num {
            Num::Const(value) => number(value),
            Num::Let(named) => self.abbreviation(&**named, Node::Num(&named.body)),
            Num::Unary(op, a, _) => {
                let function = match op {
                    UnOp::Neg => return format!("(-{})", self.num(a)),
                    UnOp::Abs => "abs",
                    UnOp::Isqrt => "math.isqrt",
                    UnOp::Popcount => "popcount",
                };
                format!("{function}({})", self.num(a))
            }
            // Python works this out once.
            Num::Binary(BinOp::Pow, a, b, _)
                if a.constant().is_some_and(is_small) && b.constant().is_some_and(is_small) =>
            {
                format!("({}**{})", self.num(a), self.num(b))
            }
            Num::Binary(op, a, b, _) => {
                let (a, b) = (self.num(a), self.num(b));
                let function = match op {
                    BinOp::Div => return format!("({a} // {b})"),
                    BinOp::Xor => return format!("({a} ^ {b})"),
                    BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Mod | BinOp::Shr | BinOp::And | BinOp::Or => {
                        return format!("({a} {} {b})", op.sign());
                    }
                    BinOp::Pow => "power",
                    BinOp::Shl => "shifted",
                    BinOp::Min => "min",
                    BinOp::Max => "max",
                    BinOp::Gcd => "math.gcd",
                    BinOp::Zeros => "zeros",
                };
                format!("{function}({a}, {b})")
            }
            Num::If(test, yes, no) => self.choice(test, Node::Num(yes), Node::Num(no)),
            Num::Least(set, _) => format!("{}.finite().runs[0][0]", self.set(set)),
            Num::Greatest(set, _) => format!("{}.finite().runs[-1][1]", self.set(set)),
            Num::Of(data) => self.data(data),
            Num::Var(index) => self.input_or_count(*index),
            Num::Local(slot) => self.local(*slot),
            Num::Param(index) => self.param(*index),
        }
    }

    fn of_cond(&mut self, cond: &Cond) -> String {
        match cond {
            Cond::Const(holds) => literal(&Datum::Truth(*holds)),
            Cond::Let(named) => self.abbreviation(&**named, Node::Cond(&named.body)),
            Cond::Not(inner) => format!("(not {})", self.cond(inner)),
            Cond::And(items) | Cond::Or(items) => {
                let (word, empty) = if let Cond::And(_) = cond { (" and ", "True") } else { (" or ", "False") };
                let items: Vec<String> = items.iter().map(|item| self.cond(item)).collect();
                if items.is_empty() { empty.to_owned() } else { format!("({})", items.join(word)) }
            }
            Cond::Compare(op, a, b) => format!("({} {} {})", self.num(a), op.sign(), self.num(b)),
            Cond::In(a, Set::Range(low, high)) => {
                format!("between({}, {}, {})", self.num(a), self.num(low), self.num(high))
            }
            Cond::In(a, set) => format!("({} in {})", self.num(a), self.set(set)),
            Cond::If(test, yes, no) => self.choice(test, Node::Cond(yes), Node::Cond(no)),
            Cond::Of(data) => self.data(data),
        }
    }

    fn of_set(&mut self, set: &Set) -> String {
        match set {
            Set::Const(known) => self.define(false, &literal(&Datum::Set(known.clone()))),
            Set::Let(named) => self.abbreviation(&**named, Node::Set(&named.body)),
            Set::Range(low, high) => runs([tuple([self.num(low), self.num(high)])].into_iter()),
            Set::List(items) => {
                runs(items.iter().map(|(low, high)| tuple([self.num(low), self.num(high.as_ref().unwrap_or(low))])))
            }
            Set::Comprehension(item, clauses) => format!("set_of({})", self.generator(Node::Num(item), clauses)),
            Set::Divisors(of, _) => format!("divisors({})", self.num(of)),
            Set::Digits(of, base, _) => format!("digits({}, {})", self.num(of), self.num(base)),
            Set::Squares => "squares()".to_owned(),
            Set::Primes(_) => "primes()".to_owned(),
            Set::Fibonacci => "fibonacci()".to_owned(),
            Set::Powers(base, _) => format!("powers({})", self.num(base)),
            Set::Upto(inner, cap) => format!("{}.upto({})", self.set(inner), self.num(cap)),
            Set::If(test, yes, no) => self.choice(test, Node::Set(yes), Node::Set(no)),
            Set::Of(data) => self.data(data),
            Set::Param(index) => self.param(*index),
        }
    }

    fn of_data(&mut self, data: &Data) -> String {
        match data {
            Data::Const(value) => literal(value),
            Data::Num(num) => self.num(num),
            Data::Cond(cond) => self.cond(cond),
            Data::Set(set) => format!("{}.finite()", self.set(set)),
            Data::Let(named) => self.abbreviation(&**named, Node::Data(&named.body)),
            Data::If(test, yes, no) => self.choice(test, Node::Data(yes), Node::Data(no)),
            Data::Call(call) => {
                functions::call(call.function, &Vec::from_iter(call.arguments.iter().map(|own| self.data(own))))
            }
            Data::Fold(fold, item, clauses, _) => {
                let function = match fold {
                    Fold::List => "tuple",
                    Fold::Count => "sum",
                    named => named.name().unwrap_or_default(),
                };
                format!("{function}({})", self.generator(Node::Data(item), clauses))
            }
            // The checker keeps questions out of all that is said of the input.
            Data::Ask(..) => "None".to_owned(),
            Data::Var(index) => self.input_or_count(*index),
            Data::Local(slot) => self.local(*slot),
            Data::Param(index) => self.param(*index),
        }
    }

    fn pattern(&self, pattern: &Pattern) -> String {
        match pattern {
            Pattern::Slot(slot) => self.local(*slot),
            Pattern::Members(members, _) => tuple(members.iter().map(|member| self.pattern(member))),
        }
    }

    fn generator(&mut self, item: Node<'_>, clauses: &[Clause]) -> String {
        let outer = self.locals.len();
        let mut loops = if let [] | [Clause::If(_), ..] = clauses { " for _ in (0,)" } else { "" }.to_owned();
        for clause in clauses {
            loops += &match clause {
                Clause::For(slot, set) => format!(" for {} in {}", self.local(*slot), self.members(set)),
                Clause::Each(pattern, members) => format!(" for {} in {}", self.pattern(pattern), self.data(members)),
                Clause::If(test) => format!(" if {}", self.cond(test)),
            };
            let fresh = Vec::from_iter(clause.slots().into_iter().filter(|slot| !self.locals.contains(slot)));
            self.locals.extend(fresh);
        }
        let item = self.of(item);
        self.locals.truncate(outer);
        item + &loops
    }
}
