//! Finds the sizes that can be solved at a given cost, by trying them.

use fastrand::Rng;

use super::Size;

/// Solved starts have numbers up to about this, so that sums of them fit a machine word.
const LARGEST: i128 = 1_000_000_000_000;
const LONGEST: usize = 96;

/// What grows from one rung to the next.
#[derive(Clone, Copy, Debug)]
enum Growth {
    /// The length, with members of this spread.
    Length(i128),
    /// The spread, at this length.
    Spread(usize),
    /// The length, with some members near a constant of the rules. Now and then the constant is the length.
    Landmarks,
}

/// One kind of size, and how far it has been found affordable.
#[derive(Clone, Debug)]
pub(super) struct Ladder {
    growth: Growth,
    rung: u32,
    /// The steps that it has taken in the present round.
    pub spent: u64,
}

impl Ladder {
    /// Long lists of small members, short lists of large ones, and some between.
    pub fn all() -> Vec<Ladder> {
        let by_length = [1, 2, 3, 6, 25].map(Growth::Length);
        let by_spread = [2, 3, 4, 5, 7].map(Growth::Spread);
        let all = by_length.into_iter().chain(by_spread).chain([Growth::Landmarks]);
        all.map(|growth| Ladder { growth, rung: 0, spent: 0 }).collect()
    }

    /// A size on its rung or somewhat below.
    pub fn size(&self, constants: &[i128], rng: &mut Rng) -> Size {
        let rung = if rng.bool() { self.rung } else { rng.u32(self.rung / 2..=self.rung) };
        let length = Ladder::length(rung) + rng.usize(..=Ladder::length(rung) / 8);
        match self.growth {
            Growth::Length(spread) => Size { length, spread, landmark: None },
            Growth::Spread(2) => Size { length: rng.usize(1..=2), spread: Ladder::spread(rung), landmark: None },
            Growth::Spread(length) => {
                Size { length: length + rng.usize(..=length / 6), spread: Ladder::spread(rung), landmark: None }
            }
            Growth::Landmarks => match rng.choice(constants) {
                Some(&constant) if constant <= LONGEST as i128 && rng.u8(..3) == 0 => {
                    Size { length: constant as usize + rng.usize(..=1), spread: 1, landmark: None }
                }
                constant => Size { length, spread: 4, landmark: constant.copied() },
            },
        }
    }

    fn length(rung: u32) -> usize {
        (0..rung).fold(2, |length, _| length + 1 + length / 12).min(LONGEST)
    }

    fn spread(rung: u32) -> i128 {
        (0..rung).fold(2, |spread, _| if spread < 200 { spread + 1 + spread / 4 } else { LARGEST.min(spread * 8) })
    }

    pub fn climb(&mut self) {
        let is_top = match self.growth {
            Growth::Spread(_) => Ladder::spread(self.rung) == LARGEST,
            Growth::Length(_) | Growth::Landmarks => Ladder::length(self.rung) == LONGEST,
        };
        self.rung += u32::from(!is_top);
    }

    pub fn descend(&mut self, rungs: u32) {
        self.rung = self.rung.saturating_sub(rungs);
    }
}
