//! Tests the duties of a claim on the samples, and finds the moves that meet its demands.

use whowins_budget::Stop;
use whowins_rules::{Cond, Int, Linear, Node, Num};
use whowins_verify::laws::Choice;
use whowins_verify::laws::recurrence::terms::Terms;
use whowins_verify::laws::recurrence::{Case, Demand, Duties, Duty};

use super::samples::{Lab, Listing, Point, Sample};

/// How many values of the unknowns are tried at one sample: from its moves, and at random.
const FROM_MOVES: usize = 4;
const AT_RANDOM: usize = 4;
/// The most cases for one demand, and the most witnesses that are compared for one case.
const MOST_CASES: usize = 8;
const MOST_RIVALS: usize = 48;
/// How often the witnesses for one demand are sought again.
const MOST_ROUNDS: usize = 8;

/// The witnesses for each demand, unless a sample shows that a duty fails. `hints` are terms over the position and the
/// unknowns that a loop variable of this shape often is.
pub(super) fn witnesses(
    lab: &mut Lab<'_>,
    duties: &Duties<'_>,
    samples: &[&Sample],
    hints: &[Num],
) -> Result<Option<Vec<Vec<Choice>>>, Stop> {
    let mut demanded = vec![Vec::new(); duties.demands.len()];
    for sample in samples {
        for fact in &duties.facts {
            // The loops within a goal leave variables free, which have no values here.
            if Node::Cond(&fact.goal).uses_outer_loops() {
                continue;
            }
            let fails = fact.goal.clone().negated();
            for point in points(lab, fact, sample)? {
                if lab.holds(&fails, &point)? {
                    return Ok(None);
                }
            }
        }
        for (demand, points_so_far) in duties.demands.iter().zip(&mut demanded) {
            points_so_far.extend(points(lab, &demand.duty, sample)?);
        }
    }
    let meet = |(demand, points)| met(lab, duties, demand, points, hints);
    duties.demands.iter().zip(demanded).map(meet).collect()
}

/// Witnesses for `points`, and for the further points at which the arithmetic finds them wanting.
fn met(
    lab: &mut Lab<'_>,
    duties: &Duties<'_>,
    demand: &Demand,
    mut points: Vec<Point>,
    hints: &[Num],
) -> Result<Option<Vec<Choice>>, Stop> {
    let given = [&duties.standing[..], std::slice::from_ref(&demand.duty.given)].concat();
    for _ in 0..MOST_ROUNDS {
        let Some(cases) = cover(lab, duties, demand, points.clone(), hints)? else { return Ok(None) };
        let goal = Cond::any(cases.iter().map(|case| case.holds.clone()));
        match lab.counterexample(&given, &goal, 2 * duties.width() + demand.duty.unknowns)? {
            Some(point) => points.push(point),
            None => return Ok(Some(cases.into_iter().map(|case| case.choice).collect())),
        }
    }
    Ok(None)
}

/// Values of the unknowns that keep the premises of `duty` at `sample`.
fn points(lab: &mut Lab<'_>, duty: &Duty, sample: &Sample) -> Result<Vec<Point>, Stop> {
    let position = &sample.point.variables;
    let rng = &mut lab.rng;
    let mut tuples: Vec<Vec<Int>> = Vec::new();
    for _ in 0..FROM_MOVES {
        tuples.extend(rng.choice(&sample.moves).map(|one| one.values.clone()).filter(|all| all.len() == duty.unknowns));
    }
    for _ in 0..AT_RANDOM * duty.unknowns.max(1) {
        let mut draw = || match rng.choice(position) {
            Some(coordinate) if rng.u8(..3) == 0 => coordinate - rng.i64(0..3),
            _ => rng.i64(0..5).into(),
        };
        tuples.push((0..duty.unknowns).map(|_| draw()).collect());
    }
    tuples.sort_unstable();
    tuples.dedup();
    let mut points = Vec::new();
    for unknowns in tuples {
        let point = sample.point.with([&position[..], position, &unknowns].concat());
        if lab.holds(&duty.given, &point)? {
            points.push(point);
        }
    }
    Ok(points)
}

/// Witnesses that meet `demand` at all `points`, each chosen to serve as many as it can.
fn cover(
    lab: &mut Lab<'_>,
    duties: &Duties<'_>,
    demand: &Demand,
    mut points: Vec<Point>,
    hints: &[Num],
) -> Result<Option<Vec<Case>>, Stop> {
    let pool = pool(duties, demand.duty.unknowns, hints);
    let mut witnesses = Vec::new();
    while let Some(point) = points.pop() {
        let Some(rivals) = rivals(lab, demand, &point, &pool)? else { continue };
        let mut best: Option<(Case, Vec<Point>)> = None;
        for case in rivals.iter().filter_map(|rival| duties.case(demand, rival)) {
            let unmet = unmet(lab, &case.holds, &points)?;
            if best.as_ref().is_none_or(|(_, fewest)| unmet.len() < fewest.len()) {
                best = Some((case, unmet));
            }
            if best.as_ref().is_some_and(|(_, unmet)| unmet.is_empty()) {
                break;
            }
        }
        let Some((case, unmet)) = best.filter(|_| witnesses.len() < MOST_CASES) else { return Ok(None) };
        witnesses.push(case);
        points = unmet;
    }
    Ok(Some(witnesses))
}

fn unmet(lab: &mut Lab<'_>, holds: &Cond, points: &[Point]) -> Result<Vec<Point>, Stop> {
    let mut unmet = Vec::new();
    for point in points {
        if !lab.holds(holds, point)? {
            unmet.push(point.clone());
        }
    }
    Ok(unmet)
}

/// What a loop variable may be, up to 1 more or less.
fn pool(duties: &Duties<'_>, unknowns: usize, hints: &[Num]) -> Vec<Num> {
    let unknowns: Vec<Num> = (0..unknowns).map(|index| duties.unknown(index)).collect();
    let coordinates = (0..duties.width()).map(Num::Var);
    let mut pool = [&unknowns[..], hints].concat();
    for unknown in &unknowns {
        pool.extend(unknowns.iter().filter(|other| *other != unknown).map(|other| unknown.minus(other)));
        pool.extend(coordinates.clone().flat_map(|coordinate| [coordinate.minus(unknown), coordinate.plus(unknown)]));
    }
    pool.extend(coordinates);
    pool
}

/// The witnesses that are right at `point`, the plainest first. `None` where its moves cannot be listed.
fn rivals(lab: &mut Lab<'_>, demand: &Demand, point: &Point, pool: &[Num]) -> Result<Option<Vec<Choice>>, Stop> {
    let Some(from) = lab.nums(&demand.from, point)? else { return Ok(None) };
    let width = from.len();
    let Listing::Moves(moves) = lab.listing(&point.with(from))? else { return Ok(None) };
    let values = pool.iter().map(|term| lab.num(term, point)).collect::<Result<Vec<_>, _>>()?;
    let mut rivals = Vec::new();
    for one in moves {
        let mut after = point.clone();
        after.variables[width..2 * width].clone_from_slice(&one.target);
        if !lab.holds(&demand.duty.goal, &after)? {
            continue;
        }
        // Each list of terms comes with how far down the lists of choices it had to go.
        let mut lists = vec![(0, Vec::new())];
        for value in &one.values {
            let near = |(term, known): (&Num, &Option<Int>)| {
                let offset = value - known.as_ref()?;
                (offset.bits() <= 1).then(|| (offset.bits(), Linear::of(&term.plus(Num::from(offset))).to_num()))
            };
            let mut choices: Vec<_> = pool.iter().zip(&values).filter_map(near).collect();
            choices.push((0, value.clone().into()));
            choices.sort_by_key(|(offset, _)| *offset);
            let longer = |(rank, terms): &(usize, Vec<Num>)| {
                let with = |(place, (_, term)): (usize, &(u64, Num))| {
                    (rank + place, [&terms[..], std::slice::from_ref(term)].concat())
                };
                choices.iter().enumerate().map(with).collect::<Vec<_>>()
            };
            lists = lists.iter().flat_map(longer).collect();
            lists.sort_by_key(|(rank, _)| *rank);
            lists.truncate(MOST_RIVALS);
        }
        rivals.extend(lists.into_iter().map(|(rank, terms)| (rank, Choice { rule: one.rule, terms })));
    }
    rivals.sort_by_key(|(rank, _)| *rank);
    Ok(Some(rivals.into_iter().take(MOST_RIVALS).map(|(_, rival)| rival).collect()))
}
