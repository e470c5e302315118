//! Reads a judge's input into cases, by the game's format.

use rustc_hash::FxHashMap;
use whowins_budget::{Budget, Meter, Reservation};
use whowins_rules::format::{Amount, Cases, Field, Slot};
use whowins_rules::{self as rules, Calculator, Diagnostic, Instance, Int, Overrides, ParamValue, Span};

use super::numbers::Numbers;
use whowins_engine::Fallible;
use whowins_rules::Setup;

pub(super) struct Case {
    /// Its entry in [`Input::params`].
    pub(super) params: usize,
    /// How many lists of inputs its sum has.
    pub(super) terms: usize,
    /// Where it starts in the text.
    offset: usize,
}

/// A whole input. Its numbers lie in one list, since there may be millions.
pub(super) struct Input<'a> {
    /// The distinct values of the params, in order of appearance.
    pub(super) params: Vec<Overrides>,
    pub(super) cases: Vec<Case>,
    pub(super) warnings: Vec<Diagnostic>,
    values: Vec<Int>,
    /// For each case and each input, the index in `values` of its value in the first term.
    firsts: Vec<usize>,
    /// For each input, the distance in `values` from one term to the next.
    strides: Vec<usize>,
    numbers: Numbers<'a>,
    room: Reservation,
}

impl Input<'_> {
    /// The inputs of one term of a case.
    pub(super) fn term(&self, case: usize, term: usize) -> impl Iterator<Item = &Int> {
        let firsts = &self.firsts[case * self.strides.len()..];
        self.strides.iter().zip(firsts).map(move |(stride, first)| &self.values[first + term * stride])
    }

    /// The line on which a case starts.
    pub(super) fn line(&self, case: usize) -> usize {
        self.numbers.line(self.cases[case].offset)
    }
}

struct Reader<'a> {
    game: &'a rules::Game,
    input: Input<'a>,
    known_params: FxHashMap<Overrides, usize>,
    /// Whether a param was read since the last case.
    params_changed: bool,
    overrides: Overrides,
    firsts: Vec<usize>,
    terms: usize,
    /// The single numbers that were read last, with their places.
    singles: FxHashMap<Slot, (Int, Span)>,
    all_zero: bool,
    in_cases: bool,
    meter: Meter,
}

pub(super) fn read<'a>(setup: &'a Setup, bytes: &'a [u8], budget: &Budget) -> Fallible<Input<'a>> {
    let width = setup.game.inputs.len();
    let mut room = budget.reservation();
    let numbers = Numbers::new(bytes, &mut room)?;
    let input = Input {
        params: Vec::new(),
        cases: Vec::new(),
        warnings: Vec::new(),
        values: Vec::new(),
        firsts: Vec::new(),
        strides: vec![0; width],
        numbers,
        room,
    };
    let mut reader = Reader {
        game: &setup.game,
        input,
        known_params: FxHashMap::default(),
        params_changed: true,
        overrides: setup.overrides.clone(),
        firsts: vec![0; width],
        terms: 1,
        singles: FxHashMap::default(),
        all_zero: false,
        in_cases: false,
        meter: budget.meter(),
    };
    reader.fields(&setup.game.format.header)?;
    reader.in_cases = true;
    reader.cases(setup)?;
    let mut input = reader.input;
    if !input.numbers.is_done() {
        let left = input.numbers.left();
        let message = format!(
            "the last case is over, so {left} more {} ignored",
            if left == 1 { "item is" } else { "items are" }
        );
        let hint = "check that the `read` and `cases` lines match the input";
        input.warnings.push(input.numbers.blame(input.numbers.ahead(), message).hint(hint));
    } else if input.cases.is_empty() {
        input.warnings.push(Diagnostic::new("the input holds no case"));
    }
    Ok(input)
}

impl Reader<'_> {
    fn cases(&mut self, setup: &Setup) -> Fallible<()> {
        let format = &self.game.format;
        match &format.cases {
            Cases::Counted(amount) => {
                let singles = format.fields.iter().filter(|field| matches!(field, Field::Skip | Field::Number(_)));
                for _ in 0..self.amount(amount, singles.count())? {
                    let offset = self.case()?;
                    self.keep(offset)?;
                }
            }
            Cases::UntilZero | Cases::UntilEof => {
                let until_zero = format.cases == Cases::UntilZero;
                while !self.input.numbers.is_done() {
                    if until_zero && self.input.numbers.at_lone_zero() {
                        self.input.numbers.next(String::new)?;
                        break;
                    }
                    let offset = self.case()?;
                    if until_zero && self.all_zero {
                        break;
                    }
                    self.keep(offset)?;
                    // A case that reads nothing would repeat for ever.
                    if self.input.numbers.ahead().start == offset {
                        break;
                    }
                }
            }
            Cases::Each(index, set) => {
                let budget = self.meter.budget();
                let instance = Instance::new(&setup.game, &self.overrides, budget)?;
                let slots = (0..self.firsts.len()).map(Slot::Input).chain((0..format.counts.len()).map(Slot::Count));
                let known = |slot| self.singles.get(&slot).map_or(Int::ZERO, |read| read.0.clone());
                let variables: Vec<Int> = slots.map(known).collect();
                let members = Calculator::new(instance.params(), budget).at(&variables).set(set);
                let members = members.map_err(|cause| cause.map_input(|cause| cause.within(&self.game.source)))?;
                if format.fields.is_empty() {
                    let count = members.count().to_usize().unwrap_or(usize::MAX);
                    self.input.room.make_room(&mut self.input.cases, count)?;
                }
                for member in members.iter() {
                    self.firsts[*index] = self.store(member)?;
                    let offset = self.case()?;
                    self.keep(offset)?;
                }
            }
        }
        Ok(())
    }

    /// Reads one case's fields, and gives the place where they start.
    fn case(&mut self) -> Fallible<usize> {
        let offset = self.input.numbers.ahead().start;
        self.all_zero = true;
        self.fields(&self.game.format.fields)?;
        Ok(offset)
    }

    fn keep(&mut self, offset: usize) -> Fallible<()> {
        self.meter.tick(4)?;
        let input = &mut self.input;
        let params = match input.cases.last() {
            Some(last) if !self.params_changed => last.params,
            _ => match self.known_params.get(&self.overrides) {
                Some(&known) => known,
                None => {
                    input.room.grow(2 * (64 + size_of_val(&self.overrides[..]) as u64))?;
                    input.params.push(self.overrides.clone());
                    self.known_params.insert(self.overrides.clone(), input.params.len() - 1);
                    input.params.len() - 1
                }
            },
        };
        self.params_changed = false;
        let offset = if self.game.format.fields.is_empty() { 0 } else { offset };
        input.room.push(&mut input.cases, Case { params, terms: self.terms, offset })?;
        input.room.make_room(&mut input.firsts, self.firsts.len())?;
        input.firsts.extend_from_slice(&self.firsts);
        Ok(())
    }

    fn store(&mut self, value: Int) -> Fallible<usize> {
        self.input.room.push(&mut self.input.values, value)?;
        Ok(self.input.values.len() - 1)
    }

    /// Reads the number for `slot`, or one to skip; `item` is its place in a list and the list's length.
    fn number(&mut self, slot: Option<Slot>, item: Option<(usize, usize)>) -> Fallible<Int> {
        self.meter.tick(2)?;
        let game = self.game;
        let case = self.in_cases.then_some(self.input.cases.len() + 1);
        let wanted = || {
            let name = slot.map_or("a number".to_owned(), |slot| format!("`{}`", game.slot_name(slot)));
            let item = item.map(|(index, count)| format!(" ({} of {count})", index + 1)).unwrap_or_default();
            name + &item + &case.map(|case| format!(" of case {case}")).unwrap_or_default()
        };
        let numbers = &mut self.input.numbers;
        let value = numbers.next(wanted)?;
        // Reading a long number takes quadratic time.
        let words = value.bits() / 64;
        self.meter.tick(words * words / 16)?;
        self.input.room.grow(value.heap_bytes())?;
        if value.is_negative() && matches!(slot, Some(Slot::Input(_) | Slot::Count(_))) {
            let message = format!("{} is negative", wanted());
            return Err(numbers.blame(numbers.last, message).hint("inputs and counts are natural numbers").into());
        }
        self.all_zero &= value.is_zero();
        Ok(value)
    }

    /// How many items there are, each of at least `width` numbers. A count is checked before anything rests on it.
    fn amount(&self, amount: &Amount, width: usize) -> Fallible<usize> {
        let (slot, numbers) = match amount {
            Amount::Fixed(count) => return Ok(count.to_usize().unwrap_or(usize::MAX)),
            Amount::Read(slot) => (slot, &self.input.numbers),
        };
        let (count, span) = &self.singles[slot];
        let size = count.to_usize().unwrap_or(usize::MAX);
        let fault = if count.is_negative() {
            "which is negative".to_owned()
        } else if size.saturating_mul(width) > numbers.most_left() + 1000 {
            format!("but only {} numbers are left", numbers.left())
        } else {
            return Ok(size);
        };
        let message = format!("the count `{}` is {}, {fault}", self.game.slot_name(*slot), count.brief());
        Err(numbers.blame(*span, message).hint("check that the `read` and `cases` lines match the input").into())
    }

    fn set_param(&mut self, index: usize, value: ParamValue) {
        self.overrides[index] = Some(value);
        self.params_changed = true;
    }

    fn fields(&mut self, fields: &[Field]) -> Fallible<()> {
        for field in fields {
            match field {
                Field::Skip => drop(self.number(None, None)?),
                Field::Number(slot) => {
                    let value = self.number(Some(*slot), None)?;
                    self.singles.insert(*slot, (value.clone(), self.input.numbers.last));
                    match *slot {
                        Slot::Param(index) => self.set_param(index, ParamValue::Number(value)),
                        Slot::Input(index) => self.firsts[index] = self.store(value)?,
                        Slot::Count(_) => {}
                    }
                }
                Field::Members(index, amount) => {
                    let count = self.amount(amount, 1)?;
                    let mut members = Vec::new();
                    for item in 0..count {
                        members.push(self.number(Some(Slot::Param(*index)), Some((item, count)))?);
                        self.input.room.grow(3 * size_of::<Int>() as u64)?;
                    }
                    self.set_param(*index, ParamValue::Set(members.into_iter().collect()));
                }
                Field::Parts(inputs, amount) => {
                    self.terms = self.amount(amount, inputs.len())?;
                    for (place, &input) in inputs.iter().enumerate() {
                        self.firsts[input] = self.input.values.len() + place;
                        self.input.strides[input] = inputs.len();
                    }
                    for item in 0..self.terms {
                        for &input in inputs {
                            let value = self.number(Some(Slot::Input(input)), Some((item, self.terms)))?;
                            self.store(value)?;
                        }
                    }
                }
            }
        }
        Ok(())
    }
}
