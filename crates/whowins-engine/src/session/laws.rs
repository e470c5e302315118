//! A session's answers by a law or by a conjecture about numbers, and what it pays towards the search for those.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use whowins_prove::Goal;
use whowins_prove::laws::{Surmise, Valuation};
use whowins_rules::{Convention, Diagnostic, Instance, Int, Position, Setting, Sum};
use whowins_table::Wanted;
use whowins_words::words;

use super::Session;
use super::racing::CHECKING_BYTES;
use super::scheduler::{Decision, Ground};
use crate::laws::{Authority, Inquiry, Need, Scope};
use crate::race::{LEAST_PATIENCE, PATIENCE, Pass, checking_steps};
use crate::{Basis, Fallible};

/// What the search earns for a question that its bounded law does not cover.
const EXTENSION_STEPS: u64 = 3_000_000;
/// The first search gets so many steps for each of any other.
const FIRST_SHARE: u64 = 8;

/// What a session keeps of the searches for laws.
#[derive(Default)]
pub(super) struct Laws {
    pub(super) pass: Option<Pass>,
    /// The one that the request shares, and the session's own.
    inquiries: Vec<Arc<Inquiry>>,
    /// The parts of the misère sums that were announced, and those that some search does not know of.
    parts: BTreeSet<Vec<Int>>,
    news: Sum,
}

impl Laws {
    pub(super) fn joining(pass: &Pass) -> Laws {
        Laws { pass: Some(pass.clone()), inquiries: pass.inquiry.iter().cloned().collect(), ..Laws::default() }
    }

    /// The search for just this, which is opened where there is none.
    pub(super) fn inquiry(&mut self, instance: &Instance, scope: Scope, need: Need) -> Arc<Inquiry> {
        let known = self.inquiries.iter().find(|inquiry| inquiry.scope == scope && inquiry.need == need).cloned();
        known.unwrap_or_else(|| {
            let inquiry = Inquiry::new(instance, scope, need, self.allows_conjecture());
            if self.pass.as_ref().is_some_and(|pass| !pass.asks_moves) {
                inquiry.waive_lead();
            }
            self.inquiries.push(Arc::clone(&inquiry));
            self.news.clear();
            self.parts.iter().for_each(|part| self.news.push(Position::new(part), Int::ONE));
            inquiry
        })
    }

    pub(super) fn expect(&mut self, sum: &Sum) {
        for (position, _) in sum.parts() {
            if !self.parts.contains(position.numbers()) {
                self.parts.insert(position.numbers().to_vec());
                self.news.push(position, Int::ONE);
            }
        }
    }

    pub(super) fn allows_conjecture(&self) -> bool {
        self.pass.as_ref().is_some_and(|pass| pass.allows_conjecture && !pass.is_refuted())
    }

    /// The searches that could meet `need`.
    fn serving(&self, need: Option<Need>) -> impl Iterator<Item = &Arc<Inquiry>> {
        self.inquiries.iter().filter(move |inquiry| need.is_some_and(|need| inquiry.need.covers(need)))
    }

    /// Whether a table that stalls could still open a search, or lead to a word about a conjecture.
    pub(super) fn has_news(&self, need: Option<Need>) -> bool {
        let is_opened = self.serving(need).any(|inquiry| !inquiry.scope.is_wide());
        need.is_some() && (!is_opened || self.serving(need).any(|inquiry| inquiry.has_surmise()))
    }

    pub(super) fn is_hopeful(&self, need: Option<Need>) -> bool {
        self.serving(need).any(|inquiry| inquiry.is_hopeful())
    }

    /// Whether a conjecture is allowed, and the request has taken so long that it is time for one.
    pub(super) fn is_overdue(&self) -> bool {
        self.allows_conjecture() && self.inquiries.first().is_some_and(|inquiry| inquiry.is_overdue())
    }

    /// Adds to what the searches may spend. The first serves all cases, if any does, and gets most.
    pub(super) fn earn(&self, need: Option<Need>, steps: u64, is_beside_prover: bool) {
        let hopeful = self.serving(need).filter(|inquiry| inquiry.is_hopeful());
        for (inquiry, share) in hopeful.zip([steps].into_iter().chain(std::iter::repeat(steps / FIRST_SHARE))) {
            inquiry.earn(share, is_beside_prover);
        }
    }

    /// Lets the widest search spend `steps` in all.
    pub(super) fn grant(&self, need: Option<Need>, steps: u64) {
        self.serving(need).take(1).for_each(|inquiry| inquiry.grant(steps));
    }

    /// Adds what became of a conjecture to the reason why a question failed.
    pub(super) fn explained(&self, cause: Diagnostic) -> Diagnostic {
        match &self.pass {
            Some(pass) if pass.is_refuted() => cause.followed_by(words!(
                "; a conjecture was found, but a small case refutes it",
                "；找到过一个猜想，但被小数据推翻了"
            )),
            Some(pass) if !pass.allows_conjecture && self.inquiries.iter().any(|one| one.has_surmise()) => cause
                .followed_by(words!("; a conjecture exists, but it is not proved", "；有一个猜想，但没有证明"))
                .hint(words!(
                    "allow more time, or allow an answer that may be wrong",
                    "请给更多的时间，或者允许可能有错的答案"
                ))
                .about(Setting::Conjecture),
            _ => cause,
        }
    }
}

impl Session {
    /// What a law must tell to answer a question; `None` where none could.
    pub(super) fn need(&self, sum: &Sum, wanted: Wanted) -> Option<Need> {
        let goal = if wanted.grundy { Goal::Grundy } else { Goal::Outcome };
        Need::new(&self.instance, goal, sum.single().is_none()).filter(|_| !self.keeps_inputs())
    }

    /// Whether a law may cover only the sums that were announced, as one about misère sums does.
    pub(super) fn has_bounded_laws(&self) -> bool {
        self.instance.plays_on_numbers() && self.instance.rules().convention() == Convention::Misere
    }

    /// Whether such a law could be the answer to `sum`.
    pub(super) fn is_misere_sum(&self, sum: &Sum) -> bool {
        self.has_bounded_laws() && (sum.single().is_none() || self.instance.rules().has_splits())
    }

    /// Makes the searches ready for a question that a table has not answered at once.
    pub(super) fn open_inquiries(&mut self, sum: &Sum, need: Option<Need>) {
        let is_bounded = self.is_misere_sum(sum);
        let laws = &mut self.laws;
        if let Some(need) = need.filter(|_| laws.serving(need).all(|inquiry| inquiry.scope.is_wide())) {
            let scope = if laws.serving(Some(need)).next().is_some() { Scope::InstanceAlone } else { Scope::Instance };
            laws.inquiry(&self.instance, scope, need);
        }
        if need.is_some() && is_bounded {
            laws.expect(sum);
            let news = std::mem::take(&mut laws.news);
            laws.inquiries
                .iter()
                .filter(|_| news.parts().len() > 0)
                .for_each(|inquiry| inquiry.expect(&news, &self.budget));
        }
    }

    /// Where a bounded law lacks a part of `sum`, a longer list mostly costs less than the table's next turn.
    pub(super) fn extend_bounded_law(&mut self, sum: &Sum, wanted: Wanted, need: Option<Need>) -> Fallible<()> {
        let has_one = || self.laws.serving(need).any(|inquiry| inquiry.authorities().iter().any(Authority::is_bounded));
        if self.is_misere_sum(sum) && has_one() && self.by_law(sum, wanted, Basis::Theorem)?.is_none() {
            self.open_inquiries(sum, need);
            self.laws.earn(need, EXTENSION_STEPS, false);
            self.pursue_laws(need, false)?;
        }
        Ok(())
    }

    /// Gives a turn to a search that has earned one, or to each if they are `alone`. Says whether any had one.
    pub(super) fn pursue_laws(&self, need: Option<Need>, alone: bool) -> Fallible<bool> {
        let wants_turn = |inquiry: &Inquiry| inquiry.is_due() || (alone && inquiry.is_hopeful());
        let mut had_turn = false;
        for inquiry in self.laws.serving(need).filter(|inquiry| wants_turn(inquiry)) {
            inquiry.take_turn(wants_turn, &self.budget)?;
            had_turn = true;
            if !alone {
                break;
            }
        }
        Ok(had_turn)
    }

    fn by_authority(&self, authority: &Authority, sum: &Sum, wanted: Wanted) -> Fallible<Option<Decision>> {
        let value = authority.value(self.instance.params(), sum, &self.budget)?;
        let is_enough = |value: &Valuation| value.grundy.is_some() || !wanted.grundy;
        Ok(value.filter(is_enough).map(|Valuation { outcome, grundy }| Decision {
            outcome,
            grundy,
            score: None,
            ground: Ground::Law(authority.clone()),
        }))
    }

    /// The answer of a law that is known by now, or of a conjecture that was adopted, as far as `basis` allows.
    pub(super) fn by_law(&self, sum: &Sum, wanted: Wanted, basis: Basis) -> Fallible<Option<Decision>> {
        for inquiry in &self.laws.inquiries {
            for authority in inquiry.authorities().iter().filter(|authority| authority.basis() == basis) {
                // A table says why such a sum is refused.
                if (sum.single().is_some() || self.instance.sum_convention().is_ok())
                    && let Some(decision) = self.by_authority(authority, sum, wanted)?
                {
                    return Ok(Some(decision));
                }
            }
        }
        Ok(None)
    }

    /// The answer of an adopted conjecture, which is held against a table where that is cheap.
    pub(super) fn by_conjecture(&self, sum: &Sum, wanted: Wanted) -> Fallible<Option<Decision>> {
        let Some(pass) = self.laws.pass.as_ref().filter(|pass| pass.allows_conjecture) else { return Ok(None) };
        let Some(guessed) = self.by_law(sum, wanted, Basis::Conjecture)? else { return Ok(None) };
        let brief = self.budget.with_steps(checking_steps(pass.cases));
        if self.by_small_table(sum, wanted, CHECKING_BYTES, &brief)?.is_some_and(|table| table.contradicts(&guessed)) {
            pass.refute()?;
        }
        Ok(Some(guessed))
    }

    /// A conjecture of `inquiry` that speaks of `sum`.
    fn surmise_of(&self, inquiry: &Inquiry, sum: &Sum, wanted: Wanted) -> Option<Surmise> {
        let is_enough = |value: Valuation| value.grundy.is_some() || !wanted.grundy;
        let speaks = |surmise: &Surmise| {
            surmise.value(self.instance.params(), sum, &self.budget).ok().flatten().is_some_and(is_enough)
        };
        inquiry.surmises().into_iter().find(speaks)
    }

    /// Adopts a conjecture that answers the question, where that is allowed and a proof has had its chance. Says whether
    /// it did. For one that the cases share, all are answered again, so that no answer depends on which thread was first.
    pub(super) fn adopt_conjecture(&self, sum: &Sum, wanted: Wanted, need: Option<Need>) -> Fallible<bool> {
        let Some(pass) = self.laws.pass.as_ref().filter(|_| self.laws.allows_conjecture()) else { return Ok(false) };
        for inquiry in self.laws.serving(need).filter(|inquiry| inquiry.has_surmise() && inquiry.is_ripe()) {
            if let Some(surmise) = self.surmise_of(inquiry, sum, wanted) {
                inquiry.adopt(surmise);
                return if inquiry.scope.is_wide() { pass.end().map(|()| true) } else { Ok(true) };
            }
        }
        Ok(false)
    }

    /// How soon a hopeless table should give up by itself, as the caller could allow a conjecture, or has done so in vain.
    pub(super) fn patience(&self, sum: &Sum, wanted: Wanted, need: Option<Need>) -> Option<Duration> {
        let has_surmise = self.laws.serving(need).any(|inquiry| self.surmise_of(inquiry, sum, wanted).is_some());

        let is_allowed = self.laws.pass.as_ref()?.allows_conjecture;
        let age = self.laws.serving(need).map(|inquiry| inquiry.age()).max()?;
        (has_surmise || is_allowed).then(|| PATIENCE.saturating_sub(age).max(LEAST_PATIENCE))
    }
}
