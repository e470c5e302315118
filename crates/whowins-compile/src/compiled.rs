//! A game that is compiled for the positions around a start.

use std::sync::Arc;

use whowins_budget::{Budget, Meter};
use whowins_machine::{Fault, Machine, Mode};
use whowins_rules::{Datum, Instance, Position};

use crate::Refusal;
use crate::builder::{NUMBERS, Range};
use crate::expand::{self, KeyShape, Keys};
use crate::forms::{Form, Rank};
use crate::region::{self, Region};
use crate::runtime::{OPERATIONS_A_STEP, Runtime, word_of};
use crate::sweep::{self, Goal, Plan, Table};
use crate::workshop::{Complaint, Workshop};

/// What a call of a program costs, in operations of the machine.
const CALL: u64 = 24;

/// What earlier tries have shown about a game, so that later starts need not repeat them.
#[derive(Clone, Debug)]
pub struct Preferences {
    /// For each state variable, the best form that is worth a try.
    ranks: Vec<Rank>,
    mode: Mode,
}

impl Preferences {
    /// Every form is worth a try.
    pub fn new(instance: &Instance, mode: Mode) -> Preferences {
        Preferences { ranks: vec![Rank::Slice; instance.width()], mode }
    }

    /// From now on, only forms that every start has.
    pub fn suit_all_starts(&mut self) {
        self.ranks.fill(Rank::Interned);
    }
}

/// What the rules say of one position.
pub enum Expansion {
    /// Play is over, with this lead for the player to move.
    Over(i64),
    /// Its moves, of which there is at least one, end at this word of [`Compiled::moves`].
    Moves(usize),
}

struct Lister {
    machine: Machine,
    /// Where the words that it exchanges begin.
    exchange: usize,
}

/// The programs for one region, each written when it is first needed.
pub struct Compiled {
    shop: Workshop,
    mode: Mode,
    /// The box around the starts so far.
    starts: Vec<Range>,
    region: Region,
    plan: Option<Plan>,
    keys: Keys,
    lister: Option<Lister>,
    /// A bound on the size of each gain.
    most_gain: i64,
}

fn values_at(instance: &Instance, position: Position<'_>) -> Vec<Datum> {
    let game = instance.game();
    game.values(position).into_iter().chain(game.turn(position).map(Datum::from)).collect()
}

fn locate(shop: &mut Workshop, values: &[Datum], coordinates: &mut Vec<i64>) -> Result<bool, Refusal> {
    coordinates.clear();
    for (form, value) in Arc::clone(&shop.forms).iter().zip(values) {
        if !form.locate(value, shop, coordinates)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A region around some starts, how it can be swept, and a bound on the size of each gain there.
fn planned(starts: &[Range], shop: &mut Workshop) -> Result<(Region, Option<Plan>, i64), Refusal> {
    let (region, survey) = Region::find(starts, shop)?;
    let is_interned = shop.forms.iter().any(|form| matches!(form, Form::Interned));
    let plan = Plan::new(&region, &survey, shop.instance.rules().is_scoring()).filter(|_| !is_interned);
    Ok((region, plan, survey.gains.high.max(-survey.gains.low)))
}

fn refusal(fault: Fault, runtime: &Runtime) -> Refusal {
    debug_assert_eq!(fault, Fault::Stopped, "a program checks its own indices");
    if fault == Fault::Stopped { runtime.refusal } else { Refusal::Unsure }
}

impl Compiled {
    /// Finds the forms and the region for a legal start.
    pub fn new(
        instance: &Instance,
        start: Position<'_>,
        preferences: &mut Preferences,
        budget: &Budget,
    ) -> Result<Compiled, Refusal> {
        let values = values_at(instance, start);
        let mut shop = Workshop::new(instance, budget);
        shop.runtime.meter.tick(start.numbers().len() as u64)?;
        let form = |(value, &rank)| Form::of(value, rank, &mut shop);
        let mut forms: Vec<Form> = values.iter().zip(&preferences.ranks).map(form).collect::<Result<_, _>>()?;
        let mut coordinates = Vec::new();
        loop {
            shop.forms = forms.clone().into();
            locate(&mut shop, &values, &mut coordinates)?;
            let starts: Vec<Range> =
                coordinates.iter().map(|&coordinate| Range::words(coordinate, coordinate)).collect();
            match (planned(&starts, &mut shop), shop.complaint.take()) {
                (Ok((region, plan, most_gain)), _) => {
                    let keys = Keys::of(&region);
                    return Ok(Compiled {
                        shop,
                        mode: preferences.mode,
                        starts,
                        region,
                        plan,
                        keys,
                        lister: None,
                        most_gain,
                    });
                }
                (Err(Refusal::Unsure), Some(Complaint::TooLong)) if shop.may_unroll => shop.may_unroll = false,
                (Err(Refusal::Unsure), Some(complaint)) => {
                    let variable = match complaint {
                        Complaint::Misfit(variable) => Some(variable),
                        Complaint::TooLong => forms.iter().position(|form| matches!(form, Form::Cells(_))),
                    };
                    let variable = variable.ok_or(Refusal::Unsure)?;
                    let rank = forms[variable].next_rank().ok_or(Refusal::Unsure)?;
                    forms[variable] = Form::of(&values[variable], rank, &mut shop)?;
                    shop.may_unroll = true;
                    // Whether cells do depends on the lengths, which the next start need not share.
                    if rank < Rank::Interned {
                        preferences.ranks[variable] = rank;
                    }
                }
                (Err(refusal), _) => return Err(refusal),
            }
        }
    }

    /// Spends `budget` from now on.
    pub fn set_budget(&mut self, budget: &Budget) {
        self.shop.runtime.set_budget(budget);
    }

    /// The meter of that budget.
    #[inline]
    pub fn meter(&mut self) -> &mut Meter {
        &mut self.shop.runtime.meter
    }

    /// Sets the coordinates of a legal position, and says whether it has the forms.
    pub fn locate(
        &mut self,
        position: Position<'_>,
        coordinates: &mut Vec<i64>,
        budget: &Budget,
    ) -> Result<bool, Refusal> {
        if self.shop.forms.iter().all(|form| matches!(form, Form::Number)) {
            coordinates.clear();
            position.numbers().iter().try_for_each(|number| word_of(number).map(|word| coordinates.push(word)))?;
            return Ok(true);
        }
        self.set_budget(budget);
        self.meter().tick(position.numbers().len() as u64)?;
        let values = values_at(&self.shop.instance, position);
        locate(&mut self.shop, &values, coordinates)
    }

    /// Whether the region holds these coordinates.
    pub fn contains(&self, coordinates: &[i64]) -> bool {
        self.region.contains(coordinates)
    }

    /// Whether play from these coordinates of the region surely stays inside it.
    pub fn confines(&self, coordinates: &[i64]) -> bool {
        self.region.is_closed
            || self.starts.iter().zip(coordinates).all(|(start, coordinate)| start.contains(coordinate))
    }

    /// Finds a region that also holds these coordinates, with as much room again, so that growing questions need few
    /// regions. All earlier keys lose their meaning.
    pub fn make_room_for(&mut self, coordinates: &[i64]) -> Result<(), Refusal> {
        let mut starts = self.starts.clone();
        let sides = self.region.sides.iter().zip(region::limits(&self.shop));
        for ((start, &coordinate), (side, limit)) in starts.iter_mut().zip(coordinates).zip(sides) {
            let side = if self.region.is_closed { *side } else { *start };
            let room = side.count().min(NUMBERS.high);
            let low = if coordinate < side.low { coordinate.min(side.low - room) } else { coordinate };
            let high = if coordinate > side.high { coordinate.max(side.high + room) } else { coordinate };
            *start = start.hull(&Range::words(low, high).meet(&limit));
        }
        (self.region, self.plan, self.most_gain) = planned(&starts, &mut self.shop)?;
        (self.starts, self.keys, self.lister) = (starts, Keys::of(&self.region), None);
        Ok(())
    }

    /// Whether play may go on through ever new positions.
    pub fn may_be_endless(&self) -> bool {
        self.plan.is_none() && (self.region.sides.iter().any(|&side| region::is_open(side)) || self.longest_value() > 0)
    }

    /// The bytes of the longest list or text that is held as packed bytes.
    pub fn longest_value(&self) -> usize {
        self.shop.runtime.longest_value()
    }

    /// A bound on the size of each gain.
    pub fn most_gain(&self) -> i64 {
        self.most_gain
    }

    /// How the region can be swept, if it can.
    pub fn plan(&self) -> Option<&Plan> {
        self.plan.as_ref()
    }

    /// Values the region. Unless it `keeps_all`, the table may hold only the positions near `start`.
    pub fn sweep(&mut self, goal: Goal, start: &[i64], keeps_all: bool) -> Result<Table, Refusal> {
        let (plan, shop) = (self.plan.as_ref().ok_or(Refusal::Unsure)?, &mut self.shop);
        let mut table = Table::new(&self.region, plan, goal, start, keeps_all, shop.runtime.meter.budget())?;
        let mut machine = Machine::new(sweep::program(&table, plan, goal, shop)?, self.mode);
        machine.expect(plan.positions.saturating_mul(machine.program().ops.len() as u64 * plan.rounds));
        shop.runtime.clear();
        let work = machine.run([&mut shop.store.words, &mut table.words], &mut shop.runtime);
        // The table is paid for when the next work is, so that it is not lost to a budget that it has just used up.
        let work = work.map_err(|fault| refusal(fault, &shop.runtime))?;
        let _ = shop.runtime.meter.tick(work as u64 / OPERATIONS_A_STEP);
        Ok(table)
    }

    /// How long keys are.
    pub fn key_shape(&self) -> KeyShape {
        self.keys.shape
    }

    /// Sets `key` to that of some coordinates of the region.
    pub fn pack(&self, coordinates: &[i64], key: &mut Vec<i64>) {
        self.keys.pack(coordinates, key);
    }

    #[cold]
    fn write_lister(&mut self) -> Result<Lister, Refusal> {
        let (program, exchange) = expand::program(&self.region, &self.keys, &mut self.shop)?;
        let machine = Machine::new(program, self.mode);
        machine.expect(self.shop.index_work);
        Ok(Lister { machine, exchange: exchange.base as usize })
    }

    /// Lists the moves of a position from the word `at` of [`Compiled::moves`] on: for each a key and a
    /// [`Note`](crate::Note). One move may come more than once.
    #[inline]
    pub fn expand(&mut self, key: &[i64], at: usize) -> Result<Expansion, Refusal> {
        if self.lister.is_none() {
            self.lister = Some(self.write_lister()?);
        }
        let Lister { machine, exchange } = self.lister.as_mut().ok_or(Refusal::Unsure)?;
        let Workshop { store, runtime, .. } = &mut self.shop;
        let words = &mut store.words[*exchange..];
        (words[expand::CURSOR], words[expand::ROOM]) = (at as i64, runtime.moves.len() as i64);
        words[expand::KEY..].iter_mut().zip(key).for_each(|(word, key)| *word = *key);
        runtime.clear();
        let exit = machine.run([&mut store.words, &mut []], runtime).map_err(|fault| refusal(fault, runtime))?;
        let words = &store.words[*exchange..];
        runtime
            .meter
            .tick((words[expand::WORK] as u64 + machine.program().ops.len() as u64 + CALL) / OPERATIONS_A_STEP)?;
        match exit {
            expand::FAILED => Err(Refusal::Unsure),
            expand::OVER => Ok(Expansion::Over(words[expand::LEAD])),
            end => Ok(Expansion::Moves(end as usize)),
        }
    }

    /// The words that moves are listed in. A search may use them as its stack.
    #[inline]
    pub fn moves(&mut self) -> &mut [i64] {
        &mut self.shop.runtime.moves
    }

    /// The same, and the meter.
    #[inline]
    pub fn moves_and_meter(&mut self) -> (&[i64], &mut Meter) {
        (&self.shop.runtime.moves, &mut self.shop.runtime.meter)
    }

    /// For a note: the forms, and the shortcuts that the code takes.
    pub fn in_words(&self) -> String {
        let named = self.shop.instance.game().state.iter().zip(&*self.shop.forms);
        let forms = named.filter_map(|(variable, form)| Some(format!("; `{}` is {}", variable.name, form.in_words()?)));
        forms.chain(self.shop.shortcuts.iter().map(|shortcut| format!("; with {shortcut}"))).collect()
    }
}
