//! Lessons: a pattern with its reasons and its strategy, in words that a reader can follow without a machine.
//!
//! Some tell the theorem of a recurrence, whose shape the rules were shown to have. The others are guessed from a
//! theorem by automata, and each of their steps is then shown as a lemma.

mod facts;
mod last_take;
mod partners;
mod remainders;
mod share;
mod small;
mod wythoff;
mod zeros;

use facts::Facts;
pub(super) use facts::{kept_quantities, may_keep_a_share};
use whowins_prove::laws::Subject;
use whowins_prove::laws::recurrence::{self, RecurrenceLaw, Shape};
use whowins_prove::{Formulas, Goal, Proved};
use whowins_rules::{Cond, Family, Num};

use super::markdown::code;
use super::{Author, classes, proof};
use crate::Locale;
use crate::locale::say;
use crate::notation::comparable;

/// What the search for a recurrence may cost, beside a theorem.
const RECURRENCE_STEPS: u64 = 60_000_000;

/// Each list is of blocks of Markdown, but for the answer, which is of sentences.
#[derive(Default)]
pub(super) struct Lesson {
    /// Who wins at the start; nothing where the theorem's formulas say it as well.
    pub answer: Vec<String>,
    pub pattern: Vec<String>,
    /// Whether the pattern leaves so much open that the theorem's automaton is worth showing too.
    pub needs_automaton: bool,
    pub proof: Vec<String>,
    pub play: Vec<String>,
}

/// Steps in order.
fn numbered(steps: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter((1..).zip(steps).map(|(number, step)| format!("{number}. {step}"))).join("\n")
}

impl Author<'_> {
    /// These letters, each with primes where the rules use it.
    fn letters<const N: usize>(&self, wishes: [&str; N]) -> [String; N] {
        let taken = [&self.names.variables, &self.names.params, &self.game.inputs];
        let is_free = |name: &String| !taken.iter().any(|names| names.contains(name));
        wishes.map(|wish| (0..).map(|primes| wish.to_owned() + &"'".repeat(primes)).find(is_free).unwrap_or_default())
    }

    /// A function of one argument, at the one that is written so.
    fn applied_to(&self, function: &Num, argument: &str) -> String {
        let mut names = self.names.clone();
        names.variables.push(argument.to_owned());
        comparable(&names, function)
    }

    /// "The first player, Alice,".
    fn first_player(&self) -> String {
        let first = self.player(0);
        say!(self.locale, "The first player, {first},", "先手（{first}）")
    }

    /// What goes before values that hold only for the params of the examples.
    fn for_these_params(&self) -> &'static str {
        if self.free.is_empty() {
            ""
        } else {
            self.locale.pick(" (for the params of the examples)", "（参数取例子中的值）")
        }
    }

    /// The recurrence that these very rules have, if there is one.
    pub(super) fn recurrence_beside(&self, goal: Goal) -> Option<RecurrenceLaw> {
        let budget = self.budget.sparing_a_quarter().with_steps(RECURRENCE_STEPS);
        let family = Family::of(self.instance, &budget).ok()??;
        recurrence::find(&Subject::new(family, goal, false, &budget), &budget).ok()?
    }

    /// The lesson about the outcomes of a law's shape, if it has one.
    pub(super) fn lesson_of_law(&self, law: &RecurrenceLaw) -> Option<Lesson> {
        let claim = law.claim();
        let mut lesson = match &claim.shape {
            Shape::Wythoff(shape) => self.wythoff_lesson(shape),
            Shape::LastTake(shape) => self.last_take_lesson(shape, claim.is_misere),
            Shape::Share(shape) => self.share_lesson(shape, claim.is_misere),
            _ => return None,
        };
        let within = Cond::all(claim.within.iter().cloned());
        if within != Cond::Const(true) {
            let test = self.in_words(&within);
            let scope =
                say!(self.locale, "This is about the positions where {test}.", "这里只讨论满足 {test} 的局面。");
            lesson.pattern.insert(1, scope);
            if !self.every_start_has(&within) {
                lesson.answer.clear();
            }
        }
        lesson.proof.push(say!(
            self.locale,
            "This proof uses nothing of the rules but their moves and their end. whowins checked that those are as it \
             says, at every position.",
            "这个证明只用到了走法和终局；whowins 验证了在每个局面，规则都与上面所说的一致。"
        ));
        Some(lesson)
    }

    /// The lesson about the outcomes of a theorem, where its formulas do not give their own reasons.
    pub(super) fn lesson_of_theorem(&self, theorem: &Proved) -> Option<Lesson> {
        let formulas = theorem.position_formulas(&self.budget);
        let has_reason = formulas.lose.as_ref().is_some_and(|lose| self.one_line_reason(theorem, lose).is_some());
        if has_reason || !proof::all_play_ends(theorem) || classes::find(theorem, &formulas, &self.budget).is_some() {
            return None;
        }
        if let Some(lesson) = self.recurrence_beside(Goal::Outcome).and_then(|law| self.lesson_of_law(&law)) {
            return Some(lesson);
        }
        let facts = &Facts::of(theorem, self.side_budget())?;
        let mut lesson = match self.instance.width() {
            1 => self.zeros_lesson(facts).or_else(|| self.remainders_lesson(facts)),
            2 => self.partners_lesson(facts),
            _ => None,
        }?;
        lesson.proof.push(say!(
            self.locale,
            "whowins also checked each of these steps for all positions, with finite automata.",
            "以上每一步，whowins 还用有限自动机对所有局面验证过。"
        ));
        Some(lesson)
    }

    /// The lesson's answer with the formula beside it; nothing where it has none, or where all starts are alike.
    pub(super) fn answer_by(&self, lesson: Option<&Lesson>, formulas: &Formulas) -> Option<Vec<String>> {
        let mut answer = lesson.map(|lesson| lesson.answer.clone()).filter(|answer| !answer.is_empty())?;
        match self.within_limits(formulas).lose {
            Some(Cond::Const(_)) => return None,
            Some(lose) => {
                let test = code(self.game.input_names().cond(&lose));
                answer.push(say!(
                    self.locale,
                    "As a formula, the losing starts have {test}.",
                    "写成公式，必败当且仅当 {test}。"
                ));
            }
            None => {}
        }
        Some(answer)
    }

    /// The sections on the pattern and its proof.
    pub(super) fn teach(&mut self, lesson: &Lesson, theorem: Option<&Proved>) {
        self.section("The pattern", "规律");
        lesson.pattern.iter().for_each(|block| self.write(block.clone()));
        self.all_positions_note();
        if let Some(theorem) = theorem.filter(|_| lesson.needs_automaton) {
            self.write(say!(
                self.locale,
                "The rows that depend on other positions can be followed down by hand. An automaton does it at once.",
                "依赖于其他局面的那些行可以手工递推；用下面的自动机则可以直接读出结果。"
            ));
            self.automaton(theorem);
        }
        self.section("Proof", "证明");
        lesson.proof.iter().for_each(|block| self.write(block.clone()));
    }
}

/// The step of a proof about losing pairs. `apart` says why no move on both heaps joins two.
fn no_move_between_pairs(locale: Locale, apart: &str) -> String {
    say!(
        locale,
        "**No move leads from one pair to another.** A move on one heap keeps the other number, and that has only one \
         partner. {apart}",
        "**从一个数对走不到另一个数对**：只动一堆时另一个数不变，而它只有一个搭档。{apart}"
    )
}
