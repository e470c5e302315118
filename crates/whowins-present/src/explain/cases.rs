//! What is shown by example: the first cases, and games played out.

use whowins_prove::Proved;
use whowins_rules::{Int, Outcome, Sum};

use super::Author;
use super::lessons::Lesson;
use super::markdown::{Block, code, fenced, table};
use crate::locale::say;
use crate::notation::{self, tuple};
use crate::play::Stage;
use whowins_engine::{Fallible, Move};

use crate::plot;
use crate::tree::{self, TreeOptions};

const ROWS: usize = 16;
/// How many choices of inputs are tried to find that many legal ones.
const TRIES: usize = 5000;
/// The small cases start at an input's lower limit, unless that is above this.
const LARGEST_LOW: i64 = 1000;
/// The longest game that is played out, in plies.
const LONGEST_GAME: usize = 9;

/// A game that was played out perfectly.
pub(super) struct Example {
    inputs: Vec<Int>,
    /// Every position, from the start to the end.
    pub line: Vec<Sum>,
    /// The result for the player to move at the end.
    pub result: Outcome,
}

/// All choices of `width` natural numbers, those with a small largest number first.
fn by_size(width: usize) -> impl Iterator<Item = Vec<Int>> {
    (1..).flat_map(move |side: u64| {
        let digits = move |code: u64| {
            (0..width as u32).rev().map(move |place| side.checked_pow(place).map_or(0, |unit| code / unit % side))
        };
        let codes = 0..side.saturating_pow(width as u32);
        codes
            .filter(move |&code| width == 0 || digits(code).any(|digit| digit + 1 == side))
            .map(move |code| digits(code).map(Int::from).collect())
    })
}

/// What is proved of the game, as far as it bears on how to play.
#[derive(Clone, Copy)]
pub(super) enum Known<'a> {
    Nothing,
    Theorem(&'a Proved),
    /// A law, by which all play ends.
    Ending,
}

impl Author<'_> {
    /// A turn as code: where it leads, and in a sum also from where.
    fn turn(&mut self, step: &Move, sum: &Sum) -> Fallible<String> {
        Ok(code(self.referee.text(step, sum)?.replace("->", "→")))
    }

    fn row(&mut self, inputs: &[Int], sum: &Sum) -> Fallible<(Outcome, Vec<String>)> {
        let outcome = self.referee.outcome(sum)?;
        let mut row = vec![tuple(inputs)];
        if self.nimbers {
            row.push(self.referee.session.grundy(sum)?.map(|value| value.to_string()).unwrap_or_default());
        }
        let word = self.locale.word(outcome);
        row.push(if outcome == Outcome::Lose { format!("**{word}**") } else { word.to_owned() });
        row.push(match self.referee.session.good_move(sum)? {
            Some((part, left)) => self.turn(&Move::plain(part, left), sum)?,
            None if self.referee.result(sum)?.is_some() => {
                self.locale.pick("(the game is over)", "（游戏已结束）").to_owned()
            }
            None => String::new(),
        });
        Ok((outcome, row))
    }

    fn play_out(&mut self, inputs: Vec<Int>, start: Sum) -> Fallible<Option<Example>> {
        let mut line = vec![start];
        while let Some(now) = line.last().filter(|_| line.len() <= LONGEST_GAME + 1) {
            if let Some(result) = self.referee.result(now)? {
                return Ok(Some(Example { inputs, line, result }));
            }
            let lost = self.referee.outcome(now)? == Outcome::Lose;
            let Some(step) = (if lost { self.referee.defence(now)? } else { self.referee.good_step(now)? }) else {
                break;
            };
            line.push(self.referee.without_empty(&step.after(now))?);
        }
        Ok(None)
    }

    fn picture(&mut self) {
        let to = Vec::from_iter((self.game.inputs.len() == 2).then(|| Int::from(20)));
        let options = plot::Options { to, grundy: self.nimbers, locale: self.locale, ..plot::Options::default() };
        let budget = self.side_budget();
        self.referee.set_budget(&budget);
        let Ok(plot) = plot::compute(&mut self.referee.session, &options, &budget) else { return };
        let untitled = |text: String| fenced("text", text.split_once('\n').map_or("", |lines| lines.1));
        let Some(plain) = plot.to_terminal(100, false).map(untitled) else { return };
        self.write(say!(self.locale, "A larger table:", "把表打得再大一些："));
        let caption = say!(self.locale, "The table as a picture", "打表结果");
        self.blocks.push(Block::Figure { name: "table", caption, svg: plot.to_svg(), plain: Some(plain) });
    }

    /// What winning and losing mean, and Grundy values where the text is about those.
    pub(super) fn definitions(&mut self) {
        let locale = self.locale;
        let mut definitions = vec![say!(
            locale,
            "Call a position *winning* if the player to move can force a win, and *losing* if the other player can. \
             Where the game goes on, a position is winning when some move leads to a losing one, and losing when \
             every move leads to a winning one.",
            "轮到的一方有必胜策略的局面叫**必胜态**，对方有必胜策略的局面叫**必败态**。游戏未结束时，\
             能走到某个必败态的局面是必胜态；只能走到必胜态的局面是必败态。"
        )];
        definitions.extend(self.draws.then(|| {
            say!(locale, "Where neither player can force a win, it is a *draw*.", "双方都无法取胜的局面是**平局**。")
        }));
        self.paragraph(definitions);
        if self.nimbers {
            self.write(say!(
                locale,
                "For positions side by side that is not enough, so give each its *Grundy value* `G`: the mex of the \
                 values that its moves lead to, that is, the least natural number that is not among them. By the \
                 Sprague–Grundy theorem, positions side by side have the xor of their values, and are losing exactly \
                 when that is 0.",
                "几个局面并存时，只知道各自的胜负还不够，要用 **SG 函数**：一个局面的 SG 值 `G` 是它所有后继 SG 值的 \
                 mex，即其中没有出现的最小自然数。由 Sprague–Grundy 定理，几个独立局面的 SG 值等于各自 SG \
                 值的异或和，异或和为 0 当且仅当是必败态。"
            ));
        }
    }

    /// The first inputs within the limits; or the first of all, where no small ones are within them.
    fn small_inputs(&self) -> Vec<Vec<Int>> {
        let width = self.game.inputs.len();
        let all = || by_size(width).take(if width == 0 { 1 } else { TRIES });
        let lows = Vec::from_iter((0..width).map(|input| self.input_range(input).0));
        let raised = all().map(|inputs| Vec::from_iter(inputs.iter().zip(&lows).map(|(input, low)| input + low)));
        let is_small = lows.iter().all(|low| *low <= LARGEST_LOW.into());
        let within = Vec::from_iter(raised.filter(|inputs| is_small && self.is_within_limits(inputs)));
        if within.is_empty() { all().collect() } else { within }
    }

    /// Writes the definitions and the first rows. It gives a short game that the first player wins, if there is one.
    pub(super) fn small_cases(&mut self) -> Option<Example> {
        let locale = self.locale;
        let mut rows = Vec::new();
        let mut wins = Vec::new();
        let mut draws = false;
        self.referee.set_budget(&self.side_budget());
        for inputs in self.small_inputs() {
            let Ok(Some(sum)) = self.referee.session.legal_start(&inputs) else { continue };
            let Ok((outcome, row)) = self.row(&inputs, &sum) else { break };
            draws |= outcome == Outcome::Draw;
            wins.extend((outcome == Outcome::Win).then_some((inputs, sum)));
            rows.push(row);
            if rows.len() == ROWS {
                break;
            }
        }
        self.draws = draws;
        self.section("Small cases", "从小数据入手");
        self.definitions();
        if !rows.is_empty() {
            let first = self.player(0);
            let mut header = vec![code(tuple(&self.game.inputs))];
            header.extend(self.nimbers.then(|| code("G")));
            header.push(say!(locale, "{first}, who starts", "先手 {first}"));
            header.push(
                if draws {
                    locale.pick("a best move", "一种最优走法")
                } else {
                    locale.pick("a winning move", "一种必胜走法")
                }
                .to_owned(),
            );
            self.write(table(&header, rows));
        }
        let mut examples = wins.into_iter().rev().filter_map(|(inputs, sum)| self.play_out(inputs, sum).ok().flatten());
        let example = examples.find(|example| example.line.len() > 2);
        self.picture();
        example
    }

    /// The winning move from a large start, by the theorem.
    fn large_example(&mut self, theorem: &Proved) -> Option<String> {
        let range = |input| {
            let (low, high) = self.input_range(input);
            let wish = &low + 1_000_000;
            (low, high.map_or(wish.clone(), |high| high.min(wish)))
        };
        let ranges = Vec::from_iter((0..self.game.inputs.len()).map(range));
        // The first two are the corners, which are seldom typical.
        let drawn = theorem.sample(Outcome::Win, &ranges, 1, 6, &self.budget);
        let inputs = drawn.into_iter().skip(2).find(|inputs| self.is_within_limits(inputs))?;
        let sum =
            self.referee.session.legal_start(&inputs).ok()?.filter(|_| inputs.iter().any(|input| input.bits() > 8))?;
        let (part, left) = theorem.good_moves(&sum, 1, &self.budget).ok()??.pop()?;
        let given = self.inputs(&inputs);
        let first = self.player(0);
        let turn = self.turn(&Move::plain(part, left), &sum).ok()?;
        Some(say!(
            self.locale,
            "For {given}, say, {first} wins with {turn}.",
            "例如 {given} 时，{first} 走 {turn} 即可获胜。"
        ))
    }

    /// Three heaps side by side, with their values and the move that wins.
    fn sum_example(&mut self) -> Option<String> {
        let locale = self.locale;
        let width = self.game.inputs.len();
        let starts = by_size(width).take(TRIES).filter_map(|inputs| self.referee.session.legal_start(&inputs).ok()?);
        let heaps: Vec<Sum> = starts.filter(|sum| sum.single().is_some()).skip(5).take(12).collect();
        heaps.windows(6).find_map(|run| {
            let chosen = [&run[0], &run[2], &run[5]];
            let mut sum = Sum::default();
            chosen.iter().for_each(|heap| sum.extend(heap));
            let (part, left) = self.referee.session.good_move(&sum).ok()??;
            let mut value = |sum: &Sum| self.referee.session.grundy(sum).ok().flatten();
            let values = chosen.iter().map(|heap| value(heap)).collect::<Option<Vec<_>>>()?;
            // The example is to be the move that the text describes.
            value(&left).filter(|new| *new < values[part])?;
            let values = Vec::from_iter(values.iter().map(Int::to_string));
            let xor = code(format!("{} = {}", values.join(" xor "), value(&sum)?));
            let old = &values[part];
            let new = value(&left)?;
            let whole = code(notation::sum(self.game, &sum));
            let turn = self.turn(&Move::plain(part, left), &sum).ok()?;
            Some(say!(
                locale,
                "In {whole}, say, the values give {xor}. The move {turn} turns a {old} into a {new}, and the xor into \
                 0.",
                "例如 {whole} 的异或和是 {xor}。走 {turn}，这一部分的 SG 值从 {old} 变成 {new}，异或和就变成了 0。"
            ))
        })
    }

    fn whole_game(&mut self, example: &Example) {
        let locale = self.locale;
        let given = self.inputs(&example.inputs);
        let first = self.player(0);
        let second = self.player(1);
        let line = example.line.iter().enumerate().map(|(ply, sum)| match code(notation::sum(self.game, sum)) {
            left if ply % 2 == 1 => format!("**{left}**"),
            left => left,
        });
        let line = line.collect::<Vec<_>>().join(" → ");
        self.write(say!(
            locale,
            "Here is a whole game for {given}. The positions in bold are those that {first} leaves; they are all \
             losing, so {second} can only delay.",
            "下面是 {given} 时的完整一局。加粗的是 {first} 留给对方的局面，它们都是必败态，{second} 只能拖延。"
        ));
        self.write(format!("> {line}"));
        self.strategy_figure(&Stage::start(example.line[0].clone(), self.starter()));
    }

    /// The strategy from `start` as a picture, if all of it fits.
    pub(super) fn strategy_figure(&mut self, start: &Stage) {
        let locale = self.locale;
        let options = TreeOptions { strategy: true, nodes: 20, locale, ..TreeOptions::default() };
        if let Some(tree) =
            tree::draw_from(self.instance, &mut self.referee, start, &options).ok().filter(|tree| !tree.is_cut())
        {
            let caption = say!(locale, "The winner's reply to every defence", "胜方对每种走法的应对");
            self.blocks.push(Block::Figure { name: "play", caption, svg: tree.to_svg(), plain: None });
        }
    }

    pub(super) fn strategy(&mut self, known: Known<'_>, lesson: Option<&Lesson>, example: Option<&Example>) {
        let locale = self.locale;
        self.referee.set_budget(&self.side_budget());
        self.section("How to play", "必胜策略");
        let mut sentences = vec![if self.nimbers {
            say!(
                locale,
                "Let `X` be the xor of all the values. If it is not 0, some part has a value `g` with the highest bit \
                 of `X` set, and then `g xor X < g`. By the definition of mex that part has a move to the value `g \
                 xor X`, which leaves the xor at 0.",
                "设所有 SG 值的异或和为 `X`。若 `X` 不为 0，一定有某个部分的 SG 值 `g` 含有 `X` 的最高位，于是 `g xor \
                 X < g`。由 mex 的定义，这个部分能走到 SG 值为 `g xor X` 的局面，走完异或和就是 0。"
            )
        } else {
            say!(
                locale,
                "Leave your opponent a losing position every time. Whatever the reply, the position is winning again, \
                 and you can do the same once more.",
                "每次都把必败态留给对方。无论对方怎么走，轮到自己时又是必胜态，如此反复即可。"
            )
        }];
        if self.draws {
            sentences.push(say!(locale, "From a draw, move to another draw.", "处于平局时，走到另一个平局。"));
        }
        let theorem = if let Known::Theorem(theorem) = known { Some(theorem) } else { None };
        if !self.nimbers && !matches!(known, Known::Ending) && !theorem.is_some_and(super::proof::all_play_ends) {
            sentences.push(say!(
                locale,
                "Should play be able to go round in circles, choose the move that wins soonest.",
                "如果局面可能循环，要选最快获胜的那一步。"
            ));
        }
        sentences.extend(if self.nimbers && self.game.format.reads_parts() {
            self.sum_example()
        } else {
            theorem.filter(|_| lesson.is_none()).and_then(|theorem| self.large_example(theorem))
        });
        self.paragraph(sentences);
        lesson.iter().flat_map(|lesson| &lesson.play).for_each(|block| self.write(block.clone()));
        example.into_iter().for_each(|example| self.whole_game(example));
    }

    /// The first starts that are one position with a move, with their outcomes and up to `most` of their successors.
    pub(super) fn first_in_play(&mut self, moves: std::ops::RangeInclusive<usize>) -> Vec<(Sum, Vec<Sum>)> {
        self.referee.set_budget(&self.side_budget());
        let with_successors = |inputs: Vec<Int>| {
            let sum = self.referee.session.legal_start(&inputs).ok()?.filter(|sum| sum.single().is_some())?;
            let (steps, _) = self
                .referee
                .steps(&sum, *moves.end())
                .ok()
                .filter(|found| !found.1 && moves.contains(&found.0.len()))?;
            let next = steps.iter().map(|step| self.referee.without_empty(&step.left).ok()).collect::<Option<_>>()?;
            Some((sum, next))
        };
        by_size(self.game.inputs.len()).take(200).filter_map(with_successors).collect()
    }
}
