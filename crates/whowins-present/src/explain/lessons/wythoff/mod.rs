//! Takes from one heap, or nearly equal takes from both: each number is in one losing pair, and no move joins two.

mod pairs;
mod proof;

use pairs::{Slopes, first_pairs};
use whowins_prove::laws::recurrence::Wythoff;
use whowins_rules::{Int, Num};

use super::{Lesson, numbered};
use crate::explain::Author;
use crate::explain::markdown::{code, table};
use crate::locale::say;
use crate::notation::tuple;

/// How many pairs are listed; the examples are among them.
const LISTED: usize = 13;

/// The names that the lesson uses.
struct Letters {
    /// s and t, as terms and as text that may be multiplied.
    factor: Num,
    gap: Num,
    s: String,
    t: String,
    /// The two sequences.
    a: String,
    b: String,
    /// The numbers of two pairs.
    n: String,
    m: String,
    /// The smaller and the larger heap.
    u: String,
    v: String,
}

fn times(factor: &str, term: &str) -> String {
    if factor == "1" { term.to_owned() } else { format!("{factor} * {term}") }
}

impl Letters {
    fn gap_in_prose(&self) -> String {
        if self.gap.constant().is_some() { self.t.clone() } else { code(&self.t) }
    }

    /// B at `index`, by A.
    fn larger(&self, index: &str) -> String {
        format!("{} + {}", times(&self.s, &format!("{}({index})", self.a)), times(&self.t, index))
    }

    /// The number of the pair that a move on both heaps leads to.
    fn aim(&self) -> String {
        let Letters { s, t, u, v, .. } = self;
        let surplus = format!("{v} - {}", times(s, u));
        let quotient = if t == "1" { surplus } else { format!("({surplus}) // {t}") };
        if s == "1" { quotient } else { format!("max(0, {quotient})") }
    }
}

impl Author<'_> {
    pub(super) fn wythoff_lesson(&self, shape: &Wythoff) -> Lesson {
        let locale = self.locale;
        let [a, b, n, m, u, v] = self.letters(["A", "B", "n", "m", "u", "v"]);
        let [s, t] = [&shape.factor, &shape.gap].map(|term| match self.names.num(term) {
            sum if sum.contains(' ') => format!("({sum})"),
            atom => atom,
        });
        let letters = &Letters { factor: shape.factor.clone(), gap: shape.gap.clone(), s, t, a, b, n, m, u, v };
        let Letters { a, b, n, s, .. } = letters;
        let slopes = (s == "1").then(|| self.slopes(letters));
        let known = self.constant(&shape.factor).zip(self.constant(&shape.gap)).filter(|(s, t)| s.min(t) > &Int::ZERO);
        let pairs = known.map(|(factor, gap)| first_pairs(&factor, &gap, LISTED)).unwrap_or_default();

        let larger = letters.larger(n);
        let definition = say!(
            locale,
            "For `{n}` = 0, 1, 2, …, let `{a}({n})` be the least natural number that is in no earlier pair, and `{b}({n}) = \
             {larger}`.",
            "对 `{n}` = 0, 1, 2, …，令 `{a}({n})` 是之前的数对里没有出现过的最小自然数，`{b}({n}) = {larger}`。"
        );
        let [x, y] = shape.pair.each_ref().map(|heap| code(self.names.num(heap)));
        let mut pattern = vec![say!(
            locale,
            "> **Theorem.** {definition} The player to move loses exactly when the heaps {x} and {y} are such a pair, in \
             either order.",
            "> **定理**：{definition}轮到的一方必败，当且仅当两堆 {x} 和 {y}（不计顺序）是这样的一个数对。"
        )];
        if !pairs.is_empty() {
            let these = self.for_these_params();
            pattern.push(say!(locale, "The first pairs are these{these}:", "最前面的数对如下{these}："));
            pattern.push(self.pairs_table([n, &format!("{a}({n})"), &format!("{b}({n})")], &pairs));
        }
        pattern.push(match &slopes {
            Some(Slopes { names: [low, high], definition, exact, .. }) => say!(
                locale,
                "In closed form, pair `{n}` is (⌊{n}{low}⌋, ⌊{n}{high}⌋), where {definition}. In exact integers, `{a}({n}) = \
                 {exact}`; `isqrt` is the square root, rounded down.",
                "写成通项，第 `{n}` 个数对是 (⌊{n}{low}⌋, ⌊{n}{high}⌋)，其中 {definition}。只用整数运算则是 `{a}({n}) = {exact}`，\
                 其中 `isqrt` 是平方根向下取整。"
            ),
            None => self.partner_by_digits(letters),
        });
        let mut proof = self.wythoff_proof(letters);
        proof.extend(slopes.iter().map(|slopes| self.why_floors(letters, slopes)));
        let answer = self.wythoff_answer(shape, letters, slopes.as_ref(), &definition, &pairs).unwrap_or_default();
        let mut play = vec![self.wythoff_steps(letters, slopes.as_ref())];
        play.extend(self.wythoff_examples(letters, &pairs));
        play.extend(slopes.and_then(|_| self.far_example(letters)));
        Lesson { answer, pattern, proof, play, ..Lesson::default() }
    }

    /// Pairs across, under their numbers.
    pub(super) fn pairs_table(&self, names: [&str; 3], pairs: &[[Int; 2]]) -> String {
        let header =
            Vec::from_iter([code(names[0])].into_iter().chain((0..pairs.len()).map(|index| index.to_string())));
        let row = |side: usize| {
            [code(names[side + 1])].into_iter().chain(pairs.iter().map(|pair| pair[side].to_string())).collect()
        };
        table(&header, [row(0), row(1)])
    }

    fn wythoff_answer(
        &self,
        shape: &Wythoff,
        Letters { a, b, n, .. }: &Letters,
        slopes: Option<&Slopes>,
        definition: &str,
        pairs: &[[Int; 2]],
    ) -> Option<Vec<String>> {
        let locale = self.locale;
        let (x, y, subject) = (self.at_start(&shape.pair[0])?, self.at_start(&shape.pair[1])?, self.first_player());
        let verdict = match slopes {
            Some(Slopes { names: [low, high], definition, .. }) => say!(
                locale,
                "{subject} loses exactly when {x} and {y} are ⌊{n}{low}⌋ and ⌊{n}{high}⌋, in either order, for some natural \
                 number {n}. Here {definition}.",
                "{subject}必败，当且仅当对某个自然数 {n}，{x} 和 {y}（不计顺序）是 ⌊{n}{low}⌋ 和 ⌊{n}{high}⌋。其中 {definition}。"
            ),
            None => say!(
                locale,
                "{subject} loses exactly when {x} and {y} are a pair `{a}({n})` and `{b}({n})`, in either order. {definition}",
                "{subject}必败，当且仅当 {x} 和 {y}（不计顺序）是某个数对 `{a}({n})` 和 `{b}({n})`。{definition}"
            ),
        };
        let listed = Vec::from_iter(pairs.iter().skip(1).take(5).map(tuple)).join(", ");
        let these = self.for_these_params();
        let first =
            say!(locale, "The first positive pairs are {listed}{these}.", "最前面的几个正的数对是 {listed}{these}。");
        Some([verdict].into_iter().chain((!pairs.is_empty()).then_some(first)).collect())
    }

    fn wythoff_steps(&self, letters: &Letters, slopes: Option<&Slopes>) -> String {
        let locale = self.locale;
        let Letters { t, a, b, m, u, v, .. } = letters;
        let aim = letters.aim();
        let naming = say!(
            locale,
            "Call the smaller heap `{u}` and the larger `{v}`, and let `{m} = {aim}`. Work out `{a}({m})` and `{b}({m})`. If \
             those are the heaps, you lose against perfect play.",
            "记较小的一堆为 `{u}`，较大的为 `{v}`，令 `{m} = {aim}`，算出 `{a}({m})` 和 `{b}({m})`。如果两堆正是它们，只要对方不失误，你就必败。"
        );
        let Some(Slopes { names: [low, _], count, .. }) = slopes else {
            return numbered([
                naming,
                say!(
                    locale,
                    "If `{v}` is above the partner of `{u}`, lower it to that.",
                    "若 `{v}` 大于 `{u}` 的搭档，就把它减到那个数。"
                ),
                say!(
                    locale,
                    "Otherwise take from both heaps: lower `{u}` to `{a}({m})`, and `{v}` to `{b}({m})`.",
                    "否则同时动两堆：把 `{u}` 减到 `{a}({m})`，把 `{v}` 减到 `{b}({m})`。"
                ),
            ]);
        };
        let [c] = self.letters(["c"]);
        let above = format!("{u} + {}", times(t, &c));
        let below = format!("{a}({u} - {c})");
        numbered([
            naming,
            say!(
                locale,
                "If `{u} > {a}({m})`, take from both heaps: lower `{u}` to `{a}({m})`, and `{v}` to `{b}({m})`.",
                "若 `{u} > {a}({m})`，就同时动两堆：把 `{u}` 减到 `{a}({m})`，把 `{v}` 减到 `{b}({m})`。"
            ),
            say!(
                locale,
                "Otherwise lower `{v}` to the partner of `{u}`. Beyond the table, count the positive values of `{a}` up to \
                 `{u}`: there are `{c}` = ⌊({u} + 1)/{low}⌋ of them, or exactly `{count}`. If `{a}({c}) == {u}`, the partner is \
                 `{above}`. If not, `{u}` is `{b}({u} - {c})`, and the partner is `{below}`.",
                "否则把 `{v}` 减到 `{u}` 的搭档。超出上表时，先数出不超过 `{u}` 的正的 `{a}` 值：共有 `{c}` = ⌊({u} + 1)/{low}⌋ 个，\
                 精确地说是 `{count}`。若 `{a}({c}) == {u}`，搭档是 `{above}`；否则 `{u}` 是 `{b}({u} - {c})`，搭档是 `{below}`。"
            ),
        ])
    }

    /// A move on both heaps and two on one, within the listed pairs.
    fn wythoff_examples(&self, letters: &Letters, pairs: &[[Int; 2]]) -> Option<String> {
        let Letters { m, .. } = letters;
        let ([u, _], [low, high]) = (pairs.get(12)?, &pairs[7]);
        let factor = self.constant(&letters.factor)?;
        let v = high + &(&factor * &(u - low));

        let far = &pairs[12][1] + &(&self.constant(&letters.gap)? * 3);
        let (kept, partner) = (&pairs[12][0], &pairs[12][1]);
        let [smaller, larger] = &pairs[5];
        let above = &(larger * &factor) + &(&self.constant(&letters.gap)? * larger);
        let (both, one, other, these) =
            (tuple([u, &v]), tuple([kept, &far]), tuple([larger, &above]), self.for_these_params());
        Some(say!(
            self.locale,
            "Three examples{these}. The heaps {both} have `{m} = 7`, and pair 7 is ({low}, {high}): move there. \
             From {one}, lower {far} to {partner}, the partner of {kept}. From {other}, lower {above} to {smaller}, the partner \
             of {larger}.",
            "三个例子{these}：两堆为 {both} 时 `{m} = 7`，第 7 个数对是 ({low}, {high})，走到它即可。\
             两堆为 {one} 时，把 {far} 减到 {kept} 的搭档 {partner}。两堆为 {other} 时，把 {above} 减到 {larger} 的搭档 {smaller}。"
        ))
    }
}
