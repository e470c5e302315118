//! Short forms for writing the statements of the theorems.

use whowins_rules::{BinOp, CmpOp, Cond, Num};

/// A number, or a reference to one.
pub trait Operand {
    /// The number itself.
    fn term(self) -> Num;
}

impl Operand for Num {
    fn term(self) -> Num {
        self
    }
}

impl Operand for &Num {
    fn term(self) -> Num {
        self.clone()
    }
}

impl Operand for i64 {
    fn term(self) -> Num {
        self.into()
    }
}

macro_rules! terms {
    ($($name:ident $op:ident),*; $($test:ident $comparison:ident),*) => {
        /// Operations and comparisons that leave their operands in place.
        #[allow(missing_docs)]
        pub trait Terms: Clone + Into<Num> {
            $(fn $name(&self, other: impl Operand) -> Num {
                self.clone().into().op(BinOp::$op, other.term())
            })*
            $(fn $test(&self, other: impl Operand) -> Cond {
                self.clone().into().compare(CmpOp::$comparison, other.term())
            })*
            /// Both ends are included.
            fn between(&self, low: impl Operand, high: impl Operand) -> Cond {
                Cond::all([self.ge(low), self.le(high)])
            }
        }
    };
}
terms!(plus Add, minus Sub, times Mul, over Div, modulo Mod, least Min, greatest Max; is Eq, lt Lt, le Le, ge Ge);

impl Terms for Num {}

/// Replaces the variables from `first` on.
fn replacing<'a>(first: usize, values: &'a [&'a Num]) -> impl Fn(&Num) -> Option<Num> + 'a {
    move |leaf| if let Num::Var(index) = leaf { Some((*values.get(index.checked_sub(first)?)?).clone()) } else { None }
}

/// A function of these `arguments`, in a game whose positions have `width` coordinates.
pub fn applied(function: &Num, width: usize, arguments: &[&Num]) -> Num {
    function.substitute(&replacing(width, arguments))
}

/// The same for a condition.
pub fn holds_of(test: &Cond, width: usize, arguments: &[&Num]) -> Cond {
    test.substitute(&replacing(width, arguments))
}

/// A term over the position, at another one.
pub fn at(term: &Num, position: &[Num]) -> Num {
    applied(term, 0, &position.iter().collect::<Vec<_>>())
}

/// The same for a condition.
pub fn holds_at(test: &Cond, position: &[Num]) -> Cond {
    holds_of(test, 0, &position.iter().collect::<Vec<_>>())
}
