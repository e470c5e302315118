//! A table as a picture: a folded strip, Grundy values against n, or a grid.

mod draw;
mod frame;
mod pace;
mod terminal;

use whowins_prove::{Goal, Period, period_of};
use whowins_rules::{Int, Setting};
use whowins_words::words;

use self::pace::Pace;
use crate::Locale;
use crate::locale::say;
use crate::picture::{Bitmap, Colour, Heading, Key, Svg};
use crate::play::Referee;
use whowins_budget::Budget;
use whowins_engine::Error;
use whowins_engine::Fallible;
use whowins_engine::Session;
use whowins_rules::Outcome;

/// The longest period at which a strip is folded by itself.
const LONGEST_FOLD: usize = 1000;
/// What the cells may cost where no bound is given and no theorem can help.
const GLANCE_STEPS: u64 = 20_000_000;
/// What it may cost to prove the period that a strip shows.
const PROOF_STEPS: u64 = 20_000_000;

/// What to draw. A list of bounds has one for each input, or one for all, or none to leave it open.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The least inputs; by default the least that are legal.
    pub from: Vec<Int>,
    /// The greatest inputs; by default as many as can be read.
    pub to: Vec<Int>,
    /// Shows Grundy values in place of outcomes.
    pub grundy: bool,
    /// Shows how soon each position is won or lost.
    pub plies: bool,
    /// How many cells a row of a strip has; by default a multiple of the period that the cells show.
    pub fold: Option<usize>,
    /// The language of the labels.
    pub locale: Locale,
}

/// One input's range.
#[derive(Clone, Debug)]
struct Axis {
    name: String,
    low: Int,
    count: usize,
}

/// What is known of one choice of inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cell {
    Illegal,
    Outcome(Outcome),
    Grundy(u32),
    Paced(Pace),
}

/// What the cells tell.
#[derive(Clone, Copy, PartialEq)]
enum Shown {
    Outcomes,
    Grundy,
    Plies,
}

/// The values of a box of inputs, ready to be drawn.
#[derive(Clone, Debug)]
pub struct Plot {
    heading: Heading,
    locale: Locale,
    axes: Vec<Axis>,
    /// The last input varies fastest.
    cells: Vec<Cell>,
    /// The greatest Grundy value, in a plot of those.
    top: Option<u32>,
    fold: Option<usize>,
    /// The period that the cells of a strip show, where it is proved to go on for ever.
    proved: Option<Period>,
}

impl Axis {
    fn at(&self, offset: usize) -> Int {
        &self.low + &Int::from(offset)
    }

    /// The least input's remainder modulo `width`.
    fn phase(&self, width: usize) -> usize {
        self.low.div_mod(&Int::from(width)).and_then(|split| split.1.to_usize()).unwrap_or(0)
    }
}

fn inputs_at(axes: &[Axis], mut index: usize) -> Vec<Int> {
    let mut inputs = vec![Int::ZERO; axes.len()];
    for (input, axis) in inputs.iter_mut().zip(axes).rev() {
        *input = axis.at(index % axis.count);
        index /= axis.count;
    }
    inputs
}

/// The period that the last cells show, if it is one to fold at.
fn seeming_period(cells: &[Cell]) -> Option<usize> {
    // Games grow longer from one period to the next.
    let unpaced = |cell: &Cell| if let Cell::Paced(pace) = cell { Cell::Outcome(pace.outcome) } else { *cell };
    let last: Vec<Cell> = cells[cells.len().saturating_sub(8 * LONGEST_FOLD)..].iter().map(unpaced).collect();
    Some(period_of(&last)?.period).filter(|period| (2..=LONGEST_FOLD).contains(period))
}

/// The same, if a theorem says that it never breaks. A period can hold for all the cells and fail just past them.
fn proved_period(session: &mut Session, cells: &[Cell], grundy: bool, budget: &Budget) -> Option<Period> {
    let seen = seeming_period(cells).filter(|_| session.instance().game().inputs.len() == 1)?;
    let goal = if grundy { Goal::Grundy } else { Goal::Outcome };
    let budget = budget.sparing_a_quarter().with_steps(PROOF_STEPS);
    let periodic = session.theorem(goal, &budget).ok()?.asking(goal).period(&budget)?;
    (periodic.period == seen).then_some(Period { preperiod: periodic.preperiod, period: seen })
}

impl Plot {
    /// The picture as SVG.
    pub fn to_svg(&self) -> String {
        self.draw::<Svg>().finish()
    }

    /// The picture as PNG. A letter beyond Unicode's first plane, such as an emoji, becomes `?`.
    pub fn to_png(&self) -> Vec<u8> {
        self.draw::<Bitmap>().to_png()
    }

    /// Whether [`Plot::to_png`] can write every label.
    pub fn fits_png(&self) -> bool {
        let names = self.axes.iter().map(|axis| &axis.name);
        let mut texts = names.chain([&self.heading.title]).chain(&self.heading.notes);
        texts.all(|text| Bitmap::can_write(text))
    }

    /// How many cells a row has: about `wish`, and at most `most`. It lines up the period that the cells show.
    fn folding(&self, wish: usize, most: usize) -> usize {
        let period = seeming_period(&self.cells).filter(|period| *period <= most);
        let round = [1000, 500, 200, 100, 50, 20, 10, 5].into_iter().find(|round| *round <= wish.min(most));
        self.fold.or(period.map(|period| period * (wish.min(most) / period).max(1))).or(round).unwrap_or(1)
    }

    /// Says from where the values of a strip repeat, if that is proved.
    fn repetition(&self) -> Option<String> {
        let Period { preperiod, period } = self.proved?;
        Some(match preperiod {
            0 => say!(self.locale, "Proved: the values repeat every {period}.", "已证明：结果每 {period} 个重复一次。"),
            start => say!(
                self.locale,
                "Proved: from {start} on, the values repeat every {period}.",
                "已证明：从 {start} 起，结果每 {period} 个重复一次。"
            ),
        })
    }

    fn colour(&self, cell: Cell) -> Colour {
        match cell {
            Cell::Illegal => Colour::PAPER,
            Cell::Outcome(outcome) => Colour::of(outcome),
            Cell::Paced(pace) => pace.colour(),
            Cell::Grundy(0) => Colour::of(Outcome::Lose),
            Cell::Grundy(value) => {
                let share = f64::from(value - 1) / f64::from(self.top.unwrap_or(0).max(2) - 1);
                Colour([0xfb, 0xf0, 0xd5]).towards(Colour([0xd9, 0x7b, 0x1e]), share)
            }
        }
    }

    fn legend(&self) -> Vec<Key> {
        let locale = self.locale;
        let swatch = |cell, text: String| Key::Swatch(self.colour(cell), text);
        let Some(top) = self.top else {
            let shown = [Outcome::Lose, Outcome::Win, Outcome::Draw].into_iter();
            let shown = shown.filter(|outcome| self.cells.contains(&Cell::Outcome(*outcome)));
            let outcomes = shown.map(|outcome| swatch(Cell::Outcome(outcome), locale.legend(outcome).to_owned()));
            return pace::legend(&self.cells, locale).into_iter().chain(outcomes).collect();
        };
        let mut values = vec![1, top.div_ceil(2), top];
        values.dedup();
        let zero = swatch(Cell::Grundy(0), format!("0: {}", locale.legend(Outcome::Lose)));
        let others = values.into_iter().filter(|_| top > 0).map(|value| swatch(Cell::Grundy(value), value.to_string()));
        [zero].into_iter().chain(others).collect()
    }
}

/// The value of each cell; `None` where some Grundy value cannot be shown.
fn cells(session: &mut Session, axes: &[Axis], shown: Shown, budget: &Budget) -> Fallible<Option<Vec<Cell>>> {
    let count = axes.iter().map(|axis| axis.count).product();
    // The cells, and the pixels that they become.
    let _room = budget.reserve(count as u64 * (size_of::<Cell>() as u64 + 6))?;
    let mut cells = Vec::with_capacity(count);
    // Each is also painted, and perhaps compressed.
    budget.spend(count as u64)?;
    for index in 0..count {
        session.legal_start(&inputs_at(axes, index))?.iter().for_each(|sum| session.expect(sum));
    }
    let mut referee = None;
    for index in 0..count {
        cells.push(match session.legal_start(&inputs_at(axes, index))? {
            None => Cell::Illegal,
            Some(sum) if shown == Shown::Outcomes => Cell::Outcome(session.outcome(&sum)?),
            Some(sum) if shown == Shown::Plies => {
                let referee = referee.get_or_insert_with(|| Referee::new(session.instance(), budget));
                pace::cell(session, referee, &sum)?
            }
            Some(sum) => match session.grundy(&sum)?.and_then(|value| u32::try_from(value.to_u64()?).ok()) {
                Some(value) => Cell::Grundy(value),
                None => return Ok(None),
            },
        });
    }
    Ok(Some(cells))
}

/// The largest corner of `axes` whose cells come cheaply and without a fault, or else their first cell. With no theorem
/// to help, the work may grow very fast, and a large input may be past the end of the game's data.
fn within_reach(session: &mut Session, axes: &[Axis], shown: Shown, budget: &Budget) -> Vec<Axis> {
    let corner =
        |side: usize| Vec::from_iter(axes.iter().map(|axis| Axis { count: axis.count.min(side), ..axis.clone() }));
    let longest = axes.iter().map(|axis| axis.count).max().unwrap_or(0);
    let brief = budget.sparing_a_quarter().with_steps(GLANCE_STEPS);
    session.set_budget(&brief);
    let is_reached = |side: &usize| cells(session, &corner(*side), shown, &brief).is_ok();
    let side = (1..=longest).take_while(is_reached).last().unwrap_or(1);
    session.set_budget(budget);
    corner(side)
}

/// Computes the picture of a box of inputs. With three or more inputs, those past the second choose a panel.
pub fn compute(session: &mut Session, options: &Options, budget: &Budget) -> Result<Plot, Error> {
    let instance = session.instance().clone();
    let shown = match (options.grundy, options.plies) {
        (false, false) => Shown::Outcomes,
        (true, false) => Shown::Grundy,
        (false, true) => Shown::Plies,
        (true, true) => {
            return Err(Error::input(
                words!("a plot shows Grundy values or plies, not both", "一张图不能同时显示 SG 值和步数"),
                words!("choose one", "请选择其中一种"),
            ));
        }
    };
    if options.plies && instance.rules().is_scoring() {
        return Err(Error::input(
            words!("a game that is played for a score is not won in a number of moves", "计分游戏没有“几步获胜”的说法"),
            words!("plot the outcomes instead", "请改为画胜负"),
        ));
    }
    if options.grundy && !instance.has_grundy_values() {
        let hint = words!(
            "they need a game with no `turn` and no ending, in which the stuck player loses",
            "SG 值需要游戏不用 `turn`、没有终局条件，而且无法行动者输"
        );
        return Err(
            Error::input(words!("this game has no Grundy values", "这个游戏没有 SG 值"), hint).about(Setting::Grundy)
        );
    }
    let mut axes = frame::axes(&instance, options)?;
    if options.to.is_empty() && !instance.is_on_numbers() {
        axes = within_reach(session, &axes, shown, budget);
    }
    let cells = cells(session, &axes, shown, budget).map_err(|cause| session.failure(cause))?;
    let cells = cells.ok_or_else(|| {
        Error::input(
            words!(
                "some of these positions have no Grundy value, or one past 2^32",
                "其中有些局面没有 SG 值，或者 SG 值超过 2^32"
            ),
            words!("plot the outcomes instead", "请改为画胜负"),
        )
    })?;
    if cells.iter().all(|cell| *cell == Cell::Illegal) {
        return Err(Error::input(
            words!("no legal position is in that range", "这个范围内没有合法的局面"),
            words!("widen it", "请扩大范围"),
        )
        .about(Setting::To));
    }
    let top = cells.iter().filter_map(|cell| if let Cell::Grundy(value) = cell { Some(*value) } else { None }).max();
    let locale = options.locale;
    let fold = options.fold;
    let proved = if fold.is_none() && shown != Shown::Plies {
        proved_period(session, &cells, options.grundy, budget)
    } else {
        None
    };
    let mut plot = Plot { heading: Heading::of(&instance, locale), locale, axes, cells, top, fold, proved };
    plot.heading.legend = plot.legend();
    plot.heading.notes.extend(options.plies.then(|| pace::note(&instance, locale)));
    Ok(plot)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_is_seen_past_a_preperiod_and_only_where_it_repeats() {
        let period =
            |loses: fn(u32) -> bool| seeming_period(&Vec::from_iter((0..120).map(|n| Cell::Grundy(loses(n).into()))));
        assert_eq!(period(|n| n % 7 == 3), Some(7));
        assert_eq!(period(|n| n < 20 || n % 15 < 2), Some(15));
        assert_eq!(period(|n| n % 50 == 0), Some(50));
        assert_eq!(period(|n| (n + 1).is_power_of_two()), None);
        assert_eq!(period(|_| true), None);
    }
}
