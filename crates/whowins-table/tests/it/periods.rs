use whowins_budget::{Budget, Stop};
use whowins_rules::{Instance, shorthand};
use whowins_table::{Period, PeriodSearch, octal_period, shape};

fn search(code: &str, budget: &Budget) -> PeriodSearch {
    let instance = Instance::parse(&shorthand::octal(code).unwrap(), &whowins_testkit::budget()).unwrap();
    octal_period(&shape::take_and_break(&instance, &whowins_testkit::budget()).unwrap().unwrap(), None, budget).unwrap()
}

fn assert_periods(known: &[(&str, usize, usize, u16)]) {
    for &(code, period, preperiod, greatest) in known {
        let PeriodSearch { values, found } = search(code, &whowins_testkit::budget());
        assert_eq!(found, Ok(Period { period, preperiod }), "{code}");
        assert_eq!(values.iter().max(), Some(&greatest), "{code}");
        assert!(values.len() >= 2 * (preperiod.max(1) + period) + code.len() - 1, "{code}");
    }
}

/// From Czajka's tables of solved octal games.
#[test]
fn short_published_periods() {
    assert_periods(&[
        ("0.77", 12, 71, 8),
        ("0.07", 34, 53, 9),
        ("0.137", 34, 52, 9),
        ("0.15", 10, 1, 2),
        ("0.45", 20, 498, 8),
        ("0.156", 349, 3479, 23),
        ("0.356", 142, 7315, 19),
        ("4.005", 79, 31, 8),
    ]);
}

#[test]
#[ignore = "slow without optimisation"]
fn long_published_periods() {
    assert_periods(&[
        ("0.127", 4, 46578, 56),
        ("0.16", 149459, 105351, 23),
        ("0.376", 4, 2268248, 176),
        ("0.354", 1180, 10061916, 113),
    ]);
}

#[test]
fn a_stopped_search_keeps_its_values() {
    let PeriodSearch { values, found } = search("0.6", &whowins_testkit::budget().with_steps(50_000));
    assert_eq!(found, Err(Stop::Steps));
    assert_eq!(values[..10], [0, 0, 1, 2, 0, 1, 2, 3, 1, 2]);
}
