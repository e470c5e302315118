//! A move as people say it: `+1`, `×2`, `take 3`. The line of the rules decides, as `n + 2` and `2 * n` may agree.

use whowins_engine::Fallible;
use whowins_rules::{BinOp, Datum, Int, Node, Num, Sum, Type};

use super::Referee;
use super::board::{is_token, scored_members};
use super::changes::{changed, rows};
use super::way::{Way, worked_out, written};
use crate::Locale;
use crate::locale::say;
use crate::notation::{self, shortened};

/// The most characters of a number or a text in a saying.
const LONGEST: usize = 16;

/// What a move does to one number.
#[derive(PartialEq)]
enum Deed {
    Take(Int),
    /// Such as `+1` or `×2`.
    Operation(&'static str, Int),
    /// The new value does not rest on the old.
    Set(Int),
    /// It does, by no one operation.
    Become(Int),
}

fn brief(value: &impl ToString) -> String {
    shortened(&value.to_string(), LONGEST)
}

/// Whether `target` adds to `own`, or takes from it.
fn is_shift(target: &Num, own: &Num) -> bool {
    match target.plain() {
        Num::Binary(BinOp::Add, a, b, _) => is_shift(a, own) || is_shift(b, own),
        Num::Binary(BinOp::Sub, a, _, _) => is_shift(a, own),
        other => other == own,
    }
}

impl Deed {
    fn between(old: &Int, new: &Int) -> Option<Deed> {
        (old != new).then(|| if new < old { Deed::Take(old - new) } else { Deed::Operation("+", new - old) })
    }

    /// `name` says to what it is done, where that is not clear.
    fn said(&self, name: Option<&str>, locale: Locale) -> String {
        let (Deed::Take(amount) | Deed::Operation(_, amount) | Deed::Set(amount) | Deed::Become(amount)) = self;
        let amount = brief(amount);
        match (self, name) {
            (Deed::Take(_), None) => say!(locale, "take {amount}", "取 {amount}"),
            (Deed::Take(_), Some(name)) => say!(locale, "take {amount} from {name}", "{name} 取 {amount}"),
            (Deed::Operation(sign, _), None) => format!("{sign}{amount}"),
            (Deed::Operation(sign, _), Some(name)) => format!("{name} {sign}{amount}"),
            (Deed::Set(_) | Deed::Become(_), None) => say!(locale, "to {amount}", "到 {amount}"),
            (Deed::Set(_) | Deed::Become(_), Some(name)) => format!("{name} = {amount}"),
        }
    }
}

impl Referee {
    /// A turn in `sum`, without its bonus. It is empty where nothing short can be said.
    pub(crate) fn saying(&self, way: &Way, sum: &Sum, locale: Locale) -> Fallible<String> {
        let game = self.instance.game();
        let said = if let Some(member) = self.scored_member(way, sum)? {
            member
        } else if let Some(on_members) = self.on_members(way, sum, locale) {
            on_members
        } else if way.step.left.single().is_some() {
            self.on_numbers(way, sum, locale)?
        } else {
            self.on_split(way, sum, locale).unwrap_or_default()
        };
        let said = if said.is_empty() { written(&way.choice(game)) } else { said };
        if sum.single().is_some() || said.is_empty() {
            return Ok(said);
        }
        Ok(format!("{}: {said}", brief(&notation::position(game, way.step.origin(sum)))))
    }

    /// `a[3]`, for a move that scores that member of a param.
    fn scored_member(&self, way: &Way, sum: &Sum) -> Fallible<Option<String>> {
        let [(param, indices)] = &scored_members(self, way, sum)?[..] else { return Ok(None) };
        let indices: String = indices.iter().map(|index| format!("[{index}]")).collect();
        Ok(Some(format!("{}{indices}", self.instance.game().params[*param].name)))
    }

    /// For a move that changes a list or a text.
    fn on_members(&self, way: &Way, sum: &Sum, locale: Locale) -> Option<String> {
        let game = self.instance.game();
        game.state.iter().enumerate().find_map(|(index, variable)| {
            let (old, left) = way.change(game, sum, index);
            let is_bag = matches!(variable.kind, Type::Bag(_));
            let spots = changed(&old, &left, is_bag).into_iter().next()?;
            let [row] = &rows(&old)?[..] else { return Some(String::new()) };
            let new: Vec<Datum> = left.iter().filter_map(rows).flatten().flatten().collect();
            let gone = spots.iter().map(|[_, place]| row[*place].clone());
            if new.len() + spots.len() == row.len() {
                let gone = match old {
                    Datum::Text(_) => {
                        Datum::text(&String::from_iter(gone.filter_map(|it| it.as_text()?.first().copied())))
                            .to_string()
                    }
                    _ => notation::tuple(gone),
                };
                let gone = brief(&gone);
                return Some(say!(locale, "remove {gone}", "去掉 {gone}"));
            }
            let deed = match spots[..] {
                [[_, place]] if new.len() == row.len() && row[place].as_number().is_some() => {
                    let total = |members: &[Datum]| {
                        members.iter().try_fold(Int::ZERO, |total, member| Some(&total + member.as_number()?))
                    };
                    let name = if is_bag { brief(&row[place]) } else { format!("{}[{place}]", variable.name) };
                    let (before, after) = total(row).zip(total(&new))?;
                    match row[place].as_number() {
                        Some(from) if is_token(game, index) || is_bag && after > before => {
                            Some(format!("{} → {}", brief(from), brief(&(from + &(&after - &before)))))
                        }
                        _ => Deed::between(&before, &after).map(|deed| deed.said(Some(&name), locale)),
                    }
                }
                _ => None,
            };
            Some(deed.unwrap_or_default())
        })
    }

    fn deed(&self, way: &Way, sum: &Sum, variable: usize) -> Fallible<Option<Deed>> {
        let game = self.instance.game();
        let (old, left) = way.change(game, sum, variable);
        let (Datum::Number(old), [Datum::Number(new)]) = (&old, &left[..]) else { return Ok(None) };
        let Some(target) = way.rule(game).and_then(|rule| rule.single()).map(|targets| targets[variable].plain())
        else {
            return Ok(Deed::between(old, new));
        };
        let own = Num::Var(variable);
        let (sign, operand) = match target {
            Num::Binary(BinOp::Mul, a, b, _) if *a.plain() == own => ("×", b),
            Num::Binary(BinOp::Mul, a, b, _) if *b.plain() == own => ("×", a),
            Num::Binary(BinOp::Div, a, b, _) if *a.plain() == own => ("÷", b),
            Num::Binary(BinOp::Pow, a, b, _) if *a.plain() == own => ("^", b),
            Num::Binary(BinOp::Add, a, b, _) if *a.plain() == own && *b.plain() == own => {
                return Ok(Some(Deed::Operation("×", 2.into())));
            }
            _ if is_shift(target, &own) => return Ok(Deed::between(old, new)),
            _ if Node::Num(target).mentions(&own) => return Ok((old != new).then(|| Deed::Become(new.clone()))),
            _ => return Ok((old != new).then(|| Deed::Set(new.clone()))),
        };
        let value = |num| worked_out(num, &self.instance, way.step.origin(sum), &way.bound, &self.budget);
        // The loop that gave the move may have been rewritten, and its variable then means something else.
        let operand = if value(target)?.as_ref() == Some(new) { value(operand)? } else { None };
        Ok(operand.map(|operand| Deed::Operation(sign, operand)).or_else(|| Deed::between(old, new)))
    }

    fn on_numbers(&self, way: &Way, sum: &Sum, locale: Locale) -> Fallible<String> {
        let state = &self.instance.game().state;
        let mut deeds = Vec::new();
        for (index, variable) in state.iter().enumerate() {
            deeds.extend(self.deed(way, sum, index)?.map(|deed| (variable.name.as_str(), deed)));
        }
        // Beside a real change, a number that is just set keeps a record, such as of the last take.
        if deeds.iter().any(|(_, deed)| matches!(deed, Deed::Take(_) | Deed::Operation(..))) {
            deeds.retain(|(_, deed)| !matches!(deed, Deed::Set(_)));
        }
        if let [(_, first @ Deed::Take(_)), _, ..] = &deeds[..]
            && deeds.iter().all(|(_, deed)| deed == first)
        {
            let names: Vec<&str> = deeds.iter().map(|(name, _)| *name).collect();
            return Ok(first.said(Some(&names.join(locale.pick(" and ", "、"))), locale));
        }
        let said = deeds.iter().map(|(name, deed)| deed.said(Some(*name).filter(|_| state.len() > 1), locale));
        Ok(said.collect::<Vec<_>>().join(", "))
    }

    /// For a move that leaves any number of heaps in place of one.
    fn on_split(&self, way: &Way, sum: &Sum, locale: Locale) -> Option<String> {
        let [old] = way.step.origin(sum).numbers() else { return None };
        let mut heaps = Sum::default();
        let mut total = Int::ZERO;
        for (position, copies) in way.step.left.parts().filter(|(position, _)| !position.numbers()[0].is_zero()) {
            total = &total + &(&position.numbers()[0] * copies);
            heaps.push(position, copies.clone());
        }
        let is_split = heaps.parts().len() > 0 && heaps.single().is_none();
        let heaps = brief(&notation::sum(self.instance.game(), &notation::sorted(&heaps)));
        let split = is_split.then(|| say!(locale, "split {heaps}", "分成 {heaps}"));
        let taken = Deed::between(old, &total).map(|deed| deed.said(None, locale));
        Some(taken.into_iter().chain(split).collect::<Vec<_>>().join(", "))
    }
}
