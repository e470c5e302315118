//! Expressions on data back to the rule language.

use super::print::{Level, Names, Text, bare, call, name, within};
use super::{Call, Data, Fold, Function, Origin, Pattern};
use crate::{Datum, Int};

impl Names {
    /// An expression of any type as text.
    pub fn data(&self, data: &Data) -> String {
        bare(self.value(data))
    }

    /// What a `for` clause binds, as text.
    pub fn pattern(&self, pattern: &Pattern) -> String {
        match pattern {
            Pattern::Slot(slot) => bare(name(&self.locals, *slot, "k")),
            Pattern::Members(members, _) => bare(call("", members.iter().map(|member| self.pattern(member)))),
        }
    }

    pub(super) fn value(&self, data: &Data) -> Text {
        match data {
            Data::Const(Datum::Number(value)) => self.number(&value.clone().into()),
            Data::Const(value) => (value.to_string(), Level::Atom),
            Data::Num(num) => self.number(num),
            Data::Cond(cond) => self.condition(cond),
            Data::Set(set) => self.members(set),
            Data::Var(index) => name(&self.variables, *index, "x"),
            Data::Local(slot) => name(&self.locals, *slot, "k"),
            Data::Param(index) => name(&self.params, *index, "p"),
            Data::Let(named) => (named.name.clone(), Level::Atom),
            Data::If(test, yes, no) => self.choice(test, self.value(yes), self.value(no)),
            Data::Call(own) => self.called(own),
            Data::Fold(fold, item, clauses, _) => {
                let inner = self.data(item) + &self.clauses(clauses);
                Fold::name(*fold)
                    .map_or_else(|| (format!("[{inner}]"), Level::Atom), |name| call(name, [inner.clone()]))
            }
            Data::Ask(question, None, _) => (question.name().to_owned(), Level::Atom),
            Data::Ask(question, Some(inputs), _) => call(question.name(), inputs.iter().map(|input| self.data(input))),
        }
    }

    fn place(&self, origin: Origin, place: &Data) -> String {
        format!("{}{}", if origin == Origin::End { "-" } else { "" }, self.data(place))
    }

    /// `from:to:step`, without what goes without saying.
    fn slice(&self, origins: [Origin; 2], [from, to, step]: [&Data; 3]) -> String {
        let is = |data: &Data, value: Int| data.constant() == Some(value.into());
        let from = if is(from, Int::ZERO) { String::new() } else { self.place(origins[0], from) };
        let to =
            if is(to, Int::ZERO) && origins[1] == Origin::End { String::new() } else { self.place(origins[1], to) };
        if is(step, Int::ONE) { format!("{from}:{to}") } else { format!("{from}:{to}:{}", self.data(step)) }
    }

    fn called(&self, Call { function, arguments, .. }: &Call) -> Text {
        let operand = |data: &Data, least: Level| within(self.value(data), least);
        let infix = |a, sign: &str, b, level: Level| {
            (format!("{}{sign}{}", operand(a, level.tighter()), operand(b, level.tighter())), level)
        };
        let subscript = |a, inner: String| (format!("{}[{inner}]", operand(a, Level::Atom)), Level::Atom);
        let mut written: Vec<String> = Vec::new();
        match (*function, &arguments[..]) {
            (Function::Member(origin), [a, place]) => return subscript(a, self.place(origin, place)),
            (Function::Slice(first, last), [a, from, to, step]) => {
                return subscript(a, self.slice([first, last], [from, to, step]));
            }
            (Function::Concat, [a, b]) => return infix(a, " + ", b, Level::Sum),
            (Function::Repeat, [a, b]) => return infix(a, " * ", b, Level::Product),
            (Function::Compare(op), [a, b]) => return infix(a, &format!(" {} ", op.sign()), b, Level::Compare),
            (Function::Contains, [a, x]) => return infix(x, " in ", a, Level::Compare),
            (Function::LetterRange, [a, b]) => return infix(a, "..", b, Level::Range),
            (Function::Members | Function::Step | Function::Defined, [only]) => return self.value(only),
            (Function::Letters, [Data::Fold(Fold::List, item, clauses, _)]) => {
                written.push(self.data(item) + &self.clauses(clauses))
            }
            (Function::Put(origin) | Function::Drop(origin), [a, place, rest @ ..]) => {
                written.extend([self.data(a), self.place(origin, place)]);
                written.extend(rest.iter().map(|argument| self.data(argument)));
            }
            _ => written.extend(arguments.iter().map(|argument| self.data(argument))),
        }
        match function {
            Function::List => (format!("[{}]", written.join(", ")), Level::Atom),
            Function::Letters => (format!("{{{}}}", written.join(", ")), Level::Atom),
            _ => call(function.name().unwrap_or_default(), written),
        }
    }
}
