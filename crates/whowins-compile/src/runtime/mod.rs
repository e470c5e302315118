//! The routines that programs call, and the memory that those keep.

mod choices;
mod heap;
mod index;
mod interner;

use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Meter, Reservation};
use whowins_machine::{Host, Memory, Op, Width};
use whowins_rules::{Calculator, Data, Datum, Function, Int, Span};

use crate::Refusal;
use crate::builder::{Array, Range};
pub(crate) use heap::{FIELD_BITS, Kind, MOST_WORDS, word_of};
use heap::{Heap, places_of, reference};
use index::Index;
use interner::Interner;
pub(crate) use interner::MOST_ID;

/// The operations of the machine in one step of a budget.
pub(crate) const OPERATIONS_A_STEP: u64 = 24;

/// The key of a text of up to so many such characters is their codes as digits after -2, which no other value has.
pub(crate) const SHORT_TEXT: usize = 7;
pub(crate) const SHORT_CODES: Range = Range::words(0, 255);

pub(crate) const HEAP: Array = Array { memory: Memory::Growing(false), width: Width::Bits64, base: 0 };
pub(crate) const MOVES: Array = Array { memory: Memory::Growing(true), width: Width::Bits64, base: 0 };

/// What a program can call, with its arguments. Those from `Allocate` on put something on the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Routine {
    /// `(operations)`: pays for them, and gives 0.
    Spend,
    /// `(words)`: makes room for so many words of moves, and gives how many there is room for.
    MakeRoom,
    /// `()`: the top of the heap.
    Top,
    /// `(top)`: gives back all above it, and gives it again.
    Release,
    /// `(base, exponent)`.
    Power,
    /// `(a, b)`.
    Gcd,
    /// `(a, base)`.
    Zeros,
    /// `(a)`.
    Isqrt,
    /// `()`: how many words are pending.
    Pending,
    /// `(word)`: makes it pending.
    Push,
    /// `(count, index)`: makes an index of the pairs that are pending after the first `count` words.
    BuildIndex,
    /// `(a, b)`: -1, 0 or 1.
    Compare,
    /// `(value)`: its number.
    Intern,
    /// `(text)`: its key in an index.
    TextKey,
    /// `(len)`: the address of so many new words.
    Allocate,
    /// `(count, kind)`: the words that are pending after the first `count`.
    Collect,
    /// `(a, b)`.
    Concat,
    /// `(list, keeps repeats)`.
    Sort,
    /// `(number)`: the value that has it.
    Unpack,
    /// `(index, key)`: the list of its places.
    LookUp,
    /// `(list, least length, greatest length)`.
    Subsets,
    /// `(choices)`.
    Product,
    /// `(escape, arguments)`: what the plain calculator makes of them.
    Escape,
}

impl Routine {
    const ALL: [Routine; 23] = {
        use Routine::*;
        [
            Spend, MakeRoom, Top, Release, Power, Gcd, Zeros, Isqrt, Pending, Push, BuildIndex, Compare, Intern,
            TextKey, Allocate, Collect, Concat, Sort, Unpack, LookUp, Subsets, Product, Escape,
        ]
    };

    pub fn is_allocation(op: &Op) -> bool {
        matches!(op, Op::Call { routine, .. } if *routine >= Routine::Allocate as u32)
    }
}

/// Work that is left to the plain calculator.
#[derive(Clone)]
pub(crate) enum Escape {
    /// A function, with those of its arguments that are known.
    Function(Function, Vec<Option<Datum>>),
    /// An expression whose variables are the arguments.
    Expression(Data),
}

pub(crate) struct Runtime {
    heap: Heap,
    pub moves: Vec<i64>,
    /// The members of the lists that are being made.
    pending: Vec<i64>,
    interner: Interner,
    indexes: FxHashMap<i64, Index>,
    pub escapes: Vec<Escape>,
    /// Made when it is first needed under a budget.
    calculator: Option<Calculator>,
    pub meter: Meter,
    memory: Reservation,
    /// Why the last run was ended.
    pub refusal: Refusal,
}

impl Runtime {
    pub fn new(budget: &Budget) -> Runtime {
        Runtime {
            heap: Heap::new(budget),
            moves: Vec::new(),
            pending: Vec::new(),
            interner: Interner::new(budget),
            indexes: FxHashMap::default(),
            escapes: Vec::new(),
            calculator: None,
            meter: budget.meter(),
            memory: budget.reservation(),
            refusal: Refusal::Unsure,
        }
    }

    pub fn set_budget(&mut self, budget: &Budget) {
        self.calculator = None;
        self.meter = budget.meter();
    }

    /// Gives back what the last run made.
    #[inline]
    pub fn clear(&mut self) {
        self.heap.top = 0;
        self.pending.clear();
    }

    /// The bytes of the longest value that has a number.
    pub fn longest_value(&self) -> usize {
        self.interner.longest
    }

    /// The number of a list, a text or a tuple.
    pub fn intern(&mut self, datum: &Datum) -> Result<i64, Refusal> {
        self.clear();
        let value = self.heap.write(datum)?;
        self.run(Routine::Intern, [value, 0, 0])
    }

    fn escape(&mut self, escape: usize, arguments: i64) -> Result<i64, Refusal> {
        let mut room = self.meter.budget().reservation();
        let given = self.heap.read(arguments, &mut room)?;
        let mut given = given.as_list().into_iter().flat_map(|given| given.values());
        let calculator = self.calculator.get_or_insert_with(|| Calculator::new(&[], self.meter.budget()));
        let result = match &self.escapes[escape] {
            Escape::Expression(expression) => calculator.at_values(given).data(expression)?,
            Escape::Function(function, known) => {
                let all: Vec<Datum> = known.iter().filter_map(|known| known.clone().or_else(|| given.next())).collect();
                calculator.apply(*function, &all, Span::default())?
            }
        };
        let before = self.heap.top;
        let word = self.heap.write(&result)?;
        self.meter.tick(room.bytes() / 64 + (self.heap.top - before) as u64)?;
        Ok(word)
    }

    #[inline]
    fn run(&mut self, routine: Routine, [a, b, c]: [i64; 3]) -> Result<i64, Refusal> {
        Ok(match routine {
            Routine::Spend => self.meter.tick(a as u64 / OPERATIONS_A_STEP).map(|()| 0)?,
            Routine::MakeRoom => {
                let more = (a as usize).saturating_sub(self.moves.len());
                self.memory.make_room(&mut self.moves, more)?;
                self.moves.resize(self.moves.capacity(), 0);
                self.moves.len() as i64
            }
            Routine::Top => self.heap.top as i64,
            Routine::Release => {
                self.heap.top = a as usize;
                a
            }
            Routine::Power => {
                // For 0, 1 and -1 only the exponent's parity matters, and any other base overflows.
                let exponent = if b > 64 { 64 + b % 2 } else { b };
                word_of(&a.checked_pow(exponent as u32).ok_or(Refusal::Unsure)?.into())?
            }
            Routine::Gcd => {
                self.meter.tick(4)?;
                word_of(&Int::from(a).gcd(&b.into()))?
            }
            Routine::Zeros => {
                self.meter.tick(4)?;
                Int::from(a).zeros(&b.into()) as i64
            }
            Routine::Isqrt => a.max(0).isqrt(),
            Routine::Pending => self.pending.len() as i64,
            Routine::Push => self.memory.push(&mut self.pending, a).map(|()| 0)?,
            Routine::BuildIndex => {
                let pairs = self.pending[a as usize..].as_chunks_mut().0;
                self.meter.tick(pairs.len() as u64)?;
                self.indexes.insert(b, Index::new(pairs, &mut self.memory)?);
                self.pending.truncate(a as usize);
                0
            }
            Routine::Compare => {
                let mut looked_at = 0;
                let order = heap::compare(&self.heap.words, a, b, &mut looked_at);
                self.meter.tick(looked_at / 4)?;
                order as i64
            }
            Routine::TextKey
                if let codes = self.heap.members(a)
                    && codes.len() <= SHORT_TEXT
                    && codes.iter().all(|code| SHORT_CODES.contains(code)) =>
            {
                codes.iter().fold(-2, |key, code| key * SHORT_CODES.count() + code)
            }
            Routine::Intern | Routine::TextKey => {
                let (id, bytes) = self.interner.intern(a, &self.heap)?;
                self.meter.tick(3 + bytes as u64 / 8)?;
                id
            }
            Routine::Allocate => self.heap.allocate(usize::try_from(a).unwrap_or(usize::MAX))?.start as i64,
            Routine::Collect => {
                let places = self.heap.allocate(self.pending.len() - a as usize)?;
                self.heap.words[places.clone()].copy_from_slice(&self.pending[a as usize..]);
                self.pending.truncate(a as usize);
                reference(Kind::ALL[b as usize], places)
            }
            Routine::Concat => {
                let whole = self.heap.concat(a, b)?;
                self.meter.tick(1 + places_of(whole).len() as u64 / 32)?;
                whole
            }
            Routine::Sort => self.heap.sorted(a, b != 0, &mut self.meter)?,
            Routine::Unpack => {
                let before = self.heap.top;
                let value = self.interner.unpack(a, &mut self.heap)?;
                self.meter.tick(1 + (self.heap.top - before) as u64 / 8)?;
                value
            }
            Routine::LookUp => {
                let found = self.indexes.get(&a).ok_or(Refusal::Unsure)?.places(b);
                let places = self.heap.allocate(found.len())?;
                self.heap.words[places.clone()].iter_mut().zip(found).for_each(|(word, &place)| *word = place.into());
                self.meter.tick(1 + found.len() as u64 / 16)?;
                reference(Kind::List, places)
            }
            Routine::Subsets => self.heap.subsets(a, b, c, &mut self.meter)?,
            Routine::Product => self.heap.product(a, &mut self.meter)?,
            Routine::Escape => self.escape(a as usize, b)?,
        })
    }
}

impl Host for Runtime {
    #[inline]
    fn call(&mut self, routine: u32, arguments: [i64; 3]) -> Option<i64> {
        self.run(Routine::ALL[routine as usize], arguments).map_err(|refusal| self.refusal = refusal).ok()
    }

    #[inline]
    fn memories(&mut self) -> [&mut [i64]; 2] {
        [&mut self.heap.words, &mut self.moves]
    }
}
