//! Misère sums: the laws that are found, against exact search, and changed ones, which the verifier must reject.

use whowins_budget::{Budget, Stop};
use whowins_logic::{Compiler, Numeration};
use whowins_prove::laws::misere::{
    Algebra, FamilySearch, GenusFormulas, Heaps, Lawful, MisereLaw, MisereSearch, Presentation, Quotient, Reach, Table,
};
use whowins_prove::laws::{Judgement, prove_statement};
use whowins_prove::{Goal, Obstacle, Period, Ranking};
use whowins_rules::{
    BinOp, CmpOp, Cond, Evaluator, Family, Game, Instance, Int, Num, Outcome, Position, Setup, Sum, shorthand,
};
use whowins_table::{Solver, Wanted};
use whowins_testkit::{Rng, budget, heap_game, split_game};
use whowins_verify::laws::misere::Roster;
use whowins_verify::translation::{Scope, Translator, tracks};
use whowins_verify::{Layout, Verifier};

use crate::theorem;

const NIM: &str = "state n; move n - k for k in 1..n";
const N: Num = Num::Var(0);

fn steps(count: u64) -> Budget {
    budget().with_steps(count)
}

/// A code or rules, under misère play.
fn family(game: &str) -> Family {
    let rules = if shorthand::looks_octal(game) { shorthand::octal(game).unwrap() } else { game.to_owned() };
    let instance = Instance::parse(&format!("{rules}\nstuck win"), &budget()).unwrap();
    Family::of(&instance, &budget()).unwrap().unwrap()
}

fn search(family: &Family) -> MisereSearch {
    MisereSearch::new(family, &budget()).unwrap()
}

fn law(game: &str) -> MisereLaw {
    search(&family(game)).run(&steps(50_000_000)).unwrap_or_else(|obstacle| panic!("{game}: {obstacle}"))
}

fn quotient(law: &MisereLaw) -> Option<&Quotient> {
    if let Reach::Table(Algebra::Quotient(quotient), _) = law.reach() { Some(quotient) } else { None }
}

fn heaps(sizes: impl IntoIterator<Item = u64>) -> Sum {
    let mut sum = Sum::default();
    sizes.into_iter().for_each(|size| sum.push(Position::new(&[size.into()]), Int::ONE));
    sum
}

/// Up to four parts, some of them twice, with about `total` tokens in all.
fn random_sum(instance: &Instance, total: u64, rng: &mut Rng) -> Sum {
    let count = rng.u64(1..=4);
    let mut sum = Sum::default();
    for _ in 0..count {
        let most = total / count / instance.width() as u64;
        let numbers = Vec::from_iter((0..instance.width()).map(|_| Int::from(rng.u64(..=most))));
        if instance.is_legal(Position::new(&numbers)) {
            sum.push(Position::new(&numbers), (1 + u8::from(rng.u8(..4) == 0)).into());
        }
    }
    sum
}

fn after(sum: &Sum, index: usize, left: &Sum) -> Sum {
    let mut next = left.clone();
    sum.parts().enumerate().for_each(|(at, (part, copies))| next.push(part, copies - i64::from(at == index)));
    next
}

/// The winning moves, after checking that the law takes each for one.
fn winning_moves(law: &MisereLaw, instance: &Instance, sum: &Sum) -> Vec<(usize, Sum)> {
    let moves = law.good_moves(instance, sum, &budget()).unwrap();
    for (index, left) in &moves {
        assert_eq!(law.outcome(instance.params(), &after(sum, *index, left), &budget()), Ok(Some(Outcome::Lose)));
    }
    moves
}

/// The law agrees with exact search on `sums`, and has a legal winning move wherever there is one.
fn hold_against_search(law: &MisereLaw, instance: &Instance, sums: &[Sum]) {
    let mut solver = Solver::new(instance, &budget());
    let mut evaluator = Evaluator::new(instance, &budget());
    for sum in sums {
        let at = format!("{} at {sum:?}", instance.game().source.text);
        let outcome = law.outcome(instance.params(), sum, &budget()).unwrap().expect(&at);
        match solver.value(sum, Wanted::OUTCOME, &steps(300_000)) {
            Ok(value) => assert_eq!(outcome, value.outcome, "{at}"),
            Err(error) => assert_eq!(error, Stop::Steps.into()),
        }
        let legal = Vec::from_iter(sum.parts().map(|(part, _)| evaluator.moves(part).unwrap()));
        let moves = winning_moves(law, instance, sum);
        assert!(moves.iter().all(|(index, left)| legal[*index].contains(left)), "{at}");
        assert_eq!(!moves.is_empty(), outcome == Outcome::Win && legal.iter().any(|own| !own.is_empty()), "{at}");
    }
}

#[test]
fn quotients_have_their_published_orders_and_periods() {
    for (code, order, preperiod, period) in [("0.123", 20, 5, 5), ("0.77", 40, 71, 12), ("0.75", 8, 8, 2)] {
        let law = law(code);
        assert_eq!(quotient(&law).map(Quotient::order), Some(order), "{code}");
        assert_eq!(Heaps::of(&law).unwrap().period, Some(Period { preperiod, period }), "{code}");
    }
}

#[test]
fn a_presentation_names_every_product() {
    let law = law("0.123");
    let quotient = quotient(&law).unwrap();
    let Presentation { relations, names, .. } = Presentation::of(quotient, &budget());
    for (a, b) in quotient.elements().flat_map(|a| quotient.elements().map(move |b| (a, b))) {
        let mut word = Vec::from_iter(names[a as usize].0.iter().zip(&names[b as usize].0).map(|(a, b)| a + b));
        while let Some((left, right)) = relations.iter().find(|(left, _)| left.0.iter().zip(&word).all(|(a, b)| a <= b))
        {
            word = (0..word.len()).map(|at| word[at] - left.0[at] + right.0[at]).collect();
        }
        assert_eq!(word, names[quotient.times(a, b) as usize].0);
    }
}

fn random_game(rng: &mut Rng) -> String {
    match rng.u8(..4) {
        0 => format!("0.{}{}{}", rng.u8(..8), rng.u8(..8), rng.u8(1..4)),
        1 => split_game(rng),
        2 => format!(
            "state n; move n - k for k in {{{}, {}}}; move n // {} if n > 0",
            rng.u8(1..4),
            rng.u8(2..7),
            rng.u8(2..5)
        ),
        _ => std::iter::repeat_with(|| heap_game(rng))
            .find(|rules| Instance::parse(rules, &budget()).unwrap().has_grundy_values() && !rules.contains("stuck"))
            .unwrap(),
    }
}

#[test]
fn random_games_agree_with_exact_search() {
    let mut rng = Rng::with_seed(6);
    // By whether it is wild, and whether it is bounded.
    let mut counts = [[0; 2]; 2];
    let games = std::env::var("WHOWINS_GAMES").map_or(40, |count| count.parse().unwrap());
    for _ in 0..games {
        let family = family(&random_game(&mut rng));
        let instance = family.first();
        let mut sums = Vec::from_iter((0..25).map(|_| random_sum(instance, 24, &mut rng)));
        let mut search = search(&family);
        let found = search.run(&steps(3_000_000)).or_else(|_| {
            sums.iter().for_each(|sum| _ = search.expect(sum));
            search.run(&steps(6_000_000))
        });
        let Ok(law) = found else { continue };
        counts[usize::from(quotient(&law).is_some())][usize::from(law.is_bounded())] += 1;
        sums.extend((0..5).map(|_| random_sum(instance, 500, &mut rng)).filter(|_| !law.is_bounded()));
        hold_against_search(&law, instance, &sums);
    }
    println!("{counts:?}");
    assert!(counts.iter().flatten().all(|&count| count > 0), "{counts:?}");
    assert!(counts.iter().flatten().sum::<usize>() >= games * 3 / 4, "{counts:?}");
}

#[test]
fn a_vast_heap_has_its_winning_move() {
    let mut rng = Rng::with_seed(1);
    // Each takes up to so many from one row.
    for (rules, most) in [("0.77", 2), ("state n; split l, n - k - l for k in 1..n for l in 0..n - k", u64::MAX)] {
        let law = law(rules);
        let instance = law.family().first();
        for _ in 0..12 {
            let sizes = [10u64.pow(18) + rng.u64(..24), rng.u64(..3), rng.u64(..30)];
            let sum = heaps(sizes);
            let moves = winning_moves(&law, instance, &sum);
            assert_eq!(
                law.outcome(&[], &sum, &budget()).unwrap() == Some(Outcome::Win),
                !moves.is_empty(),
                "{sizes:?}"
            );
            for (index, left) in moves {
                let rest: u64 = left.parts().map(|(part, _)| part.numbers()[0].to_u64().unwrap()).sum();
                assert!(left.parts().len() <= 2 && (1..=most).contains(&(sizes[index] - rest)), "{sizes:?} {left:?}");
            }
        }
    }
}

#[test]
fn a_bounded_law_says_nothing_beyond_its_parts_and_can_be_extended() {
    let family = family("state n; move n - k for k in squares upto n");
    let mut search = search(&family);
    let (near, far) = (heaps([300, 200, 1]), heaps([301, 2]));
    assert!(search.expect(&near));
    let law = search.run(&steps(9_000_000)).unwrap();
    assert!(law.is_bounded() && law.outcome(&[], &near, &budget()).unwrap().is_some());
    assert_eq!(law.outcome(&[], &far, &budget()), Ok(None));
    assert!(!search.expect(&near) && search.expect(&far));
    hold_against_search(&search.run(&steps(9_000_000)).unwrap(), family.first(), &[far]);
}

#[test]
fn a_growing_quotient_leaves_a_partial_one() {
    let family = family("0.07");
    let mut search = search(&family);
    assert_eq!(search.run(&steps(3_000_000)).err(), Some(Obstacle::Stop(Stop::Steps)));
    let law = search.partial().unwrap();
    assert!(law.is_bounded() && Heaps::of(law).unwrap().values.len() > 20);
    hold_against_search(law, family.first(), &[heaps([20, 2]), heaps([10, 10, 12]), heaps([4, 12, 12])]);
}

#[test]
fn play_that_may_not_end_has_no_law() {
    let mut search = search(&family("state n; move n - 1; move n + 1 if n == 3"));
    search.expect(&heaps([5, 2]));
    assert_eq!(search.run(&steps(9_000_000)).err(), Some(Obstacle::NoRanking));
}

fn roster(family: &Family, count: usize) -> Roster {
    let mut roster = Roster::new(family, &budget()).unwrap();
    (0..count).for_each(|heap| assert_eq!(roster.add(Position::new(&[heap.into()]), &budget()), Ok(true)));
    roster
}

/// The algebra of a law with a period, and the values of the first heaps.
fn table(law: &MisereLaw, count: usize) -> (Algebra, Vec<u32>) {
    let Reach::Table(algebra, table @ Table::Repeating(_)) = law.reach() else { panic!("{law:?}") };
    (algebra.clone(), (0..count).map(|heap| table.at(Position::new(&[heap.into()])).unwrap()).collect())
}

#[test]
fn changed_quotients_are_rejected() {
    let law = law("0.123");
    let (algebra, values) = table(&law, 30);
    let roster = roster(law.family(), 30);
    let holds = |algebra: Algebra, values: &[u32]| roster.claim(algebra, values, &budget()).unwrap().is_some();
    assert!(holds(algebra.clone(), &values) && !holds(Algebra::Nim, &values));
    for (heap, value) in (0..30).flat_map(|heap| (0..22).map(move |value| (heap, value))) {
        let mut changed = values.clone();
        changed[heap] = value;
        assert_eq!(holds(algebra.clone(), &changed), changed == values, "{heap} {value}");
    }

    let own = quotient(&law).unwrap();
    let products = Vec::from_iter(own.elements().flat_map(|a| own.elements().map(move |b| own.times(a, b) as u16)));
    let losing = Vec::from_iter(own.elements().map(|element| own.is_losing(element)));
    let with = |products, losing| holds(Algebra::Quotient(Quotient::new(products, losing).unwrap()), &values);
    for a in 0..20 {
        let mut changed = losing.clone();
        changed[a] ^= true;
        assert!(!with(products.clone(), changed), "{a}");
        for b in 0..=a {
            let mut changed = products.clone();
            let wrong = (products[20 * a + b] + 1) % 20;
            (changed[20 * a + b], changed[20 * b + a]) = (wrong, wrong);
            assert!(!with(changed, losing.clone()), "{a} {b}");
        }
    }
}

#[test]
fn changed_genera_are_rejected_and_wild_parts_have_none() {
    let law = law("state n; move n - k for k in {2, 5, 7}");
    let (_, codes) = table(&law, 40);
    let tame = roster(law.family(), 40);
    assert_eq!(tame.codes(), codes);
    for (heap, bit) in (0..40).flat_map(|heap| [(heap, 1), (heap, 2), (heap, 4)]) {
        let mut changed = codes.clone();
        changed[heap] ^= bit;
        assert!(tame.claim(Algebra::Nim, &changed, &budget()).unwrap().is_none(), "{heap} {bit}");
    }
    // Kayles is tame below a row of 5.
    let mut wild = roster(&family("0.77"), 9);
    assert_eq!(wild.codes().len(), 5);
    assert_eq!(wild.tame_law(&budget()).unwrap().outcome(&[], &heaps([5]), &budget()), Ok(None));
    assert_eq!(wild.add(Position::new(&[11.into()]), &budget()), Ok(false));
}

#[test]
fn a_period_needs_its_whole_window_and_rules_that_repeat() {
    let holds = |family: &Family, (algebra, values): (Algebra, Vec<u32>), preperiod, period| {
        let mut verifier = Verifier::new(family.first(), &budget()).unwrap();
        assert!(verifier.accept_ranking(&Ranking(vec![N]), &budget()).unwrap());
        let (layout, period) = (Layout::new(family.first(), 0), Period { preperiod, period });
        verifier.misere_period(family, algebra, &layout, &values, period, &budget()).unwrap().is_some()
    };
    let kayles = law("0.77");
    assert!(holds(kayles.family(), table(&kayles, 190), 71, 12));
    assert!(!holds(kayles.family(), table(&kayles, 160), 71, 12));
    assert!(!holds(kayles.family(), table(&kayles, 190), 70, 12));
    assert!(!holds(kayles.family(), table(&kayles, 190), 71, 6));
    // The values of heaps 58 to 69 come again, but not that of heap 70.
    assert!(!holds(kayles.family(), table(&kayles, 82), 58, 12));
    let rules = shorthand::octal("0.77").unwrap();
    assert!(!holds(&family(&format!("{rules}\nmove n - 3 if n == 10**7")), table(&kayles, 190), 71, 12));
}

#[test]
fn changed_fickle_sets_and_games_are_rejected() {
    let tame = |rules: &str, other: &str, fickle: Cond| {
        let set = Translator::new(&budget()).cond(&fickle, &Scope::of(&tracks(1))).unwrap();
        let set = Compiler::new(Numeration::Base(2)).compile(&set, &budget()).unwrap().over(&tracks(1), &budget());
        MisereLaw::tame(&family(rules), &theorem(other, Goal::Grundy).unwrap(), &set.unwrap(), &budget()).unwrap()
    };
    let (below, is) = (|end: u64| N.compare(CmpOp::Lt, end), |heap: u64| N.compare(CmpOp::Eq, heap));
    let law = tame(NIM, NIM, below(2)).unwrap();
    for fickle in [below(0), below(1), below(3), is(1), Cond::any([below(2), is(10_000_000)])] {
        assert!(tame(NIM, NIM, fickle).is_none());
    }
    assert!(tame(&format!("{NIM} if n != 10**7"), NIM, below(2)).is_none());
    assert!(law.with_formulas(GenusFormulas::below_two(&N), &budget()).unwrap().is_some());
    assert!(law.with_formulas(GenusFormulas { nimber: N, fickle: below(3) }, &budget()).unwrap().is_none());
    let capped = GenusFormulas { nimber: N.op(BinOp::Min, 10_000_000), fickle: below(2) };
    assert!(law.with_formulas(capped, &budget()).unwrap().is_none());

    // Heap 3 is a firm 0 and heap 4 a firm 1. A heap 5 with these moves breaks one condition, whatever its kind.
    let base = "state n; move k for k in 0..n - 1 if n < 3; move 2 if n == 3; move 3 if n == 4";
    assert!(tame(base, base, Cond::any([below(2), below(5).negated()])).is_some());
    for targets in ["0, 3", "1, 4", "0, 4", "1, 3"] {
        let rules = format!("{base}; move k for k in {{{targets}}} if n == 5");
        assert_eq!(roster(&family(&rules), 6).codes().len(), 5);
        for first_fickle in [5, 6] {
            assert!(tame(&rules, &rules, Cond::any([below(2), below(first_fickle).negated()])).is_none(), "{targets}");
        }
    }
    assert!(tame(base, base, Cond::any([below(2), below(3).negated()])).is_none());
}

#[test]
fn fickle_positions_are_learned_in_a_state_of_two_numbers() {
    let law = law("state a, b; move (a - k, b) for k in 1..a; move (a, b - k) for k in 1..3");
    assert!(matches!(law.reach(), Reach::Automatic(_)));
    let (instance, mut rng) = (law.family().first(), Rng::with_seed(2));
    let sums =
        Vec::from_iter([20, 20, 20, 9000].repeat(15).into_iter().map(|total| random_sum(instance, total, &mut rng)));
    hold_against_search(&law, instance, &sums);
}

/// Under misère play, with its first param free and positive.
fn open_family(rules: &str) -> (Family, Vec<Cond>) {
    let setup = Setup::new(Game::parse("rules", &format!("{rules}; stuck win")).unwrap());
    (Family::new(&setup, &[0], &budget()).unwrap().unwrap(), vec![Num::Param(0).compare(CmpOp::Ge, 1)])
}

#[test]
fn a_formula_for_normal_play_serves_every_value_of_a_param() {
    let rules = "param m = 3; state n; move n - k for k in 1..m";
    let (family, given) = open_family(rules);
    let law = FamilySearch::new(&family, &given, &budget()).unwrap().run(&steps(300_000_000)).unwrap();
    let mut rng = Rng::with_seed(3);
    for m in [1, 2, 3, 7, 1000] {
        let instance = family.instance(&[m.into()], &budget()).unwrap();
        let sums =
            Vec::from_iter([20, 20, 9000].repeat(15).into_iter().map(|total| random_sum(&instance, total, &mut rng)));
        hold_against_search(&law, &instance, &sums);
    }
    let outside = family.instance(&[0.into()], &budget()).unwrap();
    assert_eq!(law.outcome(outside.params(), &heaps([1, 2]), &budget()), Ok(None));

    // One part has the same outcomes in this game, but its Grundy values are others.
    let Reach::Lawful(Lawful { normal, alone, .. }) = law.reach() else { panic!("{law:?}") };
    let (other, _) = open_family(&format!("{rules}; move n - m - 2"));
    let Ok(Judgement::Proved(stranger)) = prove_statement(&other, alone.statement(), &budget()) else { panic!() };
    assert!(MisereLaw::of_formulas(normal, alone).is_some());
    assert!(MisereLaw::of_formulas(normal, &stranger).is_none() && MisereLaw::of_formulas(normal, normal).is_none());
}
