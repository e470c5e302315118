//! A recurrence, and the proof of the theorem about its shape.

use whowins_prove::Formulas;
use whowins_prove::laws::recurrence::{RecurrenceLaw, Shape};

use crate::Locale;
use crate::explain::Author;
use crate::explain::markdown::{code, with_code};
use crate::laws::recurrence;
use crate::locale::say;

impl Author<'_> {
    pub(super) fn by_recurrence(&mut self, law: &RecurrenceLaw, formulas: &Formulas) {
        let locale = self.locale;
        self.section("The pattern", "规律");
        let statement = recurrence::statement(law, locale).into_iter().map(|line| with_code(&line));
        self.paragraph([say!(locale, "> **Theorem.**", "> **定理**：")].into_iter().chain(statement));
        if let Some(value) = formulas.grundy.as_ref().map(|value| code(self.game.input_names().num(value))) {
            self.write(say!(
                locale,
                "Solving the recurrence gives {value} as the Grundy value of the start.",
                "解这个递推式，得到初始局面的 SG 值为 {value}。"
            ));
        }
        self.section("Proof", "证明");
        self.recurrence_proof(law);
    }

    /// The proof of a recurrence, beside a theorem about the same Grundy values.
    pub(in crate::explain) fn by_recurrence_too(&mut self, law: &RecurrenceLaw) {
        let locale = self.locale;
        let lead = say!(
            locale,
            "These values follow a recurrence, and that has a short proof.",
            "这些值满足一个递推式，而它有简短的证明。"
        );
        let statement = recurrence::statement(law, locale).into_iter().map(|line| with_code(&line));
        self.paragraph([lead].into_iter().chain(statement));
        self.recurrence_proof(law);
    }

    fn recurrence_proof(&mut self, law: &RecurrenceLaw) {
        let locale = self.locale;
        let claim = law.claim();
        let mut steps = proof(&claim.shape, locale);
        steps.extend(claim.is_misere.then(|| misere(&claim.shape, locale)));
        steps.extend(law.knows_misere_sums().then(|| tame_sums(locale)));
        self.write(steps.iter().map(|step| with_code(step)).collect::<Vec<_>>().join("\n\n") + locale.pick(" ∎", "∎"));
        self.write(say!(
            locale,
            "whowins checked all that this proof says of the rules, for all positions and params, not only for a table: \
             it states each step as inequalities over the integers, and shows that no numbers break it.",
            "证明中用到的关于规则的每一条，whowins 都对所有局面和参数（而不只是表里的数据）验证过：先把它写成整数上的不等式，再证明不存在反例。"
        ));
    }
}

/// Under normal play, a paragraph each.
fn proof(shape: &Shape, locale: Locale) -> Vec<String> {
    let line = || {
        say!(
            locale,
            "Every move takes a multiple of the smaller number from the larger. So call the positions with the same smaller \
             number and the same remainder a line, and number them by their quotient. Play runs down a line to its place \
             0, the exit, where the two numbers change roles.",
            "每一步都是从较大数中减去较小数的倍数。把较小数相同、余数也相同的局面看成一条链，按商编号。\
             游戏沿着链往下走，直到编号为 0 的出口；在那里两个数交换角色。"
        )
    };
    match shape {
        Shape::Share(_) => vec![
            say!(
                locale,
                "From a heap of `n`, the moves take from 1 to `f(n)`, and `f` grows by 0 or 1 at each step. We show by \
                 induction that on the window `n - f(n)..n` the Grundy values are `0..f(n)`, each once.",
                "大小为 `n` 的一堆可以取 1 到 `f(n)` 个，而 `f` 每一步增加 0 或 1。下面用归纳法证明：\
                 在区间 `n - f(n)..n` 上，SG 值恰好取遍 `0..f(n)`，每个一次。"
            ),
            say!(
                locale,
                "Where `f` grows, the options of `n` are the whole window of `n - 1`, so the mex is the new value `f(n)`. \
                 Elsewhere the window slides: the options lack only the heap `n - f(n) - 1`, whose value is then the mex.",
                "`f` 增加时，`n` 的后继正是 `n - 1` 的整个区间，所以 mex 是新的值 `f(n)`。\
                 否则区间向右平移：后继里只少了 `n - f(n) - 1`，它的值就是 mex。"
            ),
        ],
        Shape::Dwindling(_) => vec![
            say!(
                locale,
                "From a size `n`, the moves take from 1 to `f(n)`, and `f` never grows. So the sizes that can move to a \
                 lost size `z` are a run, and the first after that run is lost again.",
                "大小为 `n` 时可以取 1 到 `f(n)` 个，而 `f` 单调不增。所以能走到必败点 `z` 的大小连成一段，这一段之后的第一个又是必败点。"
            ),
            say!(
                locale,
                "An `n` in the run can move to all of `z..n - 1`, whose Grundy values are those below `n - z`. An earlier \
                 size of the value `n - z` lies back by a whole run at least, which is more than `f(z)`, and so more than \
                 `f(n)`. So the mex is `n - z`.",
                "这一段里的 `n` 能走到 `z..n - 1` 中的每一个，它们的 SG 值恰好是小于 `n - z` 的各数。更早的、值为 `n - z` 的局面\
                 至少隔着一整段，距离大于 `f(z)`，也就大于 `f(n)`。所以 mex 是 `n - z`。"
            ),
        ],
        Shape::LastTake(_) => vec![
            say!(
                locale,
                "After a take of `t`, the next player may take up to `f(t)`, and `f` never falls. Let `L(n)` be the least \
                 take that wins from a heap of `n`. Taking all wins, and a take `t < n` wins exactly when `f(t) < L(n - t)`.",
                "取走 `t` 个之后，下一个人最多能取 `f(t)` 个，而 `f` 单调不减。记 `L(n)` 为从 `n` 个里能获胜的最少取数。\
                 全部取完必胜；取 `t < n` 个能获胜，当且仅当 `f(t) < L(n - t)`。"
            ),
            say!(
                locale,
                "Let `b` be a base, with `L(b) = b`, and go through `n = b + r` for `r` from 1 on. By induction, a take \
                 `t < r` wins from `n` exactly when it wins from `r`. So `L(n) = L(r)` unless `r` is a base. If it is one, \
                 the take `r` leaves `b`, and wins as long as `f(r) < b`.",
                "设 `b` 是一个基，`L(b) = b`，依次考察 `n = b + r`（`r` 从 1 开始）。由归纳假设，取 `t < r` 个从 `n` 能获胜，\
                 当且仅当从 `r` 能获胜。所以只要 `r` 不是基，就有 `L(n) = L(r)`。若 `r` 是基，取 `r` 个后剩下 `b`，只要 `f(r) < b` 就能获胜。"
            ),
            say!(
                locale,
                "At the first base `r` with `f(r) >= b`, each take from `r` on lets the opponent take the rest. So \
                 `L(n) = n`, and `n` is the next base.",
                "到第一个满足 `f(r) >= b` 的基 `r` 时，取 `r` 个或更多都会让对手一次取完。所以 `L(n) = n`，`n` 就是下一个基。"
            ),
        ],
        Shape::Euclid(_) => vec![
            line(),
            say!(
                locale,
                "Each place can move to all below it. So the places 1, 2, 3, … get the Grundy values 0, 1, 2, … in order, \
                 but for the value of the exit, which is skipped. That is the recurrence.",
                "每个位置都能走到链上它下面的所有位置。所以位置 1、2、3……的 SG 值依次是 0、1、2……，只是要跳过出口的值。这就是上面的递推式。"
            ),
        ],
        Shape::Lines(_) => vec![
            line(),
            say!(
                locale,
                "So a line depends on the rest of the game only through the outcome of its exit. For either outcome, label \
                 its places as the theorem says. No move joins two losing places, and every other place has a move to one. \
                 By induction on the sum of the numbers, every label is right.",
                "所以一条链只通过出口的胜负与游戏的其余部分相关。对出口的两种胜负，分别按定理给链上的位置做标记：\
                 必败位置之间没有走法，其余位置都能走到必败位置。对两数之和归纳，所有标记都是对的。"
            ),
        ],
        Shape::Wythoff(_) => vec![
            say!(
                locale,
                "Write `B(n) = s * A(n) + t * n`. A move takes any number from one heap, or `x <= y` from both where \
                 `y < s * x + t`. Each number is in exactly one pair, so no move on one heap joins two pairs. Nor does one \
                 on both, as its takes would have `y >= s * x + t`.",
                "记 `B(n) = s * A(n) + t * n`。一步可以从一堆里取任意多个，或者从两堆里分别取 `x <= y` 个，要求 `y < s * x + t`。\
                 每个数恰好属于一个数对，所以只动一堆不能从一个数对走到另一个；两堆都动也不行，因为那样会有 `y >= s * x + t`。"
            ),
            say!(
                locale,
                "Take any other heaps `u <= v`. If `v` is above the partner of `u`, lower it to that. Else `u = A(n)` and \
                 `v < B(n)`. Let `m = max(0, (v - s * u) // t)`: then `m < n`, and there is a move to `(A(m), B(m))`.",
                "再看其他的局面 `u <= v`。如果 `v` 大于与 `u` 配对的数，就把它减到那个数。否则 `u = A(n)` 且 `v < B(n)`。\
                 令 `m = max(0, (v - s * u) // t)`，则 `m < n`，并且可以一步走到 `(A(m), B(m))`。"
            ),
        ],
        Shape::Halving(_) => vec![
            say!(
                locale,
                "Every move lowers the sum of the numbers. No move joins two of the positions that the theorem calls \
                 losing, and every other position has a move to one.",
                "每一步都使各数之和减小。定理所说的必败态之间没有走法，而其余局面都能走到必败态。"
            ),
            say!(
                locale,
                "Take a winning position, and scale its winning options down as the recurrence does. That gives exactly the \
                 options of the position scaled down. By induction, its options have the value 0, and 1 more than each \
                 option of the smaller position has. So its own value is 1 more too.",
                "任取一个必胜态，把它的各个必胜后继按递推式缩小，得到的恰好是它缩小之后的全部后继。由归纳假设，\
                 它的后继的 SG 值是 0，以及小局面的每个后继的值加 1。所以它自己的值也多 1。"
            ),
        ],
    }
}

fn misere(shape: &Shape, locale: Locale) -> String {
    match shape {
        Shape::LastTake(_) => say!(
            locale,
            "Here taking the last one loses, so nobody takes it who has a choice. That is normal play with one fewer.",
            "这里取走最后一个的人输，所以只要还有选择，谁都不会取它。这相当于少一个的普通规则。"
        ),
        Shape::Share(_) => say!(
            locale,
            "Here a player with no move wins, so give such a heap the value 1. The same argument then gives the same \
             values, with 0 and 1 swapped.",
            "这里无法行动的一方获胜，所以把这样的局面记为 1。同样的论证给出同样的值，只是 0 和 1 互换。"
        ),
        _ => say!(
            locale,
            "Here a player with no move wins, so give such a position the value 1. The same argument holds, and 0 is \
             still a loss.",
            "这里无法行动的一方获胜，所以把这样的局面记为 1。同样的论证依然成立，值为 0 仍然表示必败。"
        ),
    }
}

fn tame_sums(locale: Locale) -> String {
    say!(
        locale,
        "So the values of a position under normal and misère play are equal, or else they are 0 and 1. A sum is then played \
         as in misère Nim: make the xor 0, unless that would leave only parts of the second kind, and in that case make it 1.",
        "因此一个局面在普通规则和反常规则下的值要么相等，要么一个是 0、一个是 1。于是多个部分的和可以像反 Nim 那样走：\
         使异或和变为 0；但如果这样只会剩下后一类的部分，就使它变为 1。"
    )
}
