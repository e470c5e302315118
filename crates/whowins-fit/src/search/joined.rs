//! Conditions that are made of a few atoms.

use super::atoms::Atoms;
use super::candidate::Candidate;
use super::column::Cost;
use super::phrase::{Level, Phrase};

/// What each way of joining costs.
pub(super) const AND: Cost = 1;
pub(super) const XOR: Cost = 2;
pub(super) const IF: Cost = 3;

/// Atoms are given by their places.
#[derive(Clone, Debug)]
pub(super) enum Joined {
    Always(bool),
    /// The atom, or else its opposite.
    Atom(usize, bool),
    /// With `true` all hold, and with `false` one does.
    All(bool, Vec<Joined>),
    /// Whether the atom and the other have the same value, or else different ones.
    Same(usize, bool, Box<Joined>),
    If(usize, Box<Joined>, Box<Joined>),
}

impl Joined {
    pub fn phrase(&self, atoms: &Atoms<'_>) -> Phrase {
        match self {
            Joined::Always(holds) => Phrase::tight(holds.to_string()).denied_by(Phrase::tight((!holds).to_string())),
            Joined::Atom(atom, true) => atoms.phrase(*atom),
            Joined::Atom(atom, false) => atoms.phrase(*atom).not(),
            Joined::All(is_and, parts) => {
                let join = |all: Phrase, next: Phrase| if *is_and { all.and(&next) } else { all.or(&next) };
                parts.iter().map(|part| part.phrase(atoms)).reduce(join).unwrap_or(Phrase::tight(is_and.to_string()))
            }
            Joined::Same(atom, is_same, other) => {
                let (own, other) = (Joined::Atom(*atom, *is_same).phrase(atoms), other.phrase(atoms));
                Phrase::new(format!("{} == {}", own.at(Level::Tight), other.at(Level::Tight)), Level::Comparison)
            }
            Joined::If(test, yes, no) => Phrase::choice(&atoms.phrase(*test), &yes.phrase(atoms), &no.phrase(atoms)),
        }
    }

    /// Itself with one part left out, in each way.
    fn shortenings(&self) -> Vec<Joined> {
        let inside = |part: &Joined, with: &dyn Fn(Joined) -> Joined| {
            part.shortenings().into_iter().map(with).collect::<Vec<_>>()
        };
        match self {
            Joined::Always(_) | Joined::Atom(..) => Vec::new(),
            Joined::All(is_and, parts) => {
                let with = |place: usize, part: &[Joined]| {
                    Joined::All(*is_and, [&parts[..place], part, &parts[place + 1..]].concat())
                };
                let of = |place| [vec![with(place, &[])], inside(&parts[place], &|part| with(place, &[part]))].concat();
                (0..parts.len()).flat_map(of).collect()
            }
            Joined::Same(atom, is_same, other) => {
                let alone = [true, false].map(|value| Joined::Atom(*atom, value)).to_vec();
                [alone, inside(other, &|other| Joined::Same(*atom, *is_same, other.into()))].concat()
            }
            Joined::If(test, yes, no) => {
                let of_yes = inside(yes, &|yes| Joined::If(*test, yes.into(), no.clone()));
                let of_no = inside(no, &|no| Joined::If(*test, yes.clone(), no.into()));
                [vec![(**yes).clone(), (**no).clone()], of_yes, of_no].concat()
            }
        }
    }

    /// What its atoms cost together.
    fn atom_costs(&self, atoms: &Atoms<'_>) -> Cost {
        match self {
            Joined::Always(_) => 0,
            Joined::Atom(atom, _) => atoms.all[*atom].cost,
            Joined::All(_, parts) => parts.iter().map(|part| part.atom_costs(atoms)).sum(),
            Joined::Same(atom, _, other) => atoms.all[*atom].cost + other.atom_costs(atoms),
            Joined::If(test, yes, no) => atoms.all[*test].cost + yes.atom_costs(atoms) + no.atom_costs(atoms),
        }
    }

    pub fn candidate(&self, cost: Cost, atoms: &Atoms<'_>) -> Candidate<Phrase> {
        let shorter = |other: Joined| (self.atom_costs(atoms) - other.atom_costs(atoms), other.phrase(atoms));
        Candidate {
            cost,
            formula: self.phrase(atoms),
            shortenings: self.shortenings().into_iter().map(shorter).collect(),
        }
    }

    /// The cost leaves out that of `test`.
    pub fn choice(test: usize, (of_yes, yes): Found, (of_no, no): Found) -> Found {
        let (more, joined) = match (yes, no) {
            (Joined::Always(holds), other) => (AND, Joined::All(!holds, vec![Joined::Atom(test, holds), other])),
            (other, Joined::Always(holds)) => (AND, Joined::All(!holds, vec![Joined::Atom(test, !holds), other])),
            (yes, no) => (IF, Joined::If(test, yes.into(), no.into())),
        };
        (of_yes + of_no + more, joined)
    }
}

pub(super) type Found = (Cost, Joined);
