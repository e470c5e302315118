//! Finitely many parts, each listed after all that its moves leave. So play among them ends, and stays among them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Reservation, Stop};
use whowins_rules::{Error, Evaluator, Family, Int, Position};

use super::{Algebra, MisereLaw, Reach, Table, is_one_misere_game, nim};

/// What one entry of a list costs, beside its numbers.
const ENTRY_BYTES: u64 = 112;

/// Legal positions of one misère game, with their genera for as long as they are tame.
pub struct Roster {
    family: Family,
    evaluator: Evaluator,
    positions: Vec<Arc<[Int]>>,
    places: FxHashMap<Arc<[Int]>, u32>,
    /// It ends before the first position that is wild.
    codes: Vec<u32>,
    room: Reservation,
}

/// The values of some positions.
#[derive(Debug)]
pub struct Listed {
    values: FxHashMap<Arc<[Int]>, u32>,
    _room: Reservation,
}

impl Listed {
    /// The value of `position`, if it is one of them.
    pub fn at(&self, position: Position<'_>) -> Option<u32> {
        self.values.get(position.numbers()).copied()
    }

    /// All of them with their values, in no order.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (&[Int], u32)> {
        self.values.iter().map(|(numbers, &value)| (&numbers[..], value))
    }
}

fn bytes(numbers: &[Int]) -> u64 {
    ENTRY_BYTES + size_of_val(numbers) as u64 + numbers.iter().map(Int::heap_bytes).sum::<u64>()
}

impl Roster {
    /// An empty one; `None` unless `family` is one game whose sums are played under misère rules.
    pub fn new(family: &Family, budget: &Budget) -> Option<Roster> {
        is_one_misere_game(family).then(|| Roster {
            family: family.clone(),
            evaluator: Evaluator::new(family.first(), budget),
            positions: Vec::new(),
            places: FxHashMap::default(),
            codes: Vec::new(),
            room: budget.reservation(),
        })
    }

    /// The positions, in the order in which they were added.
    pub fn positions(&self) -> &[Arc<[Int]>] {
        &self.positions
    }

    /// Where `position` is among them.
    pub fn place(&self, position: Position<'_>) -> Option<usize> {
        self.places.get(position.numbers()).map(|&place| place as usize)
    }

    /// The codes of their genera, up to the first that is wild.
    pub fn codes(&self) -> &[u32] {
        &self.codes
    }

    /// Whether none is wild.
    pub fn is_tame(&self) -> bool {
        self.codes.len() == self.positions.len()
    }

    /// Adds a legal position, if it has all that its moves leave, and says whether it has the position now.
    pub fn add(&mut self, position: Position<'_>, budget: &Budget) -> Result<bool, Error> {
        let instance = self.family.first();
        if self.place(position).is_some()
            || position.numbers().len() != instance.width()
            || !instance.is_legal(position)
        {
            return Ok(self.place(position).is_some());
        }
        let code_of =
            |part: Position<'_>| Some(*self.codes.get(*self.places.get(part.numbers())? as usize).unwrap_or(&0));
        self.evaluator.set_budget(budget);
        let Some(options) = Algebra::Nim.options(&mut self.evaluator, position, code_of, budget)? else {
            return Ok(false);
        };
        let place = u32::try_from(self.positions.len()).map_err(|_| Stop::Memory)?;
        self.room.grow(bytes(position.numbers()))?;
        if self.is_tame() {
            self.codes.extend(nim::code(&options));
        }
        let numbers: Arc<[Int]> = position.numbers().into();
        self.places.insert(Arc::clone(&numbers), place);
        self.positions.push(numbers);
        Ok(true)
    }

    /// The law of misère Nim, for all sums of the positions before the first that is wild.
    pub fn tame_law(&self, budget: &Budget) -> Result<MisereLaw, Stop> {
        Ok(self.law(Algebra::Nim, self.listed(&self.codes, budget)?))
    }

    /// The law that the first positions have these `values`, for all their sums; `None` where that is false.
    pub fn claim(&self, algebra: Algebra, values: &[u32], budget: &Budget) -> Result<Option<MisereLaw>, Error> {
        let listed = self.listed(values, budget)?;
        let positions = self.positions.iter().take(values.len());
        let holds = algebra.follows_rules(self.family.first(), positions, |part| listed.at(part), budget)?;
        Ok(holds.then(|| self.law(algebra, listed)))
    }

    fn listed(&self, values: &[u32], budget: &Budget) -> Result<Listed, Stop> {
        budget.spend(5 * values.len() as u64)?;
        let entries = self.positions.iter().zip(values);
        let _room = budget.reserve(entries.clone().map(|(numbers, _)| bytes(numbers)).sum())?;
        Ok(Listed { values: entries.map(|(numbers, &value)| (Arc::clone(numbers), value)).collect(), _room })
    }

    fn law(&self, algebra: Algebra, listed: Listed) -> MisereLaw {
        MisereLaw::new(&self.family, Reach::Table(algebra, Table::Listed(listed)))
    }
}
