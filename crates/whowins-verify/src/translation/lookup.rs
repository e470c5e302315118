//! A member of a list of literals, such as `[0, 1, 0, 2][n % 4]`.

use whowins_logic::{Form, Formula};
use whowins_rules::{Data, Datum, Function, Int, Num, Origin};

use super::big;
use super::translator::{Case, Cases, Scope, Translator};
use crate::error::Result;

/// The members, and the place that is looked up.
pub fn lookup(data: &Data) -> Option<(Vec<&Int>, Num)> {
    let Data::Call(call) = data else { return None };
    let (Function::Member(Origin::Start), [Data::Const(Datum::List(members)), place]) =
        (call.function, &call.arguments[..])
    else {
        return None;
    };
    Some((members.iter().map(Datum::as_number).collect::<Option<_>>()?, place.clone().into_num()))
}

impl Translator {
    pub(super) fn looked_up(&mut self, members: &[&Int], place: &Num, scope: &Scope) -> Result<Cases> {
        let places = self.num(place, scope)?;
        self.then(places, |_, place| {
            let case =
                |(at, member): (usize, &&Int)| Case::when(Formula::equal(place, &Form::of(at)), Form::of(big(member)));
            Ok(members.iter().enumerate().map(case).collect())
        })
    }
}
