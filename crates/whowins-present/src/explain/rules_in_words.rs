//! The rules in words.

use std::collections::BTreeMap;

use whowins_rules::{Clause, CmpOp, Cond, Ending, Int, Linear, MoveRule, Node, Num, Outcome, PartRule, Set};

use super::markdown::{self, bullets, code, fenced};
use super::{Author, reads_parts};
use crate::locale::say;
use crate::notation::{self, tuple};

/// Past this many nodes, `let`s written out, an expression is not searched for what it takes.
const LONGEST_TARGET: usize = 200;

impl Author<'_> {
    fn target(&self, target: &[Num]) -> String {
        tuple(target[..self.game.state.len()].iter().map(|num| self.names.num(num)))
    }

    /// How much a coordinate loses, if `num` is that coordinate less something.
    fn taken(index: usize, num: &Num) -> Option<Linear> {
        let short = Node::Num(num).walk().nth(LONGEST_TARGET).is_none() && !matches!(num, Num::Let(_));
        let form = Some(num)
            .filter(|_| short)
            .map(Linear::of)
            .filter(|form| form.coefficient(&Num::Var(index)) == Int::ONE)?;
        Some(Linear::of(&Num::Var(index)).plus(&form, &Int::from(-1)))
    }

    /// A move to `target` as an order: "take 3", "add 1 to `a`", or else "move to `(b, a)`".
    pub(super) fn order(&self, target: &[Num]) -> String {
        let locale = self.locale;
        let mut changes = Vec::new();
        for (index, num) in
            target[..self.game.state.len()].iter().enumerate().filter(|(index, num)| **num != Num::Var(*index))
        {
            let signs = |form: &Linear| {
                Vec::from_iter(
                    form.terms.iter().map(|term| &term.1).chain([&form.constant]).map(|by| by.cmp(&Int::ZERO) as i8),
                )
            };
            let (adds, amount) = match Author::taken(index, num) {
                Some(form) if !signs(&form).contains(&-1) => (false, form),
                Some(form) if !signs(&form).contains(&1) => (true, Linear::default().plus(&form, &Int::from(-1))),
                _ => {
                    let whole = code(self.target(target));
                    return say!(locale, "move to {whole}", "走到 {whole}");
                }
            };
            let amount = code(self.names.num(&amount.to_num()));
            let heap = code(&self.names.variables[index]);
            changes.push(match (adds, self.game.state.len()) {
                (false, 1) => say!(locale, "take {amount}", "取走 {amount}"),
                (true, 1) => say!(locale, "add {amount}", "加上 {amount}"),
                (false, _) => say!(locale, "take {amount} from {heap}", "从 {heap} 中取走 {amount}"),
                (true, _) => say!(locale, "add {amount} to {heap}", "给 {heap} 加上 {amount}"),
            });
        }
        if changes.is_empty() {
            locale.pick("pass", "不作改变").to_owned()
        } else {
            changes.join(locale.pick(" and ", "，同时"))
        }
    }

    fn parts(&self, parts: &[PartRule]) -> String {
        let part = |part: &PartRule| match (
            part.copies.as_ref().map(|copies| code(self.names.num(copies))),
            code(self.target(&part.target)),
        ) {
            (Some(copies), target) => say!(self.locale, "{copies} copies of {target}", "{copies} 个 {target}"),
            (None, target) => target,
        };
        self.locale.all(parts.iter().map(part))
    }

    /// "`k` is 1, 3 or 7".
    fn choice(&self, slot: usize, set: &Set) -> String {
        let locale = self.locale;
        let name = code(self.names.num(&Num::Local(slot)));
        let num = |num| code(self.names.num(num));
        let (members, cap) = match set {
            Set::Upto(inner, cap) => (&**inner, Some(num(cap))),
            _ => (set, None),
        };
        let few = |items: Vec<String>| {
            let listed = locale.any(items);
            say!(locale, "{name} is {listed}", "{name} 是 {listed}")
        };
        let phrase = match members {
            Set::Range(low, high) => {
                let low = num(low);
                let high = num(high);
                say!(locale, "{name} is any number from {low} to {high}", "{name} 是 {low} 到 {high} 之间的任意整数")
            }
            Set::List(items) if !items.is_empty() && items.iter().all(|item| item.1.is_none()) => {
                few(items.iter().map(|item| num(&item.0)).collect())
            }
            Set::Const(known) if (Int::ONE..=Int::from(10)).contains(&known.count()) => {
                few(known.iter().map(code).collect())
            }
            Set::Squares => say!(locale, "{name} is a positive square", "{name} 是正的完全平方数"),
            Set::Primes(_) => say!(locale, "{name} is a prime", "{name} 是质数"),
            Set::Fibonacci => {
                say!(locale, "{name} is a Fibonacci number (1, 2, 3, 5, …)", "{name} 是斐波那契数（1, 2, 3, 5, …）")
            }
            Set::Powers(base, _) => {
                let base = num(base);
                say!(locale, "{name} is a power of {base} (1 counts too)", "{name} 是 {base} 的幂（含 1）")
            }
            Set::Divisors(of, _) => {
                let of = num(of);
                say!(locale, "{name} is a divisor of {of}", "{name} 是 {of} 的约数")
            }
            _ => {
                let set = code(self.names.set(members));
                say!(locale, "{name} is in {set}", "{name} 属于 {set}")
            }
        };
        cap.map_or(phrase.clone(), |cap| say!(locale, "{phrase}, at most {cap}", "{phrase}，不超过 {cap}"))
    }

    /// The one player whom a guard lets move.
    fn only(&self, test: &Cond) -> Option<String> {
        let Cond::Compare(CmpOp::Eq, Num::Var(index), player) = test else { return None };
        let name = self.game.players.get(player.constant()?.to_usize()?).filter(|_| *index == self.game.state.len())?;
        Some(markdown::text(name))
    }

    fn move_line(&self, rule: &MoveRule) -> String {
        let locale = self.locale;
        let mut choices = Vec::new();
        let mut guards = Vec::new();
        let mut owner = None;
        for clause in &rule.clauses {
            match clause {
                Clause::For(slot, set) => choices.push(self.choice(*slot, set)),
                Clause::Each(..) => {
                    choices.push(code(self.names.clauses(std::slice::from_ref(clause)).trim().to_owned()))
                }
                Clause::If(test) if owner.is_none() && self.only(test).is_some() => owner = self.only(test),
                Clause::If(test) => guards.push(code(self.names.cond(test))),
            }
        }
        let mut line = rule.single().map(|target| self.order(target)).unwrap_or_else(|| {
            let parts = self.parts(&rule.parts);
            say!(locale, "split the position into {parts}", "把局面分成 {parts}")
        });
        if !choices.is_empty() {
            let choices = choices.join(locale.pick("; ", "，"));
            line = say!(locale, "{line}, where {choices}", "{line}，其中 {choices}");
        }
        if !guards.is_empty() {
            let guards = guards.join(locale.pick(" and ", " 且 "));
            line = say!(locale, "{line}, provided that {guards}", "{line}，要求 {guards}");
        }
        owner.map_or(line.clone(), |name| say!(locale, "(only {name}) {line}", "（仅限 {name}）{line}"))
    }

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

    fn endings(&self) -> Vec<String> {
        let locale = self.locale;
        let rules = &self.game.rules;
        let verdict = |line: &Ending| match line.outcome {
            Outcome::Win => locale.pick("wins", "获胜"),
            Outcome::Lose => locale.pick("loses", "输"),
            Outcome::Draw => locale.pick("draws", "算平局"),
        };
        let ending = |(index, line): (usize, &Ending)| match (code(self.names.cond(&line.condition)), verdict(line)) {
            (test, verdict) if index == 0 => say!(
                locale,
                "Once {test}, the game is over and the player to move {verdict}.",
                "一旦 {test}，游戏立即结束，轮到的一方{verdict}。"
            ),
            (test, verdict) => say!(
                locale,
                "Otherwise, once {test}, the player to move {verdict}.",
                "否则，一旦 {test}，轮到的一方{verdict}。"
            ),
        };
        let case = |line: &Ending| match (&line.condition, verdict(line)) {
            (Cond::Const(true), verdict) if rules.stuck.len() == 1 => verdict.to_owned(),
            (Cond::Const(true), verdict) => say!(locale, "otherwise {verdict}", "其余情况{verdict}"),
            (test, verdict) => {
                let test = code(self.names.cond(test));
                say!(locale, "{verdict} if {test}", "满足 {test} 时{verdict}")
            }
        };
        let cases = rules.stuck.iter().map(case).collect::<Vec<_>>().join(locale.pick(", ", "，"));
        let stuck = say!(locale, "A player who cannot move {cases}.", "无法行动的一方{cases}。");
        rules.endings.iter().enumerate().map(ending).chain([stuck]).collect()
    }

    pub(super) fn rules_in_words(&mut self) {
        let locale = self.locale;
        let game = self.game;
        let first = self.player(0);
        let second = self.player(1);
        let state = code(tuple(game.state.iter().map(|variable| &variable.name)));
        let mut opening = vec![
            say!(
                locale,
                "{first} and {second} take turns, and {first} starts.",
                "{first} 和 {second} 轮流行动，{first} 先手。"
            ),
            match game.state.len() {
                1 => say!(locale, "A position is a natural number {state}.", "局面是一个自然数 {state}。"),
                _ => say!(locale, "A position is {state}, all natural numbers.", "局面记作 {state}，各项都是自然数。"),
            },
        ];
        let range = |variable: &whowins_rules::StateVar| {
            let (low, high) = variable.range.as_ref()?;
            Some(code(format!("{} <= {} <= {}", self.names.num(low), variable.name, self.names.num(high))))
        };
        let ranges = locale.all(game.state.iter().filter_map(range));
        let params = locale.all(notation::params(self.instance).iter().map(code));
        opening.extend((!ranges.is_empty()).then(|| say!(locale, "It always has {ranges}.", "始终有 {ranges}。")));
        let copied = game.rules.start[0].target.iter().zip(0..game.state.len()).all(|(num, at)| *num == Num::Var(at));
        let named_alike = game.inputs.iter().eq(game.state.iter().map(|variable| &variable.name));
        if !(game.rules.starts_single() && copied && named_alike) {
            let state_names = std::mem::replace(&mut self.names, game.input_names());
            let given = locale.all(game.inputs.iter().map(code));
            let start = self.parts(&game.rules.start);
            self.names = state_names;
            opening.push(say!(
                locale,
                "Given {given}, play starts from {start}.",
                "给定 {given}，初始局面是 {start}。"
            ));
        }
        opening.extend((!params.is_empty()).then(|| say!(locale, "Throughout, {params}.", "以下取 {params}。")));
        if reads_parts(game) || game.rules.has_splits() || !game.rules.starts_single() {
            opening.push(say!(
                locale,
                "Several positions may lie side by side, and a turn is a move in just one of them.",
                "可以同时有若干个互相独立的局面，每一步只在其中一个里行动。"
            ));
        }
        let moves: Vec<String> = game.rules.moves.iter().map(|rule| self.move_line(rule)).collect();
        self.section("The rules", "题意");
        self.paragraph(opening);
        if let ([only], false) = (&moves[..], game.has_turn) {
            self.write(say!(locale, "On your turn you {only}.", "每一步{only}。"));
        } else if !moves.is_empty() {
            self.write(say!(locale, "On your turn you do one of these:", "每一步任选一种走法："));
            self.write(bullets(moves));
        }
        let legal =
            say!(locale, "No number may become negative or leave its range.", "任何数都不能变成负数或超出范围。");
        let legal = if ranges.is_empty() {
            say!(locale, "No number may become negative.", "任何数都不能变成负数。")
        } else {
            legal
        };
        self.paragraph([self.abbreviations(), legal].into_iter().chain(self.endings()));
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
