//! The fields of `read` and `cases` lines: what each name stands for, that its brackets suit its type, and that nothing
//! is read twice or used too early.

use std::collections::{BTreeSet, HashMap, HashSet};

use whowins_words::{Words, words};

use super::counts::counting_names;
use super::{Case, Checked, Checker, Typed};
use crate::format::{Amount, Field, Length, Slot, params_behind};
use crate::syntax::ast::{self, Expr, Kind, Line, Statement, Word};
use crate::{Data, Diagnostic, Node, Param, Span, Type, did_you_mean};

/// What the input gives, and how much of it has been read so far.
pub(super) struct Reading<'a> {
    params: &'a [Param],
    pub inputs: &'a [String],
    input_types: &'a [Type],
    /// Every name that is used as a count somewhere.
    counting: BTreeSet<String>,
    /// Those that have been read, in order.
    pub counts: Vec<String>,
    /// Every name that a field reads, sooner or later.
    in_fields: HashSet<&'a str>,
    slots: HashMap<String, Slot>,
    pub read: HashSet<Slot>,
    /// The inputs that have a value for each part of a sum.
    pub parted: HashSet<Slot>,
    /// How those parts are counted.
    parts: Option<Length>,
}

/// How many pairs of brackets a value of that type needs, and how many it can take.
fn brackets(kind: &Type) -> (usize, usize) {
    match kind {
        Type::Text | Type::Letters => (0, 1),
        Type::Set => (1, 1),
        Type::List(member) | Type::Bag(member) => {
            let (least, most) = brackets(member);
            (least + 1, most + 1)
        }
        Type::Tuple(members) => {
            let needed = members.iter().map(|member| brackets(member).0).max().unwrap_or(0);
            (needed, needed)
        }
        _ => (0, 0),
    }
}

fn has_members(kind: &Type) -> bool {
    matches!(kind, Type::List(_) | Type::Set | Type::Letters)
}

/// The fields of one statement.
pub(super) fn as_one_line(mut fields: Vec<Field>) -> Vec<Field> {
    fields.iter_mut().take(1).for_each(|first| first.starts_line = true);
    fields
}

/// The field that reads a value of that type, for a hint.
fn example(name: &str, kind: &Type) -> String {
    let lengths = ["[k]", "[w]"].into_iter().chain(std::iter::repeat("[]"));
    format!("`{name}{}`", lengths.take(brackets(kind).0).collect::<String>())
}

impl<'a> Reading<'a> {
    pub fn new(lines: &'a [Line], params: &'a [Param], case: &Case<'a>) -> Reading<'a> {
        let input_slots = case.inputs.iter().enumerate().map(|(index, name)| (name.clone(), Slot::Input(index)));
        let param_slots = params.iter().enumerate().map(|(index, param)| (param.name.clone(), Slot::Param(index)));
        let fields = lines.iter().flat_map(|line| match &line.statement {
            Statement::Read(fields) | Statement::Cases(_, fields) => &fields[..],
            _ => &[],
        });
        Reading {
            params,
            inputs: case.inputs,
            input_types: case.input_types,
            counting: counting_names(lines),
            counts: Vec::new(),
            in_fields: fields.flat_map(|field| &field.names).map(|name| name.text.as_str()).collect(),
            slots: input_slots.chain(param_slots).collect(),
            read: HashSet::new(),
            parted: HashSet::new(),
            parts: None,
        }
    }

    pub fn find(&self, name: &str) -> Option<Slot> {
        self.slots.get(name).copied()
    }

    pub fn kind(&self, slot: Slot) -> Type {
        match slot {
            Slot::Param(index) => self.params[index].kind(),
            Slot::Input(index) => self.input_types[index].settled(),
            Slot::Count(_) => Type::Number,
        }
    }

    /// The expression that stands for a slot.
    pub fn value(&self, slot: Slot) -> Typed {
        let data = match slot {
            Slot::Param(index) => Data::Param(index),
            Slot::Input(index) => Data::Var(index),
            Slot::Count(index) => Data::Var(self.inputs.len() + index),
        };
        Typed::of(self.kind(slot), data)
    }

    /// For a hint.
    pub fn listed_inputs(&self) -> Words {
        match self.inputs {
            [] => words!("this game has no inputs", "这个游戏没有输入"),
            names => words!("the inputs are {}", "输入有 {}", names.join(", ")),
        }
    }

    pub fn unknown(&self, name: &Word, otherwise: Words) -> Diagnostic {
        let known =
            self.params.iter().map(|param| &param.name).chain(self.inputs).chain(&self.counting).map(String::as_str);
        let hint = did_you_mean(&name.text, known.filter(|known| *known != name.text));
        let hint = hint.unwrap_or_else(|| words!("{}; {otherwise}", "{}；{otherwise}", self.listed_inputs()));
        Diagnostic::at(
            name.span,
            words!("`{}` is not a param, an input or a count", "`{}` 不是参数、输入或数量", name.text),
        )
        .hint(hint)
    }

    /// Notes that `name` is read.
    pub fn fill(&mut self, name: &Word) -> Checked<Slot> {
        if self.find(&name.text).is_none() && self.counting.contains(&name.text) {
            self.slots.insert(name.text.clone(), Slot::Count(self.counts.len()));
            self.counts.push(name.text.clone());
        }
        let slot = self
            .find(&name.text)
            .ok_or_else(|| self.unknown(name, words!("write `_` to skip a number", "要跳过一个数，请写 `_`")))?;
        if !self.read.insert(slot) {
            let hint = words!(
                "for several heaps write `{}[3]`; to skip a number write `_`",
                "多堆请写 `{}[3]`；要跳过一个数，请写 `_`",
                name.text
            );
            return Err(
                Diagnostic::at(name.span, words!("`{}` is read twice", "`{}` 被读入了两次", name.text)).hint(hint)
            );
        }
        Ok(slot)
    }

    /// The field that reads an input where no line does: every list in it is led by its length.
    pub fn default_field(&self, index: usize, span: Span) -> Field {
        let lengths = vec![Length::Leading; brackets(&self.input_types[index]).0];
        let columns = vec![Some(Slot::Input(index))];
        Field { columns, lengths, is_parts: false, stated_length: None, starts_line: false, span }
    }

    /// The same as the user would write it, for a hint.
    pub fn example(&self, index: usize) -> String {
        example(&self.inputs[index], &self.input_types[index]).replace('`', "")
    }

    fn too_early(&self, name: &str, span: Span) -> Diagnostic {
        let near = did_you_mean(name, self.counts.iter().map(String::as_str));
        Diagnostic::at(span, words!("the count `{name}` has not been read yet", "数量 `{name}` 还没有读入"))
            .hint(near.unwrap_or_else(|| words!("read it first: `read {name}`", "请先读入它：`read {name}`")))
    }

    /// That `node` rests on no param that is still to be read.
    pub fn require_params_read(&self, node: Node<'_>, span: Span) -> Checked<()> {
        let is_read = |index: usize| self.read.contains(&Slot::Param(index));
        let is_late = |index: &usize| !is_read(*index) && self.in_fields.contains(self.params[*index].name.as_str());
        let is_behind = params_behind(node, self.params, is_read);
        let late = (0..self.params.len()).filter(|&index| is_behind[index]).find(is_late);
        late.map_or(Ok(()), |index| Err(self.too_early(&self.params[index].name, span)))
    }

    /// That the brackets after `name` suit it. `lengths` leaves out the one that counts parts.
    fn require_brackets(&self, name: &Word, slot: Slot, lengths: usize, is_parts: bool) -> Checked<()> {
        let kind = self.kind(slot);
        let text = &name.text;
        let (least, most) = brackets(&kind);
        let (cause, hint) = match kind {
            _ if lengths < least => {
                let own_length = if least > 1 {
                    words!(", or `[]` for lists that are led by their lengths", "；如果每个列表前面带有长度，就写 `[]`")
                } else {
                    Words::default()
                };
                (
                    kind.in_words(),
                    words!(
                        "say how many members to read: {}{own_length}",
                        "请说明读入多少个元素：{}{own_length}",
                        example(text, &kind)
                    ),
                )
            }
            Type::Text if lengths > 0 && !is_parts => {
                let hint = words!(
                    "write `{text}` for one word, and tie its length by `limits len({text}) in n..n`",
                    "读入一个单词写 `{text}` 即可，长度用 `limits len({text}) in n..n` 限定"
                );
                (words!("a text, which is read as one word", "字符串，按一个单词读入"), hint)
            }
            Type::Number if lengths > 0 => {
                let hint = match slot {
                    Slot::Input(_) => {
                        words!(
                            "`{text}[k]` reads k parts of a sum; for rows, declare it a `list of list`",
                            "`{text}[k]` 读入游戏之和的 k 个部分；要读入多行，请把它声明为 `list of list`"
                        )
                    }
                    _ => words!(
                        "to read a list, make it a param with a list as its default: `param {text} = [1, 2]`",
                        "要读入列表，请把它声明为默认值是列表的参数：`param {text} = [1, 2]`"
                    ),
                };
                (words!("a number, so it has no members to read", "数，没有元素可以读入"), hint)
            }
            _ if lengths > most => {
                let cause = words!("{}, so it has too many counts", "{}，给出的数量太多了", kind.in_words());
                (
                    cause,
                    words!(
                        "write {}, or declare it with another type",
                        "请写 {}，或者把它声明为别的类型",
                        example(text, &kind)
                    ),
                )
            }
            _ => return Ok(()),
        };
        Err(Diagnostic::at(name.span, words!("`{text}` is {cause}", "`{text}` 是{cause}")).hint(hint))
    }

    /// Notes that `field` reads parts, counted as its first length says.
    fn count_parts(&mut self, field: &Field) -> Checked<()> {
        self.parted.extend(field.slots());
        let span = match (self.parts.replace(field.lengths[0].clone()), &field.lengths[0]) {
            (None, _) => return Ok(()),
            (Some(Length::Given(earlier)), Length::Given(own)) if earlier.value == own.value => return Ok(()),
            (_, Length::Given(own)) => own.span,
            (_, Length::Leading) => field.span,
        };
        Err(Diagnostic::at(
            span,
            words!("the parts of one sum are counted in two ways", "同一个和的各部分用了两种数量"),
        )
        .hint(words!("use the same count for every input", "每个输入都要用同一个数量")))
    }
}

impl Checker<'_> {
    /// That `expr` names only what has been read, and has one value.
    pub(super) fn require_names_read(&self, reading: &Reading<'_>, expr: &Expr) -> Checked<()> {
        for (name, span) in expr.free_names(&[]) {
            let slot = reading.find(name);
            if slot.is_some_and(|slot| reading.parted.contains(&slot)) {
                let message = words!(
                    "`{name}` has a value for each part of the sum, so it cannot be a count",
                    "`{name}` 在和的每个部分各有一个值，不能用作数量"
                );
                return Err(Diagnostic::at(span, message).hint(words!(
                    "a count rests on single numbers, lists and texts",
                    "数量只能依赖单个的数、列表和字符串"
                )));
            }
            let is_awaited = match slot {
                Some(Slot::Input(_)) => true,
                _ => reading.in_fields.contains(name),
            };
            let is_read = slot.is_some_and(|slot| reading.read.contains(&slot));
            if is_awaited && !is_read && !self.is_in_scope(name) && !self.is_function(name) {
                return Err(reading.too_early(name, span));
            }
        }
        Ok(())
    }

    pub(super) fn amount(&mut self, reading: &Reading<'_>, expr: &Expr) -> Checked<Amount> {
        self.require_names_read(reading, expr)?;
        if let Kind::Name(name) = &expr.kind
            && !self.is_in_scope(name)
        {
            return Err(reading.too_early(name, expr.span));
        }
        let value = self.num(expr)?;
        reading.require_params_read(Node::Num(&value), expr.span)?;
        if matches!(&expr.kind, Kind::Negate(inner) if matches!(inner.kind, Kind::Number(_))) {
            let hint = words!(
                "to end the cases at a negative number, write `cases until -1: …`",
                "要以负数结束输入，请写 `cases until -1: …`"
            );
            return Err(Diagnostic::at(expr.span, words!("a count cannot be negative", "数量不能是负数")).hint(hint));
        }
        Ok(Amount { value, span: expr.span })
    }

    /// Checks one field, and puts what it reads in scope for the counts after it.
    fn field(&mut self, reading: &mut Reading<'_>, written: &ast::Field) -> Checked<Field> {
        let mut lengths = Vec::new();
        for length in &written.lengths {
            lengths.push(match length {
                Some(expr) => Length::Given(self.amount(reading, expr)?),
                None => Length::Leading,
            });
        }
        let mut columns = Vec::new();
        for name in &written.names {
            let is_skipped = name.text == "_" && (lengths.is_empty() || reading.find("_").is_none());
            columns.push(if is_skipped { None } else { Some(reading.fill(name)?) });
        }
        let named = || written.names.iter().zip(&columns).filter_map(|(name, slot)| Some((name, (*slot)?)));
        let is_part = |slot| matches!(slot, Slot::Input(_)) && !lengths.is_empty() && !has_members(&reading.kind(slot));
        let is_parts = named().any(|(_, slot)| is_part(slot));
        for (name, slot) in named() {
            reading.require_brackets(name, slot, lengths.len() - usize::from(is_part(slot)), is_part(slot))?;
            if is_parts != is_part(slot) || columns.len() > 1 && reading.kind(slot) == Type::Letters {
                let message = words!("`{}` cannot be read in these rows", "`{}` 不能在这些行里读入", name.text);
                let hint = words!(
                    "rows hold a member of each of some lists, or else the inputs of one part of a sum",
                    "每一行要么是几个列表各一个元素，要么是和的一个部分的全部输入"
                );
                return Err(Diagnostic::at(name.span, message).hint(hint));
            }
            if !is_parts {
                self.assume(&name.text, reading.value(slot));
            }
        }
        let field = Field { columns, lengths, is_parts, stated_length: None, starts_line: false, span: written.span };
        if is_parts {
            reading.count_parts(&field)?;
        }
        Ok(field)
    }

    pub(super) fn fields(&mut self, reading: &mut Reading<'_>, fields: &[ast::Field]) -> Checked<Vec<Field>> {
        fields.iter().map(|field| self.field(reading, field)).collect::<Checked<_>>().map(as_one_line)
    }
}
