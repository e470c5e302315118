//! A move in words.

use whowins_rules::{Clause, CmpOp, Cond, Int, Linear, MoveRule, Node, Num, PartRule, Set};

use crate::explain::Author;
use crate::explain::markdown::{self, code};
use crate::locale::say;
use crate::notation::tuple;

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
    pub(in crate::explain) fn order(&self, target: &[Num]) -> String {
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

    fn part(&self, part: &PartRule) -> String {
        let each = |members: String| {
            let members = code(members);
            say!(self.locale, "one part for each member of {members}", "由 {members} 的各个元素构成的若干部分")
        };
        let target = code(self.target(&part.target));
        match (&part.each, &part.copies) {
            (Some(Clause::Each(_, members)), _) => each(self.names.data(members)),
            (Some(Clause::For(_, members)), _) => each(self.names.set(members)),
            (_, Some(copies)) => {
                let copies = code(self.names.num(copies));
                say!(self.locale, "{copies} copies of {target}", "{copies} 个 {target}")
            }
            _ => target,
        }
    }

    pub(super) fn parts(&self, parts: &[PartRule]) -> String {
        self.locale.all(parts.iter().map(|part| self.part(part)))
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
    pub(super) fn only(&self, test: &Cond) -> Option<String> {
        let Cond::Compare(CmpOp::Eq, Num::Var(index), player) = test else { return None };
        let name = self.game.players.get(player.constant()?.to_usize()?).filter(|_| *index == self.game.state.len())?;
        Some(markdown::text(name))
    }

    /// "; you score `a[l]` and move again".
    fn bonus(&self, rule: &MoveRule) -> String {
        let locale = self.locale;
        let gain = rule.gains.as_ref().map(|gains| {
            let gains = code(self.names.num(gains));
            say!(locale, "; you score {gains}", "；得 {gains} 分")
        });
        let again = rule.again.as_ref().map(|again| match (again, code(self.names.cond(again))) {
            (Cond::Const(true), _) => say!(locale, "; you then move again", "；然后由自己再走一步"),
            (_, test) => say!(locale, "; if {test}, you then move again", "；如果 {test}，由自己再走一步"),
        });
        gain.into_iter().chain(again).collect()
    }

    pub(super) fn move_line(&self, rule: &MoveRule) -> String {
        let locale = self.locale;
        let mut choices = Vec::new();
        let mut guards = Vec::new();
        let mut owner = None;
        for clause in &rule.clauses {
            match clause {
                Clause::For(slot, set) => choices.push(self.choice(*slot, set)),
                Clause::Each(pattern, members) => {
                    let name = code(self.names.pattern(pattern));
                    let members = code(self.names.data(members));
                    choices.push(say!(locale, "{name} is in {members}", "{name} 属于 {members}"));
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
        line += &self.bonus(rule);
        owner.map_or(line.clone(), |name| say!(locale, "(only {name}) {line}", "（仅限 {name}）{line}"))
    }
}
