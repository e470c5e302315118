//! The check that an automaton adds, by induction. It rests on the order of the words alone, and not on their weights.

use std::cmp::Ordering;

use whowins_budget::Budget;

use crate::{Compiler, Dfa, Error, Form, Formula, Numeration, Track};

/// The word on the first track compares so with that on the second, in dictionary order.
fn compares(numeration: Numeration, tracks: [Track; 2], wanted: Ordering, budget: &Budget) -> Result<Dfa, Error> {
    let step = |layer: usize, &(order, first): &(Ordering, u8), digit: u8| {
        if layer == 0 { (order, digit) } else { (order.then(first.cmp(&digit)), 0) }
    };
    Dfa::from_machine(numeration, &tracks, (Ordering::Equal, 0), step, |&(order, _)| (order == wanted).into(), budget)
}

impl Numeration {
    /// The automaton of x + y = z on the tracks 0, 1 and 2.
    pub fn adder(self, budget: &Budget) -> Result<Dfa, Error> {
        Compiler::new(self).compile(&Formula::equal(&(&Form::track(0) + &Form::track(1)), &Form::track(2)), budget)
    }
}

impl Dfa {
    /// Whether it accepts exactly the triples with x + y = z, where the n-th word stands for n. That holds when
    /// x + 0 is x alone, x + (y + 1) is never 0, and x + (y + 1) = z + 1 exactly when x + y = z.
    pub fn adds(&self, budget: &Budget) -> Result<bool, Error> {
        if self.tracks.len() != 3 {
            return Ok(false);
        }
        let [x, y, next_y, z, next_z] = [0, 1, 2, 3, 4];
        let numeration = self.numeration;
        let mut compiler = Compiler::new(numeration);
        let less = compares(numeration, [0, 1], Ordering::Less, budget)?;
        let before = |low, high| Formula::Accepts(less.on(&[low, high]));
        let has_between = Formula::exists(&[1], Formula::all([before(0, 1), before(1, 2)]));
        let successor = compiler.compile(&Formula::all([before(0, 2), !has_between]), budget)?;
        let follows = |low, high| Formula::Accepts(successor.on(&[low, high]));
        let zeros =
            Dfa::from_machine(numeration, &[0], true, |_, &all, digit| all && digit == 0, |&all| all.into(), budget)?;
        let is_zero = |track| Formula::Accepts(zeros.on(&[track]));
        let sum = |tracks: [Track; 3]| Formula::Accepts(self.on(&tracks));
        let same = Formula::Accepts(compares(numeration, [x, z], Ordering::Equal, budget)?);

        let violations = [
            vec![is_zero(y), sum([x, y, z]), !same.clone()],
            vec![is_zero(y), same, !sum([x, y, z])],
            vec![is_zero(z), !is_zero(y), sum([x, y, z])],
            vec![follows(y, next_y), sum([x, y, z]), follows(z, next_z), !sum([x, next_y, next_z])],
            vec![follows(y, next_y), sum([x, next_y, next_z]), follows(z, next_z), !sum([x, y, z])],
        ];
        for violation in violations {
            if !compiler.compile(&Formula::all(violation), budget)?.is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
