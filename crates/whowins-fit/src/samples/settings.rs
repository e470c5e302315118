//! Values for the free params.

use fastrand::Rng;
use whowins_budget::Budget;
use whowins_rules::{Calculator, Cond, Error, Instance, Int, Node, ParamValue};

use crate::rule::unless_faulty;
use crate::{Subject, Written};

/// How many random values are tried for one setting.
const TRIES: usize = 40;

/// Whether `params` keep those premises that speak of no input.
pub(super) fn allows(given: &[Written<Cond>], params: &[ParamValue], budget: &Budget) -> Result<bool, Error> {
    let mut calculator = Calculator::new(params, budget);
    for premise in given.iter().filter(|premise| !Node::Cond(&premise.tree).uses_variables()) {
        if unless_faulty(calculator.cond(&premise.tree))? != Some(true) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The game with random values of at most `largest` for its free params, which keep the premises and are new.
pub(crate) fn fresh_setting(
    subject: &Subject,
    given: &[Written<Cond>],
    largest: u64,
    is_new: impl Fn(&[ParamValue]) -> bool,
    rng: &mut Rng,
    budget: &Budget,
) -> Result<Option<Instance>, Error> {
    let game = subject.instance.game();
    // A param that has the value of its default goes on following the params that this is made from.
    let own = subject.instance.params();
    let mut overrides: Vec<Option<ParamValue>> = own.iter().cloned().map(Some).collect();
    for index in 0..own.len() {
        let value = overrides[index].take();
        let follows = unless_faulty(Instance::param_values(game, &overrides, budget))?.is_some_and(|all| all == own);
        overrides[index] = value.filter(|_| !follows || game.format.read_params().any(|read| read == index));
    }
    for _ in 0..TRIES {
        budget.spend(100)?;
        for &param in &subject.free_params {
            overrides[param] = Some(ParamValue::Number(Int::from(rng.u64(..=largest))));
        }
        let Some(params) = unless_faulty(Instance::param_values(game, &overrides, budget))? else { continue };
        if is_new(&params) && allows(given, &params, budget)? {
            budget.spend(5_000)?;
            return Ok(unless_faulty(Instance::new(game, &overrides, budget))?);
        }
    }
    Ok(None)
}
