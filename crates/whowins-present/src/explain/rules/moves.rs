//! A move in words.

use whowins_rules::{BinOp, Clause, CmpOp, Cond, Int, MoveRule, Node, Num, PartRule, Set};

use crate::Locale;
use crate::explain::Author;
use crate::explain::markdown::{self, code};
use crate::locale::say;

impl Author<'_> {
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
        let phrase = match members {
            Set::Range(low, high) => {
                // Chinese has a space after code, and none after a word.
                let spaced =
                    |end: String| if locale == Locale::Chinese && end.ends_with('`') { end + " " } else { end };
                let [low, high] = [low, high].map(|end| spaced(self.phrases(&self.names).num(end)));
                say!(locale, "{name} is any number from {low} to {high}", "{name} 是从 {low}到 {high}的任意整数")
            }
            _ if let Some(items) = self.few(members) => {
                let listed = locale.any(items);
                say!(locale, "{name} is {listed}", "{name} 是 {listed}")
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
        let again = rule.again.as_ref().map(|again| match (again, self.in_words(again)) {
            (Cond::Const(true), _) => say!(locale, "; you then move again", "；然后由自己再走一步"),
            (_, test) => say!(locale, "; if {test}, you then move again", "；如果 {test}，由自己再走一步"),
        });
        gain.into_iter().chain(again).collect()
    }

    /// The whole of a move that needs no name for its one loop: "take any positive number from `a`".
    fn nameless(&self, rule: &MoveRule) -> Option<String> {
        let locale = self.locale;
        let target = rule.single().filter(|_| !rule.has_bonus())?;
        let mut loops = rule.clauses.iter().filter(|clause| !matches!(clause, Clause::If(_)));
        let (Some(Clause::For(slot, set)), None) = (loops.next(), loops.next()) else { return None };
        let amount = Num::Local(*slot);
        if rule.clauses.iter().any(|clause| matches!(clause, Clause::If(test) if Node::Cond(test).mentions(&amount))) {
            return None;
        }
        let heaps = self.changed(target);
        if let ([heap], Set::Range(low, high)) = (&heaps[..], set)
            && (&target[*heap], low, high) == (&amount, &0.into(), &Num::Var(*heap).op(BinOp::Sub, 1))
        {
            let heap = code(&self.names.variables[*heap]);
            return Some(say!(locale, "lower {heap} to any smaller number", "把 {heap} 减小到任意更小的数"));
        }
        let all_are = |op| heaps.iter().all(|&heap| target[heap] == Num::Var(heap).op(op, amount.clone()));
        let adds = all_are(BinOp::Add);
        if heaps.is_empty() || !(adds || all_are(BinOp::Sub)) {
            return None;
        }
        // That a heap has no more to give goes without saying.
        let is_all = |high: &Num| {
            let is_heap = |num: &Num| heaps.iter().any(|&heap| *num == Num::Var(heap));
            let is_least = matches!(high, Num::Binary(BinOp::Min, a, b, _) if is_heap(a) && is_heap(b));
            let is_natural = self.instance.bounds().iter().all(|bounds| !bounds.low.is_negative());
            !adds && is_natural && (is_heap(high) || is_least)
        };
        let num = |num| code(self.names.num(num));
        let amount = match set {
            Set::Range(low, high) if *low == 1.into() && is_all(high) && heaps.len() > 1 => {
                let all = locale.all(heaps.iter().map(|&heap| code(&self.names.variables[heap])));
                return Some(say!(
                    locale,
                    "take the same positive number from each of {all}",
                    "从 {all} 中各取走同样多个（至少 1 个）"
                ));
            }
            Set::Range(low, high) if *low == 1.into() && is_all(high) => {
                say!(locale, "any positive number", "任意正整数个")
            }
            Set::Range(low, high) => {
                let (low, high) = (num(low), num(high));
                say!(locale, "at least {low} and at most {high}", "至少 {low}、至多 {high} 个")
            }
            _ => locale.any(self.few(set)?),
        };
        let line = self.shift_by(&amount, adds, &heaps);
        Some(if heaps.len() == 1 {
            line
        } else {
            say!(locale, "{line}, the same for each", "{line}（各堆数量相同）")
        })
    }

    /// The members of a short list.
    fn few(&self, set: &Set) -> Option<Vec<String>> {
        match set {
            Set::List(items) if !items.is_empty() && items.iter().all(|item| item.1.is_none()) => {
                Some(items.iter().map(|item| code(self.names.num(&item.0))).collect())
            }
            Set::Const(known) if (Int::ONE..=Int::from(10)).contains(&known.count()) => {
                Some(known.iter().map(code).collect())
            }
            _ => None,
        }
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
                Clause::If(test) => guards.push(test),
            }
        }
        let nameless = self.nameless(rule);
        let choices = if nameless.is_some() { Vec::new() } else { choices };
        let mut line = nameless.or_else(|| Some(self.order_under(rule.single()?, &guards))).unwrap_or_else(|| {
            let parts = self.parts(&rule.parts);
            say!(locale, "split the position into {parts}", "把局面分成 {parts}")
        });
        if !choices.is_empty() {
            let choices = choices.join(locale.pick(", and ", "，"));
            line = say!(locale, "{line}, where {choices}", "{line}，其中 {choices}");
        }
        if !guards.is_empty() {
            let guards = self.in_words(&Cond::all(guards.into_iter().cloned()));
            line = say!(locale, "{line}, provided that {guards}", "{line}，要求 {guards}");
        }
        line += &self.bonus(rule);
        owner.map_or(line.clone(), |name| say!(locale, "(only {name}) {line}", "（仅限 {name}）{line}"))
    }
}
