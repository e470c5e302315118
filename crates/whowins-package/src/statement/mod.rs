//! Writes a statement to start from, in LaTeX: the rules, the input with its limits, and the output.

/// A sentence in each language, side by side so that neither is forgotten. Both are format strings.
macro_rules! say {
    ($author:expr, $english:literal, $chinese:literal $(,)?) => {
        if $author.locale == whowins_present::Locale::Chinese { format!($chinese) } else { format!($english) }
    };
}

mod input;
mod latex;
mod limits;
mod output;

use std::collections::BTreeSet;

use whowins_budget::Budget;
use whowins_contest::judge::promises::{level_of, slots_behind};
use whowins_engine::Error;
use whowins_present::Locale;
use whowins_present::explain::rules_alone;
use whowins_rules::format::{Print, Slot};
use whowins_rules::{Cond, Data, Game, Names, Node, Num, Set, Setup};

use crate::quoting::one_line;

/// The default font has no Chinese, Japanese or Korean. Where this one is missing too, the PDF has gaps, but compiles.
const WIDE_FONT: &str = "\\ifplastex\\else\n\\IfFontExistsTF{Noto Serif CJK SC}{\\setmainfont{Noto Serif CJK SC}\\setsansfont{Noto Sans CJK SC}\\setmonofont{Noto Sans Mono CJK SC}\\normalfont}{}\n\\fi\n";
/// This many Chinese characters fit on a line.
const CHINESE_LINE: usize = 30;

struct Author<'a> {
    setup: &'a Setup,
    game: &'a Game,
    names: Names,
    locale: Locale,
    /// Whether the word for a draw is worth telling.
    has_draws: bool,
}

impl Author<'_> {
    /// `a, b and c`.
    fn all(&self, items: impl IntoIterator<Item = String>) -> String {
        let mut items: Vec<String> = items.into_iter().collect();
        let Some(last) = items.pop() else { return String::new() };
        let others = items.join(&say!(self, ", ", "、"));
        if items.is_empty() { last } else { say!(self, "{others} and {last}", "{others} 和 {last}") }
    }

    fn written(&self, node: Node<'_>) -> String {
        latex::code(&match node {
            Node::Num(num) => self.names.num(num),
            Node::Cond(cond) => self.names.cond(cond),
            Node::Set(set) => self.names.set(set),
            Node::Data(data) => self.names.data(data),
        })
    }

    /// A sentence for each `let` in `nodes`.
    fn abbreviations<'n>(&self, nodes: impl Iterator<Item = Node<'n>>) -> Vec<String> {
        let mut seen = BTreeSet::new();
        let meaning = |node: Node<'n>| {
            let (name, body) = match node {
                Node::Num(Num::Let(named)) => (&named.name, Node::Num(&named.body)),
                Node::Cond(Cond::Let(named)) => (&named.name, Node::Cond(&named.body)),
                Node::Set(Set::Let(named)) => (&named.name, Node::Set(&named.body)),
                Node::Data(Data::Let(named)) => (&named.name, Node::Data(&named.body)),
                _ => return None,
            };
            seen.insert(name).then(|| self.stands_for(name, body))
        };
        nodes.flat_map(Node::walk).filter_map(meaning).collect()
    }

    fn stands_for(&self, name: &str, body: Node<'_>) -> String {
        let (name, body) = (latex::code(name), self.written(body));
        say!(self, "Here {name} stands for {body}.", "其中 {name} 表示 {body}。")
    }

    fn is_read(&self, param: usize) -> bool {
        level_of(self.game, Slot::Param(param)).is_some()
    }

    /// Whether a param is not read, but its default follows one that is.
    fn follows_input(&self, param: usize) -> bool {
        let default = self.game.params[param].default.node();
        !self.is_read(param) && self.setup.overrides[param].is_none() && !slots_behind(self.setup, default).is_empty()
    }

    fn rules(&self, budget: &Budget) -> Result<Vec<String>, Error> {
        let params = || 0..self.game.params.len();
        let changing = params().filter(|&index| self.is_read(index) || self.follows_input(index)).collect();
        let blocks = rules_alone(self.setup, self.locale, changing, budget)?;
        let mut blocks: Vec<String> = blocks.iter().map(|block| latex::of_markdown(block)).collect();
        let read = self.all(params().filter(|&at| self.is_read(at)).map(|at| latex::code(&self.game.params[at].name)));
        let mut last =
            Vec::from_iter((!read.is_empty()).then(|| say!(self, "The input gives {read}.", "{read} 由输入给出。")));
        let following = params().filter(|&index| self.follows_input(index)).map(|index| &self.game.params[index]);
        last.extend(following.map(|param| self.stands_for(&param.name, param.default.node())));
        last.push(say!(self, "Both players play perfectly.", "双方都采取最优策略。"));
        blocks.push(last.join("\n"));
        Ok(blocks)
    }

    fn prints(&self) -> impl Iterator<Item = Node<'_>> {
        self.game.format.prints.iter().flat_map(Print::nodes)
    }
}

/// Left to itself, TeX breaks a line only at a space, and Chinese has none.
fn breakable(line: &str) -> String {
    if line.chars().filter(|letter| !letter.is_ascii()).count() < CHINESE_LINE {
        return line.to_owned();
    }
    line.split_inclusive(['，', '。', '；']).collect::<Vec<_>>().join("\\allowbreak{}")
}

/// The statement. `has_draws` says whether some test holds a draw.
pub(crate) fn write(
    setup: &Setup,
    title: &str,
    locale: Locale,
    has_draws: bool,
    budget: &Budget,
) -> Result<String, Error> {
    let game = &*setup.game;
    let author = Author { setup, game, names: game.input_names(), locale, has_draws };
    let mut blocks = vec![format!("\\problemname{{{}}}", latex::text(title))];
    blocks.extend(author.rules(budget)?);
    blocks.push(say!(author, "\\section*{{Input}}", "\\section*{{输入格式}}"));
    blocks.extend(author.input());
    blocks.extend(author.limits());
    blocks.push(say!(author, "\\section*{{Output}}", "\\section*{{输出格式}}"));
    blocks.extend(author.output());
    blocks.retain(|block| !block.is_empty());
    let body = blocks.join("\n\n").lines().map(breakable).collect::<Vec<_>>().join("\n");
    let font = if body.chars().any(|letter| ('\u{2e80}'..='\u{d7ff}').contains(&letter)) { WIDE_FONT } else { "" };
    Ok(format!("%% plainproblemname: {}\n{font}{body}\n", one_line(title)))
}
