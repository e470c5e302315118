//! The theorem about wins, losses and draws, and the frame of every proof.

use whowins_prove::{Argument, Period, Proved, Ranking, Side};
use whowins_rules::{Cond, Outcome};

use super::cases::Example;
use super::markdown::code;
use super::{Author, classes};
use crate::locale::say;
use crate::notation::tuple;

/// Whether the proof shows that every move lowers a ranking.
pub(super) fn all_play_ends(theorem: &Proved) -> bool {
    !matches!(theorem.argument(), Argument::Induction { idle: Some(_), .. } | Argument::Exhaustion { .. })
}

impl Author<'_> {
    fn measure(&self, ranking: &Ranking) -> String {
        let shown = code(tuple(ranking.0.iter().map(|num| self.names.num(num))));
        if ranking.0.len() == 1 {
            shown
        } else {
            say!(self.locale, "{shown} (in dictionary order)", "{shown}（按字典序）")
        }
    }

    /// Why induction applies.
    pub(super) fn ending(&mut self, ranking: &Ranking, idle: Option<Side>) {
        let locale = self.locale;
        let measure = self.measure(ranking);
        self.write(match idle {
            None if self.instance.rules().has_splits() => say!(
                locale,
                "**Play ends.** Each part that a move leaves has a smaller {measure} than the position that it came \
                 from, and that cannot go on for ever. So we may use induction on it.",
                "**游戏一定结束**：每走一步，得到的每个部分的 {measure} \
                 都比原来小，而它不能无限减小，所以可以对它归纳。"
            ),
            None => say!(
                locale,
                "**Play ends.** Every move lowers {measure}, and that cannot go on for ever. So we may use induction \
                 on it.",
                "**游戏一定结束**：每走一步，{measure} 都会减小，而它不能无限减小，所以可以对它归纳。"
            ),
            Some(Side::Loser) => say!(
                locale,
                "**The winner gets there.** Play may go round in circles. But no move from a losing position raises \
                 {measure}, and among the winning moves there is always one that lowers it. So we may use induction \
                 on it.",
                "**胜方一定能走到终点**：局面可能循环，但从必败态出发的走法都不会增大 \
                 {measure}，而必胜走法中总有一种能使它减小，所以可以对它归纳。"
            ),
            Some(Side::Winner) => say!(
                locale,
                "**The winner gets there.** Play may go round in circles. But every move from a losing position \
                 lowers {measure}, and among the winning moves there is always one that does not raise it. So we may \
                 use induction on it.",
                "**胜方一定能走到终点**：局面可能循环，但从必败态出发的走法都会使 {measure} \
                 减小，而必胜走法中总有一种不增大它，所以可以对它归纳。"
            ),
        });
    }

    /// What the machine checked, for a proof that is not an induction to follow by hand.
    pub(super) fn finite_argument(&mut self, argument: &Argument) {
        let locale = self.locale;
        match argument {
            Argument::Exhaustion { positions } => self.write(say!(
                locale,
                "There are only {positions} positions, and all of them were solved from the rules, working back from \
                 the ends of the game.",
                "一共只有 {positions} 个局面，已经从终局倒推，按规则把它们全部算出。"
            )),
            Argument::Window { period: Period { preperiod, period }, computed, .. } => {
                self.write(say!(
                    locale,
                    "We show that adding {period} to the heap does not change a position's value, once the heap is at \
                     least {preperiod}. All positions with a heap below {computed} were computed, and among them it \
                     is so.",
                    "下面证明：只要堆的大小不小于 {preperiod}，把它加大 {period} 不会改变局面的值。堆小于 {computed} \
                     的局面都已算出，它们满足这一点。"
                ));
                self.write(say!(
                    locale,
                    "Beyond that, compare a position with the one whose heap is larger by {period}. Their moves pair \
                     off, and two paired moves leave the same, except that one heap of at least {preperiod} may be \
                     larger by {period}; this was checked by machine for all positions. By induction that heap keeps \
                     its value. So both positions reach the same values, and have the same value themselves. ∎",
                    "对更大的局面，把它与堆加大 {period} \
                     后的局面比较：两者的走法可以互相对应，对应的走法结果相同，至多有一个不小于 {preperiod} 的堆相差 \
                     {period}（这已由程序对所有局面验证）。由归纳假设，这个堆的值不变。所以两个局面的后继有相同的值，\
                     它们本身的值也相同。∎"
                ));
            }
            Argument::GuySmith { code: octal, period: Period { preperiod, period }, computed } => {
                let take = octal.longest_take();
                let start = (*preperiod).max(1);
                let claim = code(format!("G(n + {period}) = G(n)"));
                let range = code(format!("{preperiod} <= n < {}", computed - period));
                let larger = code(format!("b >= {}", start + period));
                let octal = code(octal);
                self.write(say!(
                    locale,
                    "A move takes at most {take} from a heap and leaves at most two heaps: this is the octal game \
                     {octal}. The first {computed} values were computed, and they have {claim} for {range}. By the \
                     theorem of Guy and Smith that is enough, for this reason.",
                    "每一步从一堆中至多取走 {take} 个，并且至多剩下两堆：这是八进制游戏 {octal}。前 {computed} 个 SG \
                     值已经算出，它们在 {range} 时满足 {claim}。由 Guy–Smith 定理，这就足够了，理由如下。"
                ));
                self.write(say!(
                    locale,
                    "Take a larger `n`. A move from `n + {period}` leaves heaps `a <= b` (perhaps with `a = 0`), and \
                     so much is left that {larger}. By induction `b` and `b - {period}` have the same value, and the \
                     same kind of move from `n` leaves `a` and `b - {period}`. It works the other way round too. So \
                     the moves from `n` and from `n + {period}` reach the same values, and the two have the same mex.",
                    "设 `n` 更大。从 `n + {period}` 走一步，剩下两堆 `a <= b`（`a` 可以是 0）；因为剩下的足够多，必有 \
                     {larger}。由归纳假设，`b` 与 `b - {period}` 的 SG 值相同，而从 `n` 出发的同类走法正好剩下 `a` 和 \
                     `b - {period}`。反过来也一样。所以 `n` 与 `n + {period}` 的后继有相同的 SG 值集合，mex 也就相同。"
                ));
            }
            Argument::Induction { .. } => {}
        }
    }

    /// Where the start is not just the inputs: why the theorem is about more.
    pub(super) fn all_positions_note(&mut self) {
        let locale = self.locale;
        if !self.starts_plainly() {
            self.write(say!(
                locale,
                "This is about every position, since the proof needs them all. Put the start into it to get the \
                 answer at the top.",
                "证明要用到所有局面，所以定理是对任意局面叙述的；代入初始局面，就得到开头的结论。"
            ));
        }
    }

    /// How the steps of an induction were checked.
    pub(super) fn certificate(&mut self) {
        self.write(say!(
            self.locale,
            "whowins checked each step for all positions, not only for a table: it states the step in the first-order \
             logic of addition, which finite automata decide.",
            "whowins 对所有局面（而不只是表里的数据）验证了以上每一步：先把它写成关于加法的一阶逻辑命题，\
             再用有限自动机判定。"
        ));
    }

    pub(super) fn by_outcomes(&mut self, theorem: &Proved, example: Option<&Example>) {
        let locale = self.locale;
        let formulas = theorem.position_formulas(&self.budget);
        let period = theorem.period(&self.budget);
        self.section("The pattern", "规律");
        let mut claim = self.verdicts(&formulas, &self.names, locale.pick("The player to move", "轮到的一方"));
        let stated = !claim.is_empty();
        claim.extend(
            period
                .iter()
                .filter(|periodic| periodic.period > 1 || !stated)
                .map(|periodic| self.repeats(periodic, false)),
        );
        if !claim.is_empty() {
            self.paragraph([say!(locale, "> **Theorem.**", "> **定理**：")].into_iter().chain(claim));
        }
        if stated {
            self.all_positions_note();
        }
        if !stated {
            match &period {
                Some(periodic) => self.list_period(periodic, false),
                None => self.automaton(theorem),
            }
            let mut start = self.verdicts(
                &self.within_limits(&theorem.formulas(&self.budget)),
                &self.game.input_names(),
                locale.pick("At the start, then, the first player", "代入初始局面可得：先手"),
            );
            start.push(self.first_losing_within_limits(theorem, 12));
            self.paragraph(start);
        }

        self.paragraph(self.on_rays(theorem));
        if theorem.formulas(&self.budget).lose.is_none() {
            self.paragraph(self.other_forms(theorem));
        }

        self.section("Proof", "证明");
        let (ranking, idle) = match theorem.argument() {
            Argument::Induction { ranking, idle, .. } => (ranking, *idle),
            Argument::Window { ranking, .. } if stated => (ranking, None),
            other => return self.finite_argument(other),
        };
        let classes = classes::find(theorem, &formulas, &self.budget).filter(|_| idle.is_none());
        let opening = say!(
            locale,
            "Label the positions as the theorem says. The labels are right if they pass the following checks.",
            "先按定理给每个局面标上胜负，再验证下面几点，就能说明标记是对的。"
        );
        self.paragraph([opening, classes.as_ref().map(|classes| self.exceptions(classes)).unwrap_or_default()]);
        self.ending(ranking, idle);
        let last = example.and_then(|example| {
            Some((
                self.position(example.line.last()?),
                locale.pick(["a win", "a loss", "a draw"][example.result as usize], locale.word(example.result)),
            ))
        });
        self.paragraph([
            say!(locale, "**Where the game is over, the label is what the rules say.**", "**终局的标记与规则一致**"),
            last.map_or(locale.pick("", "。").to_owned(), |(end, result)| {
                say!(
                    locale,
                    "For example, both make {end} {result} for the player to move.",
                    "：例如 {end}，按规则和按定理都是{result}。"
                )
            }),
        ]);
        self.losing_step(theorem, &formulas, classes.as_ref());
        self.winning_step(theorem, &formulas, classes.as_ref());
        let draws = formulas.draw.as_ref().map_or_else(
            || !theorem.first_inputs(Outcome::Draw, 1, &self.budget).is_empty(),
            |draw| *draw != Cond::Const(false),
        );
        if draws {
            self.drawing_step(classes.as_ref());
        }
        self.write(say!(locale, "By induction, every label is right. ∎", "由归纳法，所有标记都是对的。∎"));
        self.certificate();
    }
}
