//! The rounds of a fold that a move has not touched are looked up in a table, which is made once.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Reservation};
use whowins_rules::{Call, Clause, Pattern};

use super::folds::{Gathered, Loop};
use super::rope::{Base, Piece, Stretch};
use super::shape::Shape;
use super::tally::Tally;
use super::{Doubt, Estimate, Estimator, Rope, Vague, known};

/// Fewer rounds than this are not worth a table.
const FEW_ROUNDS: usize = 6;
/// The tables are forgotten when they have more rounds than this.
const MOST_TABLED_ROUNDS: u64 = 1 << 23;

/// What the rounds of a table depend on: the loop, the lists that it reads, and some numbers.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    first: *const Clause,
    bases: Vec<*const Base>,
    numbers: Vec<i128>,
}

pub(super) struct Tables<'a> {
    shapes: FxHashMap<*const Clause, Rc<Shape<'a>>>,
    /// `None` where some round has no exact total.
    tallies: FxHashMap<Key, Option<Rc<Tally>>>,
    /// The lists of the keys, so that no other gets the address of one.
    bases: Vec<Rc<Base>>,
    /// While a table is made, the reads that see a list as it was before the move.
    windows: Vec<&'a Call>,
    room: Reservation,
}

impl Tables<'_> {
    pub fn new(budget: &Budget) -> Self {
        let (shapes, tallies) = Default::default();
        Tables { shapes, tallies, bases: Vec::new(), windows: Vec::new(), room: budget.reservation() }
    }

    pub fn reads_base(&self, call: &Call) -> bool {
        self.windows.iter().any(|window| std::ptr::eq(*window, call))
    }
}

impl<'a> Estimator<'a> {
    /// Adds the rounds of the members that `rope` has kept, where a table has them, and gives the other members.
    pub(super) fn untouched_members(
        &mut self,
        tabled: Option<Loop<'a>>,
        pattern: &Pattern,
        rope: &Rope,
        into: &mut Gathered,
    ) -> Estimate<Vec<Vague>> {
        let mut fresh = Vec::new();
        for piece in &rope.pieces {
            let stretch = match piece {
                Piece::Kept(stretch) => *stretch,
                Piece::New(member) => {
                    fresh.push(member.clone());
                    continue;
                }
            };
            if let Some(own) = tabled.filter(|_| stretch.count >= FEW_ROUNDS)
                && let Some(total) = self.total_of_stretch(own, pattern, &rope.base, stretch.rising())?
            {
                self.add(Vague::Number(total.into()), true, into)?;
            } else {
                fresh.extend((0..stretch.count).map(|index| Vague::of(&rope.base.members[stretch.place(index)])));
            }
        }
        fresh.extend(rope.strays.iter().copied().map(Vague::Number));
        Ok(fresh)
    }

    fn total_of_stretch(
        &mut self,
        own: Loop<'a>,
        pattern: &Pattern,
        base: &Rc<Base>,
        stretch: Stretch,
    ) -> Estimate<Option<i128>> {
        let step = stretch.step.unsigned_abs();
        let (skipped, offset) = (stretch.first / step, stretch.first % step);
        let count = (base.members.len() - offset).div_ceil(step);
        let tally = self.tally(own, &[Rc::clone(base)], [step as i128, offset as i128], count, &|this, round| {
            this.bind_pattern(pattern, Vague::of(&base.members[offset + round * step]))
        })?;
        Ok(tally.and_then(|tally| tally.total(skipped..skipped + stretch.count)))
    }

    /// Adds the rounds of `run` that read no changed member, and gives the numbers of the others; or else does nothing.
    pub(super) fn untouched_numbers(
        &mut self,
        own: Loop<'a>,
        slot: usize,
        run: Range<i128>,
        into: &mut Gathered,
    ) -> Estimate<Option<Vec<i128>>> {
        let count = usize::try_from(run.end - run.start).unwrap_or(0);
        let shape = self.shape(own);
        if count < FEW_ROUNDS || shape.windows.is_empty() {
            return Ok(None);
        }
        let Some((bases, touched)) = unless_unknown(self.touched(&shape, slot, &run))? else { return Ok(None) };
        let tally = self.tally(own, &bases, [run.start, run.end], count, &|this, round| {
            this.bind(slot, Vague::Number((run.start + round as i128).into()));
            Ok(())
        })?;
        let Some(tally) = tally else { return Ok(None) };
        let mut from = 0;
        for to in touched.iter().map(|number| (number - run.start) as usize).chain([count]) {
            self.add(Vague::Number(known(tally.total(from..to))?.into()), true, into)?;
            from = to + 1;
        }
        Ok(Some(touched))
    }

    /// The lists that the windows read, as they were, and in order the numbers of `run` for which one reads a change.
    fn touched(&mut self, shape: &Shape<'a>, slot: usize, run: &Range<i128>) -> Estimate<(Vec<Rc<Base>>, Vec<i128>)> {
        let (mut bases, mut touched) = (Vec::new(), Vec::new());
        for &(window, place) in &shape.windows {
            let Vague::List(rope) = self.data(&window.arguments[0])? else { return Err(Doubt::Unknown) };
            let mut place_for = |number: i128| {
                self.bind(slot, Vague::Number(number.into()));
                known(self.num(place)?.exact().and_then(|place| i64::try_from(place).ok()).map(i128::from))
            };
            let offset = place_for(0)?;
            let factor = known(Some(place_for(1)? - offset).filter(|&factor| factor != 0))?;
            let distances = known(rope.changed_places())?.into_iter().map(|changed| changed as i128 - offset);
            touched.extend(distances.filter(|distance| distance % factor == 0).map(|distance| distance / factor));
            bases.push(rope.base);
        }
        touched.retain(|number| run.contains(number));
        touched.sort_unstable();
        touched.dedup();
        Ok((bases, touched))
    }

    fn shape(&mut self, own: Loop<'a>) -> Rc<Shape<'a>> {
        Rc::clone(
            self.tables.shapes.entry(own.first).or_insert_with(|| Shape::of(own.item, own.first, own.inner).into()),
        )
    }

    /// The table of `count` rounds, which `bases` and `numbers` tell from all others of this loop.
    fn tally(
        &mut self,
        own: Loop<'a>,
        bases: &[Rc<Base>],
        numbers: [i128; 2],
        count: usize,
        bind: &dyn Fn(&mut Self, usize) -> Estimate<()>,
    ) -> Estimate<Option<Rc<Tally>>> {
        self.meter.tick(30)?;
        let shape = self.shape(own);
        let mut key =
            Key { first: own.first, bases: bases.iter().map(Rc::as_ptr).collect(), numbers: numbers.to_vec() };
        for &constant in &shape.constants {
            let value = unless_unknown(self.node(constant))?.and_then(|value| value.span()?.exact());
            let Some(value) = value else { return Ok(None) };
            key.numbers.push(value);
        }
        if let Some(tally) = self.tables.tallies.get(&key) {
            return Ok(tally.clone());
        }
        if self.tables.room.bytes() > MOST_TABLED_ROUNDS * Tally::BYTES_A_ROUND {
            self.tables.tallies.clear();
            self.tables.room.resize(0)?;
        }
        self.tables.room.grow((count as u64 + 8) * Tally::BYTES_A_ROUND)?;
        let outer_windows = self.tables.windows.len();
        self.tables.windows.extend(shape.windows.iter().map(|(window, _)| *window));
        let rounds = (0..count).map(|round| {
            let mut total = Gathered::Total(own.monoid, own.monoid.unit.into());
            self.meter.tick(2)?;
            bind(self, round)?;
            self.gather(own.item, own.inner, true, &mut total)?;
            known(if let Gathered::Total(_, total) = total { total.exact() } else { None })
        });
        let rounds = rounds.collect::<Estimate<Vec<i128>>>();
        self.tables.windows.truncate(outer_windows);
        let tally = unless_unknown(rounds)?.and_then(|rounds| Tally::new(own.monoid, &rounds)).map(Rc::new);
        self.tables.bases.extend_from_slice(bases);
        self.tables.tallies.insert(key, tally.clone());
        Ok(tally)
    }
}

fn unless_unknown<T>(estimate: Estimate<T>) -> Estimate<Option<T>> {
    match estimate {
        Err(Doubt::Unknown) => Ok(None),
        other => other.map(Some),
    }
}
