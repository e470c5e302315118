//! Why a technique gives no program, and what the user can do about it.

use whowins_budget::Stop;
use whowins_engine::{Error, ErrorKind};
use whowins_prove::Obstacle;
use whowins_rules::{Diagnostic, Setting};
use whowins_words::{Words, words};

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
    pub reason: Words,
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
    pub fn new(reason: Words, barrier: Barrier) -> Unfit {
        Unfit { reason, barrier, makeshift: None }
    }

    pub fn too_involved() -> Unfit {
        Unfit::because(words!("the rules are too involved to write out", "规则太复杂，无法写成代码"))
    }

    /// For a technique that does not apply.
    pub fn moot() -> Unfit {
        Unfit::new(words!("it does not apply", "不适用"), Barrier::Moot)
    }

    pub fn unpromised(premise: &str) -> Unfit {
        Unfit::too_large(words!(
            "it needs `{premise}`, which the limits do not promise",
            "它需要 `{premise}`，而数据范围不保证这一点"
        ))
    }

    /// For something of that name in the input.
    pub fn unreadable(name: &str) -> Unfit {
        Unfit::too_large(words!(
            "`{name}` may be too large for the language's integers (Python's have 4,000 digits)",
            "`{name}` 可能超出该语言的整数范围（Python 的整数按 4,000 位计）"
        ))
    }

    pub fn no_grundy_values() -> Unfit {
        Unfit::because(words!(
            "sums and splits are solved by xor, which needs a plain game under normal play",
            "求和与拆分靠异或求解，这需要正常规则下的普通游戏"
        ))
    }

    /// For what no limits would change.
    pub fn because(reason: Words) -> Unfit {
        Unfit::new(reason, Barrier::Form)
    }

    /// For what narrower limits may mend.
    pub fn too_large(reason: Words) -> Unfit {
        Unfit::new(reason, Barrier::Limits)
    }
}

impl From<Stop> for Unfit {
    fn from(stop: Stop) -> Unfit {
        let resource = if stop == Stop::Memory { words!("memory", "内存") } else { words!("time", "时间") };
        Unfit::new(words!("working it out ran out of {resource}", "计算时{resource}不够"), Barrier::Stop(stop))
    }
}

impl From<whowins_rules::Error> for Unfit {
    fn from(error: whowins_rules::Error) -> Unfit {
        match error {
            whowins_rules::Error::Input(cause) => Unfit::because(cause.cause().clone()),
            whowins_rules::Error::Stop(stop) => stop.into(),
        }
    }
}

impl From<Obstacle> for Unfit {
    fn from(obstacle: Obstacle) -> Unfit {
        let barrier = if let Obstacle::Stop(stop) = obstacle { Barrier::Stop(stop) } else { Barrier::Form };
        Unfit::new(Words::verbatim(obstacle), barrier)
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
    reasons: Vec<(Words, Unfit)>,
}

impl Refusal {
    /// A second try of a technique replaces the first.
    pub fn add(&mut self, technique: Words, unfit: Unfit) {
        self.reasons.retain(|(earlier, _)| *earlier != technique);
        self.reasons.push((technique, unfit));
    }

    pub fn has(&self, barrier: Barrier) -> bool {
        self.reasons.iter().any(|(_, unfit)| unfit.barrier == barrier)
    }

    /// `unlimited` names something that is read and has no limit.
    pub fn into_error(self, unlimited: Option<&str>, language: Language) -> Error {
        let mut message = words!("no correct program fits the limits", "没有既正确又满足限制的程序");
        for (technique, unfit) in &self.reasons {
            message.push(&words!("\n- {technique}: {}", "\n- {technique}：{}", unfit.reason));
        }
        let (hint, setting) = self.advice(unlimited, language);
        let cause = Diagnostic::new(message).hint(hint);
        let error = Error::new(ErrorKind::NoProgram, cause);
        if let Some(setting) = setting { error.about(setting) } else { error }
    }

    /// Only what bears on some reason.
    fn advice(&self, unlimited: Option<&str>, language: Language) -> (Words, Option<Setting>) {
        if self.has(Barrier::Proof) {
            return (
                words!(
                    "allow a conjecture, and the program will say that it rests on one",
                    "可以允许使用猜想，程序中会注明这一点"
                ),
                Some(Setting::Conjecture),
            );
        }
        let limits_matter = self.has(Barrier::Limits) || self.has(Barrier::Speed);
        if let Some(name) = unlimited.filter(|_| limits_matter) {
            let hint = words!(
                "`{name}` has no limit: state one, as in `limits {name} in 0..1000`, or give a bound",
                "`{name}` 没有数据范围：请写明，如 `limits {name} in 0..1000`，或者给出上界"
            );
            return (hint, Some(Setting::To));
        }
        let mut remedies = Vec::new();
        let mut setting = None;
        if self.has(Barrier::Stop(Stop::Time)) || self.has(Barrier::Stop(Stop::Steps)) {
            remedies.push(words!("allow the search more time", "给搜索更多的时间"));
            setting = Some(Setting::Time);
        }
        if self.has(Barrier::Stop(Stop::Memory)) {
            remedies.push(words!("allow more memory", "给更多的内存"));
            setting = setting.or(Some(Setting::Memory));
        }
        if self.has(Barrier::Speed) && language == Language::Python {
            remedies.push(words!("try a faster language", "换一种更快的语言"));
        }
        if limits_matter {
            remedies.push(words!("narrow the limits", "缩小数据范围"));
        }
        if remedies.is_empty() {
            remedies.push(words!(
                "the reasons lie in the form of the rules, so only rewording those can help",
                "原因在于规则的形式，只有改写规则才可能有用"
            ));
        }
        (words!(", or ", "，或者").between(remedies), setting)
    }
}
