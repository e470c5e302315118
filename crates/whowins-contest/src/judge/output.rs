//! What is written for a case, and what stands between the answers.

use std::fmt::Write;

use whowins_budget::{Meter, Reservation, Stop};
use whowins_rules::{Datum, Game, Int, Outcome, Type};

/// Whether the word for `outcome` holds the case's number. A player's name never does.
pub fn is_numbered(game: &Game, outcome: Outcome) -> bool {
    game.format.words[outcome as usize].as_ref().is_some_and(|word| word.contains("{case}"))
}

/// The word for a result of the player `starter`, in the case of that number.
fn word(game: &Game, starter: usize, outcome: Outcome, number: usize) -> std::borrow::Cow<'_, str> {
    let word = game.verdict_for(starter, outcome);
    if is_numbered(game, outcome) { word.replace("{case}", &number.to_string()).into() } else { word.into() }
}

/// The contest's output for these results, where cases do not nest and the same player always starts.
pub(crate) fn output(game: &Game, outcomes: &[Outcome]) -> String {
    let mut text = String::new();
    for (index, &outcome) in outcomes.iter().enumerate() {
        text += &word(game, game.first, outcome, index + 1);
        text += if index + 1 < outcomes.len() { &game.format.cases.separator } else { "\n" };
    }
    text
}

/// The answers to some cases, one after another. Each is a run of whole lines, which may be empty.
pub(super) struct Transcript {
    text: String,
    ends: Vec<usize>,
    /// Whether the open line has an item.
    has_item: bool,
    room: Reservation,
}

impl Transcript {
    pub(super) fn new(room: Reservation) -> Transcript {
        Transcript { text: String::new(), ends: Vec::new(), has_item: false, room }
    }

    /// How many answers are complete.
    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.text.len()
    }

    /// One answer without its last line break; `None` where it has no line.
    pub(super) fn answer(&self, index: usize) -> Option<&str> {
        let start = index.checked_sub(1).map_or(0, |earlier| self.ends[earlier]);
        self.text[start..self.ends[index]].strip_suffix('\n')
    }

    /// Drops what there is of an answer that was not completed.
    pub(super) fn begin_answer(&mut self) {
        self.text.truncate(self.ends.last().copied().unwrap_or(0));
        self.has_item = false;
    }

    pub(super) fn end_answer(&mut self) -> Result<(), Stop> {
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

    pub(super) fn end_line(&mut self) -> Result<(), Stop> {
        self.has_item = false;
        self.make_room(1).map(|()| self.text.push('\n'))
    }

    /// Writes the line that `say` gives.
    pub(super) fn say(&mut self, game: &Game, starter: usize, outcome: Outcome, number: usize) -> Result<(), Stop> {
        self.item(&word(game, starter, outcome, number))?;
        self.end_line()
    }

    fn number(&mut self, number: &Int, meter: &mut Meter) -> Result<(), Stop> {
        // Writing a long number takes quadratic time.
        let words = number.bits() / 64;
        meter.tick(4 + words * words / 16)?;
        self.begin_item(number.bits() as usize / 3 + 2)?;
        write!(self.text, "{number}").map_err(|_| Stop::Memory)
    }

    /// Adds a value to the open line. A list, a tuple or a set is its members.
    pub(super) fn print(&mut self, game: &Game, kind: &Type, value: &Datum, meter: &mut Meter) -> Result<(), Stop> {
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
