//! Which inputs a plot shows.

use whowins_rules::format::Slot;
use whowins_rules::{Bounds, Game, Instance, Int, Node, Num, Setting, Type};

use super::{Axis, Options};
use whowins_engine::Error;

const MOST_CELLS: usize = 1 << 24;
/// The most cells along one side of a grid, or of a row of a strip.
const LONGEST_SIDE: usize = 4096;
const MOST_PANELS: usize = 64;

/// The range of the coordinate that an input is copied to, if there is one.
fn bounds(instance: &Instance, input: usize) -> Option<&Bounds> {
    let target = &instance.rules().start.first()?.target;
    Some(&instance.bounds()[target.iter().position(|num| *num == Num::Var(input))?])
}

/// How many values of an input can be read at a glance.
fn readable(instance: &Instance, input: usize) -> usize {
    let constants = instance.rules().nodes().flat_map(Node::constants).filter_map(Int::to_usize);
    // A constant of the rules, such as a target to reach, is where the pattern changes.
    let past_constants =
        constants.filter(|constant| *constant < 390).max().map_or(0, |most| (most + 10).next_multiple_of(20));
    match (instance.game().inputs.len(), input) {
        (1, _) => past_constants.max(120),
        (2, _) => 32,
        (_, 0 | 1) => 12,
        (3, _) => 6,
        (4, _) => 3,
        (_, 2..=4) => 2,
        _ => 1,
    }
}

fn bound(given: &[Int], input: usize) -> Option<Int> {
    given.get(input).or(given.first()).cloned()
}

fn require_numeric_inputs(game: &Game) -> Result<(), Error> {
    let hint = "its positions can still be solved and played, and the play from one can be drawn as a graph";
    let mut inputs = game.inputs.iter().zip(&game.input_types);
    let found = match inputs.find(|(_, kind)| **kind != Type::Number) {
        Some((name, kind)) => format!("`{name}` is {}", kind.in_words()),
        None if game.inputs.is_empty() => "this game has no input".to_owned(),
        None => return Ok(()),
    };
    Err(Error::input(format!("a plot needs inputs that are numbers, and {found}"), hint))
}

/// Where an input's axis starts unless that is given. Beyond games on numbers, an input may be negative, and one
/// below its limit is often a fault, as where it is an index.
fn usual_low(instance: &Instance, input: usize) -> Int {
    if instance.is_on_numbers() {
        return Int::ZERO;
    }
    let limit = instance.game().format.limits.iter().find(|limit| limit.slot == Slot::Input(input));
    let declared = bounds(instance, input).filter(|bounds| bounds.high.is_some()).map(|bounds| &bounds.low);
    let low = declared.or(limit.and_then(|limit| limit.low.constant())).cloned().unwrap_or(Int::ZERO);
    // The middle of a range that is too long to show says more than its end.
    low.max(-&Int::from(readable(instance, input) / 2))
}

pub(super) fn axes(instance: &Instance, options: &Options) -> Result<Vec<Axis>, Error> {
    require_numeric_inputs(instance.game())?;
    let names = &instance.game().inputs;
    let mut axes = Vec::new();
    if let Some(given) =
        [options.from.len(), options.to.len()].into_iter().find(|&given| given > 1 && given != names.len())
    {
        let hint = format!("give one bound for all, or one for each of {}", names.join(", "));
        return Err(Error::input(format!("{given} bounds do not fit the game's inputs"), hint));
    }
    if options.fold.is_some_and(|fold| !(1..=LONGEST_SIDE).contains(&fold) || names.len() != 1) {
        let hint = format!("only a game with one input is folded, at 1 to {LONGEST_SIDE} cells");
        return Err(Error::input("this plot cannot be folded like that", hint));
    }
    for (input, name) in names.iter().enumerate() {
        let bounds = bounds(instance, input);
        let least = bounds.map(|bounds| bounds.low.clone()).or(instance.is_on_numbers().then_some(Int::ZERO));
        let low = bound(&options.from, input).unwrap_or_else(|| usual_low(instance, input));
        let low = least.into_iter().fold(low, Int::max);
        let high = bound(&options.to, input).unwrap_or_else(|| &low + &Int::from(readable(instance, input) - 1));
        let high = bounds.and_then(|bounds| bounds.high.clone()).map_or(high.clone(), |most| most.min(high));
        if high < low {
            let message = format!("no legal value of `{name}` is in that range");
            return Err(Error::input(message, format!("it would go from {} to {}", low.brief(), high.brief())));
        }
        let count = (&(&high - &low) + 1).to_usize().unwrap_or(usize::MAX);
        axes.push(Axis { name: name.clone(), low, count });
    }
    let product = |axes: &[Axis]| axes.iter().fold(1, |total: usize, axis| total.saturating_mul(axis.count));
    let refusal = match &axes[..] {
        _ if product(&axes) > MOST_CELLS => format!("it has over {MOST_CELLS} cells"),
        [only] if options.fold.is_some_and(|fold| only.count / fold > LONGEST_SIDE) => {
            format!("it has over {LONGEST_SIDE} rows")
        }
        [x, y, ..] if x.count.max(y.count) > LONGEST_SIDE => format!("a side has over {LONGEST_SIDE} cells"),
        [_, _, rest @ ..] if product(rest) > MOST_PANELS => {
            format!("the inputs past the second make over {MOST_PANELS} panels")
        }
        _ => return Ok(axes),
    };
    Err(Error::input(
        format!("this plot cannot be drawn: {refusal}"),
        "narrow it; each input may have its own bound, like `30,30,3`",
    )
    .about(Setting::To))
}
