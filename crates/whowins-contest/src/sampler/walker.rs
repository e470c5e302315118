//! Words through a theorem's automaton. A program that goes wrong past some count of digits does so on a loop, so each
//! loop is taken any number of times, after each way into it. Each transition is also taken at every length.

use std::collections::VecDeque;

use fastrand::Rng;
use whowins_prove::Automaton;
use whowins_rules::Int;

use super::{Kind, Merit};

/// The most digits of a number.
const MOST_DIGITS: usize = 400;
/// The most states whose loops are taken, and the most ways to take a loop that are kept.
const MOST_STATES: usize = 200;
const MOST_LOOPS: usize = 20_000;

/// Columns of digits, the most significant first.
type Word = Vec<usize>;

/// A way in, a loop, and a way out.
struct Lasso([Word; 3]);

pub(super) struct Walker<'a> {
    automaton: &'a Automaton,
    /// The greatest value on each track.
    highs: Vec<Int>,
    /// The digits of the greatest.
    pub(super) longest: usize,
    /// For each state, the transitions into it: the state that each leaves, and its letter.
    into: Vec<Vec<(usize, usize)>>,
}

impl Walker<'_> {
    pub(super) fn new(automaton: &Automaton, highs: Vec<Int>) -> Walker<'_> {
        let top = highs.iter().max().cloned().unwrap_or_default();
        let longest =
            automaton.numeration.weights().take(MOST_DIGITS).take_while(|weight| *weight <= *top.to_big()).count();
        let mut walker = Walker { automaton, highs, longest, into: vec![Vec::new(); automaton.next.len()] };
        for from in 0..automaton.next.len() {
            for (letter, to) in walker.exits(from).collect::<Vec<_>>() {
                walker.into[to].push((from, letter));
            }
        }
        walker
    }

    fn exits(&self, state: usize) -> impl Iterator<Item = (usize, usize)> {
        self.automaton.next[state].iter().enumerate().filter_map(|(letter, to)| Some((letter, (*to)? as usize)))
    }

    /// The numbers that `word` spells, if they are within the limits.
    fn numbers(&self, word: &[usize]) -> Option<Vec<Int>> {
        let (numeration, tracks) = (self.automaton.numeration, self.automaton.tracks);
        let number = |track: usize| {
            let weight = numeration.radix().pow((tracks - 1 - track) as u32);
            let digits: Vec<u8> = word.iter().map(|letter| (letter / weight % numeration.radix()) as u8).collect();
            let number: Int = numeration.value(&digits).to_string().parse().ok()?;
            self.highs.get(track).is_none_or(|high| number <= *high).then_some(number)
        };
        (0..tracks).map(number).collect()
    }

    /// A shortest word from `from` to each state.
    fn shortest_from(&self, from: usize) -> Vec<Option<Word>> {
        let mut words = vec![None; self.into.len()];
        let mut waiting = VecDeque::from([(from, Word::new())]);
        while let Some((state, word)) = waiting.pop_front() {
            if words[state].is_none() {
                let further = self.exits(state).filter(|&(_, to)| words[to].is_none() && word.len() < self.longest);
                waiting.extend(further.map(|(letter, to)| (to, [&word[..], &[letter]].concat())));
                words[state] = Some(word);
            }
        }
        words
    }

    /// Each shortest loop that starts with some letter, after each transition into its state, and before each letter
    /// and each way to another output. The simplest come first.
    fn lassos(&self) -> Vec<Lasso> {
        let access = self.shortest_from(0);
        let mut states: Vec<usize> = (0..access.len()).filter(|&state| access[state].is_some()).collect();
        states.sort_by_key(|&state| access[state].as_ref().map(Vec::len));
        let mut lassos = Vec::new();
        for state in states.into_iter().take(MOST_STATES) {
            let back = |(letter, to)| Some([&[letter][..], self.shortest_from(to)[state].as_ref()?].concat());
            let loops: Vec<Word> = self.exits(state).take(16).filter_map(back).collect();
            let ways_in = self.into[state]
                .iter()
                .filter_map(|&(from, letter)| Some([access[from].as_ref()?, &[letter][..]].concat()));
            let mut ways_in: Vec<Word> = ways_in.filter(|word| word.iter().any(|&letter| letter > 0)).collect();
            ways_in.sort_by_key(Vec::len);
            let mut reached: Vec<(usize, Word)> =
                self.shortest_from(state).into_iter().enumerate().filter_map(|(to, word)| Some((to, word?))).collect();
            reached.sort_by_key(|(to, word)| (self.automaton.output[*to], word.len()));
            reached.dedup_by_key(|(to, _)| self.automaton.output[*to]);
            let mut ways_out: Vec<Word> = reached
                .into_iter()
                .map(|(_, word)| word)
                .chain(self.exits(state).take(8).map(|(letter, _)| vec![letter]))
                .collect();
            ways_out.sort();
            ways_out.dedup();
            for (cycle, way_in) in
                loops.iter().flat_map(|cycle| ways_in.iter().take(6).map(move |way_in| (cycle, way_in)))
            {
                lassos.extend(ways_out.iter().map(|way_out| Lasso([way_in.clone(), cycle.clone(), way_out.clone()])));
            }
        }
        lassos.sort_by_key(|Lasso([way_in, cycle, way_out])| 2 * (cycle.len() + way_out.len()) + way_in.len());
        lassos.truncate(MOST_LOOPS);
        lassos
    }

    /// Up to `most` numbers of loops. Every lasso is taken as often as fits before any is taken less often.
    pub(super) fn looped(&self, most: usize) -> Vec<(Vec<Int>, Merit)> {
        let lassos = self.lassos();
        let mut found = Vec::new();
        for fewer in 0..self.longest {
            for Lasso([way_in, cycle, way_out]) in &lassos {
                if found.len() == most {
                    return found;
                }
                let word = |times: usize| [way_in, &cycle.repeat(times), way_out].map(Vec::as_slice).concat();
                let fit = self.longest.saturating_sub(way_in.len() + way_out.len()) / cycle.len();
                let fit = if self.numbers(&word(fit)).is_some() { fit } else { fit.saturating_sub(1) };
                let numbers = fit.checked_sub(fewer).and_then(|times| self.numbers(&word(times)));
                found.extend(numbers.map(|numbers| (numbers, (Kind::Loop, found.len()))));
            }
        }
        found
    }

    /// Up to `most` numbers of random words: for each length and each transition, one that takes it.
    pub(super) fn crossing(&self, most: usize, rng: &mut Rng) -> Vec<(Vec<Int>, Merit)> {
        let states = self.into.len();
        // By length, the states that a word without a leading zero can end in.
        let mut ends = vec![Vec::from_iter((0..states).map(|state| state == 0))];
        let steps_back = |ends: &[Vec<bool>], length: usize, state: usize| {
            let is_open = |&&(from, letter): &&(usize, usize)| ends[length - 1][from] && (length > 1 || letter > 0);
            self.into[state].iter().filter(is_open).copied().collect::<Vec<_>>()
        };
        for length in 1..=self.longest {
            ends.push((0..states).map(|state| !steps_back(&ends, length, state).is_empty()).collect());
        }
        let is_sink = |state: usize| self.exits(state).all(|(_, to)| to == state);
        let transitions: Vec<(usize, usize, usize)> =
            (0..states).flat_map(|from| self.exits(from).map(move |(letter, to)| (from, letter, to))).collect();
        let all = transitions.len() * self.longest;
        let word = |turn: usize| {
            let turn = if all > most { rng.usize(..all) } else { turn };
            let ((from, letter, to), length) = (transitions[turn % transitions.len()], 1 + turn / transitions.len());
            let places: Vec<usize> = (0..length).filter(|&place| ends[place][from]).collect();
            // Near the end, the digits that follow cannot hide a wrong turn.
            let late = places.len().saturating_sub(if rng.bool() { 3 } else { places.len() });
            let place = *rng.choice(&places[late..])?;
            let (mut word, mut state) = (vec![letter], from);
            for length in (1..=place).rev() {
                let (earlier, letter) = rng.choice(steps_back(&ends, length, state))?;
                word.insert(0, letter);
                state = earlier;
            }
            state = to;
            while word.len() < length {
                let open: Vec<_> = self.exits(state).filter(|&(_, to)| !is_sink(to)).collect();
                let (letter, next) = rng.choice(open).or_else(|| rng.choice(self.exits(state).collect::<Vec<_>>()))?;
                word.push(letter);
                state = next;
            }
            Some((self.numbers(&word)?, (Kind::Special, 0)))
        };
        (0..all.min(most)).filter_map(word).collect()
    }
}
