//! Which cases are not worth trying, as smaller ones were out of reach.

use crate::space::Digest;

/// So many misses that are no larger in any way rule a case out.
const PATIENCE: usize = 2;
/// What a case may cost once the fund is used up.
const LEAST_ALLOWANCE: u64 = 2_000_000;

pub(super) struct Reach {
    /// What may be spent in vain in all.
    pub(super) fund: u64,
    lost: u64,
    misses: Vec<[u64; 3]>,
}

fn extent(digest: &Digest) -> [u64; 3] {
    [digest.size.bulk as u64, digest.bits[0], digest.bits[1]]
}

impl Reach {
    pub(super) fn new(fund: u64) -> Reach {
        Reach { fund, lost: 0, misses: Vec::new() }
    }

    /// What the next case may cost.
    pub(super) fn allowance(&self) -> u64 {
        (self.fund.saturating_sub(self.lost) / 2).max(LEAST_ALLOWANCE)
    }

    /// Once some case is out of reach, the limits will not be met anyway, and dear answers use up the fund too.
    pub(super) fn note_answer(&mut self, spent: u64) {
        if !self.misses.is_empty() && spent > LEAST_ALLOWANCE {
            self.lost += spent;
        }
    }

    pub(super) fn note_miss(&mut self, digest: &Digest, spent: u64) {
        self.lost += spent;
        self.misses.push(extent(digest));
    }

    pub(super) fn is_beyond(&self, digest: &Digest) -> bool {
        let own = extent(digest);
        let is_no_larger = |miss: &&[u64; 3]| miss.iter().zip(own).all(|(&missed, own)| missed <= own);
        self.misses.iter().filter(is_no_larger).nth(PATIENCE - 1).is_some()
    }
}
