//! A box that holds all play, by abstract interpretation: grow it by one move at a time, widen the ends that still move,
//! and then narrow it again. It assumes that the rules do not fail, since play ends in an error where they do.

use whowins_rules::{BinOp, CmpOp, Game, Num, Rules};

use crate::order::Moves;
use crate::{Cuboid, End, Facts, Interval, Measure, Order};

/// Rounds of growth before an end that still moves is given up.
const GROWING_ROUNDS: usize = 3;
const NARROWING_ROUNDS: usize = 2;

/// What is proved about all play from the starts that some facts allow.
pub struct Reach {
    /// Holds every position that play reaches.
    pub positions: Cuboid,
    /// Holds those of them at which no ending applies.
    pub live: Cuboid,
    /// Where there is one, all play ends.
    pub order: Option<Order>,
    /// For each coordinate, whether no move raises it.
    pub shrinks: Vec<bool>,
    /// The coordinates with no declared range, which [`Measure::Total`] adds up.
    pub heaps: Vec<usize>,
}

impl Reach {
    /// `facts` are about the params and the inputs.
    pub fn prove(game: &Game, rules: &Rules, facts: &Facts) -> Reach {
        let heaps: Vec<usize> = (0..game.state.len()).filter(|&axis| game.state[axis].range.is_none()).collect();
        let play = Play { game, rules, params: facts.about_params().ignoring_failures(), heaps: &heaps };
        let positions = play.cuboid(&start_cuboid(game, rules, facts));
        let axes = 0..positions.len();
        let playing = play.playing(&positions);
        let moves = play.moves(&positions);
        let live = axes.clone().map(|axis| playing.range(&Num::Var(axis))).collect();
        let shrinks = axes.map(|axis| moves.never_raise(Measure::Up(axis))).collect();
        let order = Order::find(moves, positions.len(), &heaps);
        Reach { positions, live, order, shrinks, heaps }
    }

    /// The range of [`Measure::Total`] over `cuboid`.
    pub fn total(&self, cuboid: &Cuboid) -> Interval {
        total_range(&self.heaps, cuboid)
    }
}

/// Holds every legal start that `facts` allow. A start that is not legal is an error, and has no right answer.
pub fn start_cuboid(game: &Game, rules: &Rules, facts: &Facts) -> Cuboid {
    let nothing: Cuboid = (0..game.width()).map(|_| Interval::EMPTY).collect();
    let parts = rules.start.iter().map(|part| cuboid_of(&facts.with_part(game, part), &part.target));
    parts.fold(nothing, |all, part| all.hull(&part))
}

fn cuboid_of(facts: &Facts, position: &[Num]) -> Cuboid {
    position.iter().map(|coordinate| facts.range(coordinate).meet(&Interval::NATURALS)).collect()
}

fn total_range(heaps: &[usize], cuboid: &Cuboid) -> Interval {
    heaps.iter().fold(Interval::new(0, 0), |total, &axis| total.binary(BinOp::Add, &cuboid[axis]))
}

struct Play<'a> {
    game: &'a Game,
    rules: &'a Rules,
    params: Facts,
    heaps: &'a [usize],
}

impl<'a> Play<'a> {
    /// The facts at a legal position in `cuboid` where play goes on.
    fn playing(&self, cuboid: &Cuboid) -> Facts {
        let mut facts = self.params.inside(cuboid);
        let position: Vec<Num> = (0..cuboid.len()).map(Num::Var).collect();
        facts.assume_legal(self.game, &position);
        for ending in &self.rules.endings {
            facts.assume(&ending.condition, false);
        }
        facts
    }

    /// The moves that may be possible from `cuboid`.
    fn moves(&self, cuboid: &Cuboid) -> AllMoves<'a> {
        let playing = self.playing(cuboid);
        let mut moves = Vec::new();
        for rule in &self.rules.moves {
            let mut legal = playing.after(&rule.clauses);
            for part in rule.parts.iter().filter(|part| part.copies.is_none()) {
                legal = legal.with_part(self.game, part);
            }
            for part in &rule.parts {
                moves.push(Move { facts: legal.with_part(self.game, part), target: &part.target });
            }
        }
        moves.retain(|candidate| !candidate.facts.is_impossible());
        AllMoves { moves, heaps: self.heaps }
    }

    /// `start`, and all that one move reaches from `cuboid`.
    fn step(&self, start: &Cuboid, cuboid: &Cuboid) -> Cuboid {
        let targets = self.moves(cuboid).moves.into_iter().map(|made| cuboid_of(&made.facts, made.target));
        targets.fold(start.clone(), |all, target| all.hull(&target))
    }

    fn cuboid(&self, start: &Cuboid) -> Cuboid {
        let mut cuboid = start.clone();
        for round in 0.. {
            let grown = cuboid.hull(&self.step(start, &cuboid));
            if grown == cuboid {
                break;
            }
            cuboid = if round < GROWING_ROUNDS { grown } else { widened(&cuboid, &grown) };
        }
        for _ in 0..NARROWING_ROUNDS {
            cuboid = self.step(start, &cuboid).meet(&cuboid);
        }
        // No box holds all play where tokens move between heaps, but their total does.
        if self.moves(&cuboid).never_raise(Measure::Total) {
            let any_share = Interval::new(0, total_range(self.heaps, start).high);
            for &axis in self.heaps {
                cuboid[axis] = cuboid[axis].meet(&any_share);
            }
        }
        cuboid
    }
}

/// `grown`, with each end that has moved taken as far as it can go.
fn widened(before: &Cuboid, grown: &Cuboid) -> Cuboid {
    let widen = |(before, grown): (&Interval, &Interval)| Interval {
        low: if grown.low < before.low { 0.into() } else { grown.low.clone() },
        high: if grown.high > before.high { End::Above } else { grown.high.clone() },
    };
    before.iter().zip(grown.iter()).map(widen).collect()
}

/// One part of one move, with the facts where it is legal.
struct Move<'a> {
    facts: Facts,
    target: &'a [Num],
}

struct AllMoves<'a> {
    moves: Vec<Move<'a>>,
    heaps: &'a [usize],
}

/// Two numbers whose difference is that of a measure after a move and before it.
struct Change {
    after: Num,
    before: Num,
}

impl Change {
    fn of(measure: Measure, target: &[Num], heaps: &[usize]) -> Change {
        let total = |coordinate: &dyn Fn(usize) -> Num| {
            heaps.iter().fold(Num::from(0), |total, &axis| total.op(BinOp::Add, coordinate(axis)))
        };
        match measure {
            Measure::Up(axis) => Change { after: target[axis].clone(), before: Num::Var(axis) },
            Measure::Down(axis) => Change { after: Num::Var(axis), before: target[axis].clone() },
            Measure::Total => Change { after: total(&|axis| target[axis].clone()), before: total(&Num::Var) },
        }
    }
}

impl Moves for AllMoves<'_> {
    fn never_raise(&self, measure: Measure) -> bool {
        self.moves.iter().all(|Move { facts, target }| {
            let Change { after, before } = Change::of(measure, target, self.heaps);
            facts.proves(&after, CmpOp::Le, &before)
        })
    }

    fn keep_level(&mut self, measure: Measure) {
        self.moves.retain_mut(|Move { facts, target }| {
            let Change { after, before } = Change::of(measure, target, self.heaps);
            let lowers = facts.proves(&after, CmpOp::Lt, &before);
            facts.compare(&after, CmpOp::Eq, &before);
            !lowers && !facts.is_impossible()
        });
    }

    fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }
}
