//! Recurrences, as a person would write them.

use whowins_budget::Budget;
use whowins_prove::laws::recurrence::terms::{Terms, holds_at};
use whowins_prove::laws::recurrence::{
    Dwindling, Euclid, Halving, LastTake, Lines, RecurrenceLaw, Shape, Share, Wythoff,
};
use whowins_prove::{Formulas, Goal};
use whowins_rules::{BinOp, Cond, Linear, Names, Num};

use super::Wording;
use crate::Locale;
use crate::locale::say;
use crate::notation::{comparable, tuple};

/// Writes what one law says.
struct Teller<'a> {
    law: &'a RecurrenceLaw,
    names: Names,
    locale: Locale,
}

pub(super) fn wording(law: &RecurrenceLaw, goal: Goal, locale: Locale, budget: &Budget) -> Wording {
    let (game, rules) = (law.family().game(), law.family().rules());
    let inputs = game.input_names();
    let at_start = |bound: &Cond| match rules.starts_single() {
        true => inputs.cond(&holds_at(bound, &rules.start[0].target)),
        false => game.state_names().cond(bound),
    };
    let mut statement = statement(law, locale);
    if rules.starts_single() && !rules.starts_at_inputs(game.inputs.len()) {
        let state = tuple(game.state.iter().map(|variable| &variable.name));
        let start = tuple(rules.start[0].target[..game.state.len()].iter().map(|term| inputs.num(term)));
        let line = say!(locale, " Play starts at `{state} = {start}`.", "初始局面是 `{state} = {start}`。");
        statement[0] += &line;
    }
    if let Ok(Some(has_zero)) = law.loses_at_bases(budget) {
        let input = &game.inputs[0];
        statement[0] += &match has_zero {
            true => say!(
                locale,
                " So the first player loses exactly when `{input}` is 0 or a base.",
                "所以先手必败，当且仅当 `{input}` 是 0 或一个基。"
            ),
            false => say!(
                locale,
                " So the first player loses exactly when `{input}` is a base.",
                "所以先手必败，当且仅当 `{input}` 是一个基。"
            ),
        };
    }
    let given = law.claim().within.iter().map(at_start).collect();
    let (formulas, argument) = (Formulas::of_recurrence(law, goal, budget), vec![argument(&law.claim().shape, locale)]);
    Wording { formulas, given, statement, argument, misere: None }
}

/// What is still worth saying beside a formula or a recurrence for the losing inputs.
pub(crate) fn gloss(law: &RecurrenceLaw, has_series: bool, locale: Locale, budget: &Budget) -> Vec<String> {
    let teller = Teller { law, names: law.family().game().state_names(), locale };
    let is_plain = law.family().rules().starts_single() && matches!(law.closed_form(budget), Ok(Some(_)));
    match &law.claim().shape {
        Shape::Euclid(_) if is_plain => vec![say!(
            locale,
            "The last test for a loss says that the larger number is less than φ = (1 + √5) / 2 times the smaller.",
            "必败的最后一个条件是说，较大数小于较小数的 φ = (1 + √5) / 2 倍。"
        )],
        Shape::Wythoff(_) if !has_series => statement(law, locale),
        Shape::Wythoff(shape) if is_plain => vec![teller.floor_sequence("a(k)", "k", &shape.gap)],
        _ => Vec::new(),
    }
}

/// What the law says of every position. The first line is enough to tell who wins.
pub(crate) fn statement(law: &RecurrenceLaw, locale: Locale) -> Vec<String> {
    let teller = Teller { law, names: law.family().game().state_names(), locale };
    let mut lines = match &law.claim().shape {
        Shape::Share(shape) => teller.share(shape),
        Shape::Dwindling(shape) => teller.dwindling(shape),
        Shape::LastTake(shape) => teller.last_take(shape),
        Shape::Euclid(shape) => teller.euclid(shape),
        Shape::Lines(shape) => teller.lines(shape),
        Shape::Wythoff(shape) => teller.wythoff(shape),
        Shape::Halving(shape) => teller.halving(shape),
    };
    if law.knows() == Goal::Grundy {
        lines.push(say!(
            locale,
            "`G` is the Grundy value, so a sum is lost exactly when the xor over its parts is 0.",
            "`G` 就是 SG 值，所以多个部分的和必败，当且仅当各部分的异或和为 0。"
        ));
    }
    lines
}

fn argument(shape: &Shape, locale: Locale) -> String {
    let game = match shape {
        Shape::Share(_) => locale.pick("maximum Nim", "最大 Nim 游戏"),
        Shape::Dwindling(_) => {
            locale.pick("takes whose bound never grows with the heap", "取数上限不随堆变大而增加的游戏")
        }
        Shape::LastTake(_) => locale.pick("Nim with takes that are bounded by the last", "取数受上一步限制的 Nim 游戏"),
        Shape::Euclid(_) => locale.pick("Euclid's game", "欧几里得游戏"),
        Shape::Wythoff(_) => locale.pick("Fraenkel's form of Wythoff's game", "Fraenkel 推广的威佐夫博弈"),
        Shape::Lines(_) => {
            return say!(
                locale,
                "By induction on Euclid's algorithm: arithmetic shows that each move takes a multiple of the smaller \
                 number from the larger, and that the rule is right for one quotient.",
                "沿辗转相除的过程归纳：用算术验证了每一步都是从较大数中减去较小数的倍数，并且规律对每一个商都成立。"
            );
        }
        Shape::Halving(_) => {
            return say!(
                locale,
                "By induction: arithmetic shows that the game without its losing positions has the moves of the whole \
                 game, at a smaller scale.",
                "用归纳法：用算术验证了去掉必败态之后，剩下的走法恰好是整个游戏缩小后的走法。"
            );
        }
    };
    say!(
        locale,
        "By the theorem on {game}: arithmetic shows that the rules have exactly its moves and endings, at every position.",
        "依据关于{game}的定理：用算术验证了在每个局面，规则的走法和终局都与它完全相同。"
    )
}

impl Teller<'_> {
    fn is_misere(&self) -> bool {
        self.law.claim().is_misere
    }

    fn num(&self, term: &Num) -> String {
        self.names.num(term)
    }

    /// `wish`, or something like it that the rules do not use.
    fn fresh(&self, wish: &str) -> String {
        let is_free = |name: &String| !self.names.variables.contains(name) && !self.names.params.contains(name);
        (0..).map(|marks| format!("{wish}{}", "_".repeat(marks))).find(is_free).unwrap_or_default()
    }

    /// The names, with these for the arguments of a function.
    fn with_arguments(&self, arguments: &[&String]) -> Names {
        let mut names = self.names.clone();
        names.variables.extend(arguments.iter().copied().cloned());
        names
    }

    /// The name for any size of `heap`: its own, where it is a variable.
    fn size(&self, heap: &Num) -> String {
        if matches!(heap, Num::Var(_)) { self.num(heap) } else { self.fresh("n") }
    }

    fn share(&self, Share { heap, most }: &Share) -> Vec<String> {
        let locale = self.locale;
        let (n, lost) = (self.size(heap), u8::from(self.is_misere()));
        let (heap, most) = (self.num(heap), self.with_arguments(&[&n]).num(most));
        let mut lines = vec![say!(
            locale,
            "The player to move loses exactly when `G({heap}) == {lost}`. Here `G(0) = 0`; `G({n}) = f({n})` where \
             `f({n}) > f({n} - 1)`, and else `G({n}) = G({n} - f({n}) - 1)`; and `f({n}) = {most}`, kept within \
             `0..{n}`, is the greatest take.",
            "轮到的一方必败，当且仅当 `G({heap}) == {lost}`。其中 `G(0) = 0`；当 `f({n}) > f({n} - 1)` 时 \
             `G({n}) = f({n})`，否则 `G({n}) = G({n} - f({n}) - 1)`；`f({n}) = {most}`（限制在 `0..{n}` 内）是最多能取的个数。"
        )];
        lines.extend(self.law.knows_misere_sums().then(|| {
            say!(
                locale,
                "A sum is lost when the xor of `G` over its parts is 0; but if no `G` is above 1, when it is 1.",
                "多个部分的和在 `G` 的异或和为 0 时必败；但如果所有 `G` 都不超过 1，则在异或和为 1 时必败。"
            )
        }));
        lines
    }

    fn dwindling(&self, Dwindling { heap, most }: &Dwindling) -> Vec<String> {
        let locale = self.locale;
        let (n, z) = (self.size(heap), self.fresh("z"));
        let [size, lost] = [0, 1].map(|index| Num::Var(self.names.variables.len() + index));
        let reach = self.with_arguments(&[&n, &z]).cond(&most.lt(size.minus(lost)));
        let heap = self.num(heap);
        vec![say!(
            locale,
            "The player to move loses exactly when `{heap}` is a lost size, or negative. The first is 0, and after \
             `{z}` comes the least `{n} > {z}` with `{reach}`. `G` is `{heap}` less the greatest lost size up to it.",
            "轮到的一方必败，当且仅当 `{heap}` 是必败点或负数。第一个必败点是 0；`{z}` 之后的必败点是满足 `{reach}` 的最小的 \
             `{n} > {z}`。`G` 等于 `{heap}` 减去不超过它的最大的必败点。"
        )]
    }

    fn last_take(&self, LastTake { heap, cap, next_cap }: &LastTake) -> Vec<String> {
        let locale = self.locale;
        let (b, m) = (self.fresh("b"), self.fresh("m"));
        let next_cap = comparable(&self.with_arguments(&[&m]), next_cap);
        let heap = self.num(&Linear::of(&heap.minus(i64::from(self.is_misere()))).to_num());
        let cap = self.num(cap);
        let mut lines = vec![
            say!(
                locale,
                "Write `{heap}` as a sum of bases, always taking the greatest that fits. The player to move wins exactly \
                 when the least of them is at most `{cap}`. The first base is 1, and after `{b}` comes `{b} + {m}`, for \
                 the least base `{m}` with `{next_cap} >= {b}`, if there is one.",
                "把 `{heap}` 写成若干个“基”的和，每次取放得下的最大的一个。轮到的一方必胜，当且仅当其中最小的一个不超过 `{cap}`。\
                 第一个基是 1；`{b}` 之后的基是 `{b} + {m}`，其中 `{m}` 是满足 `{next_cap} >= {b}` 的最小的基（如果存在）。"
            ),
            say!(locale, "That least base is the least winning take.", "这个最小的基就是能获胜的最少取数。"),
        ];
        lines.push(match self.is_misere() {
            true => say!(
                locale,
                "A player with no move wins, and else `{heap} == 0` is a loss.",
                "无法行动的一方获胜；除此之外，`{heap} == 0` 时必败。"
            ),
            false => say!(locale, "`{heap} == 0` is a loss.", "`{heap} == 0` 时必败。"),
        });
        lines
    }

    fn euclid(&self, Euclid { pair: [a, b], stays_positive }: &Euclid) -> Vec<String> {
        let locale = self.locale;
        let (x, y, q, g) = (self.fresh("x"), self.fresh("y"), self.fresh("q"), self.fresh("g"));
        let (a, b, end) = (self.num(a), self.num(b), u8::from(self.is_misere()));
        let (quotient, over) = match stays_positive {
            true => (format!("({y} - 1) // {x}"), format!("G({x}, {x}) = G(0, {y}) = {end}")),
            false => (format!("{y} // {x}"), format!("G(0, {y}) = {end}")),
        };
        let mut lines = vec![say!(
            locale,
            "The player to move loses exactly when `G(min({a}, {b}), max({a}, {b})) == 0`. Here `{over}`. Elsewhere let \
             `{q} = {quotient}` and `{g} = G({y} - {q} * {x}, {x})`: then `G({x}, {y})` is `{q}` if `{q} > {g}`, and \
             else `{q} - 1`.",
            "轮到的一方必败，当且仅当 `G(min({a}, {b}), max({a}, {b})) == 0`。其中 `{over}`。其余情况令 `{q} = {quotient}`，\
             `{g} = G({y} - {q} * {x}, {x})`：若 `{q} > {g}`，则 `G({x}, {y})` 为 `{q}`，否则为 `{q} - 1`。"
        )];
        lines.extend(self.law.knows_misere_sums().then(|| {
            say!(
                locale,
                "For a sum, work `G` out with 0 at the end of play too. The sum is lost when the xor of those values is 0; \
                 but if the two values differ for every part, when it is 1.",
                "对多个部分的和，再把终局的值取为 0 算一遍 `G`。这些值的异或和为 0 时必败；但如果每个部分的两个值都不同，则在异或和为 1 时必败。"
            )
        }));
        lines
    }

    fn lines(&self, Lines { pair: [a, b], lost: [if_won, if_lost], .. }: &Lines) -> Vec<String> {
        let locale = self.locale;
        let (x, y, q) = (self.fresh("x"), self.fresh("y"), self.fresh("q"));
        let names = self.with_arguments(&[&x, &q]);
        let test = names.cond(if_won);
        let otherwise = match (if_lost, names.cond(if_lost)) {
            (Cond::Const(false), _) => say!(locale, "it is won", "它必胜"),
            (_, test) => say!(locale, "it is lost exactly when `{test}`", "它必败当且仅当 `{test}`"),
        };
        let (a, b) = (self.num(a), self.num(b));
        vec![say!(
            locale,
            "Let `{x} = min({a}, {b})`, `{y} = max({a}, {b})` and `{q} = {y} // {x}`. The position is lost where \
             `{x} == 0`. If `({y} % {x}, {x})` is lost, {otherwise}; if not, it is lost exactly when `{test}`.",
            "令 `{x} = min({a}, {b})`，`{y} = max({a}, {b})`，`{q} = {y} // {x}`。`{x} == 0` 时局面必败。\
             若 `({y} % {x}, {x})` 必败，则{otherwise}；否则它必败当且仅当 `{test}`。"
        )]
    }

    fn wythoff(&self, Wythoff { pair: [a, b], factor, gap }: &Wythoff) -> Vec<String> {
        let locale = self.locale;
        let n = self.fresh("n");
        let first = format!("A({n})");
        let (index, smaller) = (Num::Var(self.names.variables.len()), Num::Var(self.names.variables.len() + 1));
        let names = self.with_arguments(&[&n, &first]);
        let scaled = |by: &Num, term: &Num| if *by == 1.into() { term.clone() } else { by.times(term) };
        let second = names.num(&scaled(factor, &smaller).plus(scaled(gap, &index)));
        let (a, b) = (self.num(a), self.num(b));
        let mut lines = vec![say!(
            locale,
            "The player to move loses exactly when `{a}` and `{b}` are `{first}` and `B({n}) = {second}`, in either \
             order, for some `{n} >= 0`. `{first}` is the least natural number that is in no earlier pair.",
            "轮到的一方必败，当且仅当对某个 `{n} >= 0`，`{a}` 和 `{b}`（不计顺序）是 `{first}` 和 `B({n}) = {second}`。\
             其中 `{first}` 是在之前的数对里没有出现过的最小自然数。"
        )];
        lines.extend((*factor == 1.into()).then(|| self.floor_sequence(&first, &n, gap)));
        lines
    }

    /// The smaller number of a pair, which is called `first` and has the index `n`, in closed form.
    fn floor_sequence(&self, first: &str, n: &str, gap: &Num) -> String {
        let halved = gap.constant().and_then(|gap| gap.div_mod(&2.into())).filter(|(_, rest)| rest.is_zero());
        let (gap, scale, over) = halved.map_or((gap.clone(), 2, " / 2"), |(half, _)| (half.into(), 1, ""));
        let shift = Linear::of(&Num::from(scale).minus(&gap)).to_num();
        let square = self.num(&gap.op(BinOp::Pow, 2).plus(scale * scale).substitute(&|_| None));
        let ratio = if shift == 0.into() {
            format!("sqrt({square})")
        } else {
            format!("({} + sqrt({square}))", self.num(&shift))
        };
        let closed = format!("{first} = floor({n} * {ratio}{over})");
        say!(self.locale, "In closed form, `{closed}`.", "写成通项是 `{closed}`。")
    }

    fn halving(&self, Halving { lost, half }: &Halving) -> Vec<String> {
        let locale = self.locale;
        let state = self.names.variables.join(", ");
        let half = half.iter().map(|term| self.num(term)).collect::<Vec<_>>().join(", ");
        let lost = self.names.cond(lost);
        vec![say!(
            locale,
            "The player to move loses exactly when `{lost}`. There `G({state}) = 0`, and elsewhere \
             `G({state}) = 1 + G({half})`.",
            "轮到的一方必败，当且仅当 `{lost}`。此时 `G({state}) = 0`，其余情况 `G({state}) = 1 + G({half})`。"
        )]
    }
}
