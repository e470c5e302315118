//! The least and the greatest number of each input of a table: as they are asked for, or by the game's `limits`.

use whowins_budget::Budget;
use whowins_rules::format::{Limit, Slot};
use whowins_rules::{Calculator, Data, Instance, Int, Node, Setting, Type};
use whowins_words::words;

use super::Request;
use crate::{Error, Fallible};

/// The least and the greatest value of each input.
pub(super) fn ranges(instance: &Instance, request: &Request<'_>, budget: &Budget) -> Result<Vec<(Int, Int)>, Error> {
    let inputs = &instance.game().inputs;
    let (mut lows, highs) = if request.to.is_empty() {
        limits(instance, budget)?.into_iter().unzip()
    } else {
        (vec![Int::ZERO; inputs.len()], for_each_input(&request.to, instance, Setting::To)?)
    };
    if !request.from.is_empty() {
        lows = for_each_input(&request.from, instance, Setting::From)?;
    }
    for (name, (low, high)) in inputs.iter().zip(lows.iter().zip(&highs)) {
        if low > high {
            let message = words!(
                "`{name}` would run from {} down to {}",
                "`{name}` 会从 {} 倒着走到 {}",
                low.brief(),
                high.brief()
            );
            return Err(
                Error::input(message, words!("start at the least value", "请从最小的值开始")).about(Setting::From)
            );
        }
    }
    Ok(lows.into_iter().zip(highs).collect())
}

/// One bound for each input, from one for each or one for all.
fn for_each_input(bounds: &[Int], instance: &Instance, setting: Setting) -> Result<Vec<Int>, Error> {
    let inputs = &instance.game().inputs;
    let name = if setting == Setting::From {
        words!("the lower bound", "下界")
    } else {
        words!("the upper bound", "上界")
    };
    if let Some(negative) = bounds.iter().find(|bound| bound.is_negative() && instance.is_on_numbers()) {
        let message = words!("{name} has the negative number {}", "{name}中有负数 {}", negative.brief());
        return Err(Error::input(message, words!("give a natural number: 0, 1, 2, …", "请给出自然数：0、1、2……"))
            .about(setting));
    }
    if bounds.len() != 1 && bounds.len() != inputs.len() {
        let message = words!(
            "{name} has {} numbers, and the game takes {}",
            "{name}有 {} 个数，而游戏需要 {} 个",
            bounds.len(),
            inputs.len()
        );
        let hint = words!(
            "give one number, or one for each of: {}",
            "请给出一个数，或者给以下每个输入各一个：{}",
            inputs.join(", ")
        );
        return Err(Error::input(message, hint).about(setting));
    }
    Ok(bounds.iter().cycle().take(inputs.len()).cloned().collect())
}

/// The range of each input by the game's `limits`. An end that uses other names is taken at its widest over their
/// least and their greatest values.
fn limits(instance: &Instance, budget: &Budget) -> Result<Vec<(Int, Int)>, Error> {
    let game = instance.game();
    let mut calculator = Calculator::new(instance.params(), budget);
    let mut lows = vec![Int::ZERO; game.inputs.len() + game.format.counts.len()];
    let mut highs = lows.clone();
    // An end that rests on a list or a text has no one value to take.
    let is_usable = |limit: &&Limit| {
        let mut nodes = [&limit.low, &limit.high].into_iter().flat_map(|end| Node::Num(end).walk());
        !nodes.any(|node| matches!(node, Node::Data(Data::Var(_))))
    };
    let usable: Vec<&Limit> = game.format.limits.iter().filter(is_usable).collect();
    for limit in &usable {
        let variable = match limit.slot {
            Slot::Param(_) => continue,
            Slot::Input(index) => index,
            Slot::Count(index) => game.inputs.len() + index,
        };
        let mut at_corners = |end| {
            let values = [calculator.at(&lows).num(end), calculator.at(&highs).num(end)];
            let [first, second] =
                values.map(|value| value.map_err(|error| error.map_input(|cause| cause.within(&game.source))));
            Fallible::Ok((first?, second?))
        };
        let (low, other_low) = at_corners(&limit.low)?;
        let (high, other_high) = at_corners(&limit.high)?;
        let least = low.min(other_low);
        lows[variable] = if instance.is_on_numbers() { least.max(Int::ZERO) } else { least };
        highs[variable] = high.max(other_high);
    }
    for (index, name) in game.inputs.iter().enumerate() {
        let has_numbers = game.input_types[index].holds(&|part| *part == Type::Number);
        if has_numbers && usable.iter().all(|limit| limit.slot != Slot::Input(index)) {
            let message =
                words!("the table has no end, as `{name}` has no limit", "`{name}` 没有数据范围，所以表没有尽头");
            let hint = words!(
                "add `limits {name} in 0..100` to the rules, or give an upper bound",
                "请在规则中加上 `limits {name} in 0..100`，或者给出上界"
            );
            return Err(Error::input(message, hint).about(Setting::To));
        }
    }
    Ok(lows.into_iter().zip(highs).take(game.inputs.len()).collect())
}
