//! The moves from a block of cells. They do not depend on any value, so another thread can list them ahead.

use whowins_budget::{Budget, Meter, Reservation, Stop};

use super::compile::{Compiled, Site};
use crate::batch::{BLOCK, Columns, Machine, PLAYS_ON, Reg};
use crate::grid::Grid;
use crate::simd::Simd;
use crate::valuation::{Outcomes, Valuation};

/// What one site gave: `width` numbers for each move.
pub(super) struct Listed {
    pub numbers: Vec<u32>,
    /// Where each cell's numbers end, for a site inside a loop.
    pub ends: Vec<usize>,
    pub width: usize,
    pub stride: Option<usize>,
}

impl Listed {
    /// Whether it is one plain move for each cell.
    pub fn is_direct(&self) -> bool {
        self.ends.is_empty() && self.width == 1
    }

    #[inline(always)]
    pub fn of_cell(&self, lane: usize) -> &[u32] {
        match self.ends.get(lane..lane + 2) {
            Some(&[start, end]) => &self.numbers[start..end],
            _ => &self.numbers[lane * self.width..][..self.width],
        }
    }
}

pub(super) struct Moves {
    pub len: usize,
    pub sites: Vec<Listed>,
    /// For each cell, the code of the outcome that an ending or a fault gives it, or [`PLAYS_ON`].
    pub ending: [u8; BLOCK],
    pub stuck: [u8; BLOCK],
    memory: Reservation,
}

impl Moves {
    pub fn count(&self) -> usize {
        self.sites.iter().map(|site| site.numbers.len()).sum()
    }
}

pub(super) struct Lister {
    machine: Machine,
    pub sites: Vec<Site>,
    ending: Reg,
    stuck: Reg,
    pub grid: Grid,
    simd: Simd,
}

impl Lister {
    pub fn new(Compiled { program, sites, ending, stuck }: Compiled, grid: &Grid, simd: Simd) -> Lister {
        Lister { machine: Machine::new(program, simd), sites, ending, stuck, grid: grid.clone(), simd }
    }

    pub fn buffer(&self, budget: &Budget) -> Moves {
        let listed = |site: &Site| {
            let ends = vec![0; if site.root.is_some() { BLOCK + 1 } else { 0 }];
            Listed { numbers: Vec::new(), ends, width: site.columns.len(), stride: site.stride }
        };
        Moves {
            len: 0,
            sites: self.sites.iter().map(listed).collect(),
            ending: [PLAYS_ON; BLOCK],
            stuck: [0; BLOCK],
            memory: budget.reservation(),
        }
    }

    /// Lists the moves from `len` cells, starting at `first`.
    pub fn list(&mut self, first: usize, len: usize, moves: &mut Moves, meter: &mut Meter) -> Result<(), Stop> {
        let Lister { machine, sites, grid, simd, .. } = self;
        simd.run(
            #[inline(always)]
            || (0..grid.axes.len()).for_each(|axis| grid.axes[axis].fill(first, &mut machine.input(axis)[..len])),
        );
        for listed in &mut moves.sites {
            listed.numbers.clear();
            listed.ends.iter_mut().take(len + 1).for_each(|end| *end = 0);
        }
        machine.run(len, meter, &mut |site, columns| {
            let listed = &mut moves.sites[site];
            moves.memory.make_room(&mut listed.numbers, columns.len * listed.width)?;
            simd.run(
                #[inline(always)]
                || append(listed, &sites[site], &columns),
            );
            Ok(())
        })?;
        moves.len = len;
        // A cell without moves ends where the one before it does.
        for listed in &mut moves.sites {
            for lane in 1..listed.ends.len().min(len + 1) {
                listed.ends[lane] = listed.ends[lane].max(listed.ends[lane - 1]);
            }
        }
        let columns = machine.columns(len);
        simd.run(
            #[inline(always)]
            || {
                for ((out, &ending), &fault) in
                    moves.ending.iter_mut().zip(columns.get(self.ending)).zip(machine.faults())
                {
                    *out = if fault { Outcomes::UNKNOWN as u8 } else { ending as u8 };
                }
                moves.stuck.iter_mut().zip(columns.get(self.stuck)).for_each(|(out, &stuck)| *out = stuck as u8);
            },
        );
        Ok(())
    }
}

#[inline(always)]
fn append(listed: &mut Listed, site: &Site, columns: &Columns) {
    let start = listed.numbers.len();
    match site.columns[..] {
        [only] => listed.numbers.extend(columns.get(only).iter().map(|&number| number as u32)),
        [a, b] => {
            listed.numbers.extend(columns.get(a).iter().zip(columns.get(b)).flat_map(|(&a, &b)| [a as u32, b as u32]))
        }
        _ => (0..columns.len)
            .for_each(|lane| listed.numbers.extend(site.columns.iter().map(|&reg| columns.get(reg)[lane] as u32))),
    }
    // The lanes come cell by cell.
    match site.root.map(|root| columns.get(root)) {
        Some(&[first, .., last]) if first == last => listed.ends[first as usize + 1] = listed.numbers.len(),
        Some(roots) => {
            for (lane, &root) in roots.iter().enumerate() {
                listed.ends[root as usize + 1] = start + (lane + 1) * listed.width;
            }
        }
        None => {}
    }
}
