//! Why a search for an automaton on several heaps came to nothing. These are observations, not proofs.

use std::fmt;

use whowins_words::words;

use rustc_hash::FxHashSet;

use crate::rays::{Points, aligned, difference};

/// So many lost positions along one direction show whether their steps are regular.
const ENOUGH_POINTS: usize = 200;
/// With fewer binary digits, a table teaches only the smallest automata.
const ENOUGH_DIGITS: u32 = 8;

/// What kept the search from a theorem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Diagnosis {
    /// A guess fits the table, and deciding it did not finish.
    Unchecked,
    /// The steps between the lost positions of one direction make `runs[0]` different runs of `length`, and `runs[1]` of
    /// twice that.
    #[allow(missing_docs)]
    Irregular { towards: Vec<i64>, length: usize, runs: [usize; 2] },
    /// The largest table had these many heaps below `side`.
    #[allow(missing_docs)]
    Narrow { heaps: usize, side: usize },
    /// So many automata fitted a table and were false beyond it.
    #[allow(missing_docs)]
    Outgrown { side: usize, guesses: usize },
}

/// What the guessers have noticed.
#[derive(Default)]
pub(super) struct Clues {
    pub is_checking: bool,
    pub false_guesses: usize,
    pub widest_side: usize,
    irregularity: Option<Diagnosis>,
}

impl Clues {
    /// Looks at a set that no rays fit. In a sequence that an automaton reads, the number of different runs grows in
    /// proportion to their length.
    pub fn note_thin_set(&mut self, points: &Points) {
        let all = Vec::from_iter(points.tuples.iter().map(Vec::as_slice));
        let along = aligned(&all[all.len() / 8..], 16);
        let steps = Vec::from_iter(along.windows(2).map(|pair| difference(pair[1], pair[0])));
        let runs = |length: usize| FxHashSet::from_iter(steps.windows(length)).len();
        let growth = [1, 2, 4, 8, 16].map(|length| (length, [runs(length), runs(2 * length)]));
        let fastest = growth.into_iter().rfind(|(_, [short, long])| *long > 3 * short && *long > steps.len() / 4);
        self.irregularity = fastest
            .filter(|_| steps.len() >= ENOUGH_POINTS)
            .map(|(length, runs)| Diagnosis::Irregular { towards: along[steps.len()].to_vec(), length, runs });
    }

    pub fn diagnosis(&self, heaps: usize) -> Option<Diagnosis> {
        let side = self.widest_side;
        if heaps < 2 || side == 0 {
            return None;
        }
        if self.is_checking {
            return Some(Diagnosis::Unchecked);
        }
        let of_table = if side < 1 << ENOUGH_DIGITS {
            Diagnosis::Narrow { heaps, side }
        } else {
            Diagnosis::Outgrown { side, guesses: self.false_guesses }
        };
        Some(self.irregularity.clone().unwrap_or(of_table))
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noticed = match self {
            Diagnosis::Unchecked => words!(
                "A pattern fits the largest table, but the automata that would decide it grew too large; more time may help.",
                "有一个规律与最大的表吻合，但判定它所需的自动机太大；增加时间也许有用。",
            ),
            Diagnosis::Irregular { towards, length, runs: [short, long] } => words!(
                "The losing positions towards ({}) follow one another irregularly: their steps make {short} different \
                 runs of {length}, and {long} of {}. Where an automaton exists that number only about doubles, so there \
                 is probably none, in any numeration.",
                "({}) 方向上的必败态排列不规则：相邻两个之间的步长，连续 {length} 步有 {short} 种，连续 {} 步有 {long} 种。如果存在自动机，种数只会大约加倍，所以很可能在任何进制下都不存在。",
                Vec::from_iter(towards.iter().map(i64::to_string)).join(", "),
                2 * length
            ),
            Diagnosis::Narrow { heaps, side } => words!(
                "With {heaps} heaps, the largest table ends at {}. That is too few digits to learn a large automaton \
                 from, and it shows no period and no split into linear cases.",
                "有 {heaps} 堆时，最大的表只到 {}：位数太少，学不出较大的自动机，表中也没有周期或分段线性的规律。",
                side - 1
            ),
            Diagnosis::Outgrown { side, guesses } => words!(
                "The largest table ends at {}, and shows no period, rays or small automaton that holds beyond it; \
                 {guesses} guesses were refuted. The pattern may settle later, or never.",
                "最大的表到 {} 为止，其中没有在表外仍然成立的周期、射线或小自动机；已有 {guesses} 个猜测被推翻。规律也许更晚才出现，也许永远不会。",
                side - 1
            ),
        };
        noticed.fmt(f)
    }
}
