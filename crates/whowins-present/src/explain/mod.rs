//! Editorials. Every claim in one is the theorem's, or was computed, or was shown as a lemma first.

mod automaton;
mod cases;
mod classes;
mod conjecture;
mod forms;
mod grundy;
mod laws;
mod lessons;
mod limits;
mod list_play;
mod list_proof;
mod lists;
mod markdown;
mod phrases;
mod program;
mod proof;
mod reasons;
mod rules;
mod runs;
mod statement;
mod steps;
mod textbook;
mod unproved;
mod worked;

use std::time::Duration;

use cases::Known;
use markdown::{Block, code};
use whowins_prove::{Finding, Goal, has_list_inputs};
use whowins_rules::{Game, Instance, Names, Sum};
use whowins_words::words;

use crate::laws::changing;
use crate::locale::say;
use crate::pattern::Status;
use crate::play::Referee;
use crate::{Locale, notation};
use whowins_budget::Budget;
use whowins_budget::Stop;
use whowins_emit::Options;
use whowins_engine::{Discovery, Error};
use whowins_rules::Setup;

/// How long an editorial may take, unless the budget has a deadline.
const DEFAULT_TIME: Duration = Duration::from_secs(30);
/// What each table, example or picture beside the proof may cost.
const SIDE_STEPS: u64 = 200_000_000;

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
    setup: &'a Setup,
    game: &'a Game,
    instance: &'a Instance,
    locale: Locale,
    /// For expressions over a position.
    names: Names,
    /// Whether the text is about Grundy values.
    nimbers: bool,
    /// The params for every value of which the pattern is stated.
    free: Vec<usize>,
    /// Those, and the ones that follow them.
    changing: Vec<usize>,
    /// Whether a small case is a draw.
    draws: bool,
    budget: Budget,
    referee: Referee,
    blocks: Vec<Block>,
}

impl<'a> Author<'a> {
    fn new(setup: &'a Setup, instance: &'a Instance, locale: Locale, budget: Budget) -> Author<'a> {
        let game = instance.game();
        let has_sums = game.format.reads_parts() || instance.rules().has_splits() || !instance.rules().starts_single();
        Author {
            setup,
            game,
            instance,
            locale,
            names: game.state_names(),
            nimbers: instance.has_grundy_values() && has_sums,
            free: Vec::new(),
            changing: Vec::new(),
            draws: false,
            referee: Referee::new(instance, &budget),
            budget,
            blocks: Vec::new(),
        }
    }

    /// For one part that the editorial can do without.
    fn side_budget(&self) -> Budget {
        self.budget.sparing_a_quarter().with_steps(SIDE_STEPS)
    }

    fn write(&mut self, markdown: String) {
        self.blocks.extend((!markdown.is_empty()).then_some(Block::Text(markdown)));
    }

    fn paragraph(&mut self, sentences: impl IntoIterator<Item = String>) {
        self.write(self.locale.paragraph(sentences));
    }

    fn section(&mut self, english: &str, chinese: &str) {
        self.write(format!("## {}", self.locale.pick(english, chinese)));
    }

    /// The index of the player who starts, where that does not depend on the inputs.
    fn starter(&self) -> usize {
        self.instance.rules().starter.constant().map_or(self.game.first, |starter| usize::from(!starter.is_zero()))
    }

    /// The player who starts, or with 1 the other.
    fn player(&self, order: usize) -> String {
        markdown::text(&self.game.players[(self.starter() + order) % 2])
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
    fn inputs(&self, inputs: &[impl ToString]) -> String {
        code(format!(
            "{} = {}",
            notation::tuple(&self.game.inputs),
            notation::tuple(inputs.iter().map(ToString::to_string))
        ))
    }

    /// The params that keep their values throughout, as code.
    fn fixed_params(&self) -> String {
        let all = notation::params(self.instance).into_iter().enumerate();
        self.locale.all(all.filter(|(index, _)| !self.changing.contains(index)).map(|(_, param)| code(param)))
    }

    /// Whether the inputs are the position itself.
    fn starts_plainly(&self) -> bool {
        self.instance.rules().starts_at_inputs(self.game.inputs.len()) && !self.game.has_turn
    }
}

/// Writes an editorial with a program as `program` says. Where no proof is found in time it says so at its top; that is no
/// error.
pub fn write(setup: &Setup, locale: Locale, program: &Options, budget: &Budget) -> Result<Editorial, Error> {
    let instance = setup.instance(budget)?;
    let game = instance.game();
    if instance.bounds().iter().any(|bounds| !bounds.contains(&bounds.low)) {
        return Err(Error::input(
            words!("the game has no legal position", "这个游戏没有合法的局面"),
            words!("check that each range's first end is the smaller", "请检查每个范围是否从小写到大"),
        ));
    }
    let mut author = Author::new(setup, &instance, locale, budget.or_timeout(DEFAULT_TIME));
    author.write(format!("# {}", markdown::text(&notation::title(game, locale))));
    let status = if instance.is_on_numbers() {
        with_pattern(&mut author, program, budget)?
    } else {
        let status = if has_list_inputs(&instance) {
            author.with_lists(budget)?
        } else {
            author.without_pattern().map(|()| Status::Unknown)?
        };
        author.program_within_limits(program);
        status
    };
    match budget.check() {
        Err(Stop::Cancelled) => Err(Stop::Cancelled.into()),
        _ => Ok(Editorial { status, blocks: author.blocks }),
    }
}

/// The rules in words, as blocks of Markdown, for a problem's statement. The params in `changing` come from its input, so
/// they get no value.
pub fn rules_alone(setup: &Setup, locale: Locale, changing: Vec<usize>, budget: &Budget) -> Result<Vec<String>, Error> {
    let instance = setup.instance(budget)?;
    let mut author = Author { changing, ..Author::new(setup, &instance, locale, budget.clone()) };
    author.rules_in_words();
    let text = |block| if let Block::Text(text) = block { Some(text) } else { None };
    // The first is the heading.
    Ok(author.blocks.into_iter().skip(1).filter_map(text).collect())
}

/// All that follows the title, for a game whose pattern can be looked for.
fn with_pattern(author: &mut Author<'_>, program: &Options, budget: &Budget) -> Result<Status, Error> {
    let goal = if author.nimbers && author.game.format.reads_parts() { Goal::Grundy } else { Goal::Outcome };
    let discovery = author.referee.session.discover(author.setup, goal, &budget.sparing_a_quarter())?;
    let status = match &discovery {
        Discovery::Law(law, free) => {
            author.free.clone_from(free);
            author.changing = changing(law.family(), free);
            author.with_law(law, goal);
            Status::Proved
        }
        Discovery::Finding { finding, surmise: Some((surmise, free)), .. }
            if let Some(unproved) = finding.unproved() =>
        {
            author.free.clone_from(free);
            author.changing = changing(surmise.family(), free);
            author.with_surmise(surmise, unproved, goal);
            Status::Conjecture
        }
        Discovery::Finding { finding, .. } => with_finding(author, finding),
    };
    if author.free.is_empty() {
        if let Discovery::Finding { runs: Some(runs), .. } = &discovery {
            author.input_runs(runs);
        }
        author.other_params();
    }
    author.program(program);
    Ok(status)
}

/// All from the lines under the title to the strategy, where there is no law.
fn with_finding(author: &mut Author<'_>, finding: &Finding) -> Status {
    let (status, known) = match finding {
        Finding::Proved(theorem) => (Status::Proved, Known::Theorem(theorem)),
        Finding::Conjecture(_) => (Status::Conjecture, Known::Nothing),
        Finding::Unknown(_) => (Status::Unknown, Known::Nothing),
    };
    author.nimbers &= !matches!(finding, Finding::Proved(theorem) if theorem.knows() != Goal::Grundy);
    let outcomes = if let (Finding::Proved(theorem), false) = (finding, author.nimbers) {
        Some(theorem.asking(Goal::Outcome))
    } else {
        None
    };
    let lesson = outcomes.as_ref().and_then(|theorem| author.lesson_of_theorem(theorem));
    author.summary(finding, lesson.as_ref());
    author.rules_in_words();
    let example = author.small_cases();
    match (finding, &outcomes, &lesson) {
        (_, _, Some(lesson)) => author.teach(lesson, outcomes.as_ref()),
        (_, Some(theorem), _) => author.by_outcomes(theorem, example.as_ref()),
        (Finding::Proved(theorem), ..) => author.by_nimbers(&theorem.asking(Goal::Grundy)),
        (Finding::Conjecture(guess), ..) => author.conjecture(guess),
        (Finding::Unknown(unknown), ..) => author.unknown(unknown),
    }
    author.strategy(known, lesson.as_ref(), example.as_ref());
    status
}
