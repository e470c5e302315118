//! All that the limits and the `assume` lines say of an input, and when each can be checked. `judge --strict` and a
//! package's validator both follow this list.

use std::borrow::Cow;

use whowins_budget::Budget;
use whowins_rules::format::{Allowed, Measure, Repeat, Slot, params_behind};
use whowins_rules::{Cond, Game, Node, Num, Setup, Span};

/// What must hold.
#[derive(Debug)]
pub enum Claim<'a> {
    /// That side of the slot's value is allowed.
    Within(Slot, Measure, Cow<'a, Allowed>),
    /// An input without a limit, of a game on natural numbers, is not negative.
    Natural(Slot),
    /// That side of the slot's value is added to the total of that index.
    Adds(usize, Slot, Measure),
    /// At the end of the input, the total of that index lies between these, as they are now.
    Total(usize, &'a Num, &'a Num),
    /// An `assume` line.
    Holds(&'a Cond),
}

/// One claim, and when it is checked.
#[derive(Debug)]
pub struct Promise<'a> {
    /// What must hold.
    pub claim: Claim<'a>,
    /// It is checked once the fields of this level are read: 0 is the top, 1 a case, and 2 a case inside one.
    pub level: usize,
    /// It is checked for each part of the sum, with these inputs standing for their members.
    pub parts: Vec<usize>,
    /// Where it is written.
    pub span: Span,
}

fn expressions(allowed: &Allowed) -> Vec<Node<'_>> {
    match allowed {
        Allowed::Numbers(low, high) => vec![Node::Num(low), Node::Num(high)],
        Allowed::Characters(characters) => vec![Node::Data(characters)],
        Allowed::Columns(columns) => columns.iter().flat_map(expressions).collect(),
    }
}

impl Claim<'_> {
    /// Its expressions.
    pub fn nodes(&self) -> Vec<Node<'_>> {
        match self {
            Claim::Within(_, _, allowed) => expressions(allowed),
            Claim::Natural(_) | Claim::Adds(..) => Vec::new(),
            Claim::Total(_, low, high) => vec![Node::Num(low), Node::Num(high)],
            Claim::Holds(condition) => vec![Node::Cond(condition)],
        }
    }

    /// The slot that it measures.
    pub fn slot(&self) -> Option<Slot> {
        match self {
            Claim::Within(slot, ..) | Claim::Natural(slot) | Claim::Adds(_, slot, _) => Some(*slot),
            Claim::Total(..) | Claim::Holds(_) => None,
        }
    }
}

/// The level at which the input gives `slot` a value, if it does.
pub fn level_of(game: &Game, slot: Slot) -> Option<usize> {
    let format = &game.format;
    let is_read =
        |fields: &[whowins_rules::format::Field]| fields.iter().any(|field| field.columns.contains(&Some(slot)));
    let is_walked = |repeat: &Repeat| matches!(repeat, Repeat::Each(index, _) if Slot::Input(*index) == slot);
    let in_cases = || format.levels().position(|cases| is_read(&cases.fields) || is_walked(&cases.repeat));
    if is_read(&format.header) { Some(0) } else { in_cases().map(|depth| depth + 1) }
}

/// Whether the input gives `slot` a value for each part of a sum.
pub fn is_parted(game: &Game, slot: Slot) -> bool {
    game.format.fields().any(|field| field.is_parts && field.columns.contains(&Some(slot)))
}

/// The inputs, the counts and the params that are read, as far as the value of `node` rests on them.
pub fn slots_behind(setup: &Setup, node: Node<'_>) -> Vec<Slot> {
    let game = &*setup.game;
    let is_read = |index: usize| level_of(game, Slot::Param(index)).is_some();
    let is_behind = params_behind(node, &game.params, |index| is_read(index) || setup.overrides[index].is_some());
    let mut slots = Vec::from_iter((0..is_behind.len()).filter(|&at| is_behind[at] && is_read(at)).map(Slot::Param));
    for slot in node.walk().filter(|node| node.param().is_none()).filter_map(|node| Slot::of(node, game.inputs.len())) {
        slots.extend((!slots.contains(&slot)).then_some(slot));
    }
    slots
}

/// `None` where the claim is about something that the input does not give.
fn scheduled<'a>(setup: &Setup, mut claim: Claim<'a>, span: Span) -> Option<Promise<'a>> {
    let game = &*setup.game;
    let mut used: Vec<Slot> = claim.nodes().into_iter().flat_map(|node| slots_behind(setup, node)).collect();
    let is_by_part = used.iter().any(|&slot| is_parted(game, slot));
    used.extend(claim.slot());
    let level = used.iter().try_fold(0, |deepest, &slot| Some(level_of(game, slot)?.max(deepest)))?;
    let varies = |index: &usize| used.contains(&Slot::Input(*index)) && is_parted(game, Slot::Input(*index));
    let parts = if is_by_part { (0..game.inputs.len()).filter(varies).collect() } else { Vec::new() };
    // Where the same bounds serve every part, the parts are measured as one list.
    if let Claim::Within(slot, Measure::Length(depth), _) | Claim::Adds(_, slot, Measure::Length(depth)) = &mut claim {
        *depth += usize::from(!is_by_part && is_parted(game, *slot));
    }
    Some(Promise { claim, level, parts, span })
}

/// Whether the inputs are natural numbers under any params.
fn has_natural_inputs(setup: &Setup, budget: &Budget) -> bool {
    let mut least = setup.game.state.iter().filter_map(|variable| Some(Node::Num(&variable.range.as_ref()?.0)));
    least.all(|end| slots_behind(setup, end).is_empty())
        && setup.instance(budget).is_ok_and(|instance| instance.is_on_numbers())
}

/// In the order of checking within a level: the limits from left to right, then the `assume` lines.
pub fn promises<'a>(setup: &'a Setup, budget: &Budget) -> Vec<Promise<'a>> {
    let game = &*setup.game;
    let format = &game.format;
    let mut claims = Vec::new();
    for limit in &format.limits {
        let allowed = Cow::Owned(Allowed::Numbers(limit.low.clone(), limit.high.clone()));
        claims.push((Claim::Within(limit.slot, Measure::Contents, allowed), limit.span));
    }
    for (index, limit) in format.further_limits.iter().enumerate() {
        match &limit.allowed {
            Allowed::Numbers(..) if level_of(game, limit.slot).is_none() => {}
            Allowed::Numbers(low, high) if limit.is_total => {
                let pair = [Claim::Adds(index, limit.slot, limit.measure), Claim::Total(index, low, high)];
                claims.extend(pair.map(|claim| (claim, limit.span)));
            }
            allowed => claims.push((Claim::Within(limit.slot, limit.measure, Cow::Borrowed(allowed)), limit.span)),
        }
    }
    claims.sort_by_key(|(_, span)| span.start);
    if has_natural_inputs(setup, budget) {
        let is_free = |slot: &Slot| format.limits.iter().all(|limit| limit.slot != *slot);
        let free = (0..game.inputs.len()).map(Slot::Input).filter(is_free);
        claims.extend(free.map(|slot| (Claim::Natural(slot), game.rules.start_span)));
    }
    claims.extend(format.assumptions.iter().map(|promise| (Claim::Holds(&promise.condition), promise.span)));
    claims.into_iter().filter_map(|(claim, span)| scheduled(setup, claim, span)).collect()
}
