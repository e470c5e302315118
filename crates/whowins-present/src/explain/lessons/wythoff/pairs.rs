//! The losing pairs of a Wythoff-like game: the first of them, and how to find a far one.

use std::collections::BTreeSet;

use whowins_rules::Int;

use super::Letters;
use crate::explain::Author;
use crate::locale::say;

/// The first `count` pairs (A, s · A + t · n).
pub(super) fn first_pairs(factor: &Int, gap: &Int, count: usize) -> Vec<[Int; 2]> {
    let mut used = BTreeSet::new();
    let mut least = Int::ZERO;
    let pair = |index: usize| {
        while used.contains(&least) {
            least = &least + 1;
        }
        let pair = [least.clone(), &(factor * &least) + &(gap * &Int::from(index))];
        used.extend(pair.clone());
        pair
    };
    (0..count).map(pair).collect()
}

/// For s = 1, the pairs are the floors of the multiples of two numbers.
pub(super) struct Slopes {
    /// "φ" and "φ²".
    pub names: [&'static str; 2],
    /// What they are.
    pub definition: String,
    /// A(n), and the number of positive A's up to u, in exact integers.
    pub exact: String,
    pub count: String,
}

impl Author<'_> {
    pub(super) fn slopes(&self, letters: &Letters) -> Slopes {
        let locale = self.locale;
        let Letters { n, u, t, gap, .. } = letters;
        let (square, next) = (format!("{n} * {n}"), format!("({u} + 1)"));
        let known = gap.constant().and_then(Int::to_i64).filter(|gap| *gap < 1 << 20);
        let less = |by: i64, term: &str| match by {
            0 => String::new(),
            1 => format!(" + {term}"),
            -1 => format!(" - {term}"),
            ..0 => format!(" - {} * {term}", -by),
            _ => format!(" + {by} * {term}"),
        };
        let (slope, exact, count) = match known {
            Some(2) => ("√2".to_owned(), format!("isqrt(2 * {square})"), format!("isqrt({next} ** 2 // 2)")),
            Some(gap) => {
                let root = gap * gap + 4;
                (
                    format!("(√{root}{}) / 2", if gap == 1 { " + 1".to_owned() } else { format!(" - {}", gap - 2) }),
                    format!("(isqrt({root} * {square}){}) // 2", less(2 - gap, n)),
                    format!("(isqrt({root} * {next} ** 2){}) // {}", less(gap - 2, &next), 2 * gap),
                )
            }
            None => (
                format!("`(sqrt({t} * {t} + 4) + 2 - {t}) / 2`"),
                format!("(isqrt(({t} * {t} + 4) * {square}) + (2 - {t}) * {n}) // 2"),
                format!("(isqrt(({t} * {t} + 4) * {next} ** 2) + ({t} - 2) * {next}) // (2 * {t})"),
            ),
        };
        let plain = letters.gap_in_prose();
        let (names, definition) = match known {
            Some(1) => (
                ["φ", "φ²"],
                say!(
                    locale,
                    "φ = {slope} ≈ 1.618 is the golden ratio, and φ² = φ + 1",
                    "φ = {slope} ≈ 1.618 是黄金分割比，φ² = φ + 1"
                ),
            ),
            _ => (["α", "β"], say!(locale, "α = {slope} and β = α + {plain}", "α = {slope}，β = α + {plain}")),
        };
        Slopes { names, definition, exact, count }
    }

    /// For s = 1: a partner that is beyond the listed pairs.
    pub(super) fn far_example(&self, letters: &Letters) -> Option<String> {
        let Letters { a, m, gap, .. } = letters;
        let [c] = self.letters(["c"]);
        let (count, aim) = (62, 70);
        let gap = self.constant(gap).filter(|gap| *gap > Int::ZERO)?;
        let pairs = first_pairs(&Int::ONE, &gap, aim + 1);
        let ([u, partner], aimed) = (&pairs[count], &pairs[aim][0]);
        let v = u + &(&gap * &Int::from(aim));
        Some(say!(
            self.locale,
            "Beyond the table, take ({u}, {v}). Here `{m} = {aim}` and `{a}({aim}) = {aimed}`, which is above {u}, so look \
             for the partner. The count is `{c} = {count}`, and `{a}({count}) = {u}`. So lower {v} to {partner}.",
            "再看表外的例子 ({u}, {v})：`{m} = {aim}`，`{a}({aim}) = {aimed}` 大于 {u}，所以要找搭档。算得 `{c} = {count}`，\
             而 `{a}({count}) = {u}`，于是把 {v} 减到 {partner}。"
        ))
    }

    /// Beatty's argument that the floors are the pairs.
    pub(super) fn why_floors(&self, letters: &Letters, slopes: &Slopes) -> String {
        let (Letters { n, a, b, .. }, t) = (letters, letters.gap_in_prose());
        let [low, high] = slopes.names;
        let [k] = self.letters(["N"]);
        say!(
            self.locale,
            "**Why the floors are these pairs.** The numbers {low} and {high} are irrational, differ by {t}, and have 1/{low} \
             + 1/{high} = 1. Below a whole number {k} > 0 lie ⌊{k}/{low}⌋ positive multiples of {low}, and ⌊{k}/{high}⌋ of \
             {high}. The two quotients add up to {k} and are not whole, so that makes {k} − 1 multiples in all. So exactly one \
             lies between {k} and {k} + 1: every positive number is ⌊{n}{low}⌋ or ⌊{n}{high}⌋ just once. Both sequences \
             grow, so ⌊{n}{low}⌋ is the least number in no earlier pair, which is `{a}({n})`; and ⌊{n}{high}⌋ exceeds it \
             just as `{b}({n})` does. ∎",
            "**为什么通项就是这些数对**：{low} 和 {high} 都是无理数，相差 {t}，且 1/{low} + 1/{high} = 1。小于正整数 {k} 的 {low} \
             的正倍数有 ⌊{k}/{low}⌋ 个，{high} 的有 ⌊{k}/{high}⌋ 个。两个商之和为 {k}，又都不是整数，所以总共有 {k} − 1 个。\
             因此 {k} 与 {k} + 1 之间恰好有一个：每个正整数在 ⌊{n}{low}⌋ 和 ⌊{n}{high}⌋ 中恰好出现一次。两个数列都递增，所以 \
             ⌊{n}{low}⌋ 正是之前的数对里没有出现过的最小的数，即 `{a}({n})`；而 ⌊{n}{high}⌋ 比它多出的部分也与 `{b}({n})` 相同。∎"
        )
    }

    /// For s > 1, which has no floors: the digits that tell a number's partner.
    pub(super) fn partner_by_digits(&self, letters: &Letters) -> String {
        let Letters { s, t, a, b, n, factor, gap, .. } = letters;
        let [w] = self.letters(["w"]);
        let [second, copies] = match factor.constant().zip(gap.constant()) {
            Some((s, t)) => [(s + t).to_string(), (&(s + t) - 1).to_string()],
            None => [format!("{s} + {t}"), format!("({s} + {t} - 1)")],
        };
        let weights = format!("`{w}(0) = 1`, `{w}(1) = {second}`, `{w}(i + 2) = {copies} * {w}(i + 1) + {s} * {w}(i)`");
        say!(
            self.locale,
            "A far pair needs no list, by a theorem of Fraenkel that is not proved here. Write a positive number with the \
             place values {weights}, always taking the greatest that fits. If it ends in an even number of zeros it is an \
             `{a}({n})`, and one more 0 gives its partner; otherwise it is a `{b}({n})`, and one 0 less does. The pair then \
             gives `{n}`, and a bisection on `{n}` finds any other pair.",
            "由 Fraenkel 的定理（这里不证），很远的数对不必逐个列出：按位权 {weights} 贪心地展开一个正整数。末尾有偶数个 0 时它是某个 \
             `{a}({n})`，末尾添一个 0 就是它的搭档；否则它是某个 `{b}({n})`，去掉一个 0 就是它的搭档。由数对可以算出 `{n}`，\
             再用二分就能找到任意编号的数对。"
        )
    }
}
