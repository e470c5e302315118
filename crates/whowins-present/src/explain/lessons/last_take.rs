//! Takes that are bounded by the last take: write the heap as a greedy sum, and take its smallest term.

use whowins_prove::laws::recurrence::LastTake;
use whowins_prove::laws::recurrence::terms::{Terms, applied};
use whowins_rules::{BinOp, Cond, Linear, Num};

use super::{Lesson, numbered};
use crate::explain::Author;
use crate::locale::say;

/// How many bases are worked out, and how many of them are listed.
const KNOWN: usize = 60;
const LISTED: usize = 14;

/// What the bases are called.
struct Bases {
    /// "a Fibonacci number".
    one: String,
    many: String,
    /// What they are, where their name does not say it.
    definition: String,
}

/// `heap` as a sum of `bases`, always the greatest that fits.
fn greedy(mut heap: i64, bases: &[i64]) -> Vec<i64> {
    let mut terms = Vec::new();
    while let Some(&base) = bases.iter().rfind(|&&base| base <= heap) {
        terms.push(base);
        heap -= base;
    }
    terms
}

/// A bound that several rules share is written as the greatest of equal terms.
fn tidy(term: &Num) -> Num {
    match term {
        Num::Binary(BinOp::Max, a, b, _) if tidy(a) == tidy(b) => tidy(a),
        _ => term.clone(),
    }
}

/// `12 = 8 + 3 + 1`.
fn as_sum(terms: &[i64]) -> String {
    format!("`{} = {}`", terms.iter().sum::<i64>(), Vec::from_iter(terms.iter().map(i64::to_string)).join(" + "))
}

impl Author<'_> {
    /// f at a number, for the params of the examples.
    fn cap_after(&self, next_cap: &Num, take: i64) -> Option<i64> {
        self.constant(&applied(next_cap, self.instance.width(), &[&take.into()]))?.to_i64()
    }

    /// The first bases, and whether those are all.
    fn first_bases(&self, next_cap: &Num) -> Option<(Vec<i64>, bool)> {
        let (mut bases, mut caps) = (vec![1_i64], Vec::new());
        while let Some(&last) = bases.last().filter(|&&last| bases.len() < KNOWN && last < 1 << 20) {
            caps.push(self.cap_after(next_cap, last)?);
            let Some(step) = caps.iter().position(|&cap| cap >= last) else { return Some((bases, true)) };
            bases.push(last + bases[step]);
        }
        Some((bases, false))
    }

    /// `factor` is c where f(t) is c · t.
    fn name_bases(&self, next_cap: &Num, factor: Option<i64>) -> Bases {
        let locale = self.locale;
        let [b, m] = self.letters(["b", "m"]);
        let reach = self.applied_to(next_cap, &m);
        let listed = self.first_bases(next_cap).map(|(bases, is_all)| {
            let more = if is_all && bases.len() <= LISTED { "" } else { ", …" };
            let listed = Vec::from_iter(bases.iter().take(LISTED).map(i64::to_string)).join(", ");
            let these = self.for_these_params();
            say!(locale, " They are {listed}{more}{these}.", "它们是 {listed}{more}{these}。")
        });
        let listed = listed.unwrap_or_default().replace("….", "…");
        let (one, many, definition) = match factor {
            Some(1) => (locale.pick("a power of 2", " 2 的幂"), locale.pick("powers of 2", " 2 的幂"), String::new()),
            Some(2) => (
                locale.pick("a Fibonacci number", "斐波那契数"),
                locale.pick("Fibonacci numbers", "斐波那契数"),
                say!(
                    locale,
                    "The Fibonacci numbers are 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, …, each the sum of the two before it.",
                    "斐波那契数是 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, …，每个都是前两个之和。"
                ),
            ),
            _ => (
                locale.pick("a base", "基数"),
                locale.pick("bases", "基数"),
                say!(
                    locale,
                    "The first base is 1, and after `{b}` comes `{b} + {m}`, for the least base `{m}` with `{reach} >= \
                     {b}`, if there is one.{listed}",
                    "第一个基数是 1；`{b}` 之后的基数是 `{b} + {m}`，其中 `{m}` 是满足 `{reach} >= {b}` 的最小的基数（如果存在）。{listed}"
                ),
            ),
        };
        Bases { one: one.to_owned(), many: many.to_owned(), definition }
    }

    pub(super) fn last_take_lesson(&self, shape: &LastTake, is_misere: bool) -> Lesson {
        let locale = self.locale;
        // However the rules write it, f(t) may be a multiple of t.
        let take = Num::Var(self.instance.width());
        let is_factor = |&factor: &i64| self.follows(&[take.ge(1)], &shape.next_cap.is(take.times(factor)));
        let factor = self.cap_after(&shape.next_cap, 1).filter(|&factor| factor > 0).filter(is_factor);
        let next_cap = factor.map_or_else(|| tidy(&shape.next_cap), |factor| Linear::of(&take.times(factor)).to_num());
        let shape = &LastTake { heap: shape.heap.clone(), cap: tidy(&shape.cap), next_cap };
        let bases = self.name_bases(&shape.next_cap, factor);
        let Bases { many, definition, .. } = &bases;
        let heap = Linear::of(&shape.heap.minus(i64::from(is_misere))).to_num();
        let (size, cap) = (self.names.num(&heap), self.names.num(&shape.cap));
        let known = if factor == Some(2) { locale.pick(" (Zeckendorf's form)", "（Zeckendorf 表示）") } else { "" };
        let empty = match is_misere {
            true => say!(
                locale,
                "A player who has no move wins; otherwise `{size} == 0`, which has no term, is a loss.",
                "无法行动的一方获胜；除此之外，`{size} == 0` 时一项也没有，必败。"
            ),
            false => say!(locale, "`{size} == 0` has no term, and is a loss.", "`{size} == 0` 时一项也没有，必败。"),
        };
        let theorem = say!(
            locale,
            "> **Theorem.** Write `{size}` as a sum of {many}, always taking the greatest that still fits{known}. The \
             player to move wins exactly when the smallest term is at most `{cap}`, and wins by taking that many. {empty}",
            "> **定理**：把 `{size}` 写成若干个{many}之和，每次取放得下的最大的一个{known}。轮到的一方必胜，\
             当且仅当其中最小的一项不超过 `{cap}`，此时取走这么多个即可获胜。{empty}"
        );
        let steps = [
            say!(
                locale,
                "Write `{size}` as a sum of {many}, always taking the greatest that still fits.",
                "把 `{size}` 写成{many}之和，每次取放得下的最大的一个。"
            ),
            say!(
                locale,
                "If the smallest term is at most `{cap}`, take exactly that many. If not, you lose against perfect play.",
                "如果最小的一项不超过 `{cap}`，就正好取走这么多个；否则只要对方不失误，你就必败。"
            ),
        ];
        Lesson {
            answer: self.last_take_answer(&heap, &shape.cap, &bases, is_misere).unwrap_or_default(),
            pattern: vec![theorem, definition.clone()],
            proof: self.last_take_proof(shape, &size, many, factor, is_misere),
            play: [numbered(steps)].into_iter().chain(self.last_take_example(&shape.next_cap, &size, &cap)).collect(),
            ..Lesson::default()
        }
    }

    fn last_take_answer(&self, heap: &Num, cap: &Num, bases: &Bases, is_misere: bool) -> Option<Vec<String>> {
        let locale = self.locale;
        let Bases { one, many, definition } = bases;
        let (size, subject) = (self.at_start(heap)?, self.first_player());
        // Where the first move may take all but the whole heap, only a sum of one term loses.
        let is_usual = !is_misere && self.every_start_has(&Cond::any([heap.is(0), cap.is(heap.minus(1))]));
        let verdict = if is_usual {
            let zero = if self.every_start_has(&heap.ge(1)) { "" } else { locale.pick("0 or ", " 0 或") };
            say!(
                locale,
                "{subject} loses if {size} is {zero}{one}, and wins otherwise.",
                "{subject}必败当且仅当 {size} 是{zero}{one}，其余情况必胜。"
            )
        } else {
            let cap = self.at_start(cap)?;
            let stuck = if is_misere { locale.pick(", or there is no move", "，或者无法行动") } else { "" };
            say!(
                locale,
                "Write {size} as a sum of {many}, always taking the greatest that still fits. {subject} wins exactly when \
                 there is a term that is at most {cap}{stuck}.",
                "把 {size} 写成若干个{many}之和，每次取放得下的最大的一个。{subject}必胜，当且仅当其中有一项不超过 {cap}{stuck}。"
            )
        };
        Some(vec![verdict, definition.clone()])
    }

    fn last_take_proof(
        &self,
        shape: &LastTake,
        size: &str,
        many: &str,
        factor: Option<i64>,
        is_misere: bool,
    ) -> Vec<String> {
        let locale = self.locale;
        let [t, p, q, b, m, c] = self.letters(["t", "p", "q", "b", "m", "c"]);
        let [after_t, after_p, after_m] = [&t, &p, &m].map(|take| self.applied_to(&shape.next_cap, take));
        let mut opening = say!(
            locale,
            "After a take of `{t}`, the next player may take up to `{after_t}`; a larger take never allows less. Two facts \
             about sums of {many} are needed.",
            "取走 `{t}` 个之后，下一个人最多能取 `{after_t}` 个；取得越多，这个上限不会越小。先证明关于这种和的两个事实。"
        );
        if is_misere {
            opening += &say!(
                locale,
                " Here taking the last one loses, so nobody takes it who has a choice: whoever empties `{size}` wins.",
                "这里取走最后一个的人输，所以只要还有选择，谁都不会取它：把 `{size}` 取到 0 的人获胜。"
            );
        }
        let (why_apart, parts) = match factor {
            Some(1) => {
                (String::new(), say!(locale, "let `{c}` and `{m}` both be its half", "令 `{c}` 和 `{m}` 都是它的一半"))
            }
            Some(2) => (
                say!(
                    locale,
                    " Two neighbouring Fibonacci numbers are never both used, since their sum would have been taken \
                     instead. And the Fibonacci number two places after `{p}` is `{p}` plus a larger one, so more than `2 * {p}`.",
                    "相邻的两个斐波那契数不会同时出现，否则就会改取它们的和；而 `{p}` 之后第二个斐波那契数等于 `{p}` 加上一个更大的数，所以大于 `2 * {p}`。"
                ),
                say!(
                    locale,
                    "let `{c}` be the Fibonacci number before it and `{m}` the one before that (`2 = 1 + 1`)",
                    "令 `{c}` 是它前一个斐波那契数，`{m}` 是再前一个（`2 = 1 + 1`）"
                ),
            ),
            _ => (
                say!(
                    locale,
                    " For the base after `{q}`, which is `{q} + {m}`, did not fit. So `{p}` is below `{m}`, and `{m}` was \
                     the least base with `{after_m} >= {q}`. (If `{q}` is the last base, none has that.)",
                    "这是因为 `{q}` 之后的基数 `{q} + {m}` 放不下，所以 `{p}` 小于 `{m}`，而 `{m}` 是满足 `{after_m} >= {q}` 的最小的基数。\
                     （若 `{q}` 是最后一个基数，则没有基数满足它。）"
                ),
                say!(
                    locale,
                    "let `{c}` be the base before it and `{m}` the base that was added",
                    "令 `{c}` 是它前一个基数，`{m}` 是加上去的那个基数"
                ),
            ),
        };
        vec![
            opening,
            say!(
                locale,
                "**Fact 1: the terms lie far apart.** If `{p}` is a term and `{q}` the one before it, then `{after_p} < \
                 {q}`.{why_apart}",
                "**事实 1：各项相距很远**。若 `{p}` 是一项，`{q}` 是它的前一项，则 `{after_p} < {q}`。{why_apart}"
            ),
            say!(
                locale,
                "**Fact 2: breaking into a term leaves a small one.** If `{b}` is one of the {many} and `0 < {t} < {b}`, then \
                 the smallest term of `{b} - {t}` is at most `{after_t}`. Use induction on `{b}`, and {parts}. Then `{b} = \
                 {c} + {m}` and `{after_m} >= {c}`. If `{t} >= {m}`, all that is left is at most `{c}`, so at most \
                 `{after_t}`. If `{t} < {m}`, the sum is `{c}` followed by the terms of `{m} - {t}`, and the fact holds for \
                 the smaller number `{m}`.",
                "**事实 2：从一项里取走一部分，必定留下很小的一项**。若 `{b}` 是{many}，且 `0 < {t} < {b}`，则 `{b} - {t}` 的最小项不超过 \
                 `{after_t}`。对 `{b}` 归纳，{parts}，于是 `{b} = {c} + {m}` 且 `{after_m} >= {c}`。若 `{t} >= {m}`，\
                 剩下的总共不超过 `{c}`，也就不超过 `{after_t}`。若 `{t} < {m}`，这个和就是 `{c}` 再接上 `{m} - {t}` 的各项，\
                 而对更小的 `{m}` 结论已经成立。"
            ),
            say!(
                locale,
                "**From a winning position, take the smallest term `{p}`.** If it was the only one, you have won. Otherwise \
                 the other terms stay as they are, and by Fact 1 the smallest of them is more than `{after_p}`. Your \
                 opponent may not take it, and so is in a losing position.",
                "**必胜态：取走最小的一项 `{p}`**。如果只有这一项，就已经赢了。否则其余各项不变，由事实 1，其中最小的大于 `{after_p}`，\
                 对方取不了它，所以处于必败态。"
            ),
            say!(
                locale,
                "**From a losing position, every move leads to a winning one.** Any take `{t}` is less than the smallest \
                 term `{b}`. The larger terms stay, and `{b}` becomes the terms of `{b} - {t}`. By Fact 2 the smallest is \
                 at most `{after_t}`, so the opponent may take it. Every move lowers `{size}`, so by induction the theorem \
                 holds. ∎",
                "**必败态只能走到必胜态**：无论怎么取，取数 `{t}` 都小于最小的一项 `{b}`。更大的各项不变，`{b}` 变成 `{b} - {t}` 的各项；\
                 由事实 2，其中最小的不超过 `{after_t}`，对方可以取走它。每一步都使 `{size}` 减小，由归纳法，定理成立。∎"
            ),
        ]
    }

    /// A take, a reply, and the take after it.
    fn last_take_example(&self, next_cap: &Num, size: &str, cap: &str) -> Option<String> {
        let (bases, is_all) = self.first_bases(next_cap)?;
        let reach = if is_all { 3 * bases[bases.len() - 1] } else { bases[bases.len() - 1] };
        let suits = |terms: &Vec<i64>| terms.len() >= 2 && terms[terms.len() - 1] > 1;
        let terms = (1..=reach.min(100)).rev().map(|heap| greedy(heap, &bases)).find(suits)?;
        let (&take, rest) = terms.split_last()?;
        let (allowed, blocked) = (self.cap_after(next_cap, take)?, rest[rest.len() - 1]);
        let reply = Some(allowed - 1).filter(|&reply| reply > 0)?;
        let after = greedy(rest.iter().sum::<i64>() - reply, &bases);
        let (again, now_allowed) = (after[after.len() - 1], self.cap_after(next_cap, reply)?);
        let (first, second, these) = (as_sum(&terms), as_sum(&after), self.for_these_params());
        Some(say!(
            self.locale,
            "Say `{size}` is {first}, and `{cap}` is at least {take}{these}. Take {take}. Your opponent may then take up to \
             {allowed}, which is short of the next term, {blocked}. If they take {reply}, that leaves {second}. You may take \
             up to {now_allowed}, so take {again}, and go on in the same way.",
            "例如 `{size}` 是 {first}，而 `{cap}` 不小于 {take}{these}，就取走 {take} 个。对方最多能取 {allowed} 个，够不到下一项 \
             {blocked}。假如对方取 {reply} 个，就剩下 {second}；你最多能取 {now_allowed} 个，于是取走 {again} 个，如此继续。"
        ))
    }
}
