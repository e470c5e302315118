//! Reads a judge's input by the game's format. This file decides where the cases begin and end.

mod audit;
mod bounds;
mod counts;
mod params;
mod spacing;
mod texts;
mod values;

use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Meter};
use whowins_engine::Fallible;
use whowins_rules::format::{Cases, Field, Repeat, Slot};
use whowins_rules::{Datum, Diagnostic, Game, Int, Node, Setup, Span, Type};
use whowins_words::{Words, words};

use super::input::{Case, Input, Negative, OuterCase};
use super::words::Scanner;
use audit::Audit;
use params::Params;
use spacing::Spacing;
use values::Subject;

const MISMATCH: Words = Words::fixed(
    "check that the `read` and `cases` lines match the input",
    "请检查 `read` 和 `cases` 行是否与输入相符",
);

/// Whether the case that is being read may yet be the zeros that end the cases.
#[derive(Default)]
struct Zeros {
    has_zero_number: bool,
    has_other_number: bool,
    has_other_word: bool,
    /// What is wrong with it, should it be a case after all. The zeros need not fill every field.
    fault: Option<Fault>,
}

/// A message about the input, before it is placed. Placing takes time.
struct Fault {
    span: Span,
    message: Words,
}

impl Zeros {
    /// Its numbers decide. Where it has none, its words do.
    fn end_the_cases(&self) -> bool {
        !self.has_other_number && (self.has_zero_number || !self.has_other_word)
    }
}

struct Reader<'a> {
    game: &'a Game,
    input: Input<'a>,
    params: Params,
    /// The inputs and the counts, as they were read last.
    variables: Vec<Datum>,
    /// Where each single number was read last.
    places: FxHashMap<Slot, Span>,
    /// For each input, its first negative number.
    negatives: Vec<Option<Negative>>,
    /// The numbers of the cases that are being read, outermost first.
    numbers: Vec<usize>,
    subject: Subject,
    /// Only under `cases until 0`.
    zeros: Option<Zeros>,
    /// The typed forms of ASCII characters that words have held.
    lookalikes: Vec<char>,
    /// Only for a strict input, as is `audit`.
    spacing: Option<Spacing>,
    audit: Option<Audit<'a>>,
    meter: Meter,
}

pub(super) fn read<'a>(setup: &'a Setup, bytes: &'a [u8], is_strict: bool, budget: &Budget) -> Fallible<Input<'a>> {
    if is_strict {
        spacing::require_plain_text(bytes)?;
    }
    let game = &*setup.game;
    let format = &game.format;
    let variables = game.inputs.len() + format.counts.len();
    let mut room = budget.reservation();
    let words = Scanner::new(bytes, &mut room)?;
    let input = Input {
        params: Vec::new(),
        cases: Vec::new(),
        outer_cases: Vec::new(),
        variables: Vec::new(),
        width: if format.prints.is_empty() { game.inputs.len() } else { variables },
        negatives: Vec::new(),
        warnings: Vec::new(),
        words,
        room,
    };
    let mut reader = Reader {
        game,
        input,
        params: Params::new(setup),
        variables: vec![Int::ZERO.into(); variables],
        places: FxHashMap::default(),
        negatives: vec![None; game.inputs.len()],
        numbers: Vec::new(),
        subject: Subject::default(),
        zeros: None,
        lookalikes: Vec::new(),
        spacing: is_strict.then(Spacing::default),
        audit: is_strict.then(|| Audit::new(setup, budget)),
        meter: budget.meter(),
    };
    reader.everything().map_err(|error| error.map_input(|cause| cause.within(&game.source)))?;
    let mut input = reader.input;
    input.warnings.extend(final_warning(&input));
    Ok(input)
}

fn final_warning(input: &Input<'_>) -> Option<Diagnostic> {
    let words = &input.words;
    if words.is_done() {
        return input
            .cases
            .is_empty()
            .then(|| Diagnostic::new(words!("the input holds no case", "输入中一组数据也没有")));
    }
    let left = words.left();
    let verb = if left == 1 { "item is" } else { "items are" };
    let message =
        words!("the last case is over, so {left} more {verb} ignored", "最后一组数据已经结束，后面的 {left} 项被忽略");
    Some(words.blame(words.ahead(), message).hint(MISMATCH))
}

/// Whether a field is always exactly one word.
fn is_single(field: &Field) -> bool {
    field.lengths.is_empty() && field.stated_length.is_none()
}

impl Reader<'_> {
    fn everything(&mut self) -> Fallible<()> {
        let format = &self.game.format;
        let start = self.input.words.ahead();
        self.fields(&format.header)?;
        self.audit(start)?;
        self.cases(&format.cases, format.inner_cases.as_ref())?;
        if self.audit.is_some() {
            self.require_end()?;
            self.audit_totals()?;
        }
        Ok(())
    }

    /// Reads all the cases of one line, and in each the `inner` ones.
    fn cases(&mut self, cases: &Cases, inner: Option<&Cases>) -> Fallible<()> {
        self.numbers.push(0);
        match &cases.repeat {
            Repeat::Counted(amount) => {
                let count = self.count(amount)?;
                self.require_words(&count, cases.fields.iter().filter(|field| is_single(field)).count())?;
                for _ in 0..count.value {
                    self.case(cases, inner)?;
                }
            }
            Repeat::Each(index, set) => {
                let members = self.calculator([Node::Set(set)])?.set(set)?;
                if cases.fields.is_empty() && inner.is_none() {
                    let count = members.count().to_usize().unwrap_or(usize::MAX);
                    self.input.room.make_room(&mut self.input.cases, count)?;
                }
                for member in members.iter() {
                    self.input.room.grow(member.heap_bytes())?;
                    self.variables[*index] = member.into();
                    self.case(cases, inner)?;
                }
            }
            Repeat::UntilZero | Repeat::Until(_) | Repeat::UntilEof => {
                while !if self.audit.is_some() { self.take_strict_end(cases)? } else { self.take_end(cases) } {
                    let offset = self.input.words.offset();
                    // A case that reads nothing would repeat for ever.
                    if !self.case(cases, inner)? || self.input.words.offset() == offset {
                        break;
                    }
                }
            }
        }
        self.numbers.pop();
        Ok(())
    }

    /// Whether the cases end here, by the end of the input or by a mark, which it takes.
    fn take_end(&mut self, cases: &Cases) -> bool {
        let words = &self.input.words;
        match &cases.repeat {
            Repeat::UntilZero if words.at_last_word() && words.sees(&Int::ZERO) => {
                let first = cases.fields.first().and_then(|field| field.slots().next());
                let is_word = first.is_some_and(|slot| self.game.slot_type(slot) == Type::Text);
                if is_word && words.word(words.ahead()) != "0" {
                    return false;
                }
                self.input.words.advance();
            }
            Repeat::Until(mark) if words.sees(mark) => self.take_mark(mark, &cases.fields),
            _ => return words.is_done(),
        }
        true
    }

    /// Takes the mark, and as much of its case as goes with it: `-1 -1 -1`, or `-1 0 0` on a line of its own.
    fn take_mark(&mut self, mark: &Int, fields: &[Field]) {
        let words = &mut self.input.words;
        let has_own_line = words.at_line_start();
        words.advance();
        for _ in fields.iter().take_while(|field| is_single(field)).skip(1) {
            if words.at_line_start() || !(has_own_line || words.sees(mark)) {
                break;
            }
            words.advance();
        }
    }

    /// Reads one case, and says whether it was one, and not the zeros that end the cases.
    fn case(&mut self, cases: &Cases, inner: Option<&Cases>) -> Fallible<bool> {
        self.meter.tick(4)?;
        let words = &self.input.words;
        let level = self.numbers.len() - 1;
        let offset = match (&cases.fields[..], level) {
            ([], 0) => 0,
            ([], _) => words.last.start,
            _ => words.offset(),
        };
        let start = if self.audit.is_some() && !cases.fields.is_empty() { words.ahead() } else { words.last };
        self.numbers[level] += 1;
        self.zeros = matches!(cases.repeat, Repeat::UntilZero).then(Zeros::default);
        self.fields(&cases.fields)?;
        match self.zeros.take() {
            Some(zeros) if zeros.end_the_cases() && self.audit.is_some() => {
                return Err(self.wrong_end(cases, start).into());
            }
            Some(zeros) if zeros.end_the_cases() => return Ok(false),
            Some(Zeros { fault: Some(fault), .. }) => return Err(self.placed(fault).into()),
            _ => {}
        }
        self.audit(start)?;
        match inner {
            Some(inner) => {
                let outer = OuterCase { number: self.numbers[level], first: self.input.cases.len() };
                self.input.room.push(&mut self.input.outer_cases, outer)?;
                self.cases(inner, None)?;
            }
            None => self.keep(offset)?,
        }
        Ok(true)
    }

    /// Adds the case that the params and variables now make.
    fn keep(&mut self, offset: usize) -> Fallible<()> {
        let input = &mut self.input;
        let params = self.params.entry(&mut input.params, &mut input.room)?;
        if let Some(negative) = self.negatives.iter().flatten().min_by_key(|negative| negative.span.start) {
            input.room.grow((negative.name.english().len() + negative.name.chinese().len()) as u64)?;
            input.room.push(&mut input.negatives, (input.cases.len(), negative.clone()))?;
        }
        input.room.push(&mut input.cases, Case { params, offset })?;
        input.room.make_room(&mut input.variables, input.width)?;
        input.variables.extend_from_slice(&self.variables[..input.width]);
        Ok(())
    }

    fn placed(&self, Fault { span, message }: Fault) -> Diagnostic {
        self.input.words.blame(span, message).hint(MISMATCH)
    }

    /// Fails with `fault`, or keeps it for later where this case may be the zeros that end the cases.
    fn refuse_unless_zeros(&mut self, fault: Fault) -> Result<(), Diagnostic> {
        let Some(zeros) = self.open_zeros() else { return Err(self.placed(fault)) };
        zeros.fault.get_or_insert(fault);
        Ok(())
    }

    /// The zeros of this case, where it has some and no other number so far.
    fn open_zeros(&mut self) -> Option<&mut Zeros> {
        self.zeros.as_mut().filter(|zeros| zeros.has_zero_number && zeros.end_the_cases())
    }
}
