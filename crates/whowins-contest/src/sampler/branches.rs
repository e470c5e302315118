//! Cases on and beside the borders of a formula. Every comparison in it, and every choice that `min`, `abs` or a
//! remainder makes, has a *gap* that is 0 on its border. One number of a case is moved until a gap closes, then another
//! for another gap, so that the case comes to lie where several borders meet.

use rustc_hash::FxHashMap;
use whowins_budget::Budget;
use whowins_engine::{Authority, Fallible};
use whowins_prove::Proved;
use whowins_prove::fit::Formula;
use whowins_rules::{BinOp, Calculator, CmpOp, Cond, Datum, Int, Node, Num, Set, UnOp};

use super::{Kind, Sampler};
use crate::space::{Case, Mould, Space, value};

/// The most gaps that are watched.
const MOST_GAPS: usize = 40;
/// What working one out may cost, beside so many steps for each member of the case.
const GAP_STEPS: u64 = 20_000;
const STEPS_A_MEMBER: u64 = 1000;

#[derive(Default)]
pub(super) struct Borders {
    /// Over the params and the inputs.
    gaps: Vec<Num>,
    /// How often each combination of sides was met.
    met: FxHashMap<Vec<i8>, usize>,
    /// Whether those of the rules, of a law and of a rule over lists are among them.
    has_learnt: [bool; 3],
}

fn minus(a: &Num, b: impl Into<Num>) -> Num {
    a.clone().op(BinOp::Sub, b)
}

/// The gaps of `node` itself.
fn gaps_of(node: Node<'_>) -> Vec<Num> {
    match node {
        Node::Cond(Cond::Compare(_, a, b)) | Node::Cond(Cond::In(a, Set::Range(b, _))) => vec![minus(a, b.clone())],
        Node::Cond(Cond::In(a, set @ (Set::Powers(..) | Set::Fibonacci))) => {
            vec![minus(a, Num::Greatest(Box::new(Set::Upto(Box::new(set.clone()), a.clone())), Default::default()))]
        }
        Node::Num(Num::Binary(BinOp::Min | BinOp::Max, a, b, _)) => vec![minus(a, Num::clone(b))],
        Node::Num(Num::Binary(BinOp::Div | BinOp::Mod, a, b, _)) if b.constant().is_none_or(|by| by.bits() > 3) => {
            vec![Num::clone(a).op(BinOp::Mod, Num::clone(b)), minus(a, Num::clone(b))]
        }
        Node::Num(Num::Unary(UnOp::Abs, a, _)) => vec![Num::clone(a)],
        Node::Num(root @ Num::Unary(UnOp::Isqrt, a, _)) => vec![minus(a, root.clone().op(BinOp::Pow, 2))],
        _ => Vec::new(),
    }
}

impl Borders {
    /// Watches the gaps in `node`, as `over_inputs` rewrites them.
    fn learn(&mut self, space: &Space, node: Node<'_>, over_inputs: impl Fn(&Num) -> Num) {
        space.notice(node);
        let own = node.walk().flat_map(gaps_of).filter(|gap| !Node::Num(gap).uses_outer_loops());
        for gap in own.take(MOST_GAPS).map(|gap| over_inputs(&gap)) {
            if gap.constant().is_none() && !self.gaps.contains(&gap) && self.gaps.len() < MOST_GAPS {
                self.gaps.push(gap);
            }
        }
    }

    /// The same for an expression over the position, which is taken at the start.
    fn learn_at_start(&mut self, space: &Space, node: Node<'_>) {
        let game = space.game();
        let Some(start) = game.rules.start.first().filter(|start| start.each.is_none() && game.has_numeric_state())
        else {
            return;
        };
        let coordinate = |leaf: &Num| if let Num::Var(index) = leaf { start.target.get(*index).cloned() } else { None };
        self.learn(space, node, |gap| gap.substitute(&coordinate));
    }

    pub(super) fn learn_theorem(&mut self, space: &Space, theorem: &Proved, budget: &Budget) {
        let formulas = theorem.formulas(budget);
        let conditions = formulas.lose.iter().chain(&formulas.draw).map(Node::Cond);
        for node in conditions.chain(formulas.grundy.iter().map(Node::Num)).filter(|_| space.instance.is_on_numbers()) {
            self.learn(space, node, Num::clone);
        }
    }
}

/// The value of each of `gaps` at the first term of `case`.
fn gaps_at(space: &Space, gaps: &[Num], case: &Case) -> Option<Vec<Option<Int>>> {
    let bulk: usize = case.0.iter().map(value::bulk).sum();
    let budget = space.budget().with_steps((GAP_STEPS + STEPS_A_MEMBER * bulk as u64) * gaps.len() as u64);
    let params = space.params(case, &budget)?;
    let mut calculator = Calculator::new(&params, &budget);
    let inputs: Vec<Datum> = space.terms(case).next()?;
    budget.spend(40).ok()?;
    Some(gaps.iter().map(|gap| calculator.at_values(inputs.iter().cloned()).num(gap).ok()).collect())
}

/// A value from `low` to `high` at which `gap` is 0, or else changes its sign. It starts from `own`.
fn root(own: &Int, (low, high): (&Int, &Int), bisects: bool, gap: impl Fn(&Int) -> Option<Int>) -> Option<Int> {
    let first = gap(own)?;
    let slope = gap(&(own + 1)).map(|next| &next - &first).unwrap_or_default();
    let by_slope = first.div_mod(&slope).map(|(steps, _)| own - &steps);
    let guesses = by_slope.into_iter().chain([own - &first, own + &first, own ^ &first.abs()]);
    if let Some(root) =
        guesses.filter(|guess| low <= guess && guess <= high).find(|guess| gap(guess) == Some(Int::ZERO))
    {
        return Some(root);
    }
    let is_across =
        |value: &Int| gap(value).is_some_and(|there| there.is_zero() || there.is_negative() != first.is_negative());
    let (mut near, mut far) = (own.clone(), [low, high].into_iter().find(|end| bisects && is_across(end))?.clone());
    while (&far - &near).abs() > Int::ONE {
        let middle = (&near + &far).shifted_right(1);
        if is_across(&middle) { far = middle } else { near = middle }
    }
    Some(far)
}

impl Sampler<'_> {
    /// Takes in the formulas that have been found since the last call.
    fn learn_formulas(&mut self) {
        let (space, borders, findings) = (self.space, &mut self.borders, self.key.findings());
        if let Some(authority) = findings.authority().filter(|_| !borders.has_learnt[1]) {
            borders.has_learnt[1] = true;
            let is_over_inputs = matches!(&authority, Authority::Surmise(surmise) if surmise.is_over_inputs());
            for node in authority.formula().into_iter().flat_map(|formula| formula.nodes()) {
                if is_over_inputs {
                    borders.learn(space, node, Num::clone)
                } else {
                    borders.learn_at_start(space, node)
                }
            }
        }
        if let Some(rule) = findings.rule().filter(|_| !borders.has_learnt[2]) {
            borders.has_learnt[2] = true;
            match &rule.formula {
                Formula::Outcome { lose, draw } => {
                    draw.iter().chain([lose]).for_each(|own| borders.learn(space, Node::Cond(&own.tree), Num::clone));
                }
                Formula::Grundy(value) | Formula::Score(value) => {
                    borders.learn(space, Node::Cond(&value.tree.clone().compare(CmpOp::Eq, 0)), Num::clone);
                }
                Formula::Automaton(_) => {}
            }
        }
        if !std::mem::replace(&mut borders.has_learnt[0], true) {
            space.game().rules.nodes().for_each(|node| borders.learn_at_start(space, node));
        }
    }

    /// Closes so many gaps in turn, and adds each case on the way with those beside it.
    pub(super) fn add_borders_of_formula(&mut self, case: &Case, closings: usize) -> Fallible<()> {
        self.learn_formulas();
        let space = self.space;
        let mut case = case.clone();
        for _ in 0..closings {
            let Some(gap) = self.rng.choice(&self.borders.gaps).cloned() else { break };
            let Some(index) = space.any_entry(&mut self.rng) else { break };
            let Some((place, own)) = Space::any_leaf(&case, index, &mut self.rng) else { continue };
            // The gaps are those of the first part.
            let is_parted = self.sums.columns.contains(&index) && space.count_of_parts(&case.0).is_some();
            let (place, own) = if is_parted { (0, value::leaves(&case.0[index]).swap_remove(0)) } else { (place, own) };
            let Some(Mould::Number(low, high)) = space.leaf_mould(&case, index, place) else { continue };
            let at = |leaf: &Int| space.with_leaf(&case, index, place, leaf);
            let gap_at = |leaf: &Int| gaps_at(space, std::slice::from_ref(&gap), &at(leaf)?)?.pop()?;
            let Some(root) = root(&own, (&low, &high), closings > 1, gap_at) else { continue };
            let mut sides: Vec<Case> = [0, -1, 1].into_iter().filter_map(|step| at(&(&root + step))).collect();
            for side in &sides {
                self.add_border(side)?;
            }
            case = if sides.is_empty() {
                case
            } else {
                sides.swap_remove(self.rng.usize(..2 * sides.len()).saturating_sub(sides.len()))
            };
        }
        Ok(())
    }

    /// The rarer the sides of the borders on which `case` lies, the better its rank.
    fn add_border(&mut self, case: &Case) -> Fallible<()> {
        let side =
            |gap: Option<Int>| gap.map_or(i8::MAX, |gap| gap.clamp((-2).into(), 2.into()).to_i64().unwrap_or(0) as i8);
        let sides = gaps_at(self.space, &self.borders.gaps, case).into_iter().flatten().map(side).collect();
        self.room.grow(16)?;
        let met = self.borders.met.entry(sides).or_default();
        *met += 1;
        let merit = (Kind::Border, *met);
        let deciding = self.deciding(case)?;
        self.add(deciding.as_ref().unwrap_or(case), merit).map(drop)
    }
}
