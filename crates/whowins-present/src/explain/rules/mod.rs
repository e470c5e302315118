//! The rules in words. Their text is never quoted: its comments are the author's own.

mod endings;
mod moves;
mod opening;
mod order;

use std::collections::{BTreeMap, BTreeSet};

use whowins_rules::{Clause, Cond, Data, Node, Num, Set, Type};

use super::Author;
use super::markdown::{bullets, code};
use crate::locale::say;

impl Author<'_> {
    /// "Here `big` is `max(a, b)`."
    fn abbreviations(&self) -> String {
        let rules = &self.game.rules;
        let mut found = BTreeMap::new();
        let mut pending: Vec<Node> = rules.nodes().collect();
        while let Some(node) = pending.pop() {
            let phrases = self.phrases(&self.names);
            let named = match node {
                Node::Num(Num::Let(named)) => Some((named.index, &named.name, phrases.num(&named.body))),
                Node::Cond(Cond::Let(named)) => Some((named.index, &named.name, code(self.names.cond(&named.body)))),
                Node::Set(Set::Let(named)) => Some((named.index, &named.name, code(self.names.set(&named.body)))),
                Node::Data(Data::Let(named)) => Some((named.index, &named.name, code(self.names.data(&named.body)))),
                _ => None,
            };
            if named.is_none_or(|(index, name, body)| found.insert(index, (code(name), body)).is_none()) {
                pending.extend(node.children());
            }
        }
        let each =
            found.into_values().map(|(name, body)| say!(self.locale, "{name} stands for {body}", "{name} 表示 {body}"));
        let all = each.collect::<Vec<_>>().join(self.locale.pick("; ", "；"));
        if all.is_empty() { all } else { say!(self.locale, "Here {all}.", "其中 {all}。") }
    }

    /// A `let` with arguments is written out where it is used, so one of its loops may hide a name that an argument
    /// uses. The variable of such a loop gets a prime.
    fn rename_hiding_loops(&mut self) {
        let loops = self.game.rules.nodes().flat_map(Node::walk).filter(|node| !node.own_clauses().is_empty());
        for whole in loops {
            let slots = |node: Node| Vec::from_iter(node.own_clauses().iter().flat_map(Clause::slots));
            let inner: BTreeSet<usize> = whole.walk().flat_map(slots).collect();
            let names = &self.names;
            let outer_name = |node: Node| {
                let local = node.local().filter(|slot| !inner.contains(slot)).and_then(|slot| names.locals.get(slot));
                let variable = node.variable().and_then(|index| names.variables.get(index));
                local.or(variable).or(node.param().and_then(|index| names.params.get(index))).cloned()
            };
            let used: BTreeSet<String> = whole.walk().filter_map(outer_name).collect();
            for slot in slots(whole) {
                while used.contains(&self.names.locals[slot]) {
                    self.names.locals[slot].push('\'');
                }
            }
        }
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
        self.rename_hiding_loops();
        self.opening();
        let moves: Vec<String> = game.rules.moves.iter().map(|rule| self.move_line(rule)).collect();
        if let ([only], false) = (&moves[..], game.has_turn) {
            self.write(say!(locale, "On your turn you {only}.", "每一步{only}。"));
        } else if !moves.is_empty() {
            self.write(say!(locale, "On your turn you do one of these:", "每一步任选一种走法："));
            self.write(bullets(moves));
        }
        self.paragraph([self.abbreviations(), self.legality()].into_iter().chain(self.endings()));
    }
}
