//! The editorial of a game that has a law, or a conjecture about a family.

mod formula;
mod misere;
mod recurrence;

use whowins_prove::laws::{Law, Surmise, all_play_ends};
use whowins_prove::{Goal, Unproved};
use whowins_rules::Calculator;

use super::Author;
use super::cases::Known;
use super::markdown::{code, with_code};
use crate::laws::{Wording, surmised, wording};
use crate::locale::say;

impl Author<'_> {
    /// The sections on the pattern and its proof.
    fn pattern_and_proof(&mut self, law: &Law, wording: &Wording) {
        match law {
            Law::Formula(law) => self.by_formula(law),
            Law::Misere(law) => self.by_misere_law(law, wording),
            Law::Recurrence(law) => self.by_recurrence(law, &wording.formulas),
        }
    }

    /// "This holds for every `m` with `m >= 1`."
    fn scope(&self, given: &[String]) -> Vec<String> {
        let locale = self.locale;
        let free = locale.all(self.free.iter().map(|&param| code(&self.game.params[param].name)));
        let given = locale.all(given.iter().map(code));
        let fixed = self.fixed_params();
        let mut sentences = vec![match (free.is_empty(), given.is_empty()) {
            (true, true) => String::new(),
            (true, false) => say!(locale, "It is given that {given}.", "前提是 {given}。"),
            (false, true) => say!(locale, "This is for every {free}.", "这里 {free} 可以取任意值。"),
            (false, false) => {
                say!(locale, "This is for every {free} with {given}.", "这里 {free} 可以取满足 {given} 的任意值。")
            }
        }];
        sentences.extend((!fixed.is_empty()).then(|| say!(locale, "Throughout, {fixed}.", "以下取 {fixed}。")));
        sentences
    }

    /// What the formulas say of the contest's question, or else the statement.
    fn upshot(&self, wording: &Wording) -> Vec<String> {
        let answer = self.answer(&wording.formulas);
        let is_about_sums = wording.misere.is_some() && self.game.format.reads_parts();
        let said = if answer.is_empty() || is_about_sums {
            let alone = (self.nimbers && !is_about_sums)
                .then(|| say!(self.locale, "Take one part alone.", "先看单独的一个部分。"));
            alone.into_iter().chain(wording.statement.iter().take(1).map(|line| with_code(line))).collect()
        } else {
            answer
        };
        [said, self.joined_by_xor(&wording.formulas).into_iter().collect(), self.scope(&wording.given)].concat()
    }

    /// All from the lines under the title to the strategy.
    pub(super) fn with_law(&mut self, law: &Law, goal: Goal) {
        self.nimbers &= law.knows() == Goal::Grundy;
        let wording = wording(law, goal, self.locale, &self.budget);
        let is_about_one = !self.nimbers && !self.game.format.reads_parts() && self.instance.rules().starts_single();
        // A lesson works its examples out by the law, so that must hold for their params.
        let mut calculator = Calculator::new(self.instance.params(), &self.budget);
        let covers_examples = law.given().iter().all(|premise| calculator.cond(premise) == Ok(true));
        let lesson = match law {
            Law::Recurrence(law) if is_about_one && covers_examples => self.lesson_of_law(law),
            _ => None,
        };
        let upshot = match self.answer_by(lesson.as_ref(), &wording.formulas) {
            Some(answer) => [answer, self.scope(&wording.given)].concat(),
            None => self.upshot(&wording),
        };
        let summary = [vec![self.status_line(true)], upshot, vec![self.limits_line()]].concat();
        self.write(format!("> {}", self.locale.paragraph(summary)));
        self.rules_in_words();
        let example = self.small_cases();
        match &lesson {
            Some(lesson) => self.teach(lesson, None),
            None => self.pattern_and_proof(law, &wording),
        }
        let may_loop = matches!(law, Law::Formula(law) if !all_play_ends(law, &self.side_budget()));
        self.strategy(if may_loop { Known::Nothing } else { Known::Ending }, lesson.as_ref(), example.as_ref());
    }

    /// The same for a conjecture.
    pub(super) fn with_surmise(&mut self, surmise: &Surmise, unproved: &Unproved, goal: Goal) {
        let locale = self.locale;
        let wording = surmised(surmise, goal, locale);
        let summary = [vec![self.status_line(false)], self.upshot(&wording), vec![self.limits_line()]].concat();
        self.write(format!("> {}", locale.paragraph(summary)));
        self.rules_in_words();
        let example = self.small_cases();
        self.state_conjecture(self.upshot(&wording), wording.argument, unproved);
        self.strategy(Known::Nothing, None, example.as_ref());
    }
}
