//! Random expressions over numbers, lists and texts. Few of them are errors.

use fastrand::Rng;

/// The `let`s that the expressions use: a list or a text as a number that tells most of them apart.
pub const LETS: &str = "let mix(l) = sum((p + 1) * l[p] for p in indices(l)) + 3 * len(l)\n\
    let spell(t) = sum((p + 1) * (ord(t[p]) - 96) for p in indices(t))\n";

/// Writes expressions over some names.
#[allow(missing_docs)]
pub struct Writer<'a> {
    pub rng: &'a mut Rng,
    pub numbers: Vec<String>,
    pub lists: Vec<String>,
    pub texts: Vec<String>,
    /// How many `for` variables were made.
    fresh: usize,
}

#[allow(missing_docs)]
impl<'a> Writer<'a> {
    pub fn new(rng: &'a mut Rng) -> Writer<'a> {
        Writer { rng, numbers: Vec::new(), lists: Vec::new(), texts: Vec::new(), fresh: 0 }
    }

    pub fn pick<'t>(&mut self, items: &[&'t str]) -> &'t str {
        items[self.rng.usize(..items.len())]
    }

    /// True once in so many times.
    pub fn seldom(&mut self, times: u8) -> bool {
        self.rng.u8(..times) == 0
    }

    pub fn list_of(&mut self, len: usize, mut member: impl FnMut(&mut Self) -> String) -> String {
        format!("[{}]", (0..len).map(|_| member(self)).collect::<Vec<_>>().join(", "))
    }

    pub fn known_list(&mut self, len: usize, low: i32, high: i32) -> String {
        self.list_of(len, |this| this.rng.i32(low..=high).to_string())
    }

    pub fn known_text(&mut self, len: usize) -> String {
        format!("\"{}\"", (0..len).map(|_| self.rng.char('a'..='c')).collect::<String>())
    }

    fn name(&mut self, names: fn(&Self) -> &Vec<String>) -> Option<String> {
        let count = names(self).len();
        let index = self.rng.usize(..count + count / 4 + 1);
        names(self).get(index).cloned()
    }

    fn fresh_name(&mut self) -> String {
        self.fresh += 1;
        format!("v{}", self.fresh)
    }

    /// A `for` clause, maybe with a guard, and what `item` writes under it.
    fn under_clauses(&mut self, depth: u8, item: impl FnOnce(&mut Self) -> String) -> String {
        let name = self.fresh_name();
        let before = (self.numbers.len(), self.texts.len());
        let (source, is_text) = match self.rng.u8(..8) {
            0..4 => (self.list(depth), false),
            4 | 5 => (self.set(depth), false),
            _ => (self.text(depth), true),
        };
        (if is_text { &mut self.texts } else { &mut self.numbers }).extend([name.clone(), name.clone(), name.clone()]);
        let guard = if self.seldom(3) { format!(" if {}", self.condition(depth)) } else { String::new() };
        let item = item(self);
        self.numbers.truncate(before.0);
        self.texts.truncate(before.1);
        format!("{item} for {name} in {source}{guard}")
    }

    fn small(&mut self, depth: u8) -> String {
        if self.seldom(3) {
            self.rng.u8(..4).to_string()
        } else {
            format!("{} % {}", self.number(depth), self.rng.u8(2..7))
        }
    }

    fn slice(&mut self, depth: u8) -> String {
        match self.rng.u8(..8) {
            0 | 1 => self.pick(&["[1:]", "[:-1]", "[-2:]", "[::2]", "[1::3]", "[1:-1]", "[:2]"]).to_owned(),
            2 | 3 => format!("[{}:]", self.small(depth)),
            4 => format!("[:{}]", self.small(depth)),
            5 => format!("[{}::1 + {}]", self.small(0), self.small(0)),
            _ => format!("[{}:{}]", self.small(depth), self.small(0)),
        }
    }

    /// An expression that needs an index into a sequence, or else `otherwise` where that is empty.
    fn with_index(&mut self, whole: &str, otherwise: &str, with: impl FnOnce(&str) -> String) -> String {
        let index = match self.rng.u8(..4) {
            0 => self.pick(&["0", "-1"]).to_owned(),
            _ => format!("{} % len({whole})", self.number(0)),
        };
        if self.seldom(40) {
            with(&index)
        } else {
            format!("(if len({whole}) > 0 then {} else {otherwise})", with(&index))
        }
    }

    pub fn number(&mut self, depth: u8) -> String {
        let Some(below) = depth.checked_sub(1) else {
            return self.name(|this| &this.numbers).unwrap_or_else(|| format!("({})", self.rng.i8(-3..8)));
        };
        match self.rng.u8(..22) {
            0..4 => format!(
                "({} {} {})",
                self.number(below),
                self.pick(&["+", "-", "*", "-", "&", "|", "xor"]),
                self.number(below)
            ),
            4 | 5 => format!(
                "({} {} {})",
                self.number(below),
                self.pick(&["/", "%", "/ -", "% -", ">>", "<<", "**"]),
                self.rng.u8(1..8)
            ),
            6 => format!("({} {} (2 * {} + 1))", self.number(below), self.pick(&["/", "%"]), self.number(0)),
            7 => format!("{}({}, {})", self.pick(&["min", "max", "gcd"]), self.number(below), self.number(below)),
            8 => format!("{}(abs({}))", self.pick(&["-", "", "isqrt", "popcount", "zeros"]), self.number(below)),
            9 => format!("(if {} then {} else {})", self.condition(below), self.number(below), self.number(0)),
            10 | 11 => {
                let whole = self.list(below);
                self.with_index(&whole, "1", |index| format!("{whole}[{index}]"))
            }
            12 => format!("{}({})", self.pick(&["sum", "len", "nimsum", "mex", "sum"]), self.list(below)),
            13 | 14 => format!("mix({})", self.list(depth)),
            15 => format!("spell({})", self.text(depth)),
            16 => format!("{}({}, {})", self.pick(&["count", "index"]), self.list(below), self.number(0)),
            17 => format!("{}({}, {})", self.pick(&["count", "index"]), self.text(below), self.text(below)),
            18 => format!(
                "{}({})",
                self.pick(&["sum", "sum", "nimsum", "mex"]),
                self.under_clauses(below, |this| this.number(below))
            ),
            19 => format!("{}({} + [{}])", self.pick(&["min", "max"]), self.list(below), self.number(0)),
            20 => format!("{}({})", self.pick(&["sum", "len"]), self.set(below)),
            _ => match self.rng.u8(..6) {
                4 => format!("sum(mix(one) for one in product([{}[:2], {}[:3]]))", self.list(0), self.list(0))
                    .replace("one", &self.fresh_name()),
                5 => format!("count(one for one in [true, false, true]{} if one == true)", self.slice(0))
                    .replace("one", &self.fresh_name()),
                0 => format!("int(str({}))", self.small(below)),
                1 => format!("2 ** ({})", self.small(below)),
                2 => format!("max([(0, 1), ({}, {})])[1]", self.number(0), self.number(below)),
                _ => format!("mix([mix(one) for one in subsets({}[:3])])", self.list(0))
                    .replace("one", &self.fresh_name()),
            },
        }
    }

    pub fn list(&mut self, depth: u8) -> String {
        let Some(below) = depth.checked_sub(1) else {
            let len = self.rng.usize(1..12);
            return self.name(|this| &this.lists).unwrap_or_else(|| self.known_list(len, -2, 6));
        };
        let whole = self.list(below);
        match self.rng.u8(..13) {
            0..3 => format!("{whole}{}", self.slice(below)),
            3 => format!("({whole} + {})", self.list(below)),
            4 => format!("[{}]", self.under_clauses(below, |this| this.number(below))),
            5 => format!("{}({whole})", self.pick(&["sorted", "reversed"])),
            6 => self.with_index(&whole, &whole, |index| format!("drop({whole}, {index})")),
            7 => {
                let member = self.number(below);
                self.with_index(&whole, &whole, |index| format!("put({whole}, {index}, {member})"))
            }
            8 => self.list_of(3, |this| this.number(below)),
            9 => format!("(if {} then {whole} else {})", self.condition(below), self.list(below)),
            10 => format!("({whole} * ({} % 3))", self.number(0)),
            11 => format!("[{whole}, {}, {}][{} % 3]", self.list(0), self.list(0), self.number(0)),
            _ => format!("sorted({})", self.set(below)),
        }
    }

    pub fn text(&mut self, depth: u8) -> String {
        let Some(below) = depth.checked_sub(1) else {
            let len = self.rng.usize(..4);
            return self.name(|this| &this.texts).unwrap_or_else(|| self.known_text(len));
        };
        let whole = self.text(below);
        match self.rng.u8(..10) {
            0 | 1 => format!("{whole}{}", self.slice(below)),
            2 => format!("({whole} + {})", self.text(below)),
            3 => self.with_index(&whole, "\"b\"", |index| format!("{whole}[{index}]")),
            4 => self.with_index(&whole, &whole, |index| format!("put({whole}, {index}, \"c\")")),
            5 => format!("{}({whole})", self.pick(&["sorted", "reversed"])),
            6 => format!("join([{}])", self.under_clauses(below, |this| this.text(0))),
            7 => format!("chr(97 + {})", self.small(below)),
            8 => format!("{}([{whole}, {}])", self.pick(&["min", "max"]), self.text(below)),
            _ => format!("(if {} then {whole} else {})", self.condition(below), self.text(below)),
        }
    }

    fn set(&mut self, depth: u8) -> String {
        match self.rng.u8(..8) {
            0..3 => format!("({}..{} % 12)", self.small(0), self.number(depth)),
            3 => format!("{{{}, {}, 2}}", self.number(depth), self.number(0)),
            4 => format!("{{{}}}", self.under_clauses(depth.saturating_sub(1), |this| this.number(0))),
            5 => format!("{}(1 + {} % 30)", self.pick(&["divisors", "digits"]), self.number(depth)),
            6 => format!("({} upto {} % 20)", self.pick(&["squares", "primes", "{1, 3, 4, 9}"]), self.number(depth)),
            _ => self.pick(&["{1, 3, 5, 7, 9, 11, 13, 15, 17}", "(0..3)", "{-1, 2}", "(1..9 by 3)"]).to_owned(),
        }
    }

    pub fn condition(&mut self, depth: u8) -> String {
        let below = depth.saturating_sub(1);
        let relation = self.pick(&["==", "!=", "<", "<=", ">", ">="]);
        match self.rng.u8(..if depth == 0 { 9 } else { 14 }) {
            0..4 => format!("{} {relation} {}", self.number(depth), self.number(0)),
            4 => format!("{} {relation} {}", self.list(depth), self.list(below)),
            5 => format!("{} {relation} {}", self.text(depth), self.text(below)),
            6 => format!("{} {} {}", self.number(0), self.pick(&["in", "not in"]), self.list(depth)),
            7 => format!("{} in {}", self.text(0), self.text(depth)),
            8 => format!("distinct({})", self.list(depth)),
            9 => format!("{} in {}", self.number(0), self.set(below)),
            10 => {
                format!("{}({})", self.pick(&["any", "all"]), self.under_clauses(below, |this| this.condition(below)))
            }
            _ => format!(
                "({} {} {})",
                self.condition(below),
                self.pick(&["and", "or", "and not"]),
                self.condition(below)
            ),
        }
    }
}
