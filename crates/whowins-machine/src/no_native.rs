//! Stands in for the compiler where there is none.

use crate::{Fault, Host, Program};

pub(crate) enum Native {}

impl Native {
    pub fn compile(_: &Program) -> Option<Native> {
        None
    }

    pub fn run(&self, _: [&mut [i64]; 2], _: &mut impl Host) -> Result<i64, Fault> {
        match *self {}
    }
}
