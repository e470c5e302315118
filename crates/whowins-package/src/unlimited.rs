//! What the input gives without a limit. The validator takes any such value, but a solution is right only up to some size.

use whowins_rules::format::{Allowed, Field, Measure, Slot};
use whowins_rules::{Diagnostic, Game, Node, Type};
use whowins_words::words;

/// Whether nothing bounds the numbers of `slot`, or the length of its words.
fn is_unlimited(game: &Game, field: &Field, slot: Slot) -> bool {
    let (format, kind) = (&game.format, game.slot_type(slot));
    let further = || format.further_limits.iter().filter(|limit| limit.slot == slot);
    let bounds_numbers = format.limits.iter().any(|limit| limit.slot == slot)
        || further()
            .any(|limit| limit.measure == Measure::Contents && !matches!(limit.allowed, Allowed::Characters(_)));
    let bounds_words = field.lengths.len() > 1 || further().any(|limit| limit.measure != Measure::Contents);
    let is_open = match kind.holds(&|part| matches!(part, Type::Number | Type::Set)) {
        true => !bounds_numbers,
        false => kind != Type::Letters && !bounds_words,
    };
    // A promise may bound it as well as a limit.
    let mut promised = format.assumptions.iter().flat_map(|promise| Node::Cond(&promise.condition).walk());
    is_open && promised.all(|node| Slot::of(node, game.inputs.len()) != Some(slot))
}

pub(crate) fn warning(game: &Game) -> Option<Diagnostic> {
    let read = game.format.fields().flat_map(|field| field.slots().map(move |slot| (field, slot)));
    let open: Vec<(&Field, Slot)> = read.filter(|&(field, slot)| is_unlimited(game, field, slot)).collect();
    let names: Vec<String> = open.iter().map(|&(_, slot)| format!("`{}`", game.slot_name(slot))).collect();
    let message = words!(
        "the statement and the validator give no limit for {}",
        "题面和校验器没有给出 {} 的数据范围",
        names.join(", ")
    );
    let hint = words!(
        "add it to `limits`: the accepted solutions need not work for every size",
        "请把它加到 `limits` 里：正确程序未必适用于任意规模"
    );
    Some(Diagnostic::at(open.first()?.0.span, message).hint(hint).within(&game.source))
}
