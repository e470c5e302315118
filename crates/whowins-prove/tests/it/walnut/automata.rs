//! Plain automata over named tracks, for the reader. They share nothing with those of the prover.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

/// A complete automaton. A letter is a column of digits as a number, the first name's digit highest.
#[derive(Clone)]
pub struct Set {
    pub names: Vec<String>,
    pub radix: usize,
    pub next: Vec<Vec<usize>>,
    pub accepts: Vec<bool>,
}

impl Set {
    /// What `step` reaches from `start`, minimised.
    pub fn build<K: Clone + Eq + Hash>(
        names: Vec<String>,
        radix: usize,
        start: K,
        step: impl Fn(&K, usize) -> K,
        accepts: impl Fn(&K) -> bool,
    ) -> Set {
        let mut keys = vec![start.clone()];
        let mut numbers = HashMap::from([(start, 0)]);
        let mut next: Vec<Vec<usize>> = Vec::new();
        while let Some(key) = keys.get(next.len()).cloned() {
            let target = |letter| {
                *numbers.entry(step(&key, letter)).or_insert_with_key(|new| {
                    keys.push(new.clone());
                    keys.len() - 1
                })
            };
            next.push((0..radix.pow(names.len() as u32)).map(target).collect());
        }
        let mut class = Vec::from_iter(keys.iter().map(|key| usize::from(accepts(key))));
        loop {
            let mut seen = HashMap::new();
            let mut firsts = Vec::new();
            let refine = |state: usize| {
                let signature = (class[state], Vec::from_iter(next[state].iter().map(|&to| class[to])));
                *seen.entry(signature).or_insert_with(|| {
                    firsts.push(state);
                    firsts.len() - 1
                })
            };
            let refined = Vec::from_iter((0..keys.len()).map(refine));
            if refined == class {
                let row = |&state: &usize| next[state].iter().map(|&to| class[to]).collect();
                let accepts = firsts.iter().map(|&state| accepts(&keys[state])).collect();
                return Set { names, radix, next: firsts.iter().map(row).collect(), accepts };
            }
            class = refined;
        }
    }

    /// For each letter over `all`, the letter that `some` of those names spell.
    fn letters(&self, all: &[String], some: &[String]) -> Vec<usize> {
        let place = |name| all.iter().rev().position(|other| other == name).unwrap() as u32;
        let units = Vec::from_iter(some.iter().map(|name| self.radix.pow(place(name))));
        let spelt = |letter: usize| units.iter().fold(0, |own, unit| own * self.radix + letter / unit % self.radix);
        (0..self.radix.pow(all.len() as u32)).map(spelt).collect()
    }

    /// The same on other names, which may repeat. Combining it sorts them.
    pub fn on(&self, names: &[&String]) -> Set {
        assert_eq!(names.len(), self.names.len(), "the number of arguments");
        Set { names: names.iter().map(|&name| name.clone()).collect(), ..self.clone() }
    }

    pub fn combine(&self, other: &Set, join: fn(bool, bool) -> bool) -> Set {
        let names = Vec::from_iter(BTreeSet::from_iter(self.names.iter().chain(&other.names).cloned()));
        let [left, right] = [self, other].map(|side| self.letters(&names, &side.names));
        let step = |&(a, b): &(usize, usize), letter: usize| (self.next[a][left[letter]], other.next[b][right[letter]]);
        Set::build(names, self.radix, (0, 0), step, |&(a, b)| join(self.accepts[a], other.accepts[b]))
    }

    pub fn and(&self, other: &Set) -> Set {
        self.combine(other, |a, b| a && b)
    }

    /// Some value of `name` makes it true. That may have more digits than the others.
    pub fn exists(&self, name: &String) -> Set {
        assert!(self.names.contains(name), "`{name}` is bound, but does not occur");
        let names = Vec::from_iter(self.names.iter().filter(|&other| other != name).cloned());
        let mut extensions = vec![Vec::new(); self.radix.pow(names.len() as u32)];
        self.letters(&self.names, &names).into_iter().enumerate().for_each(|(own, rest)| extensions[rest].push(own));
        let step = |states: &BTreeSet<usize>, letter: usize| -> BTreeSet<usize> {
            states.iter().flat_map(|&state| extensions[letter].iter().map(move |&own| self.next[state][own])).collect()
        };
        let mut start = BTreeSet::from([0]);
        while !step(&start, 0).is_subset(&start) {
            start.extend(step(&start, 0));
        }
        Set::build(names, self.radix, start, step, |states| states.iter().any(|&state| self.accepts[state]))
    }
}
