//! What is written for a case, and what stands between the answers.

use std::fmt::Write;
use std::ops::ControlFlow;

use whowins_budget::{Meter, Reservation, Stop};
use whowins_engine::Fallible;
use whowins_rules::{Calculator, Datum, Game, Int, Outcome, Type};

use crate::compare::{Choice, Expected};

/// What the allocator takes for a string, beside its bytes.
const STRING_BYTES: usize = 32;

/// Whether the word for `outcome` holds the case's number. A player's name never does.
pub fn is_numbered(game: &Game, outcome: Outcome) -> bool {
    game.format.words[outcome as usize].as_ref().is_some_and(|word| word.contains("{case}"))
}

/// The word for a result of the player `starter`, in the case of that number.
pub(crate) fn word(game: &Game, starter: usize, outcome: Outcome, number: usize) -> std::borrow::Cow<'_, str> {
    let word = game.verdict_for(starter, outcome);
    if is_numbered(game, outcome) { word.replace("{case}", &number.to_string()).into() } else { word.into() }
}

/// The answers to some cases, one after another. Each is a run of whole lines, which may be empty.
pub(crate) struct Transcript {
    text: String,
    ends: Vec<usize>,
    /// The lines that others may stand for, in order.
    choices: Vec<Choice>,
    /// Whether the open line has an item.
    has_item: bool,
    room: Reservation,
}

impl Transcript {
    pub(crate) fn new(room: Reservation) -> Transcript {
        Transcript { text: String::new(), ends: Vec::new(), choices: Vec::new(), has_item: false, room }
    }

    /// How many answers are complete.
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.text.len()
    }

    fn start(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |earlier| self.ends[earlier])
    }

    /// One answer without its last line break; `None` where it has no line.
    pub(crate) fn answer(&self, index: usize) -> Option<&str> {
        self.text[self.start(index)..self.ends[index]].strip_suffix('\n')
    }

    /// Adds one answer to `output`, without its last line break. Its choices go with it, so this is done once.
    pub(crate) fn move_answer(
        &mut self,
        index: usize,
        output: &mut Expected,
        room: &mut Reservation,
    ) -> Result<(), Stop> {
        let (start, offset) = (self.start(index), output.text.len());
        output.text += self.answer(index).unwrap_or_default();
        let [first, last] =
            [start, self.ends[index]].map(|at| self.choices.partition_point(|own| own.place.start < at));
        for Choice { place, others } in &mut self.choices[first..last] {
            let place = place.start - start + offset..place.end - start + offset;
            room.push(&mut output.choices, Choice { place, others: std::mem::take(others) })?;
        }
        Ok(())
    }

    /// Makes the open line, which starts at `start`, one that may stand for the line before. That starts at `first`.
    fn end_other_line(&mut self, first: usize, start: usize) -> Result<(), Stop> {
        self.has_item = false;
        self.room.grow((self.text.len() - start + STRING_BYTES) as u64)?;
        let line = self.text.split_off(start);
        if self.choices.last().is_none_or(|choice| choice.place.start != first) {
            self.room.push(&mut self.choices, Choice { place: first..start - 1, others: Vec::new() })?;
        }
        self.choices.last_mut().map_or(Ok(()), |choice| self.room.push(&mut choice.others, line))
    }

    /// Drops what there is of an answer that was not completed.
    pub(crate) fn begin_answer(&mut self) {
        self.text.truncate(self.ends.last().copied().unwrap_or(0));
        self.choices.truncate(self.choices.partition_point(|choice| choice.place.start < self.text.len()));
        self.has_item = false;
    }

    pub(crate) fn end_answer(&mut self) -> Result<(), Stop> {
        self.room.push(&mut self.ends, self.text.len())
    }

    /// Pays for `more` bytes before they are written.
    fn make_room(&mut self, more: usize) -> Result<(), Stop> {
        let (length, capacity) = (self.text.len(), self.text.capacity());
        if capacity - length >= more {
            return Ok(());
        }
        let wanted = (length + more).max(capacity + capacity / 2);
        self.room.grow((wanted - capacity) as u64)?;
        self.text.try_reserve_exact(wanted - length).map_err(|_| Stop::Memory)
    }

    /// Makes way for an item of at most `bytes`.
    fn begin_item(&mut self, bytes: usize) -> Result<(), Stop> {
        self.make_room(bytes + 2)?;
        if std::mem::replace(&mut self.has_item, true) {
            self.text.push(' ');
        }
        Ok(())
    }

    fn item(&mut self, item: &str) -> Result<(), Stop> {
        self.begin_item(item.len()).map(|()| self.text.push_str(item))
    }

    fn end_line(&mut self) -> Result<(), Stop> {
        self.has_item = false;
        self.make_room(1).map(|()| self.text.push('\n'))
    }

    /// Writes the line that `say` gives.
    pub(crate) fn say(&mut self, game: &Game, starter: usize, outcome: Outcome, number: usize) -> Result<(), Stop> {
        self.item(&word(game, starter, outcome, number))?;
        self.end_line()
    }

    /// Writes the lines of the format's `print`s. With `lists_choices`, the further lines of a `print one of` are kept.
    pub(crate) fn prints(
        &mut self,
        game: &Game,
        calculator: &mut Calculator,
        lists_choices: bool,
        meter: &mut Meter,
    ) -> Fallible<()> {
        for print in &game.format.prints {
            let first = self.text.len();
            let line = &mut |calculator: &mut Calculator| {
                let start = self.text.len();
                for (kind, item) in &print.items {
                    self.print(game, kind, &calculator.data(item)?, meter)?;
                }
                if print.is_choice && start > first {
                    self.end_other_line(first, start)?;
                } else {
                    self.end_line()?;
                }
                Ok(if print.is_choice && !lists_choices { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            };
            let _ = calculator.run(&print.clauses, line)?;
        }
        Ok(())
    }

    fn number(&mut self, number: &Int, meter: &mut Meter) -> Result<(), Stop> {
        // Writing a long number takes quadratic time.
        let words = number.bits() / 64;
        meter.tick(4 + words * words / 16)?;
        self.begin_item(number.bits() as usize / 3 + 2)?;
        write!(self.text, "{number}").map_err(|_| Stop::Memory)
    }

    /// Adds a value to the open line. A list, a tuple or a set is its members.
    fn print(&mut self, game: &Game, kind: &Type, value: &Datum, meter: &mut Meter) -> Result<(), Stop> {
        meter.tick(1)?;
        match (value, kind) {
            (Datum::Number(player), Type::Player) => self.item(&game.players[usize::from(!player.is_zero())]),
            (Datum::Number(index), Type::Outcome) => {
                let outcome = Outcome::ALL.into_iter().find(|&outcome| Int::from(outcome as usize) == *index);
                self.item(outcome.map_or("", Outcome::word))
            }
            (Datum::Number(number), _) => self.number(number, meter),
            (Datum::Truth(holds), _) => self.item(if *holds { "true" } else { "false" }),
            (Datum::Text(text), _) => {
                meter.tick(text.len() as u64 / 4)?;
                self.begin_item(text.iter().map(|character| character.len_utf8()).sum())?;
                self.text.extend(text.iter());
                Ok(())
            }
            (Datum::Set(set), _) => set.iter().try_for_each(|member| self.number(&member, meter)),
            (Datum::Tuple(members) | Datum::List(members), _) => {
                // A set of characters names no type for its members, and a text needs none.
                let types = kind.parts().iter().cycle().chain(std::iter::repeat(&Type::Text));
                members.iter().zip(types).try_for_each(|(member, own)| self.print(game, own, member, meter))
            }
        }
    }
}
