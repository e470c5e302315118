//! A whole game as formulas.

use whowins_budget::Budget;
use whowins_logic::{Form, Formula, Numeration, Track};
use whowins_rules::{Clause, CmpOp, Ending, Instance, Int, Node, Outcome, PartRule, Position, Sum};
use whowins_words::words;

use super::translator::{Case, Cases, Scope, Translator, within};
use super::{MAX_PARTS, copies_track, track, tracks};
use crate::error::{Error, Result};

/// One part of what a move leaves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// A coordinate that the move leaves alone stays on the position's own track.
    pub tracks: Vec<Track>,
    /// A positive constant, or a track.
    pub copies: Form,
    /// Whether the number of copies is odd, so that the part counts in an xor.
    pub odd: bool,
}

/// The moves of one rule that change the same coordinates; or likewise a start, which moves from the inputs.
#[derive(Clone, Debug)]
pub struct Piece {
    /// What each move leaves.
    pub parts: Vec<Part>,
    /// The tracks of the parts that are not the position's own, ascending.
    pub moved: Vec<Track>,
    /// The position is legal and in play, and the parts are a legal move from it.
    pub relation: Formula,
}

impl Piece {
    /// What it leaves, given the number on each track.
    pub fn leaves(&self, value: impl Fn(Track) -> Int) -> Sum {
        let count = |copies: &Form| {
            copies.terms.keys().next().map_or_else(|| copies.constant.clone().into(), |&track| value(track))
        };
        let mut left = Sum::default();
        for part in &self.parts {
            left.push(
                Position::new(&Vec::from_iter(part.tracks.iter().map(|&track| value(track)))),
                count(&part.copies),
            );
        }
        left
    }

    /// One of its moves satisfies `test`.
    pub fn some(&self, test: Formula) -> Formula {
        Formula::exists(&self.moved, Formula::all([self.relation.clone(), test]))
    }
}

/// Formulas over [`tracks`].
#[derive(Debug)]
pub struct Model {
    /// The game.
    pub instance: Instance,
    /// The position is legal.
    pub legal: Formula,
    /// All its moves.
    pub pieces: Vec<Piece>,
    /// The position is legal and in play, and has a move.
    pub has_move: Formula,
    /// By outcome: the position is legal and play is over with that result, by an ending or for want of a move.
    pub over: [Formula; 3],
    /// The position is legal, and the rules are an error there.
    pub fault: Formula,
    /// The numeration that the rules need; pure arithmetic needs none.
    pub numeration: Option<Numeration>,
}

impl Model {
    /// Translates the rules.
    pub fn new(instance: &Instance, budget: &Budget) -> Result<Model> {
        let rules = instance.rules();
        let here = tracks(instance.width());
        let mut translator = Translator::new(budget);
        let scope = Scope::of(&here);
        let legal =
            Formula::all(here.iter().zip(instance.bounds()).map(|(&track, bounds)| translator.assume(track, bounds)))
                .shared();
        let (ended, live, ending_fault) = translator.first(&rules.endings, legal.clone(), &scope)?;
        let mut pieces = Vec::new();
        let mut faults = vec![ending_fault];
        for rule in &rules.moves {
            let (own, fault) = translator.rule(instance, &rule.clauses, &rule.parts, &live, &scope)?;
            pieces.extend(own);
            faults.push(fault);
        }
        let has_move = Formula::any(pieces.iter().map(|piece| piece.some(Formula::Const(true)))).shared();
        let (stuck, _, stuck_fault) =
            translator.first(&rules.stuck, Formula::all([live, !has_move.clone()]).shared(), &scope)?;
        let over = Outcome::ALL
            .map(|outcome| Formula::any([&ended, &stuck].map(|results| results[outcome as usize].clone())).shared());
        let fault = Formula::any(faults.into_iter().chain([stuck_fault]));
        let mut needed = Vec::new();
        over.iter()
            .chain([&fault])
            .chain(pieces.iter().map(|piece| &piece.relation))
            .for_each(|formula| formula.needs(&mut needed));
        let numeration = match needed[..] {
            [] => None,
            [Some(numeration)] => Some(numeration),
            [None] => return Err(Error::Outside(words!("powers of a number above 255", "大于 255 的数的幂"))),
            _ => return Err(whowins_logic::Error::Numeration.into()),
        };
        Ok(Model { instance: instance.clone(), legal, pieces, has_move, over, fault, numeration })
    }

    /// The start, as moves from the inputs on [`tracks`], and where it is an error.
    pub fn start(instance: &Instance, budget: &Budget) -> Result<(Vec<Piece>, Formula)> {
        let scope = Scope::of(&tracks(instance.game().inputs.len()));
        Translator::new(budget).rule(instance, &[], &instance.rules().start, &Formula::Const(true), &scope)
    }

    /// The formula for `position` being legal.
    pub fn legal_at(instance: &Instance, position: &[Track]) -> Formula {
        Formula::all(position.iter().zip(instance.bounds()).map(|(&track, bounds)| within(track, bounds)))
    }
}

impl Translator {
    /// Within `domain`: where each outcome is that of the first line that holds, where none holds, and where one fails.
    fn first(&mut self, lines: &[Ending], domain: Formula, scope: &Scope) -> Result<([Formula; 3], Formula, Formula)> {
        let mut results = [const { Vec::new() }; 3];
        let mut rest = vec![domain.clone()];
        for line in lines {
            let holds = self.cond(&line.condition, scope)?.shared();
            self.meter.tick(rest.len() as u64)?;
            results[line.outcome as usize].push(Formula::all(rest.iter().cloned().chain([holds.clone()])));
            rest.push(!holds);
        }
        let conditions: Vec<_> = lines.iter().map(|line| line.condition.clone()).collect();
        let fault = Formula::all([domain, self.fault_in_run(&conditions, false, scope)?]);
        Ok((results.map(Formula::any), Formula::all(rest).shared(), fault))
    }

    /// A rule's pieces and its fault. Long loops are written out only where the rule is not linear otherwise.
    fn rule(
        &mut self,
        instance: &Instance,
        clauses: &[Clause],
        parts: &[PartRule],
        live: &Formula,
        scope: &Scope,
    ) -> Result<(Vec<Piece>, Formula)> {
        if parts.len() > MAX_PARTS {
            return Err(Error::Outside(words!("a sum of more than seven parts", "超过七部分的和")));
        }
        let attempt = |this: &mut Self| {
            let can_fail =
                clauses.iter().map(Node::from).chain(parts.iter().flat_map(PartRule::nodes)).any(Node::can_fail);
            let fault = if can_fail || parts.iter().any(|part| part.copies.is_some()) {
                this.fault_under(clauses, scope, |this, scope| {
                    Ok(Formula::any(parts.iter().map(|part| this.part_fault(part, scope)).collect::<Result<Vec<_>>>()?))
                })?
            } else {
                Formula::Const(false)
            };
            Ok((this.pieces(instance, clauses, parts, live, scope)?, Formula::all([live.clone(), fault])))
        };
        attempt(self).or_else(|failure| {
            if !matches!(failure, Error::Outside(_)) {
                return Err(failure);
            }
            let usual = std::mem::replace(&mut self.unroll, 1000);
            let second =
                attempt(self).map_err(|again| if matches!(again, Error::Outside(_)) { failure } else { again });
            self.unroll = usual;
            second
        })
    }

    fn part_fault(&mut self, part: &PartRule, scope: &Scope) -> Result<Formula> {
        let target =
            Formula::any(part.target.iter().map(|num| self.fault(Node::Num(num), scope)).collect::<Result<Vec<_>>>()?);
        let Some(copies) = &part.copies else { return Ok(target) };
        let negative = self.against(copies, CmpOp::Lt, 0, scope)?;
        let positive = self.against(copies, CmpOp::Gt, 0, scope)?;
        Ok(Formula::any([self.fault(Node::Num(copies), scope)?, negative, Formula::all([positive, target])]))
    }

    fn pieces(
        &mut self,
        instance: &Instance,
        clauses: &[Clause],
        parts: &[PartRule],
        live: &Formula,
        scope: &Scope,
    ) -> Result<Vec<Piece>> {
        let bindings = self.bindings(clauses, scope)?;
        let moves = self.then(bindings, |this, scope| {
            (1..).zip(parts).try_fold(vec![Case::always(Vec::new())], |left, (copy, rule)| {
                let part = this.part(rule, copy, scope)?;
                this.then(left, |this, before: &Vec<Part>| {
                    this.then(part.clone(), |_, part| {
                        Ok(vec![Case::always(before.iter().chain(part).cloned().collect())])
                    })
                })
            })
        })?;
        let mut groups: Vec<(Vec<Part>, Vec<Formula>)> = Vec::new();
        for Case { fresh, guard, value } in moves {
            let formula = Formula::exists(&fresh, guard);
            match groups.iter_mut().find(|group| group.0 == value) {
                Some(group) => group.1.push(formula),
                None => groups.push((value, vec![formula])),
            }
        }
        let piece = |(parts, choices): (Vec<Part>, Vec<Formula>)| {
            let used = parts.iter().flat_map(|part| part.tracks.iter().chain(part.copies.terms.keys())).copied();
            let mut moved: Vec<Track> = used.filter(|used| used % track(1, 0) != 0).collect();
            moved.sort_unstable();
            let legal = parts.iter().map(|part| Model::legal_at(instance, &part.tracks));
            let relation = Formula::all([Formula::any(choices), live.clone()].into_iter().chain(legal)).shared();
            Piece { parts, moved, relation }
        };
        Ok(groups.into_iter().map(piece).filter(|piece| !matches!(piece.relation, Formula::Const(false))).collect())
    }

    /// The cases of one part; it is `None` where it has no copies.
    fn part(&mut self, rule: &PartRule, copy: usize, scope: &Scope) -> Result<Cases<Option<Part>>> {
        let counts =
            rule.copies.as_ref().map_or(Ok(vec![Case::always(Form::of(1))]), |copies| self.num(copies, scope))?;
        self.then(counts, |this, count| {
            let copies = if count.value().is_some() { count.clone() } else { Form::track(copies_track(copy)) };
            let some = |odd: bool| {
                let parity = Formula::multiple(count + i32::from(odd), &2.into());
                Case::when(
                    Formula::all([Formula::less(&Form::default(), count), Formula::equal(&copies, count), parity]),
                    Some(odd),
                )
            };
            this.then(
                vec![Case::when(Formula::equal(count, &Form::default()), None), some(false), some(true)],
                |this, odd| {
                    let Some(odd) = *odd else { return Ok(vec![Case::always(None)]) };
                    let Case { fresh, guard, value } = this.target(rule, copy, scope)?;
                    Ok(vec![Case { fresh, guard, value: Some(Part { tracks: value, copies: copies.clone(), odd }) }])
                },
            )
        })
    }

    /// Tracks that equal the target. They are natural numbers, so a negative target is no move.
    fn target(&mut self, rule: &PartRule, copy: usize, scope: &Scope) -> Result<Case<Vec<Track>>> {
        let mut fresh = Vec::new();
        let mut guards = Vec::new();
        let mut target = Vec::new();
        for (coordinate, num) in rule.target.iter().enumerate() {
            let cases = self.num(num, scope)?;
            let own = track(coordinate, 0);
            let new = track(coordinate, copy);
            if let [only] = &cases[..] {
                let unchanged = only.value == Form::track(own);
                fresh.extend(&only.fresh);
                guards.extend([
                    only.guard.clone(),
                    if unchanged { Formula::Const(true) } else { Formula::equal(&Form::track(new), &only.value) },
                ]);
                target.push(if unchanged { own } else { new });
            } else {
                guards.push(self.some(cases, |_, value| Ok(Formula::equal(&Form::track(new), value)))?);
                target.push(new);
            }
        }
        Ok(Case { fresh, guard: Formula::all(guards), value: target })
    }
}
