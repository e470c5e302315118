//! One heap that may be divided, where the zeros at its end decide: each one more turns the result round.

use whowins_prove::Numeration;
use whowins_prove::laws::recurrence::terms::Terms;
use whowins_rules::{Cond, Linear, Num};

use super::facts::{Facts, all, any, every_move, holds, least_with, loses, some_move, wins};
use super::{Lesson, numbered};
use crate::explain::Author;
use crate::explain::markdown::code;
use crate::locale::say;

/// How far exceptions are looked for, and the most heaps that are left to be checked one by one.
const EXCEPTIONS: i64 = 12;
const SMALL: i64 = 30;

/// A positive *key* loses exactly when it ends in an odd number of zeros, but the other way round where what stands
/// before those is one of the `swapped`.
struct Zeros {
    base: i64,
    /// What the key has more than the heap.
    offset: i64,
    swapped: Vec<i64>,
    /// From this heap on, the key may lose its last digit or have it cleared, and any other move from a key that ends
    /// in 0 leaves one that does not, and is not swapped.
    from: i64,
}

impl Zeros {
    fn find(facts: &Facts<'_>, base: i64, offset: i64) -> Option<Zeros> {
        let [key, next] = [0, 1].map(|position| Num::Var(position).plus(offset));
        let differ = any([all([loses(0), wins(1)]), all([wins(0), loses(1)])]);
        if !facts.shows([holds(key.ge(1)), holds(next.is(key.times(base)))], differ) {
            return None;
        }
        let mut swapped = Vec::new();
        for root in (1..=EXCEPTIONS).filter(|root| root % base != 0) {
            swapped.extend(facts.is_lost(&[root - offset])?.then_some(root));
        }
        let is_plain = |key: &Num| {
            let is_swapped = Cond::any(swapped.iter().map(|&root| key.is(root)));
            Cond::all([key.ge(1), key.modulo(base).ge(1), is_swapped.negated()])
        };
        if !facts.shows([holds(is_plain(&key))], wins(0)) {
            return None;
        }
        let (last, drops) = (key.modulo(base), next.is(key.over(base)));
        let steps_hold = |from: i64| {
            let is_large = || holds(Num::Var(0).ge(from));
            let from_zero = every_move(holds(Cond::any([drops.clone(), is_plain(&next)])));
            let clears = all([wins(0), some_move([holds(next.is(key.minus(&last)))])]);
            facts.shows([is_large()], some_move([holds(drops.clone()), holds(next.ge(1))]))
                && facts.shows([is_large(), holds(last.is(0))], from_zero)
                && facts.shows([is_large(), holds(last.ge(1))], clears)
        };
        let from = least_with(SMALL, steps_hold)?;
        facts.shows([], every_move(holds(Num::Var(1).lt(Num::Var(0))))).then_some(Zeros { base, offset, swapped, from })
    }

    fn key(&self) -> Num {
        Linear::of(&Num::Var(0).plus(self.offset)).to_num()
    }

    /// The heap whose key has lost its last digit.
    fn dropped(&self) -> Num {
        let Zeros { base, offset, .. } = *self;
        Linear::of(&Num::Var(0).plus(offset * (1 - base))).to_num().over(base)
    }

    /// The heap whose key has its last digit cleared.
    fn cleared(&self) -> Num {
        Num::Var(0).minus(if self.base == 2 { 1.into() } else { self.key().modulo(self.base) })
    }
}

impl Author<'_> {
    pub(super) fn zeros_lesson(&self, facts: &Facts<'_>) -> Option<Lesson> {
        let Numeration::Base(radix) = facts.theorem.position_automaton(&facts.budget)?.numeration else { return None };
        let bases = (1..).map(|power| i64::from(radix).pow(power)).take_while(|&base| base <= 16);
        let mut guesses = bases.flat_map(|base| [0, -1, 1].map(|offset| (base, offset)));
        let zeros = guesses.find_map(|(base, offset)| Zeros::find(facts, base, offset))?;
        let key = code(self.names.num(&zeros.key()));
        let subject = self.locale.pick("The player to move", "轮到的一方");
        let rule = self.zeros_rule(&zeros, facts, subject, &key, &code(&self.names.variables[0]), &|_| true)?;
        let is_possible = |heap: i64| !self.every_start_has(&Num::Var(0).is(heap).negated());
        let answer = self.at_start(&zeros.key()).zip(self.at_start(&Num::Var(0)));
        let answer = answer
            .and_then(|(key, heap)| self.zeros_rule(&zeros, facts, &self.first_player(), &key, &heap, &is_possible));
        let first = Vec::from_iter(facts.lost_below(200)?.iter().take(12).map(i64::to_string)).join(", ");
        Some(Lesson {
            answer: answer.into_iter().collect(),
            pattern: vec![
                say!(self.locale, "> **Theorem.** {rule}", "> **定理**：{rule}"),
                say!(self.locale, "The first losing positions are {first}.", "最前面的几个必败态是 {first}。"),
            ],
            proof: self.zeros_proof(&zeros, facts)?,
            play: self.zeros_play(&zeros, facts)?,
            ..Lesson::default()
        })
    }

    /// Who loses when. A heap that has no positive key is named only if it `is_possible`.
    fn zeros_rule(
        &self,
        zeros: &Zeros,
        facts: &Facts<'_>,
        subject: &str,
        key: &str,
        heap: &str,
        is_possible: &dyn Fn(i64) -> bool,
    ) -> Option<String> {
        let locale = self.locale;
        let base = zeros.base;
        let keyless = Vec::from_iter((0..=-zeros.offset).filter(|&heap| is_possible(heap)));
        let mut lost = facts.lost_below(1 - zeros.offset)?;
        lost.retain(|heap| keyless.contains(heap));
        let won =
            keyless.iter().filter(|heap| !lost.contains(heap) && self.instance.bounds()[0].contains(&(**heap).into()));
        let [won, lost] =
            [Vec::from_iter(won.copied()), lost.clone()].map(|heaps| locale.any(heaps.iter().map(i64::to_string)));
        let mut test = locale.ends_in_zeros(key, true, base);
        if !lost.is_empty() {
            test = say!(locale, "{heap} is {lost}, or {test}", "{heap} 是 {lost}，或 {test}");
        }
        let mut sentences = vec![say!(
            locale,
            "{subject} loses if {test}, and wins otherwise.",
            "{subject}必败当且仅当 {test}，其余情况必胜。"
        )];
        if !zeros.swapped.is_empty() {
            let roots = locale.any(zeros.swapped.iter().map(i64::to_string));
            let kind = match zeros.swapped[..] {
                [1] => say!(locale, "a power of {base} (1 counts too)", "{base} 的幂（含 1）"),
                _ => say!(locale, "{roots} times a power of {base}", "{roots} 乘以 {base} 的幂"),
            };
            sentences.push(say!(
                locale,
                "But where {key} is {kind}, it is the other way round: an even number of zeros loses, and an odd \
                 number wins.",
                "但当 {key} 是 {kind}时正好相反：末尾有偶数个 0 必败，奇数个 0 必胜。"
            ));
        }
        sentences.extend(
            (!won.is_empty()).then(|| say!(locale, "Where {heap} is {won}, it is a win.", "{heap} 是 {won} 时必胜。")),
        );
        Some(locale.paragraph(sentences))
    }

    fn zeros_proof(&self, zeros: &Zeros, facts: &Facts<'_>) -> Option<Vec<String>> {
        let locale = self.locale;
        let Zeros { base, from, .. } = *zeros;
        let (heap, key) = (code(&self.names.variables[0]), code(self.names.num(&zeros.key())));
        let [dropped, cleared] = [zeros.dropped(), zeros.cleared()].map(|target| code(self.names.num(&target)));
        let small = self.small_heaps(from, facts)?;
        let digits = locale.in_base(base);
        let unswapped =
            if zeros.swapped.is_empty() { "" } else { locale.pick(" and is no exception", "，也不属于例外") };
        Some(vec![
            say!(
                locale,
                "Write {key} {digits}, and label the positions as the theorem says. **One more 0 at the end always turns \
                 the label round.** Every move lowers {heap}, so we may use induction on it. {small}",
                "把 {key} 写成{digits}，并按定理给每个局面标上胜负。**末尾每多一个 0，标记就反转一次**。\
                 每一步都使 {heap} 减小，所以可以对它归纳。{small}"
            ),
            say!(
                locale,
                "**If {key} ends in 0, the label is right.** The move to {dropped} removes that 0, so it leads to \
                 the opposite label. Any other move leaves a number that does not end in 0{unswapped}: it has no zeros \
                 at its end, which is an even number of them, so it is winning. So from a losing label every move leads \
                 to a winning one, and from a winning label the move to {dropped} leads to a losing one.",
                "**{key} 的末位是 0 时，标记是对的**：走到 {dropped} 正好去掉这个 0，所以到达相反的标记。\
                 其他任何走法留下的数末位都不是 0{unswapped}，即末尾有 0 个（偶数个）0，所以是必胜态。\
                 于是从必败的标记出发只能走到必胜的标记；从必胜的标记出发，走到 {dropped} 就是必败的标记。"
            ),
            say!(
                locale,
                "**If it ends in another digit, the label is a win, and that is right too.** The move to {cleared} \
                 turns the last digit into 0, and the move to {dropped} removes it. The first result is the \
                 second with one more 0 at its end, so exactly one of the two is losing. ∎",
                "**末位不是 0 时，标记为必胜，这也是对的**：走到 {cleared} 把末位变成 0，走到 {dropped} 则去掉末位。\
                 前者正是后者的末尾再添一个 0，所以两者中恰好有一个是必败态。∎"
            ),
        ])
    }

    fn zeros_play(&self, zeros: &Zeros, facts: &Facts<'_>) -> Option<Vec<String>> {
        let locale = self.locale;
        let Zeros { base, offset, from, .. } = *zeros;
        let key = code(self.names.num(&zeros.key()));
        let (drop, clear) = (self.order(&[zeros.dropped()]), self.order(&[zeros.cleared()]));
        let cleared = code(self.names.num(&zeros.cleared()));
        let ends_in_zero = self.in_words(&zeros.key().modulo(base).is(0));
        let ends = |is_odd| locale.ends_in_zeros(&key, is_odd, base);
        let (odd, even) = (ends(true), ends(false));
        let mut steps = match (&zeros.swapped[..], offset) {
            ([], 0) => {
                let next = locale.ends_in_zeros(&cleared, true, base);
                vec![
                    say!(locale, "If {odd}, you lose against perfect play.", "若 {odd}，只要对方不失误，你就必败。"),
                    say!(locale, "If {even}, and in at least two, {drop}.", "若 {even}，且至少有两个，就{drop}。"),
                    say!(
                        locale,
                        "If it ends in none, look at {cleared}. If {next}, {clear}; otherwise {drop}.",
                        "若末尾没有 0，就看 {cleared}：若 {next}，就{clear}；否则{drop}。"
                    ),
                ]
            }
            _ => vec![
                say!(locale, "See by the theorem whether you are winning.", "先按定理判断自己是否必胜。"),
                say!(locale, "If you are, and {ends_in_zero}, {drop}.", "如果必胜，且 {ends_in_zero}，就{drop}。"),
                say!(
                    locale,
                    "In any other winning position, {clear} if {cleared} is losing; otherwise {drop}.",
                    "其他必胜态：若 {cleared} 是必败态，就{clear}；否则{drop}。"
                ),
            ],
        };
        steps.extend(self.small_moves(from, facts));
        // One of each kind: a key that ends in 0, one that is to be cleared, and one that is to be shortened.
        let written = |heap: i64| {
            let digits = Numeration::Base(base as u8).word_digits((heap + offset) as u64);
            let digits = String::from_iter(digits.into_iter().filter_map(|digit| char::from_digit(digit.into(), 36)));
            say!(locale, "{heap} (`{digits}`)", "{heap}（`{digits}`）")
        };
        let example = |ends_in_zero: bool, clears: bool| {
            (SMALL + 10..4000).find_map(|heap| {
                let last = (heap + offset) % base;
                let target = if clears { heap - last } else { (heap + offset) / base - offset };
                let suits = (last == 0) == ends_in_zero && facts.is_lost(&[target])?;
                suits.then(|| format!("{} → {}", written(heap), written(target)))
            })
        };
        let examples =
            [example(true, false)?, example(false, true)?, example(false, false)?].join(locale.pick("; ", "；"));
        let digits = locale.in_base(base);
        let examples = say!(
            locale,
            "Three winning moves, with {key} {digits}: {examples}.",
            "三个必胜走法的例子（括号里是 {key} 的{digits}表示）：{examples}。"
        );
        Some(vec![numbered(steps), examples])
    }
}
