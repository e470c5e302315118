//! Conditions made of many atoms: a union of regions, in each of which a few atoms hold together.
//!
//! A region is grown by the atoms that tell the examples apart best, until it has none with the wrong answer. Such atoms
//! are often only near its true facets, so they are then swapped, one or two at a time, for any that lets it hold more.

use whowins_budget::{Budget, Meter};
use whowins_rules::{Cond, Num};

use super::atoms::Atoms;
use super::bits::Bits;
use super::conditions::{Found, JOIN, Split};
use crate::obstacle::Attempt;

/// No region has more facets.
const MOST_FACETS: usize = 8;
/// How many first facets are tried for a region.
const FIRST_FACETS: usize = 3;
/// The cost at which an atom must be twice as good as a free one.
const DEAR: f64 = 200.0;

/// An atom by its index, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Facet {
    atom: usize,
    holds: bool,
}

/// Where all its facets hold.
type Region = Vec<Facet>;

struct Coverer<'a> {
    atoms: &'a Atoms<'a>,
    /// The examples that no region may have.
    outside: &'a Bits,
    meter: Meter,
}

/// The cheaper of a cover of the examples with one answer and a cover of the others, within `limit`.
pub(super) fn separate(atoms: &Atoms<'_>, split: &Split, mut limit: u32, budget: &Budget) -> Attempt<Option<Found>> {
    let mut best = None;
    for answer in [true, false] {
        let [inside, outside] = split.sides(answer);
        let mut coverer = Coverer { atoms, outside, meter: budget.meter() };
        if let Some(regions) = coverer.cover(inside, limit)? {
            let found = coverer.written(regions, answer);
            if found.cost <= limit {
                limit = found.cost.saturating_sub(1);
                best = Some(found);
            }
        }
    }
    Ok(best)
}

impl Coverer<'_> {
    fn cost(&self, region: &[Facet]) -> u32 {
        region.iter().map(|facet| self.atoms.atoms[facet.atom].cost + JOIN).sum()
    }

    /// Those of `examples` that are in `region`.
    fn within(&self, region: &[Facet], examples: &Bits) -> Bits {
        region.iter().fold(examples.clone(), |kept, facet| {
            let holds = &self.atoms.atoms[facet.atom].holds;
            if facet.holds { kept.and(holds) } else { kept.without(holds) }
        })
    }

    /// How well `region` serves to cover `wanted`.
    fn merit(&self, region: &[Facet], wanted: &Bits) -> f64 {
        f64::from(self.within(region, wanted).count()) / (DEAR + f64::from(self.cost(region)) / 4.0)
    }

    /// Where each player is to move: their regions may have little in common, so they are covered apart.
    fn cases(&self) -> Vec<Region> {
        let Atoms { atoms, terms, vocabulary, .. } = self.atoms;
        let turn =
            vocabulary.turn.and_then(|turn| atoms.iter().position(|atom| terms[atom.term].num == Num::Var(turn)));
        turn.map_or(vec![Vec::new()], |atom| [true, false].map(|holds| vec![Facet { atom, holds }]).to_vec())
    }

    fn cover(&mut self, inside: &Bits, limit: u32) -> Attempt<Option<Vec<Region>>> {
        let mut regions: Vec<Region> = Vec::new();
        for case in self.cases() {
            let mut left = self.within(&case, inside);
            while !left.is_empty() {
                let Some(region) = self.best_region(&case, &left)? else { return Ok(None) };
                left = left.without(&self.within(&region, &left));
                regions.push(region);
                // Facets that several regions share are written once, and tidying saves more.
                if regions.iter().map(|region| self.cost(region)).sum::<u32>() > 2 * limit {
                    return Ok(None);
                }
            }
        }
        // A region that was widened may make another needless.
        for _ in 0..2 {
            self.tidy(&mut regions, inside)?;
        }
        Ok(Some(regions))
    }

    /// Drops each region that the others make needless, and fits the rest to what they alone hold.
    fn tidy(&mut self, regions: &mut Vec<Region>, inside: &Bits) -> Attempt<()> {
        for index in (0..regions.len()).rev() {
            let region = regions.remove(index);
            let own = regions.iter().fold(inside.clone(), |own, other| own.without(&self.within(other, inside)));
            if !own.is_empty() {
                let holds_all = |this: &Self, other: &[Facet]| this.within(other, &own) == own;
                regions.insert(index, self.polished(region, &own, holds_all)?);
            }
        }
        Ok(())
    }

    fn best_region(&mut self, case: &[Facet], wanted: &Bits) -> Attempt<Option<Region>> {
        let intruders = self.within(case, self.outside);
        if intruders.is_empty() {
            return Ok(Some(case.to_vec()));
        }
        let mut best: Option<Region> = None;
        for first in self.telling_facets(wanted, &intruders, FIRST_FACETS)? {
            let Some(grown) = self.grown([case, &[first]].concat(), wanted)? else { continue };
            let region = self.polished(grown, wanted, |_, _| true)?;
            if best.as_ref().is_none_or(|best| self.merit(&region, wanted) > self.merit(best, wanted)) {
                best = Some(region);
            }
        }
        Ok(best)
    }

    /// Adds facets until nothing is left that must stay outside.
    fn grown(&mut self, mut region: Region, wanted: &Bits) -> Attempt<Option<Region>> {
        loop {
            let intruders = self.within(&region, self.outside);
            if intruders.is_empty() {
                return Ok(Some(region));
            }
            match self.telling_facets(&self.within(&region, wanted), &intruders, 1)?[..] {
                [facet] if region.len() < MOST_FACETS => region.push(facet),
                _ => return Ok(None),
            }
        }
    }

    /// The `count` facets that gain most information on `wanted` against `intruders`, no two of them of one term.
    fn telling_facets(&mut self, wanted: &Bits, intruders: &Bits, count: usize) -> Attempt<Vec<Facet>> {
        let [wanted, intruders] = [wanted, intruders].map(Bits::sparse);
        self.meter.tick((self.atoms.atoms.len() * (8 + wanted.words() + intruders.words()) / 6) as u64)?;
        let totals = [wanted.count(), intruders.count()];
        let purity = |[good, bad]: [u32; 2]| (f64::from(good) / f64::from(good + bad)).ln();
        let before = purity(totals);
        let mut best: Vec<(f64, Facet)> = Vec::new();
        for (index, atom) in self.atoms.atoms.iter().enumerate() {
            let held = [wanted.shared(&atom.holds), intruders.shared(&atom.holds)];
            // Only the side that is purer than the whole gains anything.
            let holds = u64::from(held[0]) * u64::from(totals[1]) > u64::from(held[1]) * u64::from(totals[0]);
            let kept = if holds { held } else { [totals[0] - held[0], totals[1] - held[1]] };
            let weight = f64::from(kept[0]) / (DEAR + f64::from(atom.cost));
            let to_beat = best.get(count - 1).map_or(0.0, |&(gain, _)| gain);
            if kept[1] == totals[1] || weight * -before <= to_beat {
                continue;
            }
            let gain = weight * (purity(kept) - before);
            if gain > to_beat {
                best.insert(best.partition_point(|&(known, _)| known >= gain), (gain, Facet { atom: index, holds }));
                let mut of_its_term = 0;
                best.retain(|(_, facet)| {
                    let is_alike = self.atoms.atoms[facet.atom].term == atom.term;
                    of_its_term += usize::from(is_alike);
                    !is_alike || of_its_term == 1
                });
                best.truncate(count);
            }
        }
        Ok(best.into_iter().map(|(_, facet)| facet).collect())
    }

    /// Swaps facets while that raises its merit and keeps it `allowed`.
    fn polished(
        &mut self,
        mut region: Region,
        wanted: &Bits,
        allowed: impl Fn(&Self, &[Facet]) -> bool,
    ) -> Attempt<Region> {
        'bettered: loop {
            let singles = (0..region.len()).map(|first| (first, first));
            let pairs = (0..region.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
            for (first, second) in singles.chain(pairs) {
                let mut other = region.clone();
                other.retain(|facet| ![region[first], region[second]].contains(facet));
                if self.close(&mut other, wanted)?
                    && self.merit(&other, wanted) > self.merit(&region, wanted)
                    && allowed(self, &other)
                {
                    region = other;
                    continue 'bettered;
                }
            }
            return Ok(region);
        }
    }

    /// Shuts out every intruder by one more facet at most, the best there is. Says whether that can be done.
    fn close(&mut self, region: &mut Region, wanted: &Bits) -> Attempt<bool> {
        let intruders = self.within(region, self.outside).sparse();
        if intruders.count() == 0 {
            return Ok(true);
        }
        let wanted = self.within(region, wanted).sparse();
        let total = wanted.count();
        let scale = DEAR + f64::from(self.cost(region)) / 4.0;
        let mut best: Option<(f64, Facet)> = None;
        let mut work = self.atoms.atoms.len() * 3;
        for (index, atom) in self.atoms.atoms.iter().enumerate() {
            let Some(on_intruders) = intruders.agreed(&atom.holds) else { continue };
            work += intruders.words() + wanted.words();
            let held = wanted.shared(&atom.holds);
            let kept = if on_intruders { total - held } else { held };
            let merit = f64::from(kept) / (scale + f64::from(atom.cost) / 4.0);
            if merit > best.map_or(0.0, |(known, _)| known) {
                best = Some((merit, Facet { atom: index, holds: !on_intruders }));
            }
            // The atoms that follow are no cheaper.
            if kept == total {
                break;
            }
        }
        self.meter.tick(work as u64 / 6)?;
        region.extend(best.map(|(_, facet)| facet));
        Ok(best.is_some())
    }

    /// The condition that is `answer` exactly in `regions`, with the facets that they share taken out.
    fn written(&self, regions: Vec<Region>, answer: bool) -> Found {
        let uses = |facet: &Facet| regions.iter().filter(|region| region.contains(facet)).count();
        let opposite = |facet: &Facet| Facet { holds: !facet.holds, ..*facet };
        let rank = |facet: &&Facet| (uses(facet) + uses(&opposite(facet)), std::cmp::Reverse(facet.atom));
        let Some(&first) = regions.iter().flatten().max_by_key(rank).filter(|_| !regions.iter().any(Vec::is_empty))
        else {
            return Found { cond: Cond::Const(regions.is_empty() != answer), cost: 0 };
        };
        let given = |facet: Facet| {
            let with = regions.iter().filter(|region| region.contains(&facet));
            with.map(|region| region.iter().copied().filter(|&other| other != facet).collect()).collect::<Vec<Region>>()
        };
        let atom = &self.atoms.atoms[first.atom];
        let then = self.written(given(first), answer);
        let (own, others): (Vec<Region>, Vec<Region>) =
            regions.iter().cloned().partition(|region| region.contains(&first) || region.contains(&opposite(&first)));
        let both = |all: bool, conds: [Cond; 2]| if all == answer { Cond::all(conds) } else { Cond::any(conds) };
        let mut cost = atom.cost + JOIN + then.cost;
        let cond = if uses(&first) == own.len() {
            both(true, [self.atoms.write(atom, first.holds == answer), then.cond])
        } else {
            let otherwise = self.written(given(opposite(&first)), answer);
            cost += JOIN + otherwise.cost;
            let [then, otherwise] = if first.holds { [then, otherwise] } else { [otherwise, then] };
            self.atoms.choice(atom, then.cond, otherwise.cond)
        };
        let rest = self.written(others, answer);
        let conds = if rest.cost < cost { [rest.cond, cond] } else { [cond, rest.cond] };
        Found { cond: both(false, conds), cost: cost + rest.cost }
    }
}
