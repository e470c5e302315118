//! The rules in words.

mod endings;
mod moves;
mod opening;

use std::collections::BTreeMap;

use whowins_rules::{Cond, Data, Node, Num, Set, Type};

use super::Author;
use super::markdown::{bullets, code, fenced};
use crate::locale::say;

impl Author<'_> {
    /// "Here `big` is `max(a, b)`."
    fn abbreviations(&self) -> String {
        let rules = &self.game.rules;
        let mut found = BTreeMap::new();
        let mut pending: Vec<Node> = rules.nodes().collect();
        while let Some(node) = pending.pop() {
            let named = match node {
                Node::Num(Num::Let(named)) => Some((named.index, &named.name, self.names.num(&named.body))),
                Node::Cond(Cond::Let(named)) => Some((named.index, &named.name, self.names.cond(&named.body))),
                Node::Set(Set::Let(named)) => Some((named.index, &named.name, self.names.set(&named.body))),
                Node::Data(Data::Let(named)) => Some((named.index, &named.name, self.names.data(&named.body))),
                _ => None,
            };
            if named.is_none_or(|(index, name, body)| found.insert(index, (code(name), code(body))).is_none()) {
                pending.extend(node.children());
            }
        }
        let each =
            found.into_values().map(|(name, body)| say!(self.locale, "{name} stands for {body}", "{name} 表示 {body}"));
        let all = each.collect::<Vec<_>>().join(self.locale.pick("; ", "；"));
        if all.is_empty() { all } else { say!(self.locale, "Here {all}.", "其中 {all}。") }
    }

    /// Which targets are not legal.
    fn legality(&self) -> String {
        let locale = self.locale;
        let with_numbers = self.game.state.iter().filter(|variable| variable.kind.holds(&|part| *part == Type::Number));
        let bounded: Vec<_> = with_numbers.filter(|variable| !variable.is_unbounded_below).collect();
        let are_natural = self.instance.bounds().iter().all(|bounds| !bounds.low.is_negative());
        if bounded.is_empty() {
            String::new()
        } else if !are_natural {
            say!(locale, "No number may leave its range.", "任何数都不能超出范围。")
        } else if bounded.iter().any(|variable| variable.range.is_some()) {
            say!(locale, "No number may become negative or leave its range.", "任何数都不能变成负数或超出范围。")
        } else if self.instance.plays_on_numbers() {
            say!(locale, "No number may become negative.", "任何数都不能变成负数。")
        } else {
            say!(locale, "No number in the position may become negative.", "局面中的数不能变成负数。")
        }
    }

    pub(super) fn rules_in_words(&mut self) {
        let locale = self.locale;
        let game = self.game;
        self.section("The rules", "题意");
        self.opening();
        let moves: Vec<String> = game.rules.moves.iter().map(|rule| self.move_line(rule)).collect();
        if let ([only], false) = (&moves[..], game.has_turn) {
            self.write(say!(locale, "On your turn you {only}.", "每一步{only}。"));
        } else if !moves.is_empty() {
            self.write(say!(locale, "On your turn you do one of these:", "每一步任选一种走法："));
            self.write(bullets(moves));
        }
        self.paragraph([self.abbreviations(), self.legality()].into_iter().chain(self.endings()));
        self.write(match game.swapped {
            true => say!(
                locale,
                "In whowins's rule language, before win and lose are swapped:",
                "用 whowins 的规则语言写出来（胜负互换之前）："
            ),
            false => say!(locale, "In whowins's rule language:", "用 whowins 的规则语言写出来："),
        });
        self.write(fenced("text", &game.source.text));
    }
}
