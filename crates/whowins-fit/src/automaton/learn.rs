//! Learns an automaton by Angluin's method. The solver answers the questions, and the samples supply counterexamples.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use whowins_budget::Budget;
use whowins_rules::{Error, Type};

use super::MemberAutomaton;
use super::classes::{Classes, codes};
use crate::rule::within_steps;
use crate::search::free_name;
use crate::{Quantity, Sample, Sampler, Subject, Verdict, input_kinds};

/// A larger automaton explains nothing.
const MOST_STATES: usize = 16;
/// The steps for learning in one direction.
const LEARNING_STEPS: u64 = 15_000_000;
/// A counter that stops at the longest sample is finite too. So each transition must be borne out by this many samples.
const LEAST_USES: usize = 12;

/// Members by their classes, in the order in which they are read.
type Word = Vec<usize>;

/// The smallest automaton that was found to fit `samples`, for a game of one input and no free params, whose rules name
/// `texts`.
pub(crate) fn learn(
    subject: &Subject,
    texts: &[String],
    samples: &[Sample],
    budget: &Budget,
) -> Result<Option<MemberAutomaton>, Error> {
    let game = subject.instance.game();
    let ([kind], []) = (&input_kinds(game)[..], &subject.free_params[..]) else { return Ok(None) };
    let told = |sample: &Sample| match subject.quantity {
        Quantity::Outcome => Verdict::of_outcome(sample.verdict.outcome),
        _ => sample.verdict.clone(),
    };
    budget.spend(500 * samples.len() as u64)?;
    let known: Vec<_> = samples.iter().filter_map(|sample| Some((codes(&sample.inputs[0])?, told(sample)))).collect();
    let seen: BTreeSet<i64> = known.iter().flat_map(|(members, _)| members).copied().collect();
    let (ways, names) = match kind.settled() {
        Type::Text => (Classes::of_letters(&seen, texts), "c d"),
        list if list == Type::list(Type::Number) => (Classes::of_numbers(&seen), "x y"),
        _ => return Ok(None),
    };
    let Some((classes, mut words)) = ways.into_iter().find_map(|way| as_words(&way, &known).map(|words| (way, words)))
    else {
        return Ok(None);
    };
    let mut sampler = Sampler::new(subject, &[], 0, budget)?;
    let mut best: Option<MemberAutomaton> = None;
    for is_reversed in [false, true] {
        let most_states = best.as_ref().map_or(MOST_STATES, |best| best.next.len() - 1);
        let mut learner =
            Learner { sampler: &mut sampler, classes: &classes, is_reversed, answers: FxHashMap::default() };
        if let Some(table) =
            within_steps(LEARNING_STEPS, budget, |budget| learner.learn(&words, most_states, budget))?.flatten()
        {
            let reads = if is_reversed { format!("reversed({})", game.inputs[0]) } else { game.inputs[0].clone() };
            best = Some(table.written(subject.quantity, reads, free_name(game, names, |_| false), &classes));
        }
        words.iter_mut().for_each(|(word, _)| word.reverse());
    }
    Ok(best)
}

/// The samples as words, shortest first; `None` where two with one word have different values.
fn as_words(classes: &Classes, known: &[(Vec<i64>, Verdict)]) -> Option<Vec<(Word, Verdict)>> {
    let word = |members: &[i64]| members.iter().map(|&code| classes.class_of(code)).collect::<Word>();
    let mut words: Vec<_> = known.iter().map(|(members, value)| (word(members), value.clone())).collect();
    words.sort_by(|(a, _), (b, _)| (a.len(), a).cmp(&(b.len(), b)));
    words.windows(2).all(|pair| pair[0].0 != pair[1].0 || pair[0].1 == pair[1].1).then_some(words)
}

/// An automaton over the numbers of classes.
struct Table {
    next: Vec<Vec<usize>>,
    values: Vec<Option<Verdict>>,
}

impl Table {
    fn value(&self, word: &[usize]) -> Option<&Verdict> {
        self.values[word.iter().fold(0, |state, &class| self.next[state][class])].as_ref()
    }

    /// Whether each transition that a sample takes is taken by many.
    fn is_borne_out(&self, words: &[(Word, Verdict)]) -> bool {
        let mut uses: FxHashMap<(usize, usize), usize> = FxHashMap::default();
        for (word, _) in words {
            let steps =
                word.iter().scan(0, |state, &class| Some((std::mem::replace(state, self.next[*state][class]), class)));
            steps.collect::<BTreeSet<_>>().into_iter().for_each(|step| *uses.entry(step).or_default() += 1);
        }
        uses.values().all(|&count| count >= LEAST_USES)
    }

    /// Classes that act alike become one.
    fn written(self, quantity: Quantity, reads: String, member: String, classes: &Classes) -> MemberAutomaton {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for class in 0..classes.len() {
            match groups.iter_mut().find(|group| self.next.iter().all(|next| next[group[0]] == next[class])) {
                Some(group) => group.push(class),
                None => groups.push(vec![class]),
            }
        }
        let next = self.next.iter().map(|next| groups.iter().map(|group| next[group[0]]).collect()).collect();
        let classes = groups.iter().map(|group| classes.condition(group, &member)).collect();
        MemberAutomaton { quantity, reads, member, classes, next, values: self.values }
    }
}

struct Learner<'a> {
    sampler: &'a mut Sampler,
    classes: &'a Classes,
    is_reversed: bool,
    answers: FxHashMap<Word, Option<Verdict>>,
}

impl Learner<'_> {
    fn learn(
        &mut self,
        words: &[(Word, Verdict)],
        most_states: usize,
        budget: &Budget,
    ) -> Result<Option<Table>, Error> {
        let mut endings: Vec<Word> = vec![Vec::new()];
        while let Some(table) = self.table(&endings, most_states, budget)? {
            budget.spend(10 * words.len() as u64)?;
            let Some((wrong, _)) = words.iter().find(|(word, value)| table.value(word) != Some(value)) else {
                return Ok(table.is_borne_out(words).then_some(table));
            };
            let before = endings.len();
            for ending in (0..wrong.len()).map(|start| wrong[start..].to_vec()) {
                if !endings.contains(&ending) {
                    endings.push(ending);
                }
            }
            // Then its members do not act as the examples of their classes do.
            if endings.len() == before {
                break;
            }
        }
        Ok(None)
    }

    /// Words lead to one state where no ending tells them apart.
    fn table(&mut self, endings: &[Word], most_states: usize, budget: &Budget) -> Result<Option<Table>, Error> {
        let mut states = vec![(Vec::new(), self.row(&[], endings, budget)?)];
        let mut next: Vec<Vec<usize>> = Vec::new();
        while next.len() < states.len() {
            let mut targets = Vec::new();
            for class in 0..self.classes.len() {
                let word = [&states[next.len()].0[..], &[class]].concat();
                let row = self.row(&word, endings, budget)?;
                let target = states.iter().position(|(_, known)| *known == row).unwrap_or(states.len());
                if target == states.len() {
                    states.push((word, row));
                }
                targets.push(target);
            }
            next.push(targets);
            if states.len() > most_states {
                return Ok(None);
            }
        }
        Ok(Some(Table { next, values: states.into_iter().map(|(_, row)| row[0].clone()).collect() }))
    }

    fn row(&mut self, word: &[usize], endings: &[Word], budget: &Budget) -> Result<Vec<Option<Verdict>>, Error> {
        endings.iter().map(|ending| self.ask([word, ending].concat(), budget)).collect()
    }

    fn ask(&mut self, mut word: Word, budget: &Budget) -> Result<Option<Verdict>, Error> {
        budget.spend(20)?;
        if self.is_reversed {
            word.reverse();
        }
        if let Some(answer) = self.answers.get(&word) {
            return Ok(answer.clone());
        }
        budget.spend(500)?;
        let answer = self.sampler.solve(0, &[self.classes.example(&word)], budget)?;
        self.answers.insert(word, answer.clone());
        Ok(answer)
    }
}
