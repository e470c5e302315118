//! Why a technique gives no program, and what the user can do about it.

use whowins_budget::Stop;
use whowins_engine::{Error, ErrorKind};
use whowins_prove::Obstacle;
use whowins_rules::{Diagnostic, Setting};

use crate::{Language, Program};

/// What stands in a technique's way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Barrier {
    /// The form of the rules or of the input.
    Form,
    /// The numbers that the limits allow.
    Limits,
    /// The same, but a faster language might cope.
    Speed,
    /// A pattern is only a conjecture.
    Proof,
    /// Nothing: the technique is not for such a problem.
    Moot,
    /// A budget ended the search.
    Stop(Stop),
}

#[derive(Debug)]
pub(crate) struct Unfit {
    pub reason: String,
    pub barrier: Barrier,
    pub makeshift: Option<Box<Makeshift>>,
}

/// A program that is too slow for the usual number of cases, where the limits leave that open.
#[derive(Debug)]
pub(crate) struct Makeshift {
    /// How many of the largest cases it has time for.
    pub cases: usize,
    pub program: Program,
}

pub(crate) type Fit<T> = Result<T, Unfit>;

impl Unfit {
    pub fn new(reason: impl Into<String>, barrier: Barrier) -> Unfit {
        Unfit { reason: reason.into(), barrier, makeshift: None }
    }

    pub fn too_involved() -> Unfit {
        Unfit::because("the rules are too involved to write out")
    }

    /// For a technique that does not apply.
    pub fn moot() -> Unfit {
        Unfit::new("it does not apply", Barrier::Moot)
    }

    pub fn unpromised(premise: &str) -> Unfit {
        Unfit::too_large(format!("it needs `{premise}`, which the limits do not promise"))
    }

    /// For something of that name in the input.
    pub fn unreadable(name: &str) -> Unfit {
        Unfit::too_large(format!("`{name}` may be too large for the language's integers (Python's have 4,000 digits)"))
    }

    pub fn no_grundy_values() -> Unfit {
        Unfit::because("sums and splits are solved by xor, which needs a plain game under normal play")
    }

    /// For what no limits would change.
    pub fn because(reason: impl Into<String>) -> Unfit {
        Unfit::new(reason, Barrier::Form)
    }

    /// For what narrower limits may mend.
    pub fn too_large(reason: impl Into<String>) -> Unfit {
        Unfit::new(reason, Barrier::Limits)
    }
}

impl From<Stop> for Unfit {
    fn from(stop: Stop) -> Unfit {
        let resource = if stop == Stop::Memory { "memory" } else { "time" };
        Unfit::new(format!("working it out ran out of {resource}"), Barrier::Stop(stop))
    }
}

impl From<whowins_rules::Error> for Unfit {
    fn from(error: whowins_rules::Error) -> Unfit {
        match error {
            whowins_rules::Error::Input(cause) => Unfit::because(cause.message()),
            whowins_rules::Error::Stop(stop) => stop.into(),
        }
    }
}

impl From<Obstacle> for Unfit {
    fn from(obstacle: Obstacle) -> Unfit {
        let barrier = if let Obstacle::Stop(stop) = obstacle { Barrier::Stop(stop) } else { Barrier::Form };
        Unfit::new(obstacle.to_string(), barrier)
    }
}

/// A positive estimate as people write it: `3.3`, `4000` or `2.5e12`.
pub(crate) fn roughly(amount: f64) -> String {
    match amount {
        ..10.0 => format!("{amount:.1}"),
        ..1e6 => format!("{amount:.0}"),
        ..1e300 => format!("{amount:.1e}"),
        _ => "over 1e300".to_owned(),
    }
}

/// Why each technique that was tried did not fit.
#[derive(Default)]
pub(crate) struct Refusal {
    reasons: Vec<(&'static str, Unfit)>,
}

impl Refusal {
    /// A second try of a technique replaces the first.
    pub fn add(&mut self, technique: &'static str, unfit: Unfit) {
        self.reasons.retain(|&(earlier, _)| earlier != technique);
        self.reasons.push((technique, unfit));
    }

    pub fn has(&self, barrier: Barrier) -> bool {
        self.reasons.iter().any(|(_, unfit)| unfit.barrier == barrier)
    }

    /// `unlimited` names something that is read and has no limit.
    pub fn into_error(self, unlimited: Option<&str>, language: Language) -> Error {
        let mut message = "no correct program fits the limits".to_owned();
        for (technique, unfit) in &self.reasons {
            message += &format!("\n- {technique}: {}", unfit.reason);
        }
        let (hint, setting) = self.advice(unlimited, language);
        let cause = Diagnostic::new(message).hint(hint);
        let error = Error::new(ErrorKind::NoProgram, cause);
        if let Some(setting) = setting { error.about(setting) } else { error }
    }

    /// Only what bears on some reason.
    fn advice(&self, unlimited: Option<&str>, language: Language) -> (String, Option<Setting>) {
        if self.has(Barrier::Proof) {
            return (
                "allow a conjecture, and the program will say that it rests on one".to_owned(),
                Some(Setting::Conjecture),
            );
        }
        let limits_matter = self.has(Barrier::Limits) || self.has(Barrier::Speed);
        if let Some(name) = unlimited.filter(|_| limits_matter) {
            let hint = format!("`{name}` has no limit: state one, as in `limits {name} in 0..1000`, or give a bound");
            return (hint, Some(Setting::To));
        }
        let mut remedies = Vec::new();
        let mut setting = None;
        if self.has(Barrier::Stop(Stop::Time)) || self.has(Barrier::Stop(Stop::Steps)) {
            remedies.push("allow the search more time");
            setting = Some(Setting::Time);
        }
        if self.has(Barrier::Stop(Stop::Memory)) {
            remedies.push("allow more memory");
            setting = setting.or(Some(Setting::Memory));
        }
        if self.has(Barrier::Speed) && language == Language::Python {
            remedies.push("try a faster language");
        }
        if limits_matter {
            remedies.push("narrow the limits");
        }
        if remedies.is_empty() {
            remedies.push("the reasons lie in the form of the rules, so only rewording those can help");
        }
        (remedies.join(", or "), setting)
    }
}
