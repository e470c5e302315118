//! The pattern, and how far it can be trusted.

use serde::Serialize;
use whowins::{Integer, Pattern};

use crate::{Decimal, Named};

#[derive(Serialize)]
pub struct Prove<'a> {
    pub status: &'static str,
    pub lose: Option<&'a str>,
    pub draw: Option<&'a str>,
    pub grundy: Option<&'a str>,
    pub params: Named<'a, &'a str>,
    pub period: Option<Decimal<'a>>,
    pub preperiod: Option<Decimal<'a>>,
    pub aperiodic: bool,
    pub checked: Option<Decimal<'a>>,
    pub proved_for: Vec<Named<'a, Decimal<'a>>>,
    pub counterexample: Option<Vec<Decimal<'a>>>,
    pub least: Option<bool>,
    pub first_losing: Vec<Vec<Decimal<'a>>>,
    pub evidence: String,
    pub outcomes_proved: bool,
}

#[derive(Serialize)]
pub struct Export<'a> {
    pub export: &'a str,
}

impl<'a> Prove<'a> {
    /// `varied` names the params that were varied, in their order.
    pub fn of(pattern: &'a Pattern, varied: &[&'a str]) -> Prove<'a> {
        let named = |values: &'a Vec<Integer>| Named(varied.iter().copied().zip(Decimal::each(values)).collect());
        Prove {
            status: pattern.status.name(),
            lose: pattern.lose.as_deref(),
            draw: pattern.draw.as_deref(),
            grundy: pattern.grundy.as_deref(),
            params: Named(pattern.params.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect()),
            period: Decimal::maybe(&pattern.period),
            preperiod: Decimal::maybe(&pattern.preperiod),
            aperiodic: pattern.aperiodic,
            checked: Decimal::maybe(&pattern.checked),
            proved_for: pattern.proved_for.iter().map(named).collect(),
            counterexample: pattern.counterexample.as_deref().map(Decimal::each),
            least: pattern.counterexample.is_some().then_some(pattern.least),
            first_losing: pattern.first_losing.iter().map(|inputs| Decimal::each(inputs)).collect(),
            evidence: pattern.evidence.join(" "),
            outcomes_proved: pattern.outcomes_proved,
        }
    }
}
