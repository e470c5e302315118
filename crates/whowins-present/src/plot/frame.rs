//! Which inputs a plot shows.

use whowins_rules::format::Slot;
use whowins_rules::{Bounds, Game, Instance, Int, Node, Num, Setting, Type};
use whowins_words::words;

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
    let hint = words!(
        "its positions can still be solved and played, and the play from one can be drawn as a graph",
        "它的局面仍然可以求解和对弈，也可以画出从某个局面开始的博弈图"
    );
    let mut inputs = game.inputs.iter().zip(&game.input_types);
    let found = match inputs.find(|(_, kind)| **kind != Type::Number) {
        Some((name, kind)) => words!("`{name}` is {}", " `{name}` 是{}", kind.in_words()),
        None if game.inputs.is_empty() => words!("this game has no input", "这个游戏没有输入"),
        None => return Ok(()),
    };
    Err(Error::input(
        words!("a plot needs inputs that are numbers, and {found}", "画图需要输入都是数，而{found}"),
        hint,
    ))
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
        let hint = words!(
            "give one bound for all, or one for each of {}",
            "请给出一个共用的界，或者给 {} 各一个",
            names.join(", ")
        );
        return Err(Error::input(
            words!("{given} bounds do not fit the game's inputs", "{given} 个界与游戏的输入个数不符"),
            hint,
        ));
    }
    if options.fold.is_some_and(|fold| !(1..=LONGEST_SIDE).contains(&fold) || names.len() != 1) {
        let hint = words!(
            "only a game with one input is folded, at 1 to {LONGEST_SIDE} cells",
            "只有单个输入的游戏才能折行，每行 1 到 {LONGEST_SIDE} 格"
        );
        return Err(Error::input(words!("this plot cannot be folded like that", "这张图不能这样折行"), hint));
    }
    for (input, name) in names.iter().enumerate() {
        let bounds = bounds(instance, input);
        let least = bounds.map(|bounds| bounds.low.clone()).or(instance.is_on_numbers().then_some(Int::ZERO));
        let low = bound(&options.from, input).unwrap_or_else(|| usual_low(instance, input));
        let low = least.into_iter().fold(low, Int::max);
        let high = bound(&options.to, input).unwrap_or_else(|| &low + &Int::from(readable(instance, input) - 1));
        let high = bounds.and_then(|bounds| bounds.high.clone()).map_or(high.clone(), |most| most.min(high));
        if high < low {
            let message = words!("no legal value of `{name}` is in that range", "这个范围内没有合法的 `{name}`");
            return Err(Error::input(
                message,
                words!("it would go from {} to {}", "它会从 {} 走到 {}", low.brief(), high.brief()),
            ));
        }
        let count = (&(&high - &low) + 1).to_usize().unwrap_or(usize::MAX);
        axes.push(Axis { name: name.clone(), low, count });
    }
    let product = |axes: &[Axis]| axes.iter().fold(1, |total: usize, axis| total.saturating_mul(axis.count));
    let refusal = match &axes[..] {
        _ if product(&axes) > MOST_CELLS => words!("it has over {MOST_CELLS} cells", "格子超过 {MOST_CELLS} 个"),
        [only] if options.fold.is_some_and(|fold| only.count / fold > LONGEST_SIDE) => {
            words!("it has over {LONGEST_SIDE} rows", "超过 {LONGEST_SIDE} 行")
        }
        [x, y, ..] if x.count.max(y.count) > LONGEST_SIDE => {
            words!("a side has over {LONGEST_SIDE} cells", "有一边超过 {LONGEST_SIDE} 格")
        }
        [_, _, rest @ ..] if product(rest) > MOST_PANELS => {
            words!(
                "the inputs past the second make over {MOST_PANELS} panels",
                "第三个及以后的输入会产生超过 {MOST_PANELS} 张小图"
            )
        }
        _ => return Ok(axes),
    };
    Err(Error::input(
        words!("this plot cannot be drawn: {refusal}", "这张图画不出来：{refusal}"),
        words!(
            "narrow it; each input may have its own bound, like `30,30,3`",
            "请缩小范围；每个输入可以有自己的界，如 `30,30,3`"
        ),
    )
    .about(Setting::To))
}
