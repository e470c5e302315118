//! The simplest conditions on terms, each as the set of rows where it holds.

use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Reservation, Stop};

use super::column::{Column, Cost, Kind};
use super::linear::{Purpose, relations};
use super::op::{Op, UNDEFINED, has_parity};
use super::phrase::Phrase;
use super::plan::Reach;
use super::rows::Mask;
use super::shapes::literal;
use super::terms::Terms;
use super::words::Words;

/// A number is compared with those from `-NEAR` to `NEAR`.
const NEAR: i64 = 3;
/// What it costs to say where a term is defined.
const GUARD_COST: Cost = 2;
const MOST_RELATED: usize = 6000;

/// Terms and moduli are given by their places.
#[derive(Clone, Copy, Debug)]
enum Form {
    Truth(usize),
    Against(usize, Op, i64),
    Remainder {
        term: usize,
        modulus: usize,
        op: Op,
        remainder: i64,
    },
    /// Two terms with their factors, and what is added to the second.
    Compared([(usize, i64); 2], Op, i64),
    Relation(usize),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Atom {
    pub holds: Mask,
    pub cost: Cost,
    form: Form,
    /// Whether it holds where a term of it is undefined.
    by_default: bool,
}

/// One atom for each way to split the rows in two, cheapest first.
pub(super) struct Atoms<'a> {
    pub all: Vec<Atom>,
    terms: &'a Terms,
    moduli: Vec<Column>,
    relations: Vec<(Phrase, Option<Phrase>)>,
    rows: Mask,
    places: FxHashMap<Mask, usize>,
    room: Reservation,
}

impl<'a> Atoms<'a> {
    /// Linear equations are sought that hold throughout one of `classes`.
    pub fn new(
        terms: &'a Terms,
        words: &Words,
        classes: &[Mask],
        reach: Reach,
        budget: &Budget,
    ) -> Result<Atoms<'a>, Stop> {
        let mut atoms = Atoms {
            all: Vec::new(),
            terms,
            moduli: moduli(terms, words),
            relations: Vec::new(),
            rows: Mask::of(&vec![(); terms.rows], |()| true),
            places: FxHashMap::default(),
            room: budget.reservation(),
        };
        for term in 0..terms.columns.len() {
            atoms.on_one(term, term < reach.compared / 4, words);
            atoms.pay(3, budget)?;
        }
        let cost = |term: usize| terms.columns[term].cost_as_operand();
        let siblings = terms.siblings(reach.compared / 4).into_iter().map(|(a, b)| (a, b, cost(b) + 1, true));
        let others =
            terms.pairs(reach.compared).map(|(a, b)| (a, b, cost(a) + cost(b), (a + 1) * b < reach.compared / 4));
        for (a, b, cost, with_factors) in siblings.chain(others) {
            let factors: &[_] = if with_factors { &[(1, 1), (2, 1), (1, 2)] } else { &[(1, 1)] };
            for &(of_a, of_b) in factors {
                atoms.on_two([(a, of_a), (b, of_b)], cost + Cost::from(of_a != of_b));
                atoms.pay(1, budget)?;
            }
        }
        for &class in classes {
            atoms.equations(class, budget)?;
        }
        atoms.all.sort_by_key(|atom| atom.cost);
        atoms.places = FxHashMap::default();
        Ok(atoms)
    }

    fn pay(&mut self, passes: usize, budget: &Budget) -> Result<(), Stop> {
        self.room.resize((self.all.capacity() * size_of::<Atom>() + self.places.capacity() * 64) as u64)?;
        budget.spend((passes * (self.terms.rows / 4 + 80)) as u64)
    }

    /// `holds` has no row that is `undefined`.
    fn add(&mut self, holds: Mask, undefined: Mask, cost: Cost, form: Form) {
        if undefined.is_empty() {
            return self.keep(Atom { holds, cost, form, by_default: false });
        }
        self.keep(Atom { holds, cost: cost + GUARD_COST, form, by_default: false });
        self.keep(Atom { holds: holds | undefined, cost: cost + GUARD_COST, form, by_default: true });
    }

    fn keep(&mut self, atom: Atom) {
        if atom.holds.side_of(&self.rows).is_none() {
            let place = *self.places.entry(atom.holds.canonical(self.rows).0).or_insert(self.all.len());
            match self.all.get_mut(place) {
                None => self.all.push(atom),
                Some(known) if atom.cost < known.cost => *known = atom,
                Some(_) => {}
            }
        }
    }

    /// Compares `values` with each number near 0. `form` gives the cost and the form of a comparison that is wanted.
    fn near_zero(&mut self, values: impl Iterator<Item = i64>, form: impl Fn(Op, i64) -> Option<(Cost, Form)>) {
        // Those that are undefined, those that are less, each of the near ones, and those that are greater.
        let mut bins = [Mask::default(); 2 * NEAR as usize + 4];
        for (row, value) in values.enumerate() {
            let bin = if value == UNDEFINED { 0 } else { value.clamp(-NEAR - 1, NEAR + 1) + NEAR + 2 };
            bins[bin as usize].insert(row);
        }
        let mut less = bins[1];
        for (near, &equal) in (-NEAR..=NEAR).zip(&bins[2..]) {
            for (op, holds) in [(Op::Eq, equal), (Op::Le, less | equal), (Op::Lt, less)] {
                if let Some((cost, form)) = form(op, near).filter(|_| !equal.is_empty() || near == 0) {
                    self.add(holds, bins[0], cost, form);
                }
            }
            less = less | equal;
        }
    }

    fn on_one(&mut self, term: usize, is_cheap: bool, words: &Words) {
        let Column { values, cost, kind, .. } = &self.terms.columns[term];
        let undefined = Mask::of(values, |&value| value == UNDEFINED);
        let against = |atoms: &mut Atoms<'_>, op: Op, constant: i64, more: Cost| {
            let holds = Mask::of(values, |&value| op.apply(value, constant) == 1);
            atoms.add(holds, undefined, cost + more, Form::Against(term, op, constant));
        };
        match kind {
            Kind::Truth => self.add(Mask::of(values, |&value| value == 1), undefined, *cost, Form::Truth(term)),
            Kind::Letter => {
                let letters: std::collections::BTreeSet<i64> = values.iter().copied().collect();
                letters.into_iter().filter(|&code| code != UNDEFINED).for_each(|code| against(self, Op::Eq, code, 2));
            }
            Kind::Number => {
                self.near_zero(values.iter().copied(), |op, near| {
                    let more = 1 + near.unsigned_abs().div_ceil(2) as Cost;
                    (op != Op::Lt || near == 0).then_some((cost + more, Form::Against(term, op, near)))
                });
                for &constant in words.constants.iter().filter(|_| is_cheap) {
                    [Op::Eq, Op::Le, Op::Lt].into_iter().for_each(|op| against(self, op, constant, 3));
                }
                (0..if is_cheap { self.moduli.len() } else { 1 }).for_each(|modulus| self.remainders(term, modulus));
            }
        }
    }

    fn remainders(&mut self, term: usize, modulus: usize) {
        let (column, divisor) = (&self.terms.columns[term], &self.moduli[modulus]);
        let cost = column.cost_as_operand() + divisor.cost;
        let values: Vec<i64> = column.values.iter().zip(&divisor.values).map(|(&a, &b)| Op::Mod.apply(a, b)).collect();
        self.near_zero(values.into_iter(), |op, remainder| {
            let more = Cost::from(op == Op::Le) + Cost::from(remainder > 0);
            (op != Op::Lt).then_some((cost + more, Form::Remainder { term, modulus, op, remainder }))
        });
    }

    fn on_two(&mut self, sides: [(usize, i64); 2], cost: Cost) {
        let [(a, of_a), (b, of_b)] = sides.map(|(term, factor)| (&self.terms.columns[term], factor));
        let is_number = a.kind == Kind::Number;
        let difference = |(&a, &b): (&i64, &i64)| match (a, b) {
            (UNDEFINED, _) | (_, UNDEFINED) => UNDEFINED,
            _ => a.wrapping_mul(of_a).wrapping_sub(b.wrapping_mul(of_b)),
        };
        self.near_zero(a.values.iter().zip(&b.values).map(difference), |op, near| {
            // Of two ways to write a bound, the one whose constant is nearer to 0.
            let is_plain = op == Op::Eq || near == 0 || (op == Op::Le) == (near > 0);
            let is_wanted =
                is_plain && if is_number { near.abs() <= 3 - of_a * of_b } else { near == 0 && of_a == of_b };
            is_wanted.then_some((cost + 1 + near.unsigned_abs() as Cost, Form::Compared(sides, op, near)))
        });
    }

    fn equations(&mut self, class: Mask, budget: &Budget) -> Result<(), Stop> {
        let columns: Vec<&Column> = self.terms.columns.iter().take(MOST_RELATED).collect();
        for sum in relations(&columns, class, Purpose::FailsIn(self.rows & !class), &[0, 4, 12, 32], budget)? {
            let values = sum.values(&columns, self.terms.rows);
            let guards = sum.terms.iter().filter_map(|&(term, _)| columns[term].guard.clone());
            let guard =
                guards.reduce(|all, next| if all.to_string() == next.to_string() { all } else { all.and(&next) });
            let undefined = Mask::of(&values, |&value| value == UNDEFINED);
            let form = Form::Relation(self.relations.len());
            self.relations.push((sum.compared(Op::Eq, &columns), guard));
            self.add(Mask::of(&values, |&value| value == 0), undefined, sum.cost(&columns) + 1, form);
        }
        Ok(())
    }

    pub fn phrase(&self, atom: usize) -> Phrase {
        let columns = &self.terms.columns;
        let (test, guard) = match self.all[atom].form {
            Form::Truth(term) => (columns[term].phrase.clone(), columns[term].guard.clone()),
            Form::Against(term, op, constant) => {
                let column = &columns[term];
                let plain = || match column.kind {
                    Kind::Letter => op.phrase(&column.phrase, &literal(column.kind, constant)),
                    _ => column.phrase.compared(op, constant),
                };
                let better = column.is_zero.clone().filter(|_| constant == 0 && op != Op::Lt);
                (better.unwrap_or_else(plain), column.guard.clone())
            }
            Form::Remainder { term, modulus: 0, op: Op::Eq, remainder } => {
                (has_parity(&columns[term].phrase, remainder), columns[term].guard.clone())
            }
            Form::Remainder { term, modulus, op, remainder } => {
                let left = Op::Mod.phrase(&columns[term].phrase, &self.moduli[modulus].phrase);
                (op.phrase(&left, &Phrase::number(remainder)), columns[term].guard.clone())
            }
            Form::Compared([(a, of_a), (b, of_b)], op, more) => {
                let (left, right) = (columns[a].phrase.times(of_a), columns[b].phrase.times(of_b));
                (op.phrase(&left.plus(0.max(-more)), &right.plus(0.max(more))), columns[a].guard_with(&columns[b]))
            }
            Form::Relation(relation) => self.relations[relation].clone(),
        };
        match guard {
            Some(guard) if self.all[atom].by_default => guard.not().or(&test),
            Some(guard) => guard.and(&test),
            None => test,
        }
    }
}

/// What terms are divided by, each with the cost of doing so. The first is 2.
fn moduli(terms: &Terms, words: &Words) -> Vec<Column> {
    let constant = |value, cost| Column { cost, ..Column::constant(value, terms.rows) };
    let mut moduli = vec![constant(2, 1), constant(3, 2), constant(4, 2)];
    moduli.extend(
        words.constants.iter().flat_map(|&own| [own, own + 1]).filter(|&own| own > 4).map(|own| constant(own, 3)),
    );
    for (index, number) in terms.numbers.iter().enumerate().take(3) {
        moduli.push(Column { cost: 2, ..number.clone() });
        moduli.extend(number.combined(Op::Add, &constant(1, 0), 2));
        moduli.extend(terms.numbers[..index].iter().filter_map(|earlier| earlier.combined(Op::Add, number, 3)));
    }
    moduli.retain(|modulus| modulus.values.iter().all(|&value| value > 0));
    moduli
}
