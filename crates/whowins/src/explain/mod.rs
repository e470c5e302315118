//! Editorials. Every claim in one is the theorem's, or was computed, or was shown as a lemma first.

mod automaton;
mod cases;
mod classes;
mod grundy;
mod markdown;
mod program;
mod proof;
mod statement;
mod steps;
mod story;
mod textbook;

use std::time::Duration;

use markdown::{Block, code};
use whowins_proof::{self as prover, Finding, Goal};
use whowins_rules::format::Field;
use whowins_rules::{self as rules, Instance, Int, Names, Sum};

use crate::locale::say;
use crate::play::Referee;
use crate::{Budget, Error, Game, Language, Locale, Status, notation};

/// How long an editorial may take, unless the budget has a deadline.
const DEFAULT_TIME: Duration = Duration::from_secs(30);

/// How [`Game::explain`] writes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExplainOptions {
    /// The language of the text.
    pub locale: Locale,
    /// The language of the program.
    pub language: Language,
}

/// The rules, the first cases, the pattern, its proof, the strategy and the program.
#[derive(Clone, Debug)]
pub struct Editorial {
    status: Status,
    blocks: Vec<Block>,
}

impl Editorial {
    /// Whether its pattern is proved, a conjecture or unknown. The text says so at its top.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Markdown that needs no other file: its pictures are text.
    pub fn to_markdown(&self) -> String {
        let block = |block: &Block| match block {
            Block::Text(text) => Some(text.clone()),
            Block::Figure { plain, .. } => plain.clone(),
        };
        self.blocks.iter().filter_map(block).collect::<Vec<_>>().join("\n\n") + "\n"
    }

    /// Markdown with pictures, and each picture's file name and SVG. The names start with `stem`.
    pub fn to_markdown_with_figures(&self, stem: &str) -> (String, Vec<(String, String)>) {
        let stem = stem.replace(|letter: char| !letter.is_alphanumeric() && letter != '_', "-");
        let mut figures = Vec::new();
        let block = |block: &Block| match block {
            Block::Text(text) => text.clone(),
            Block::Figure { name, caption, svg, .. } => {
                figures.push((format!("{stem}-{name}.svg"), svg.clone()));
                format!("![{caption}]({stem}-{name}.svg)")
            }
        };
        let markdown = self.blocks.iter().map(block).collect::<Vec<_>>().join("\n\n") + "\n";
        (markdown, figures)
    }
}

/// An editorial being written.
struct Author<'a> {
    source: &'a Game,
    game: &'a rules::Game,
    instance: &'a Instance,
    locale: Locale,
    /// For expressions over a position.
    names: Names,
    /// Whether the text is about Grundy values.
    nimbers: bool,
    /// Whether a small case is a draw.
    draws: bool,
    budget: whowins_budget::Budget,
    referee: Referee,
    blocks: Vec<Block>,
}

/// Whether the contest's input gives several heaps at once.
fn reads_parts(game: &rules::Game) -> bool {
    game.format.header.iter().chain(&game.format.fields).any(|field| matches!(field, Field::Parts(..)))
}

/// A part of the time that is left, so that what follows has some too.
fn share(budget: &whowins_budget::Budget, part: f64) -> whowins_budget::Budget {
    budget.with_timeout(budget.time_left().unwrap_or(DEFAULT_TIME).mul_f64(part))
}

impl Author<'_> {
    fn write(&mut self, markdown: String) {
        self.blocks.extend((!markdown.is_empty()).then_some(Block::Text(markdown)));
    }

    fn paragraph(&mut self, sentences: impl IntoIterator<Item = String>) {
        self.write(self.locale.paragraph(sentences));
    }

    fn section(&mut self, english: &str, chinese: &str) {
        self.write(format!("## {}", self.locale.pick(english, chinese)));
    }

    /// The player who starts, or with 1 the other.
    fn player(&self, order: usize) -> String {
        markdown::text(self.source.players()[order % 2])
    }

    /// A sum as code, with the player to move where that matters.
    fn position(&self, sum: &Sum) -> String {
        let shown = code(notation::sum(self.game, sum));
        match notation::mover(self.game, sum).map(markdown::text) {
            Some(name) => say!(self.locale, "{shown} with {name} to move", "{shown}（轮到 {name}）"),
            None => shown,
        }
    }

    /// `n = 5`, or `(a, b) = (3, 5)`.
    fn inputs(&self, inputs: &[Int]) -> String {
        code(format!("{} = {}", notation::tuple(&self.game.inputs), notation::tuple(inputs)))
    }

    /// Whether the inputs are the position itself.
    fn starts_plainly(&self) -> bool {
        self.instance.rules().starts_at_inputs(self.game.inputs.len()) && !self.game.has_turn
    }
}

impl Game {
    /// Writes an editorial. Where no proof is found in time it says so at its top; that is no error.
    /// Without a deadline it takes at most 30 seconds.
    pub fn explain(&self, options: &ExplainOptions, budget: &Budget) -> Result<Editorial, Error> {
        let instance = self.instance(budget)?;
        let locale = options.locale;
        let time = budget.0.or_timeout(DEFAULT_TIME);
        let game = instance.game();
        let valued = instance.has_grundy_values();
        if instance.bounds().iter().any(|bounds| !bounds.contains(&bounds.low)) {
            return Err(Error::input(
                "the game has no legal position",
                "check that each range's first end is the smaller",
            ));
        }
        let goal = if valued && reads_parts(game) { Goal::Grundy } else { Goal::Outcome };
        let finding = prover::prove(&instance, goal, &share(&time, 0.33)).map_err(Error::of)?;
        let (status, theorem) = match &finding {
            Finding::Proved(theorem) => (Status::Proved, Some(theorem)),
            Finding::Conjecture(_) => (Status::Conjecture, None),
            Finding::Unknown(_) => (Status::Unknown, None),
        };
        let sums = reads_parts(game) || instance.rules().has_splits() || !instance.rules().starts_single();
        let nimbers = valued && sums && theorem.is_none_or(|theorem| theorem.knows() == Goal::Grundy);
        let names = game.state_names();
        let referee = Referee::new(&instance, &time);
        let mut author = Author {
            source: self,
            game,
            instance: &instance,
            locale,
            names,
            nimbers,
            draws: false,
            budget: time,
            referee,
            blocks: Vec::new(),
        };

        author.write(format!("# {}", markdown::text(&notation::title(game, locale))));
        author.summary(&finding);
        author.story();
        let example = author.small_cases();
        match &finding {
            Finding::Proved(theorem) if nimbers => author.by_nimbers(&theorem.asking(Goal::Grundy)),
            Finding::Proved(theorem) => author.by_outcomes(&theorem.asking(Goal::Outcome), example.as_ref()),
            Finding::Conjecture(guess) => author.conjecture(guess),
            Finding::Unknown(unknown) => author.unknown(unknown),
        }
        author.strategy(theorem, example.as_ref());
        author.other_params();
        author.program(options.language);
        match budget.0.check() {
            Err(stop @ whowins_budget::Stop::Cancelled) => Err(Error::of(stop)),
            _ => Ok(Editorial { status, blocks: author.blocks }),
        }
    }
}
