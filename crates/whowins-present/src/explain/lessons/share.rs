//! One heap, from which up to f(n) may be taken, where f grows by 0 or 1: each losing size gives the next.

use whowins_prove::laws::recurrence::Share;
use whowins_prove::laws::recurrence::terms::applied;
use whowins_rules::Num;

use super::Lesson;
use crate::explain::Author;
use crate::locale::say;

/// How many losing sizes are listed, and how far they are looked for.
const LISTED: usize = 14;
const LARGEST: i64 = 1 << 60;

/// The least number from `low` on at which `test` holds. It must hold from there on.
fn first_from(mut low: i64, test: impl Fn(i64) -> Option<bool>) -> Option<i64> {
    let mut high = low;
    while !test(high)? {
        (low, high) = (high + 1, Some(2 * high + 1).filter(|&high| high < LARGEST)?);
    }
    while low < high {
        let middle = low + (high - low) / 2;
        if test(middle)? { high = middle } else { low = middle + 1 }
    }
    Some(low)
}

impl Author<'_> {
    /// The first losing sizes.
    fn lost_sizes(&self, most: &Num, is_misere: bool) -> Vec<i64> {
        let take = |size: i64| {
            let take = self.constant(&applied(most, self.instance.width(), &[&size.into()]))?;
            take.clamp(0.into(), size.into()).to_i64()
        };
        let first = if is_misere { first_from(0, |size| Some(take(size)? > 0)) } else { Some(0) };
        let next = |&lost: &i64| first_from(lost + 1, |size| Some(size - take(size)? > lost));
        std::iter::successors(first, next).take(LISTED).collect()
    }

    pub(super) fn share_lesson(&self, Share { heap, most }: &Share, is_misere: bool) -> Lesson {
        let locale = self.locale;
        let [n, z, f] = self.letters(["n", "z", "f"]);
        let n = if matches!(heap, Num::Var(_)) { self.names.num(heap) } else { n };
        let (size, take) = (self.names.num(heap), self.applied_to(most, &n));
        let first = match is_misere {
            true => say!(locale, "the least size that has a move", "有走法的最小的大小"),
            false => say!(locale, "0", " 0"),
        };
        let rule = say!(
            locale,
            "The first losing size is {first}. After a losing size `{z}`, the next is the least `{n}` that cannot move \
             down to it: the least with `{n} - {f}({n}) > {z}`, where `{f}({n})` is the greatest take, `{take}` (kept \
             within `0..{n}`).",
            "第一个必败点是{first}。必败点 `{z}` 之后的下一个，是走不到它的最小的 `{n}`，即满足 `{n} - {f}({n}) > {z}` 的最小的数；\
             其中 `{f}({n})` 是最多能取的个数 `{take}`（限制在 `0..{n}` 内）。"
        );
        let sizes = self.lost_sizes(most, is_misere);
        let listed = Vec::from_iter(sizes.iter().map(i64::to_string)).join(", ");
        let these = self.for_these_params();
        let listed = match sizes.len() {
            0 | 1 => String::new(),
            _ => say!(locale, "The first are {listed}{these}.", "最前面的几个是 {listed}{these}。"),
        };
        let subject = self.first_player();
        let answer = self.at_start(heap).map(|heap| {
            let lead = say!(
                locale,
                "{subject} loses exactly when {heap} is a losing size.",
                "{subject}必败当且仅当 {heap} 是必败点。"
            );
            vec![lead, rule.clone(), listed.clone()]
        });
        let start = match is_misere {
            true => say!(
                locale,
                "The sizes without a move come first, and are wins. The next size can move only to those, so it loses.",
                "最前面是没有走法的大小，它们必胜；紧接着的那个大小只能走到它们，所以必败。"
            ),
            false => say!(locale, "The size 0 has no move, so it loses.", "大小为 0 时没有走法，所以必败。"),
        };
        let wide = sizes.windows(2).rev().find(|pair| pair[1] - pair[0] > 1 && pair[1] < 1000);
        let example = wide.map(|pair| {
            let (lost, next) = (pair[0], pair[1]);
            let from = next - 1 - (next - lost) / 4;
            let taken = from - lost;
            say!(
                locale,
                "From {from}, say, which lies between the losing sizes {lost} and {next}, take {taken}{these}.",
                "例如 {from} 位于必败点 {lost} 和 {next} 之间，取走 {taken} 个即可{these}。"
            )
        });
        let advice = say!(
            locale,
            "Take just enough to bring `{size}` down to the greatest losing size below it.",
            "把 `{size}` 减到比它小的最大的必败点。"
        );
        Lesson {
            answer: answer.unwrap_or_default(),
            pattern: vec![
                say!(
                    locale,
                    "> **Theorem.** The player to move loses exactly when `{size}` is a losing size. {rule}",
                    "> **定理**：轮到的一方必败，当且仅当 `{size}` 是必败点。{rule}"
                ),
                listed,
            ],
            proof: vec![
                say!(
                    locale,
                    "From `{n}`, the moves lead to every size from `{n} - {f}({n})` to `{n} - 1`. As `{n}` grows by 1, \
                     `{f}({n})` grows by 0 or 1, so the least size in reach never falls. {start}",
                    "从 `{n}` 出发，可以走到 `{n} - {f}({n})` 至 `{n} - 1` 的每个大小。`{n}` 每增加 1，`{f}({n})` 增加 0 或 1，\
                     所以能走到的最小值单调不减。{start}"
                ),
                say!(
                    locale,
                    "Now let `{z}` be losing. The sizes that can move to it are a run just above it, and they all win by \
                     doing so. The first size after that run cannot reach `{z}` or anything below. Every move that it has \
                     leads into the run, so it loses, and the same argument starts again from there. ∎",
                    "设 `{z}` 必败。能走到它的大小是紧接在它之后的一段，它们都因此必胜。这一段之后的第一个大小走不到 `{z}` 或更小的数，\
                     它的每一步都落在这一段里，所以必败；再从它开始重复同样的论证。∎"
                ),
            ],
            play: vec![locale.paragraph([advice].into_iter().chain(example))],
            ..Lesson::default()
        }
    }
}
