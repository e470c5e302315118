//! The simplex method for bounds that come and go, after Dutertre and de Moura. Every quantity is an integer form, and
//! every bound an integer, so a row needs one denominator and no other fraction.

use num_integer::Integer;
use whowins_budget::Meter;

use crate::{Halt, Prop, plus_product};

#[derive(Clone, Copy)]
enum Place {
    /// Its value is chosen: an integer within its bounds.
    Column(usize),
    /// Its value follows from the chosen ones.
    Row(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Lower,
    Upper,
}

/// A bound, and what says so.
type Bound = Option<(i128, Prop)>;

/// `denominator · quantity = Σ coefficient · column`, and that sum is `numerator`.
#[derive(Clone)]
pub(crate) struct Row {
    pub(crate) quantity: usize,
    pub(crate) denominator: i128,
    pub(crate) coefficients: Vec<i128>,
    pub(crate) numerator: i128,
}

impl Row {
    /// Adds `by` times the quantity of `other` to the sum.
    fn add(&mut self, by: i128, other: &Row) -> Result<(), Halt> {
        for (own, &added) in self.coefficients.iter_mut().zip(&other.coefficients) {
            if *own != 0 || added != 0 {
                *own = plus_product(plus_product(0, *own, other.denominator)?, by, added)?;
            }
        }
        self.denominator = plus_product(0, self.denominator, other.denominator)?;
        let nonzero = self.coefficients.iter().filter(|&&by| by != 0);
        let common = nonzero.fold(self.denominator, |common, by| if common == 1 { 1 } else { common.gcd(by) });
        if common > 1 {
            self.denominator /= common;
            self.coefficients.iter_mut().for_each(|by| *by /= common);
        }
        Ok(())
    }

    fn evaluate(&mut self, columns: &[(usize, i128)]) -> Result<(), Halt> {
        let mut terms = self.coefficients.iter().zip(columns).filter(|(by, _)| **by != 0);
        self.numerator = terms.try_fold(0, |sum, (&by, &(_, value))| plus_product(sum, by, value))?;
        Ok(())
    }
}

/// Quantities, their bounds, and values that keep all equations between them.
#[derive(Default)]
pub(crate) struct Simplex {
    places: Vec<Place>,
    /// By quantity and side.
    bounds: Vec<[Bound; 2]>,
    /// Each column's quantity and value.
    pub(crate) columns: Vec<(usize, i128)>,
    pub(crate) rows: Vec<Row>,
    /// By node: the quantity and the upper bound that it states.
    atoms: Vec<Option<(usize, i128)>>,
    /// How much of the trail has become bounds.
    followed: usize,
    /// The bounds that were replaced, each with the place in the trail that did it.
    undo: Vec<(usize, usize, Side, Bound)>,
    /// Whether every row is known to be within its bounds.
    is_feasible: bool,
}

impl Simplex {
    fn add_quantity(&mut self, place: Place) -> usize {
        self.places.push(place);
        self.bounds.push([None; 2]);
        self.places.len() - 1
    }

    /// A new quantity that is free.
    pub(crate) fn add_unknown(&mut self) -> usize {
        let quantity = self.add_quantity(Place::Column(self.columns.len()));
        self.columns.push((quantity, 0));
        self.rows.iter_mut().for_each(|row| row.coefficients.push(0));
        quantity
    }

    /// A new quantity that is a sum of multiples of others.
    pub(crate) fn add_sum(&mut self, terms: &[(usize, i128)]) -> Result<usize, Halt> {
        let quantity = self.places.len();
        let mut row = Row { quantity, denominator: 1, coefficients: vec![0; self.columns.len()], numerator: 0 };
        for &(term, by) in terms {
            let by = plus_product(0, by, row.denominator)?;
            match self.places[term] {
                Place::Column(column) => row.coefficients[column] = plus_product(row.coefficients[column], by, 1)?,
                Place::Row(index) => row.add(by, &self.rows[index])?,
            }
        }
        row.evaluate(&self.columns)?;
        self.rows.push(row);
        Ok(self.add_quantity(Place::Row(self.rows.len() - 1)))
    }

    /// Says of the next node which quantity it bounds from above, if it does.
    pub(crate) fn add_node(&mut self, atom: Option<(usize, i128)>) {
        self.atoms.push(atom);
    }

    /// The present value, as a numerator and a denominator.
    pub(crate) fn value(&self, quantity: usize) -> (i128, i128) {
        match self.places[quantity] {
            Place::Column(column) => (self.columns[column].1, 1),
            Place::Row(index) => (self.rows[index].numerator, self.rows[index].denominator),
        }
    }

    /// Whether the node holds of the present values. A fraction counts as the integer that is nearer to 0.
    pub(crate) fn favours(&self, node: usize) -> bool {
        let Some((quantity, bound)) = self.atoms[node] else { return false };
        let (numerator, denominator) = self.value(quantity);
        numerator / denominator <= bound
    }

    /// Forgets the bounds that come from the trail beyond `length`.
    pub(crate) fn backtrack(&mut self, length: usize) {
        while let Some((_, quantity, side, old)) = self.undo.pop_if(|(place, ..)| *place >= length) {
            self.bounds[quantity][side as usize] = old;
        }
        self.followed = self.followed.min(length);
    }

    /// Makes the values keep all of `trail`, or gives a true clause that the trail makes false.
    pub(crate) fn follow(&mut self, trail: &[Prop], meter: &mut Meter) -> Result<Option<Vec<Prop>>, Halt> {
        while let Some(&prop) = trail.get(self.followed) {
            if let Some(contrary) = self.tighten(prop)? {
                return Ok(Some(vec![!prop, !contrary]));
            }
            self.followed += 1;
        }
        while !self.is_feasible {
            meter.tick(1 + self.rows.len() as u64)?;
            // Taking the least quantities keeps the method from cycling: Bland's rule.
            let mut broken = Vec::new();
            for row in &self.rows {
                broken.extend(self.broken(row.quantity)?.map(|bound| (row.quantity, bound)));
            }
            let Some((quantity, bound)) = broken.into_iter().min_by_key(|(quantity, _)| *quantity) else { break };
            if let Some(conflict) = self.mend(quantity, bound, meter)? {
                return Ok(Some(conflict));
            }
        }
        self.is_feasible = true;
        Ok(None)
    }

    /// Takes in the bound that `prop` states, or gives the one that contradicts it.
    fn tighten(&mut self, prop: Prop) -> Result<Option<Prop>, Halt> {
        let Some((quantity, at_most)) = self.atoms[prop.node()] else { return Ok(None) };
        let (side, bound) = if prop.is_negated() { (Side::Lower, at_most + 1) } else { (Side::Upper, at_most) };
        let cuts_off = |value: i128| if side == Side::Lower { value < bound } else { value > bound };
        let (same, opposite) = (self.bounds[quantity][side as usize], self.bounds[quantity][1 - side as usize]);
        if let Some((_, contrary)) = opposite.filter(|&(value, _)| cuts_off(value)) {
            return Ok(Some(contrary));
        }
        if same.is_some_and(|(value, _)| !cuts_off(value)) {
            return Ok(None);
        }
        self.undo.push((self.followed, quantity, side, same));
        self.bounds[quantity][side as usize] = Some((bound, prop));
        if self.broken(quantity)?.is_some() {
            self.is_feasible = false;
            if let Place::Column(column) = self.places[quantity] {
                let change = plus_product(bound, -1, std::mem::replace(&mut self.columns[column].1, bound))?;
                for row in &mut self.rows {
                    row.numerator = plus_product(row.numerator, row.coefficients[column], change)?;
                }
            }
        }
        Ok(None)
    }

    /// The bound that the value of `quantity` breaks.
    fn broken(&self, quantity: usize) -> Result<Option<(Side, i128, Prop)>, Halt> {
        let (numerator, denominator) = self.value(quantity);
        Ok(match self.bounds[quantity] {
            [Some((low, prop)), _] if numerator < plus_product(0, low, denominator)? => Some((Side::Lower, low, prop)),
            [_, Some((high, prop))] if numerator > plus_product(0, high, denominator)? => {
                Some((Side::Upper, high, prop))
            }
            _ => None,
        })
    }

    /// Brings the row of `quantity` to its bound. Where every column stands at the bound that keeps it from helping,
    /// those bounds cannot all hold, and that is the clause.
    fn mend(
        &mut self,
        quantity: usize,
        broken: (Side, i128, Prop),
        meter: &mut Meter,
    ) -> Result<Option<Vec<Prop>>, Halt> {
        let (side, bound, prop) = broken;
        let Place::Row(index) = self.places[quantity] else { unreachable!("only a row breaks a bound") };
        let mut conflict = vec![!prop];
        let mut helpers = Vec::new();
        for (column, &by) in self.rows[index].coefficients.iter().enumerate().filter(|(_, by)| **by != 0) {
            let (other, value) = self.columns[column];
            let towards = if (by > 0) == (side == Side::Lower) { Side::Upper } else { Side::Lower };
            match self.bounds[other][towards as usize] {
                Some((limit, prop)) if limit == value => conflict.push(!prop),
                _ => helpers.push((other, column)),
            }
        }
        let Some((_, column)) = helpers.into_iter().min() else { return Ok(Some(conflict)) };
        self.pivot(index, column, bound, meter).map(|()| None)
    }

    /// Swaps the quantities of a row and a column, and gives the new column this value.
    fn pivot(&mut self, index: usize, column: usize, value: i128, meter: &mut Meter) -> Result<(), Halt> {
        let mut solved = self.rows[index].clone();
        let by = std::mem::replace(&mut solved.coefficients[column], -solved.denominator);
        solved.coefficients.iter_mut().for_each(|other| *other *= -by.signum());
        solved.denominator = by.abs();
        self.places.swap(solved.quantity, self.columns[column].0);
        solved.quantity = std::mem::replace(&mut self.columns[column], (solved.quantity, value)).0;
        solved.evaluate(&self.columns)?;
        self.rows[index].coefficients[column] = 0;
        for row in self.rows.iter_mut().filter(|row| row.coefficients[column] != 0) {
            meter.tick(4 + self.columns.len() as u64 / 4)?;
            let by = std::mem::take(&mut row.coefficients[column]);
            row.add(by, &solved)?;
            row.evaluate(&self.columns)?;
        }
        self.rows[index] = solved;
        Ok(())
    }
}
