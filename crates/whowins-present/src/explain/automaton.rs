//! A theorem that has no short formula, as the automaton that it is.

use std::collections::BTreeMap;

use whowins_prove::{Automaton, Goal, Numeration, Proved};

use super::Author;
use super::markdown::{Block, code, fenced, table};
use crate::locale::say;
use crate::notation::tuple;
use crate::picture::graph::{Edge, Graph, Node};
use crate::picture::{Colour, Heading};
use whowins_rules::Outcome;

const MOST_DRAWN: usize = 16;
const MOST_LISTED: usize = 48;
const MOST_LETTERS: usize = 10;

/// The digits of one column, the first number's first.
fn column(automaton: &Automaton, letter: usize) -> String {
    let radix = automaton.numeration.radix();
    let digits = (0..automaton.tracks as u32).rev().map(|place| (letter / radix.pow(place) % radix).to_string());
    digits.collect::<Vec<_>>().join(if radix > 10 { ":" } else { "" })
}

/// The states from which only wins can be reached. Leaving them out makes the picture much clearer.
fn hopeless(automaton: &Automaton, goal: Goal) -> Vec<bool> {
    let mut hopeless =
        Vec::from_iter(automaton.output.iter().map(|&output| goal == Goal::Outcome && output == Outcome::Win as u32));
    let escapes = |state: usize, hopeless: &[bool]| {
        hopeless[state] && (state == 0 || automaton.next[state].iter().flatten().any(|&next| !hopeless[next as usize]))
    };
    while let Some(state) = (0..hopeless.len()).find(|&state| escapes(state, &hopeless)) {
        hopeless[state] = false;
    }
    hopeless
}

impl Author<'_> {
    fn drawing(&self, automaton: &Automaton, goal: Goal, kept: &[usize], said: impl Fn(usize) -> String) -> Block {
        let locale = self.locale;
        let mut labels = BTreeMap::<(usize, usize), Vec<String>>::new();
        for (from, &state) in kept.iter().enumerate() {
            for (letter, next) in automaton.next[state].iter().enumerate() {
                let to = kept.iter().position(|&other| Some(other as u32) == *next);
                to.into_iter().for_each(|to| labels.entry((from, to)).or_default().push(column(automaton, letter)));
            }
        }
        let edges = Vec::from_iter(labels.into_iter().map(|((from, to), columns)| Edge {
            from,
            to,
            label: columns.join(", "),
            stressed: false,
        }));
        let fill = |state: usize| match (goal, automaton.output[state]) {
            (Goal::Grundy, 0) | (Goal::Outcome, 1) => Outcome::Lose,
            (Goal::Outcome, 2) => Outcome::Draw,
            _ => Outcome::Win,
        };
        let node = |(at, &state): (usize, &usize)| Node {
            label: format!("S{at}"),
            grid: Vec::new(),
            note: said(state),
            fill: Colour::of(fill(state)),
            dashed: false,
        };
        let nodes: Vec<Node> = kept.iter().enumerate().map(node).collect();
        let boxes = nodes.iter().map(|node| format!("  {0}[\"{0}: {1}\"]\n", node.label, node.note));
        let arrows = edges.iter().map(|edge| format!("  S{} -- \"{}\" --> S{}\n", edge.from, edge.label, edge.to));
        let plain = fenced("mermaid", &format!("flowchart TD\n{}", String::from_iter(boxes.chain(arrows))));
        let mut heading = Heading::of(self.instance, locale);
        let caption = say!(locale, "The automaton, which starts in S0", "自动机，初始状态为 S0");
        heading.notes.push(caption.clone());
        Block::Figure { name: "automaton", caption, svg: Graph { heading, nodes, edges }.to_svg(), plain: Some(plain) }
    }

    pub(super) fn automaton(&mut self, theorem: &Proved) {
        let locale = self.locale;
        let goal = theorem.goal();
        let Some(automaton) = theorem.position_automaton(&self.budget) else {
            return self.write(say!(
                locale,
                "The theorem gives the value of every position, but it is too large to show.",
                "定理给出了每个局面的值，但它太大，无法在这里列出。"
            ));
        };
        let numbers = code(tuple(&self.names.variables));
        let states = automaton.next.len();
        let digits = match automaton.numeration {
            Numeration::Base(base) => say!(locale, "in base {base}", "写成 {base} 进制"),
            Numeration::FIBONACCI => say!(
                locale,
                "as sums of Fibonacci numbers 1, 2, 3, 5, … with no two neighbours (Zeckendorf's form)",
                "写成斐波那契进制（用 1, 2, 3, 5, … 中互不相邻的数求和，即 Zeckendorf 表示）"
            ),
            other => {
                let weights = Vec::from_iter((0..7).map(|place| other.count(place).to_string())).join(", ");
                let next = next_weight(&other.recurrence());
                say!(
                    locale,
                    "with the place values {weights}, …, where `w(k) = {next}`, always taking the greatest that fits",
                    "按位权 {weights}, …（`w(k) = {next}`）贪心地展开"
                )
            }
        };
        let gives = if goal == Goal::Grundy {
            locale.pick("the Grundy value", "这个局面的 SG 值")
        } else {
            locale.pick("the result for the player to move", "轮到的一方的胜负")
        };
        let order = match automaton.tracks {
            1 => locale.pick("its digits", "从高位到低位逐位读入"),
            _ => locale.pick(
                "the digits, padded with zeros to one length, a column at a time",
                "补齐位数后从高位到低位逐列读入",
            ),
        };
        let mut claim = say!(
            locale,
            "> **Theorem.** Write a legal position {numbers} {digits}, and read {order} from the left. A finite \
             automaton that starts in S0 and follows them ends in a state that gives {gives}.",
            "> **定理**：把合法局面 {numbers} {digits}，{order}。下面的有限自动机从 S0 \
             出发，读完时所在的状态就给出{gives}。"
        );
        if self.game.has_turn {
            let [zero, one] = self.game.players.each_ref().map(|name| super::markdown::text(name));
            claim += &say!(
                locale,
                " `turn` is 0 for {zero} and 1 for {one}.",
                "轮到 {zero} 时 `turn` 为 0，轮到 {one} 时为 1。"
            );
        }
        self.write(claim);
        let hopeless = hopeless(&automaton, goal);
        let letters = automaton.next[0].len();
        let kept = Vec::from_iter((0..states).filter(|&state| !hopeless[state]));
        let said = |state: usize| match (goal, automaton.output[state]) {
            (Goal::Grundy, value) => format!("G = {value}"),
            (Goal::Outcome, value) => {
                locale.word([Outcome::Win, Outcome::Lose, Outcome::Draw][value as usize % 3]).to_owned()
            }
        };
        if kept.len() > MOST_LISTED || letters > MOST_LETTERS {
            return self.write(say!(
                locale,
                "It has {states} states and {letters} kinds of column, too many to show here.",
                "它有 {states} 个状态、{letters} 种列，太大，这里不再列出。"
            ));
        }
        if kept.len() <= MOST_DRAWN {
            self.blocks.push(self.drawing(&automaton, goal, &kept, said));
        } else {
            let header = [locale.pick("state", "状态").to_owned(), locale.pick("gives", "结果").to_owned()];
            let header =
                Vec::from_iter(header.into_iter().chain((0..letters).map(|letter| column(&automaton, letter))));
            let name = |next: &Option<u32>| {
                kept.iter()
                    .position(|&state| Some(state as u32) == *next)
                    .map(|at| format!("S{at}"))
                    .unwrap_or_default()
            };
            let row = |(at, &state): (usize, &usize)| {
                [format!("S{at}"), said(state)].into_iter().chain(automaton.next[state].iter().map(name)).collect()
            };
            self.write(table(&header, kept.iter().enumerate().map(row)));
        }
        if kept.len() < states {
            self.write(say!(
                locale,
                "Where there is no next state, the position is winning whatever follows.",
                "如果某一步没有对应的转移，那么无论后面是什么，这个局面都是必胜态。"
            ));
        }
    }
}

/// A place value by the earlier ones.
fn next_weight(factors: &[i64]) -> String {
    let terms = factors.iter().enumerate().filter(|(_, factor)| **factor != 0);
    let term = |(back, factor): (usize, &i64)| match factor {
        1 => format!("+ w(k - {})", back + 1),
        -1 => format!("- w(k - {})", back + 1),
        _ => format!("+ {factor} * w(k - {})", back + 1),
    };
    Vec::from_iter(terms.map(term)).join(" ").trim_start_matches("+ ").to_owned()
}
