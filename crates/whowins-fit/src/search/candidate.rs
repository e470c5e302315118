//! A formula that fits the rows.

use super::column::Cost;

#[derive(Clone, Debug)]
pub(super) struct Candidate<T> {
    pub formula: T,
    pub cost: Cost,
    /// The same with one part left out, in each way, and what that part costs.
    pub shortenings: Vec<(Cost, T)>,
}

impl<T> Candidate<T> {
    /// With each formula changed; `None` where one cannot be.
    pub fn map<U>(self, change: impl Fn(T) -> Option<U>) -> Option<Candidate<U>> {
        let shortenings = self.shortenings.into_iter().map(|(saved, shorter)| Some((saved, change(shorter)?)));
        Some(Candidate {
            formula: change(self.formula)?,
            cost: self.cost,
            shortenings: shortenings.collect::<Option<_>>()?,
        })
    }
}
