//! Two valuations in one pass.

use whowins_rules::Outcome;

use super::Valuation;
use crate::Value;

/// Where both know the outcome, the first decides it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Both<A, B> {
    first: A,
    second: B,
}

impl<A: Valuation, B: Valuation> Valuation for Both<A, B> {
    type Code = Both<A::Code, B::Code>;
    type Options = Both<A::Options, B::Options>;

    const UNKNOWN: Self::Code = Both { first: A::UNKNOWN, second: B::UNKNOWN };

    fn ended(outcome: Outcome) -> Self::Code {
        Both { first: A::ended(outcome), second: B::ended(outcome) }
    }

    fn no_options(&mut self) -> Self::Options {
        Both { first: self.first.no_options(), second: self.second.no_options() }
    }

    fn with_option(&mut self, options: Self::Options, option: Self::Code) -> Self::Options {
        Both {
            first: self.first.with_option(options.first, option.first),
            second: self.second.with_option(options.second, option.second),
        }
    }

    fn value(&mut self, options: Self::Options) -> Option<Self::Code> {
        Some(Both { first: self.first.value(options.first)?, second: self.second.value(options.second)? })
    }

    fn sum(a: Self::Code, b: Self::Code) -> Self::Code {
        Both { first: A::sum(a.first, b.first), second: B::sum(a.second, b.second) }
    }

    fn admit(&mut self, code: Self::Code) {
        self.first.admit(code.first);
        self.second.admit(code.second);
    }

    fn encode(value: Value) -> Self::Code {
        Both { first: A::encode(value), second: B::encode(value) }
    }

    fn decode(code: Self::Code) -> Option<Value> {
        match (A::decode(code.first), B::decode(code.second)) {
            (Some(first), Some(second)) => Some(first.filled_from(second)),
            (first, second) => first.or(second),
        }
    }
}
