//! Two heaps whose losing pairs hold every number once, and have differences that a move on both cannot bridge.

mod pairs;

use pairs::{Partners, SEEN, heaps};
use whowins_rules::{Cond, Int, Num};

use super::facts::Facts;
use super::{Lesson, no_move_between_pairs, numbered};
use crate::explain::Author;
use crate::explain::markdown::code;
use crate::locale::say;
use crate::notation::tuple;

/// How many pairs are listed.
const LISTED: usize = 13;

impl Author<'_> {
    pub(super) fn partners_lesson(&self, facts: &Facts<'_>) -> Option<Lesson> {
        let locale = self.locale;
        let partners = Partners::find(facts)?;
        let Partners { pairs, given, allowed, .. } = &partners;
        let [n, a, b, d] = self.letters(["n", "A", "B", "d"]);
        let start = locale.all(pairs[..*given].iter().map(tuple));
        let gaps = Vec::from_iter((*given..given + 6).map(|index| partners.gap(index).to_string())).join(", ");
        let mut names = self.names.clone();
        names.variables[0].clone_from(&d);
        let test = match (allowed, self.phrases(&names).cond(allowed)) {
            (Cond::Const(true), _) => String::new(),
            (_, test) => say!(locale, ", the numbers for which {test}", "，即满足“{test}”的各数"),
        };
        let definition = say!(
            locale,
            "The list of pairs starts with {start}. Each further pair is `({a}, {a} + {d})`, where `{a}` is the least natural \
             number that is in no earlier pair, and `{d}` runs through {gaps}, …{test}.",
            "数对从 {start} 开始；之后的每个数对是 `({a}, {a} + {d})`，其中 `{a}` 是之前的数对里没有出现过的最小自然数，\
             `{d}` 依次取 {gaps}, …{test}。"
        ).replace("….", "…");
        let verdict = |subject: &str, [x, y]: [String; 2]| {
            say!(
                locale,
                "{subject} loses exactly when {x} and {y} are one of these pairs, in either order. {definition}",
                "{subject}必败，当且仅当 {x} 和 {y}（不计顺序）是下面的某个数对。{definition}"
            )
        };
        let theorem =
            verdict(locale.pick("The player to move", "轮到的一方"), heaps(0).map(|heap| code(self.names.num(&heap))));
        let starts = self.at_start(&Num::Var(0)).zip(self.at_start(&Num::Var(1)));
        let closed = self.on_rays(facts.theorem);
        let listed = Vec::from_iter(pairs.iter().take(LISTED).map(|pair| pair.map(Int::from)));
        Some(Lesson {
            answer: starts
                .map(|(x, y)| verdict(&self.first_player(), [x, y]))
                .into_iter()
                .chain(closed.clone())
                .collect(),
            pattern: vec![
                say!(locale, "> **Theorem.** {theorem}", "> **定理**：{theorem}"),
                self.pairs_table([&n, &a, &b], &listed),
                closed.unwrap_or_default(),
            ],
            proof: self.partners_proof(&partners),
            play: self.partners_play(&partners),
            ..Lesson::default()
        })
    }

    /// "the pair with the difference `v - u`".
    fn aimed_pair(&self, partners: &Partners) -> String {
        let locale = self.locale;
        let [u, v] = self.letters(["u", "v"]);
        let gaps = Vec::from_iter((0..SEEN).map(|index| partners.gap(index)));
        match (0..gaps[SEEN - 1]).find(|gap| !gaps.contains(gap)) {
            None => say!(locale, "the pair whose difference is `{v} - {u}`", "差为 `{v} - {u}` 的数对"),
            Some(0) => say!(
                locale,
                "the pair with the greatest difference that is at most `{v} - {u}` (or else with the least)",
                "差不超过 `{v} - {u}` 且最大的数对（如果没有，就取差最小的）"
            ),
            Some(_) => say!(
                locale,
                "the pair with the greatest difference that is at most `{v} - {u}`",
                "差不超过 `{v} - {u}` 且最大的数对"
            ),
        }
    }

    fn partners_proof(&self, partners: &Partners) -> Vec<String> {
        let locale = self.locale;
        let Partners { slack, from, .. } = partners;
        let [u, v] = self.letters(["u", "v"]);
        let aim = self.aimed_pair(partners);
        let apart = match slack {
            0 => say!(
                locale,
                "From a pair, the rules allow a move on both heaps only with equal takes. That keeps the difference, and no \
                 two pairs have the same one.",
                "从数对出发，规则只允许从两堆里取走同样多个；这不改变两堆之差，而各数对的差互不相同。"
            ),
            _ => say!(
                locale,
                "From a pair, the rules allow a move on both heaps only with takes that differ by at most {slack}, and the \
                 differences of two pairs lie further apart.",
                "从数对出发同时动两堆时，规则要求两个取数至多相差 {slack}，而不同数对的差相距更远。"
            ),
        };
        let small = match from {
            0 | 1 => String::new(),
            _ => say!(
                locale,
                " Where both heaps are below {from}, that is seen case by case.",
                "两堆都小于 {from} 时逐个验证即可。"
            ),
        };
        let mut gaps = Vec::from_iter((0..SEEN).map(|index| partners.gap(index)));
        gaps.sort_unstable();
        let shortfall = gaps.windows(2).map(|two| two[1] - two[0] - 1).fold(gaps[0], i64::max);
        let takes = match shortfall {
            0 => say!(locale, "The two takes are equal, which the rules allow", "两个取数相等，这是规则允许的"),
            _ => say!(
                locale,
                "Where `{v} - {u}` is the difference of a pair, the two takes are equal. Where it is not, they differ by at \
                 most {shortfall}, and from such a position the rules allow that",
                "若 `{v} - {u}` 正是某个数对的差，两个取数相等；否则它们至多相差 {shortfall}，而在这样的局面，规则允许这样取"
            ),
        };
        vec![
            say!(
                locale,
                "Every move takes something from one heap or from both, so play ends. Where it is over, the theorem gives \
                 the result of the rules.",
                "每一步都从一堆或两堆里取走一些，所以游戏一定结束；在终局，定理给出的结果与规则一致。"
            ),
            say!(
                locale,
                "**Every number is in exactly one pair.** The smaller number of a pair is new by its choice, and skips none. \
                 The larger is new because both the smaller numbers and the differences grow. Call the other number of the \
                 pair its *partner*.",
                "**每个数恰好属于一个数对**：按取法，较小的数是新的，而且不会漏掉任何数；较小的数和差都在增大，所以较大的数也是新的。\
                 把数对里的另一个数称为它的**搭档**。"
            ),
            no_move_between_pairs(locale, &apart),
            say!(
                locale,
                "**From any other position, some move leads to a pair.**{small} Let the heaps be `{u} <= {v}`. If `{v}` is above \
                 the partner of `{u}`, lower it to that. Otherwise `{u}` is the smaller number of a pair whose difference is \
                 more than `{v} - {u}`. So {aim} comes earlier in the list, and starts below `{u}`. Move to it. {takes}. ∎",
                "**其他任何局面都能走到数对**：{small}设两堆为 `{u} <= {v}`。若 `{v}` 大于 `{u}` 的搭档，就把它减到那个数。否则 `{u}` \
                 是某个数对里较小的数，而该数对的差大于 `{v} - {u}`。所以{aim}排在它前面，较小的数小于 `{u}`；走到那里即可。\
                 {takes}。∎"
            ),
        ]
    }

    fn partners_play(&self, partners: &Partners) -> Vec<String> {
        let locale = self.locale;
        let [u, v] = self.letters(["u", "v"]);
        let (aim, from) = (self.aimed_pair(partners), partners.from);
        let mut steps = vec![
            say!(
                locale,
                "Call the smaller heap `{u}` and the larger `{v}`, and find the partner of `{u}`. If that is `{v}`, you lose \
                 against perfect play.",
                "记较小的一堆为 `{u}`，较大的为 `{v}`，找出 `{u}` 的搭档。如果它正是 `{v}`，只要对方不失误，你就必败。"
            ),
            say!(
                locale,
                "If `{v}` is above the partner, lower it to that.",
                "若 `{v}` 大于这个搭档，就把它减到那个数。"
            ),
            say!(locale, "Otherwise take from both heaps, and leave {aim}.", "否则同时动两堆，留下{aim}。"),
        ];
        steps.extend((from > 1).then(|| {
            say!(
                locale,
                "Where both heaps are below {from}, just move to any pair in reach.",
                "两堆都小于 {from} 时，直接走到任何一个能走到的数对即可。"
            )
        }));
        let ([kept, partner], aim) = (partners.pairs[LISTED - 1], tuple(partners.pairs[7]));
        let (far, gap) = (partner + 3, partners.gap(7));
        let (one, both) = (tuple([kept, far]), tuple([kept, kept + gap]));
        let examples = say!(
            locale,
            "The partner of {kept}, say, is {partner}. So from {one}, lower {far} to {partner}. From {both}, whose difference \
             is {gap}, move to {aim}.",
            "例如 {kept} 的搭档是 {partner}。两堆为 {one} 时，把 {far} 减到 {partner}；两堆为 {both} 时差是 {gap}，走到 {aim}。"
        );
        vec![numbered(steps), examples]
    }
}
