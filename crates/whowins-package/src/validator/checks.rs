//! The lines of a validator that check limits and promises.

use whowins_contest::judge::promises::{Claim, Promise, is_parted};
use whowins_rules::Type;
use whowins_rules::format::{Allowed, Measure, Slot};

use super::Writer;
use super::expression::tuple;
use crate::quoting::{one_line, quoted};

/// Some values of one type.
#[derive(Clone)]
struct Values {
    /// A tuple of them.
    code: String,
    kind: Type,
}

impl Values {
    /// The members of them all.
    fn members(&self) -> Values {
        let code = match self.code.strip_prefix('(').and_then(|rest| rest.strip_suffix(",)")) {
            Some(only) => only.to_owned(),
            None => format!("flat({})", self.code),
        };
        Values { code, kind: self.kind.member().unwrap_or(Type::Any) }
    }

    fn columns(&self) -> impl Iterator<Item = Values> {
        let column = |(index, kind): (usize, &Type)| Values {
            code: format!("column({}, {index})", self.code),
            kind: kind.clone(),
        };
        self.kind.parts().iter().enumerate().map(column)
    }

    /// Runs that together hold every number in them, or every text.
    fn leaves(&self, leaf: &Type) -> Vec<String> {
        match &self.kind {
            kind if kind == leaf => vec![self.code.clone()],
            Type::List(_) | Type::Set | Type::Letters => self.members().leaves(leaf),
            Type::Tuple(_) => self.columns().flat_map(|column| column.leaves(leaf)).collect(),
            _ => Vec::new(),
        }
    }

    /// Runs of the numbers that `measure` is about.
    fn numbers(&self, measure: Measure) -> Vec<String> {
        match measure {
            Measure::Contents => self.leaves(&Type::Number),
            Measure::Length(0) => vec![format!("map(size, {})", self.code)],
            Measure::Length(depth) => self.members().numbers(Measure::Length(depth - 1)),
        }
    }
}

impl Writer<'_> {
    fn values(&self, slot: Slot, promise: &Promise<'_>) -> Values {
        let kind = self.game.slot_type(slot);
        let is_list_of_parts = promise.parts.is_empty() && is_parted(self.game, slot);
        Values {
            code: tuple([self.python.variable(slot)]),
            kind: if is_list_of_parts { Type::list(kind) } else { kind },
        }
    }

    /// The conditions that `allowed` puts on `values`.
    fn conditions(&mut self, values: &Values, measure: Measure, allowed: &Allowed) -> Vec<String> {
        match (allowed, &values.kind) {
            (Allowed::Numbers(low, high), _) => {
                let ends = format!("{}, {}", self.python.num(low), self.python.num(high));
                let within = |run: String| match run.strip_prefix('(').and_then(|rest| rest.strip_suffix(",)")) {
                    Some(only) => format!("between({only}, {ends})"),
                    None => format!("are_within({run}, {ends})"),
                };
                values.numbers(measure).into_iter().map(within).collect()
            }
            (Allowed::Characters(characters), _) => {
                let characters = self.python.data(characters);
                values.leaves(&Type::Text).iter().map(|run| format!("are_made_of({run}, {characters})")).collect()
            }
            (Allowed::Columns(columns), Type::Tuple(_)) => {
                values.columns().zip(columns).flat_map(|(column, own)| self.conditions(&column, measure, own)).collect()
            }
            (Allowed::Columns(_), _) => self.conditions(&values.members(), measure, allowed),
        }
    }

    /// Fails with the words of the rules at `promise`.
    pub(super) fn require(&mut self, condition: &str, promise: &Promise<'_>) {
        let fault = match promise.claim {
            Claim::Natural(slot) => format!("{} is negative", self.game.slot_name(slot)),
            _ => format!("not kept: {}", one_line(self.game.source.slice(promise.span))),
        };
        self.line(format!("require({condition}, {})", quoted(&fault)));
    }

    fn claim(&mut self, promise: &Promise<'_>) {
        let conditions = match &promise.claim {
            Claim::Within(slot, measure, allowed) => self.conditions(&self.values(*slot, promise), *measure, allowed),
            Claim::Natural(slot) => {
                let runs = self.values(*slot, promise).leaves(&Type::Number);
                runs.iter().map(|run| format!("are_within({run}, 0, math.inf)")).collect()
            }
            Claim::Holds(condition) => vec![self.python.cond(condition)],
            Claim::Adds(index, slot, measure) => {
                let runs = self.values(*slot, promise).numbers(*measure);
                return runs.iter().for_each(|run| self.line(format!("total{index}.value += sum({run})")));
            }
            Claim::Total(index, low, high) => {
                let (low, high) = (self.python.num(low), self.python.num(high));
                self.forget();
                return self.line(format!("total{index}.bound({low}, {high})"));
            }
        };
        self.forget();
        conditions.iter().for_each(|condition| self.require(condition, promise));
    }

    pub(super) fn check(&mut self, promise: &Promise<'_>) {
        if promise.parts.is_empty() {
            return self.claim(promise);
        }
        let inputs = tuple(promise.parts.iter().map(|&index| self.python.variable(Slot::Input(index))));
        self.line(format!("parts = {inputs}"));
        self.block(format!("for {inputs} in zip(*parts):"), |this| this.claim(promise));
        self.line(format!("{inputs} = parts"));
    }
}
