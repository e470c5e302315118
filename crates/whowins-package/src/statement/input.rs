//! The strict layout, in words.

use whowins_contest::judge::layout::{self, Shape};
use whowins_rules::format::{Cases, Field, Length, Repeat, Slot};
use whowins_rules::{Int, Node, Num, Type};

use super::{Author, latex};

impl Author<'_> {
    pub(super) fn name(&self, slot: Slot) -> String {
        latex::name(self.game.slot_name(slot))
    }

    fn list(&self, member: &Type, lengths: &[Length]) -> String {
        let one = self.contents(member, &lengths[1..]);
        match (&lengths[0], member) {
            (Length::Given(amount), _) => {
                let count = latex::amount(&amount.value, &self.names);
                if *member == Type::Number {
                    say!(self, "{count} integers", "{count} 个整数")
                } else {
                    say!(self, "{count} items, each of which is {one}", "{count} 项，每项是{one}")
                }
            }
            (Length::Leading, Type::Number) => {
                say!(self, "a count, then that many integers", "一个个数，随后是这么多个整数")
            }
            (Length::Leading, _) => {
                say!(
                    self,
                    "a count, then that many items, each of which is {one}",
                    "一个个数，随后是这么多项，每项是{one}"
                )
            }
        }
    }

    /// The words of one value.
    fn contents(&self, kind: &Type, lengths: &[Length]) -> String {
        match (kind, lengths.first()) {
            (Type::Text | Type::Letters, None) => say!(self, "a string", "一个字符串"),
            (Type::Text | Type::Letters, Some(Length::Leading)) => {
                say!(self, "a length, then a string of that length", "一个长度，随后是该长度的字符串")
            }
            (Type::Text | Type::Letters, Some(Length::Given(amount))) => {
                let length = latex::amount(&amount.value, &self.names);
                say!(self, "a string of length {length}", "一个长度为 {length} 的字符串")
            }
            (Type::Tuple(members), _) if members.iter().all(|member| *member == Type::Number) => {
                let count = members.len();
                say!(self, "{count} integers", " {count} 个整数")
            }
            (Type::Tuple(members), _) => {
                self.all(members.iter().map(|own| self.contents(own, if *own == Type::Text { &[] } else { lengths })))
            }
            (Type::List(_) | Type::Set, Some(_)) => self.list(&kind.member().unwrap_or(Type::Number), lengths),
            _ => say!(self, "an integer", "一个整数"),
        }
    }

    /// What a field gives, for one column or for one row of it.
    fn column(&self, field: &Field, slot: Option<Slot>, shape: Shape) -> String {
        let Some(slot) = slot else {
            let skipped = if shape == Shape::Line {
                self.list(&Type::Number, &field.lengths)
            } else {
                self.contents(&Type::Number, &[])
            };
            return say!(self, "{skipped}, of no importance", "{skipped}（不使用）");
        };
        let (name, kind) = (self.name(slot), self.game.slot_type(slot));
        match shape {
            Shape::Single if kind == Type::Number => say!(self, "the integer {name}", "整数 {name}"),
            Shape::Rows if field.is_parts => {
                let contents = self.contents(&kind, &field.lengths[1..]);
                say!(self, "the {name} of one position ({contents})", "一个局面的 {name}（{contents}）")
            }
            Shape::Rows => {
                let contents = self.contents(&kind.member().unwrap_or(Type::Number), &field.lengths[1..]);
                say!(self, "one member of {name} ({contents})", "{name} 的一项（{contents}）")
            }
            _ if field.is_parts => {
                let contents = self.list(&kind, &field.lengths);
                say!(self, "{contents}: the {name} of each position", "{contents}，即各个局面的 {name}")
            }
            _ => {
                let contents = self.contents(&kind, &field.lengths);
                say!(self, "{name}, which is {contents}", "{name}，即{contents}")
            }
        }
    }

    fn line(&self, fields: &[Field]) -> String {
        let shape = layout::shape(self.game, &fields[0]);
        let columns = |field| Field::clone(field).columns.into_iter().map(move |slot| self.column(field, slot, shape));
        let items = self.all(fields.iter().flat_map(columns));
        match fields[0].lengths.first().filter(|_| shape == Shape::Rows) {
            None => say!(self, "One line with {items}.", "一行，包含{items}。"),
            Some(Length::Leading) => {
                say!(
                    self,
                    "One line with a count, then that many lines, each with {items}.",
                    "一行一个个数，随后是这么多行，每行包含{items}。"
                )
            }
            Some(Length::Given(amount)) => {
                let count = latex::amount(&amount.value, &self.names);
                say!(self, "{count} lines, each with {items}.", "{count} 行，每行包含{items}。")
            }
        }
    }

    /// What the cases of a level are called, as one and as several.
    pub(super) fn case_nouns(&self, is_inner: bool) -> [String; 2] {
        if is_inner {
            [say!(self, "query", "询问"), say!(self, "queries", "询问")]
        } else {
            [say!(self, "case", "数据"), say!(self, "cases", "数据")]
        }
    }

    /// Whether there is exactly one case.
    pub(super) fn is_once(cases: &Cases) -> bool {
        matches!(&cases.repeat, Repeat::Counted(amount) if amount.value.constant() == Some(&Int::ONE))
    }

    /// How many words a case of zeros has, where that is plain: all its lists are then empty.
    fn zeros(&self, fields: &[Field]) -> Option<usize> {
        let is_zero = |count: &Num| {
            let slot = Slot::of(Node::Num(count), self.game.inputs.len());
            slot.is_some() && fields.iter().any(|field| field.columns == [slot])
        };
        let words =
            |field: &Field| match (field.lengths.first(), field.columns[0].map(|slot| self.game.slot_type(slot))) {
                (None, None | Some(Type::Number)) | (Some(Length::Leading), _) => Some(1),
                (Some(Length::Given(amount)), _) if is_zero(&amount.value) => Some(0),
                _ => None,
            };
        fields.iter().map(words).sum()
    }

    /// The bullets for the cases at that depth, and for those within.
    fn cases(&self, depth: usize) -> Vec<String> {
        let Some(cases) = self.game.format.levels().nth(depth) else { return Vec::new() };
        let mut own: Vec<String> = layout::lines(self.game, &cases.fields).map(|line| self.line(line)).collect();
        own.extend(self.cases(depth + 1));
        if Author::is_once(cases) {
            return own;
        }
        let [one, several] = self.case_nouns(depth > 0);
        let mut end = None;
        let opening = match &cases.repeat {
            Repeat::Counted(amount) => {
                let count = latex::amount(&amount.value, &self.names);
                say!(self, "{count} {several}.", "{count} 组{several}。")
            }
            Repeat::Each(index, set) => {
                let (name, set) = (self.name(Slot::Input(*index)), self.written(Node::Set(set)));
                say!(
                    self,
                    "One {one} for each {name} in {set}, in rising order.",
                    "{name} 从小到大取遍 {set}，每个值是一组{one}。"
                )
            }
            Repeat::UntilEof => {
                say!(self, "Some {several}, until the end of the input.", "若干组{several}，直到输入结束。")
            }
            Repeat::Until(_) | Repeat::UntilZero => {
                let mark = match &cases.repeat {
                    Repeat::Until(mark) => {
                        latex::code(&vec![mark.to_string(); layout::marks(self.game, &cases.fields)].join(" "))
                    }
                    _ if depth == 0 && layout::ends_with_lone_zero(self.game, &cases.fields) => latex::code("0"),
                    _ if let Some(zeros) = self.zeros(&cases.fields) => latex::code(&vec!["0"; zeros].join(" ")),
                    _ => say!(self, "a {one} of nothing but zeros", "一组全为 0 的{one}"),
                };
                end = Some(say!(
                    self,
                    "One line with {mark}, which ends the {several} and gets no answer.",
                    "一行，包含 {mark}，表示{several}结束，无需回答。"
                ));
                say!(self, "Some {several}.", "若干组{several}。")
            }
        };
        let each = if own.is_empty() {
            say!(self, " They take no lines.", "它们不占输入的行。")
        } else {
            say!(self, " Each consists of:\n", "每组包含：\n") + &latex::bullets(own)
        };
        std::iter::once(opening + &each).chain(end).collect()
    }

    pub(super) fn input(&self) -> Vec<String> {
        let mut items: Vec<String> =
            layout::lines(self.game, &self.game.format.header).map(|line| self.line(line)).collect();
        items.extend(self.cases(0));
        if items.is_empty() {
            return vec![say!(self, "There is no input.", "本题没有输入。")];
        }
        vec![say!(self, "The input consists of:\n", "输入依次包含：\n") + &latex::bullets(items)]
    }
}
