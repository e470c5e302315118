//! Writes the input validator: one Python file that accepts what `judge --strict` accepts.

mod checks;
mod expression;
mod fields;
mod functions;
mod runtime;

use whowins_budget::Budget;
use whowins_contest::judge::promises::{Claim, Promise, promises};
use whowins_contest::judge::{is_foreign, layout};
use whowins_rules::format::{Cases, Field, Repeat, Slot};
use whowins_rules::{Game, Setup};

use expression::Translator;

const HEADING: &str =
    "\"\"\"Checks the layout, the limits and the promises of an input. Written by whowins; needs Python 3.8.\"\"\"";

struct Writer<'a> {
    game: &'a Game,
    python: Translator<'a>,
    /// The function that is being written.
    code: String,
    indent: usize,
}

/// A regular expression for the characters that no input may hold. They all have 16 bits.
fn foreign_characters() -> String {
    let foreign: Vec<u32> = ('\0'..='\u{ffff}').filter(|&character| is_foreign(character)).map(u32::from).collect();
    let escaped = |code: u32| format!("\\u{code:04x}");
    let run = |run: &[u32]| match run {
        [first, .., last] => format!("{}-{}", escaped(*first), escaped(*last)),
        _ => run.iter().copied().map(escaped).collect(),
    };
    format!("\"[{}]\"", foreign.chunk_by(|a, b| a + 1 == *b).map(run).collect::<String>())
}

impl Writer<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.code += &format!("{}{}\n", "    ".repeat(self.indent), line.as_ref());
    }

    fn block(&mut self, head: impl AsRef<str>, body: impl FnOnce(&mut Self)) {
        self.line(head);
        self.indent += 1;
        let start = self.code.len();
        body(self);
        if self.code.len() == start {
            self.line("pass");
        }
        self.indent -= 1;
    }

    /// Before an expression that has been translated: its `let`s must not keep values from an earlier case or part.
    fn forget(&mut self) {
        if self.python.remembers {
            self.line("REMEMBERED.clear()");
        }
    }

    /// `let`s are functions, so all that they can use is global.
    fn declare(&mut self, slots: impl Iterator<Item = Slot>) {
        let names: Vec<String> = slots.map(|slot| self.python.variable(slot)).collect();
        if !names.is_empty() {
            self.line(format!("global {}", names.join(", ")));
        }
    }

    /// The head of the loop over the cases of a level, which is 1 or 2.
    fn repeat(&mut self, cases: &Cases, level: usize) -> String {
        let rounds = match &cases.repeat {
            Repeat::Counted(amount) => format!("range(source.count({}))", self.python.num(&amount.value)),
            Repeat::Each(_, set) => self.python.members(set),
            Repeat::UntilEof => "until_eof(source)".to_owned(),
            Repeat::Until(mark) => {
                format!("until_mark(source, \"{mark}\", {})", layout::marks(self.game, &cases.fields))
            }
            Repeat::UntilZero => {
                self.block(format!("def read{level}():"), |this| {
                    this.declare(cases.fields.iter().flat_map(Field::slots));
                    this.fields(&cases.fields);
                });
                let is_lone = level == 1 && layout::ends_with_lone_zero(self.game, &cases.fields);
                format!("until_zero(source, read{level}, {})", if is_lone { "True" } else { "False" })
            }
        };
        self.forget();
        match cases.repeat {
            Repeat::Each(index, _) => format!("for {} in {rounds}:", self.python.variable(Slot::Input(index))),
            _ => format!("for _ in {rounds}:"),
        }
    }

    /// All that follows the fields of a level.
    fn after_fields(&mut self, level: usize, promises: &[Promise<'_>]) {
        promises.iter().filter(|promise| promise.level == level).for_each(|promise| self.check(promise));
        let Some(cases) = self.game.format.levels().nth(level) else { return };
        let head = self.repeat(cases, level + 1);
        let is_idle = cases.fields.is_empty() && self.game.format.levels().nth(level + 1).is_none();
        if is_idle && head == "for _ in range(source.count(1)):" {
            return;
        }
        self.block(head, |this| {
            if !matches!(cases.repeat, Repeat::UntilZero) {
                this.fields(&cases.fields);
            }
            this.after_fields(level + 1, promises);
        });
    }

    fn main(&mut self, promises: &[Promise<'_>]) {
        let format = &self.game.format;
        let walked =
            |cases: &Cases| if let Repeat::Each(index, _) = cases.repeat { Some(Slot::Input(index)) } else { None };
        self.declare(format.fields().flat_map(Field::slots).chain(format.levels().filter_map(walked)));
        let total = |promise| {
            if let &Promise { claim: Claim::Adds(index, ..), .. } = promise { Some((index, promise)) } else { None }
        };
        let totals: Vec<(usize, &Promise<'_>)> = promises.iter().filter_map(total).collect();
        totals.iter().for_each(|(index, _)| self.line(format!("total{index} = Total()")));
        if format.header.is_empty() && matches!(format.cases.repeat, Repeat::UntilEof) {
            self.line("require(source.lines_with_words > 0, \"the input holds no case\")");
        }
        self.fields(&format.header);
        self.after_fields(0, promises);
        totals.iter().for_each(|(index, promise)| self.require(&format!("total{index}.is_kept()"), promise));
    }
}

/// The validator's source.
pub fn write(setup: &Setup, budget: &Budget) -> String {
    let mut writer = Writer { game: &setup.game, python: Translator::new(setup), code: String::new(), indent: 0 };
    writer.block("def main(source):", |writer| writer.main(&promises(setup, budget)));
    let mut blocks = writer.python.definitions;
    blocks.push(writer.code.trim_end().to_owned());
    blocks.push(format!("run(main, {})", foreign_characters()));
    let own = blocks.join("\n\n\n");
    format!("{HEADING}\n\n{}\n\n\n{own}\n", runtime::needed_by(&own))
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_foreign_character_is_beyond_16_bits() {
        assert!(!('\u{10000}'..=char::MAX).any(super::is_foreign));
    }
}
