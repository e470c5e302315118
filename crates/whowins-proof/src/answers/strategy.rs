//! Which move wins: a few moves, each with the positions that it wins from, that cover every winning position.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;
use whowins_budget::Budget;
use whowins_logic::{Dfa, Form, Formula};
use whowins_rules::{BinOp, Calculator, Clause, Cond, Int, Linear, Node, Num, Outcome, Set, Sum};

use super::{Chart, bounded};
use crate::failure::Attempt;
use crate::logic::{Scope, Translator};
use crate::synthesis::{self, Evidence, Example, Separated, Term, Vocabulary, members};
use crate::verify::Theorem;
use crate::verify::obligations::relation;

const MAX_ADVICE: usize = 10;
const STEPS: u64 = 40_000_000;
/// How many winning positions, and how many of the moves from each, a move is fitted to.
const POSITIONS: usize = 160;
const MOVES: usize = 48;

/// Wherever `when` holds at a winning position that is in play, moving to `target` is legal and wins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    /// Over the position. Unless it is `true`, it holds at no other position that is in play.
    pub when: Cond,
    /// One expression for each coordinate, `turn` included.
    pub target: Vec<Num>,
}

/// A winning position and the targets that win from it.
struct Lesson {
    position: Vec<i64>,
    targets: Vec<Vec<i64>>,
}

impl Theorem {
    /// Verified advice that covers every winning position with a move. It is `None` where no short one is found, and
    /// for games that split.
    pub fn strategy(&self, budget: &Budget) -> Option<Vec<Advice>> {
        bounded(
            STEPS,
            budget,
            |budget| if self.instance().rules().has_splits() { Ok(None) } else { self.advise(budget) },
        )
        .ok()?
    }

    fn advise(&self, budget: &Budget) -> Attempt<Option<Vec<Advice>>> {
        let chart = self.positions(budget)?;
        let model = self.model(budget)?;
        let mut vocabulary = Vocabulary::of_positions(self.instance(), Some(chart.legal.numeration()));
        let periods = self.period(budget).map(|periodic| periodic.period as i64).filter(|&period| period > 1);
        vocabulary.moduli.extend(periods);
        let in_play = chart.compile(&model.has_move, budget)?;
        let mut left = chart.set(Outcome::Win, budget)?.and(&in_play, budget)?;
        let mut advice = Vec::new();
        while !left.is_empty() {
            let lessons = self.lessons(&left, budget)?;
            let mut next = None;
            for target in
                self.targets(&lessons, &vocabulary, budget)?.into_iter().filter(|_| advice.len() < MAX_ADVICE).take(4)
            {
                let Some(works) = bounded(STEPS / 4, budget, |budget| self.wins_by(chart, &target, budget).map(Some))?
                else {
                    continue;
                };
                let others = works.complement(budget)?;
                let evidence = Separated { yes: works.and(&left, budget)?, no: others.and(&in_play, budget)? };
                let when = match self.class(&vocabulary, &evidence, budget)? {
                    None if advice.is_empty() && left.and(&others, budget)?.is_empty() => Some(Cond::Const(true)),
                    when => when,
                };
                if let Some(when) = when.filter(|_| !evidence.yes.is_empty()) {
                    next = Some((Advice { when, target }, others));
                    break;
                }
            }
            let Some((found, others)) = next else { return Ok(None) };
            advice.push(found);
            left = left.and(&others, budget)?;
        }
        Ok(Some(advice))
    }

    fn class(&self, vocabulary: &Vocabulary, evidence: &dyn Evidence, budget: &Budget) -> Attempt<Option<Cond>> {
        bounded(STEPS / 8, budget, |budget| synthesis::condition(vocabulary, evidence, budget))
    }

    fn lessons(&self, positions: &Dfa, budget: &Budget) -> Attempt<Vec<Lesson>> {
        let mut lessons = Vec::new();
        for position in members(positions, POSITIONS, 200, budget)? {
            let moves = self.good_moves(
                &Sum::of(&Vec::from_iter(position.iter().map(|&value| Int::from(value)))),
                MOVES,
                budget,
            )?;
            let targets = moves
                .into_iter()
                .flatten()
                .filter_map(|(_, left)| left.single()?.iter().map(Int::to_i64).collect())
                .collect();
            lessons.push(Lesson { position, targets });
        }
        Ok(lessons)
    }

    /// Targets worth trying, those that win from most of the lessons first. Each is a rule's own target, with its
    /// `for` variables replaced by constants, or one of them by a term.
    fn targets(&self, lessons: &[Lesson], vocabulary: &Vocabulary, budget: &Budget) -> Attempt<Vec<Vec<Num>>> {
        let examples: Vec<Example> =
            lessons.iter().map(|lesson| Example { point: lesson.position.clone(), value: 0 }).collect();
        let pool = self.amounts(vocabulary, &examples, budget)?;
        let mut calculator = Calculator::new(&[], budget);
        let mut scored: Vec<(usize, u32, Vec<Num>)> = Vec::new();
        for rule in &self.instance().rules().moves {
            let loops: Vec<usize> = rule
                .clauses
                .iter()
                .filter_map(|clause| if let Clause::For(slot, _) = clause { Some(*slot) } else { None })
                .collect();
            let target = &rule.parts[0].target;
            let mut winning = FxHashMap::<Vec<i64>, Vec<usize>>::default();
            for (index, lesson) in lessons.iter().enumerate() {
                calculator.at(&Vec::from_iter(lesson.position.iter().map(|&value| Int::from(value))));
                let mut steps = 0..4000;
                let _ = calculator.run(&rule.clauses, &mut |calculator| {
                    let mut words = |nums: &mut dyn Iterator<Item = Num>| {
                        nums.map(|num| calculator.num(&num).ok()?.to_i64()).collect::<Option<Vec<_>>>()
                    };
                    if words(&mut target.iter().cloned()).is_some_and(|there| lesson.targets.contains(&there)) {
                        words(&mut loops.iter().map(|&slot| Num::Local(slot)))
                            .into_iter()
                            .for_each(|values| winning.entry(values).or_default().push(index));
                    }
                    Ok(steps.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(())))
                })?;
            }
            let filled = |values: &[i64], free: Option<(usize, &Num)>| -> Vec<Num> {
                let value = |place: usize| {
                    free.filter(|free| free.0 == place).map_or(values[place].into(), |free| free.1.clone())
                };
                let leaf = |leaf: &Num| loops.iter().position(|&slot| *leaf == Num::Local(slot)).map(value);
                target.iter().map(|num| Linear::of(&num.substitute(&leaf)).to_num()).collect()
            };
            scored.extend(winning.iter().map(|(values, wins)| (wins.len(), 10, filled(values, None))));
            for place in 0..loops.len() {
                let mut groups: FxHashMap<Vec<i64>, Vec<(usize, i64)>> = FxHashMap::default();
                for (values, wins) in &winning {
                    let others = [&values[..place], &[0], &values[place + 1..]].concat();
                    groups.entry(others).or_default().extend(wins.iter().map(|&lesson| (lesson, values[place])));
                }
                for (others, wins) in groups.iter().filter(|group| group.1.len() * 8 >= lessons.len()) {
                    budget.spend((pool.len() * wins.len() / 8) as u64)?;
                    let score = |term: &&Term| {
                        (
                            wins.iter().filter(|(lesson, value)| term.values[*lesson] == *value).count(),
                            std::cmp::Reverse(term.cost),
                        )
                    };
                    scored.extend(
                        pool.iter()
                            .max_by_key(score)
                            .map(|best| (score(&best).0, best.cost, filled(others, Some((place, &best.num))))),
                    );
                }
            }
        }
        // A costlier move must win from clearly more positions.
        scored.sort_by_cached_key(|(wins, cost, target)| {
            (std::cmp::Reverse(wins * 1000 / (200 + *cost as usize)), format!("{target:?}"))
        });
        Ok(scored.into_iter().map(|scored| scored.2).collect())
    }

    /// Terms for how much to take, or to leave.
    fn amounts(&self, vocabulary: &Vocabulary, examples: &[Example], budget: &Budget) -> Attempt<Vec<Term>> {
        let mut pool = synthesis::terms(vocabulary, examples, budget)?;
        let heaps: Vec<Term> = pool.iter().filter(|term| matches!(term.num, Num::Var(_))).cloned().collect();
        let mut calculator = Calculator::new(&[], budget);
        let plain: Vec<Term> = pool
            .iter()
            .filter(|term| term.cost <= 35 && !matches!(term.num, Num::Binary(BinOp::Mod, ..)))
            .cloned()
            .collect();
        for (term, set) in plain.iter().flat_map(|term| vocabulary.sets.iter().take(1).map(move |set| (term, set))) {
            // The largest member below, and what is left over it; the `max` keeps the set from being empty.
            let floor = |of: Num| {
                Num::Greatest(Box::new(Set::Upto(Box::new(set.clone()), of.op(BinOp::Max, 1))), Default::default())
            };
            let values = term
                .values
                .iter()
                .map(|&value| calculator.num(&floor(value.into())).ok()?.to_i64())
                .collect::<Option<_>>();
            pool.extend(values.map(|values| Term { num: floor(term.num.clone()), cost: term.cost + 20, values }));
        }
        let cheap: Vec<Term> = pool
            .iter()
            .filter(|term| {
                term.cost <= 60 + 12 * heaps.len() as u32 && !matches!(term.num, Num::Binary(BinOp::Mod, ..))
            })
            .cloned()
            .collect();
        let late = heaps
            .iter()
            .flat_map(|heap| vocabulary.moduli.iter().map(move |&modulus| heap.plus(-1)?.with(BinOp::Mod, modulus)));
        let halves = plain.iter().flat_map(|term| {
            [2, 3].into_iter().flat_map(move |by| [0, 1].map(|up| term.plus(up)?.with(BinOp::Div, by)))
        });
        let rests =
            cheap.iter().flat_map(|term| heaps.iter().map(move |heap| heap.op(BinOp::Sub, term)).chain([term.plus(0)]));
        pool.extend(
            rests
                .flatten()
                .flat_map(|term| [-1, 0, 1].map(|offset| term.plus(offset)))
                .chain(late)
                .chain(halves)
                .flatten()
                .collect::<Vec<_>>(),
        );
        pool.retain(|term| vocabulary.allows(&term.num));
        Ok(pool)
    }

    /// The positions from which `target` is a legal move to a loss.
    fn wins_by(&self, chart: &Chart, target: &[Num], budget: &Budget) -> Attempt<Dfa> {
        let scope = Scope::of(chart.tracks());
        let mut translator = Translator::new(budget);
        let lose = relation(chart.set(Outcome::Lose, budget)?);
        let mut ways = Vec::new();
        for piece in &self.model(budget)?.pieces {
            let there = &piece.parts[0].tracks;
            let mut tests = vec![lose(there)];
            for (num, &track) in target.iter().zip(there) {
                tests.push(translator.with(num, &scope, |_, value| Ok(Formula::equal(&Form::track(track), value)))?);
            }
            ways.push(piece.some(Formula::all(tests)));
        }
        let faults = target.iter().map(|num| translator.fault(Node::Num(num), &scope)).collect::<Attempt<Vec<_>>>()?;
        chart.compile(&Formula::all([Formula::any(ways), !Formula::any(faults)]), budget)
    }
}
