//! The lines of the judge format, with their defaults filled in.

use std::collections::HashSet;

use whowins_words::{Words, words};

use super::fields::{Reading, as_one_line};
use super::{Case, Checked, Checker};
use crate::format::{Allowed, Amount, Cases, Field, Format, FurtherLimit, Measure, Print, Repeat, Slot};
use crate::syntax::ast::{self, Line, Statement, Word};
use crate::text::is_word;
use crate::{Diagnostic, Node, Num, Param, Span, Type};

/// A warning where a `say` word seems to expect something to be filled in that never is.
fn unknown_placeholder(word: &Word) -> Option<Diagnostic> {
    let mut names = word.text.split('{').skip(1).filter_map(|rest| rest.split_once('}')).map(|(name, _)| name);
    let name = names.find(|name| *name != "case" && is_word(name.trim()))?;
    let message =
        words!("`{{{name}}}` stands for nothing, so it is printed as it is", "`{{{name}}}` 没有特殊含义，会原样输出");
    Some(Diagnostic::at(word.span, message).hint(words!(
        "only `{{case}}` is filled in, with the number of the case",
        "只有 `{{case}}` 会被替换为数据的组号"
    )))
}

/// The slots that `nodes` use.
fn slots_in<'a>(nodes: impl IntoIterator<Item = Node<'a>>, reading: &Reading<'_>) -> impl Iterator<Item = Slot> {
    let inputs = reading.inputs.len();
    nodes.into_iter().flat_map(Node::walk).filter_map(move |node| Slot::of(node, inputs))
}

/// Gives the cases what stands between their answers.
fn separate(format: &mut Format, lines: &[Line]) -> Checked<()> {
    for line in lines {
        let Statement::Separator(inner, outer) = &line.statement else { continue };
        if let Some(outer) = outer {
            if format.inner_cases.is_none() {
                let hint = words!(
                    "keep one string, or add a second `cases` line to run inside each case of the first",
                    "只保留一个字符串，或者再加一行 `cases`，让它在外层的每组数据里重复"
                );
                return Err(Diagnostic::at(
                    outer.span,
                    words!("a second separator needs nested cases", "第二个分隔符需要嵌套的 `cases`"),
                )
                .hint(hint));
            }
            format.cases.separator.clone_from(&outer.text);
        }
        format.inner_cases.as_mut().unwrap_or(&mut format.cases).separator.clone_from(&inner.text);
    }
    Ok(())
}

/// The inputs that no line reads, though the answers need them.
fn missing_inputs(format: &Format, reading: &Reading<'_>) -> Vec<usize> {
    let promises = format.assumptions.iter().map(|promise| Node::Cond(&promise.condition));
    let used: HashSet<Slot> = slots_in(format.prints.iter().flat_map(Print::nodes).chain(promises), reading).collect();
    let is_played = format.plays_each_case();
    let is_missing = |slot| !reading.read.contains(&slot) && (is_played || used.contains(&slot));
    (0..reading.inputs.len()).filter(|&index| is_missing(Slot::Input(index))).collect()
}

/// That nothing needs one value of an input that has one for each part.
fn require_single_values(format: &Format, reading: &Reading<'_>, starter: &Num) -> Checked<()> {
    let parted = |nodes: Vec<Node<'_>>| {
        slots_in(nodes, reading).find_map(|slot| match slot {
            Slot::Input(index) if reading.parted.contains(&slot) => Some(&reading.inputs[index]),
            _ => None,
        })
    };
    let in_print = format.prints.iter().find_map(|print| Some(("print", parted(print.nodes().collect())?, print.span)));
    let parts = format.fields().find(|field| field.is_parts);
    let in_first = parts.and_then(|field| Some(("first", parted(vec![Node::Num(starter)])?, field.span)));
    let Some((keyword, name, span)) = in_print.or(in_first) else { return Ok(()) };
    let message = words!(
        "`{name}` has a value for each part of the sum, so `{keyword}` cannot use it",
        "`{name}` 在和的每个部分各有一个值，所以 `{keyword}` 不能用它"
    );
    Err(Diagnostic::at(span, message).hint(words!(
        "read the parts as one list: `start heaps: list -> each heaps`",
        "把各部分读成一个列表：`start heaps: list -> each heaps`"
    )))
}

/// Notes for each lone text the earlier number that a limit ties its length to.
fn tie_lengths(format: &mut Format, reading: &Reading<'_>) {
    let tied = |text: Slot| {
        let is_its_length =
            |limit: &&FurtherLimit| (limit.slot, limit.measure, limit.is_total) == (text, Measure::Length(0), false);
        match &format.further_limits.iter().find(is_its_length)?.allowed {
            Allowed::Numbers(low, high) if low == high => Slot::of(Node::Num(low), reading.inputs.len()),
            _ => None,
        }
    };
    let inner = format.inner_cases.iter_mut().flat_map(|cases| &mut cases.fields);
    let mut earlier = HashSet::new();
    for field in format.header.iter_mut().chain(&mut format.cases.fields).chain(inner) {
        let &[Some(slot)] = &field.columns[..] else { continue };
        if !field.lengths.is_empty() {
            continue;
        }
        if reading.kind(slot) == Type::Text {
            field.stated_length = tied(slot).filter(|count| earlier.contains(count));
        }
        earlier.insert(slot);
    }
}

impl<'a> Checker<'a> {
    /// `case` has no counts yet. A `let` that is `unfit_for_play` must make sense for `print` and `assume`.
    pub(super) fn format(
        &mut self,
        lines: &'a [Line],
        params: &[Param],
        case: &Case<'_>,
        unfit_for_play: &[String],
    ) -> Checked<Format> {
        let mut reading = Reading::new(lines, params, case);
        self.forget_state();
        let constants = self.declared.clone();
        let (header, levels) = self.layout(&mut reading, lines)?;
        self.declared = constants;
        self.only_later(
            &reading,
            words!(
                "the end of a limit may use only params and the names to its left",
                "范围的端点只能用参数和它左边的名字"
            ),
        );
        let (limits, further_limits) = self.limits(&reading, lines)?;
        let (assumptions, prints) = self.reports(lines, &Case { counts: &reading.counts, ..*case }, unfit_for_play)?;

        let start_span = case.rules.start_span;
        let last_written = levels.last().map(|cases| cases.span);
        let once = Repeat::Counted(Amount { value: 1.into(), span: start_span });
        let mut levels = levels.into_iter();
        let mut format = Format {
            counts: reading.counts.clone(),
            limits,
            further_limits,
            header,
            cases: levels.next().unwrap_or_else(|| on_own_lines(once, Vec::new(), start_span)),
            inner_cases: levels.next(),
            words: self.words(lines),
            assumptions,
            prints,
        };
        match (&missing_inputs(&format, &reading)[..], last_written) {
            ([], _) => {}
            (&[index, ..], Some(span)) => {
                return Err(Diagnostic::at(
                    span,
                    words!("the input `{}` is never read", "输入 `{}` 从未被读入", case.inputs[index]),
                )
                .hint(words!(
                    "add it to the fields, as in `cases 1: {}`",
                    "把它加到读入的字段里，如 `cases 1: {}`",
                    reading.example(index)
                )));
            }
            (missing, None) => {
                let fields = missing.iter().map(|&index| reading.default_field(index, start_span)).collect();
                format.cases = on_own_lines(Repeat::UntilEof, as_one_line(fields), start_span);
            }
        }
        separate(&mut format, lines)?;
        require_single_values(&format, &reading, &case.rules.starter)?;
        tie_lengths(&mut format, &reading);
        Ok(format)
    }

    fn only_later(&mut self, reading: &Reading<'_>, reason: Words) {
        self.elsewhere.extend(reading.inputs.iter().chain(&reading.counts).map(|name| (name.clone(), reason.clone())));
    }

    /// The fields at the top, and the `cases` lines.
    fn layout(&mut self, reading: &mut Reading<'_>, lines: &[Line]) -> Checked<(Vec<Field>, Vec<Cases>)> {
        let mut header = Vec::new();
        for line in lines {
            if let Statement::Read(fields) = &line.statement {
                header.extend(self.fields(reading, fields)?);
            }
        }
        let mut levels = Vec::new();
        for line in lines {
            let Statement::Cases(repeat, fields) = &line.statement else { continue };
            if levels.len() == 2 {
                let hint = words!(
                    "a second `cases` line runs inside each case of the first; read anything deeper as a list",
                    "第二行 `cases` 在外层的每组数据里重复；更深的层次请读成列表"
                );
                return Err(
                    Diagnostic::at(line.span, words!("cases nest only two deep", "`cases` 最多嵌套两层")).hint(hint)
                );
            }
            let repeat = self.repeat(reading, repeat)?;
            levels.push(on_own_lines(repeat, self.fields(reading, fields)?, line.span));
        }
        Ok((header, levels))
    }

    fn repeat(&mut self, reading: &mut Reading<'_>, written: &ast::Cases) -> Checked<Repeat> {
        Ok(match written {
            ast::Cases::Counted(count) => Repeat::Counted(self.amount(reading, count)?),
            ast::Cases::Until(mark) if mark.is_zero() => Repeat::UntilZero,
            ast::Cases::Until(mark) => Repeat::Until(mark.clone()),
            ast::Cases::UntilEof => Repeat::UntilEof,
            ast::Cases::Each(name, range) => {
                self.only_later(
                    reading,
                    words!(
                        "this range may use params and what has been read before it",
                        "这个范围只能用参数和在它之前读入的内容"
                    ),
                );
                self.require_names_read(reading, range)?;
                let set = self.set(range)?;
                reading.require_params_read(Node::Set(&set), range.span)?;
                let slot @ Slot::Input(index) = reading.fill(name)? else {
                    let message = words!("`{}` is not an input", "`{}` 不是输入", name.text);
                    return Err(Diagnostic::at(name.span, message).hint(reading.listed_inputs()));
                };
                if reading.kind(slot) != Type::Number {
                    let message = words!(
                        "`{}` is {}, not a number",
                        "`{}` 是{}，不是数",
                        name.text,
                        reading.kind(slot).in_words()
                    );
                    return Err(Diagnostic::at(name.span, message).hint(words!(
                        "ask about other starts in a `print` line",
                        "其他的初始局面请在 `print` 行里询问"
                    )));
                }
                self.assume(&name.text, reading.value(slot));
                Repeat::Each(index, self.finite(set, range.span)?)
            }
        })
    }

    fn words(&mut self, lines: &[Line]) -> [Option<String>; 3] {
        let mut words = [None, None, None];
        for line in lines {
            let Statement::Say(said) = &line.statement else { continue };
            for (outcome, word) in said {
                words[*outcome as usize] = Some(word.text.clone());
                self.slips.extend(unknown_placeholder(word));
            }
        }
        words
    }
}

/// Cases with the default separator.
fn on_own_lines(repeat: Repeat, fields: Vec<Field>, span: Span) -> Cases {
    Cases { repeat, fields, separator: "\n".to_owned(), span }
}
