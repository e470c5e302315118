//! The lines of a validator that read fields, as `judge` reads them.

use whowins_contest::judge::layout::{self, Shape};
use whowins_rules::Type;
use whowins_rules::format::{Field, Length, Slot};

use super::Writer;
use super::expression::tuple;

const LEADING: &str = "source.number()";

/// A bag is sorted, and a set is made of its members.
fn whole(kind: &Type, members: String) -> String {
    match kind {
        Type::Bag(_) => format!("in_order({members})"),
        Type::Set => format!("set_of({members})"),
        _ => members,
    }
}

fn member_type(kind: &Type) -> &Type {
    if let Type::List(member) | Type::Bag(member) = kind { member } else { &Type::Number }
}

fn list(member: &Type, lengths: &[String]) -> String {
    match member {
        Type::Number | Type::Any => format!("source.numbers({})", lengths[0]),
        _ => format!("source.members({}, lambda: {})", lengths[0], value(member, &lengths[1..])),
    }
}

/// Reads a value from the present line.
fn value(kind: &Type, lengths: &[String]) -> String {
    let first = lengths.first().map_or("", String::as_str);
    match kind {
        Type::Text => format!("source.word({first})"),
        Type::Letters => format!("source.letters({first})"),
        Type::Tuple(members) => {
            tuple(members.iter().map(|own| value(own, if *own == Type::Text { &[] } else { lengths })))
        }
        Type::List(_) | Type::Bag(_) | Type::Set if !lengths.is_empty() => {
            whole(kind, list(member_type(kind), lengths))
        }
        _ => "source.number()".to_owned(),
    }
}

impl Writer<'_> {
    /// As it is declared, so that a bag is one.
    fn declared_type(&self, slot: Option<Slot>) -> Type {
        match slot {
            Some(Slot::Input(index)) => self.game.input_types[index].clone(),
            Some(slot) => self.game.slot_type(slot),
            None => Type::Number,
        }
    }

    fn store(&mut self, slot: Option<Slot>, value: &str) {
        let target = slot.map_or("_".to_owned(), |slot| self.python.variable(slot));
        self.line(format!("{target} = {value}"));
    }

    /// Each is worked out once, before the field is read.
    fn lengths(&mut self, field: &Field) -> Vec<String> {
        let mut lengths = Vec::new();
        for (depth, length) in field.lengths.iter().enumerate() {
            let Length::Given(amount) = length else {
                lengths.push(LEADING.to_owned());
                continue;
            };
            let count = self.python.num(&amount.value);
            self.forget();
            if field.lengths.len() == 1
                && field.columns.len() == 1
                && !self.declared_type(field.columns[0]).holds(&|part| matches!(part, Type::Tuple(_)))
            {
                return vec![count];
            }
            self.line(format!("length{depth} = source.count({count})"));
            lengths.push(format!("length{depth}"));
        }
        lengths
    }

    fn rows(&mut self, field: &Field, lengths: &[String]) {
        let mut count = lengths[0].as_str();
        if count == LEADING {
            self.line(format!("length0 = {LEADING}"));
            self.line("source.end_line()");
            count = "length0";
        }
        let kinds: Vec<Type> = field.columns.iter().map(|&slot| self.declared_type(slot)).collect();
        let members =
            kinds.iter().map(|kind| value(if field.is_parts { kind } else { member_type(kind) }, &lengths[1..]));
        let whole = |kind, members| if field.is_parts { members } else { whole(kind, members) };
        if let [kind] = &kinds[..] {
            let rows = format!("source.rows({count}, lambda: {})", members.collect::<String>());
            return self.store(field.columns[0], &whole(kind, rows));
        }
        self.line(format!("rows = source.rows({count}, lambda: {})", tuple(members)));
        for (index, (&slot, kind)) in field.columns.iter().zip(&kinds).enumerate() {
            self.store(slot, &whole(kind, format!("column(rows, {index})")));
        }
    }

    fn field(&mut self, field: &Field, shape: Shape) {
        let lengths = self.lengths(field);
        let (slot, kind) = (field.columns[0], self.declared_type(field.columns[0]));
        match field.stated_length {
            _ if shape == Shape::Rows => self.rows(field, &lengths),
            Some(length) => self.store(slot, &format!("source.word() if {} else \"\"", self.python.variable(length))),
            None if kind == Type::Number && !lengths.is_empty() => self.store(slot, &list(&kind, &lengths)),
            None => self.store(slot, &value(&kind, &lengths)),
        }
        if let (Some(count @ Slot::Count(_)), []) = (slot, &self.game.format.prints[..]) {
            self.line(format!("source.count({})", self.python.variable(count)));
        }
    }

    pub(super) fn fields(&mut self, fields: &[Field]) {
        for line in layout::lines(self.game, fields) {
            let shape = layout::shape(self.game, &line[0]);
            line.iter().for_each(|field| self.field(field, shape));
            if shape != Shape::Rows {
                self.line("source.end_line()");
            }
        }
    }
}
