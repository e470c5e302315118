//! Holds the evaluation with unknowns against the plain one. An expression is evaluated on a list of which nothing is
//! known, and only then is the list pinned to one whose value the calculator gives.

use whowins_rules::{Bounds, Calculator, Cond, Datum, Instance, Int, Num, QueryScope, Source};
use whowins_testkit::{Rng, budget};

use super::frame::Frame;
use super::path::{Explorer, Halt, Insight, Path};
use super::term;

/// Each `<sort>` is replaced by one of the lines of that sort, and `#` by a fresh suffix. The first lines end it.
type Sort = (&'static str, usize, &'static str);

const SMALL: [Sort; 5] = [
    ("<k>", 4, "0 | 1 | 2 | 3"),
    ("<place>", 9, "0 | 1 | 2 | -1 | -2 | n | n - 1 | len(a) - 1 | len(a) / 2"),
    ("<order>", 6, "== | != | < | <= | > | >="),
    ("<fold>", 4, "sum | nimsum | min | max"),
    ("<word>", 6, r#""a" | "b" | "c" | "ab" | "aa" | """#),
];

const LISTS: [Sort; 3] = [
    (
        "<list>",
        1,
        "a | <list>[<place>:] | <list>[:<place>] | <list>[<place>:<place>] | <list>[<k>::2] | <list>[<k>:<place>:3] \
         | drop(<list>, <place>) | put(<list>, <place>, <number>) | (<list> + [<number>]) | ([<k>] + <list>) \
         | (<list> + <list>) | sorted(<list>) | reversed(<list>) | (<list> * 2) | [x# % 3 for x# in <list>] \
         | [x# for x# in <list> if x# <order> <k>] | [x# - 1 for x# in <list>] | [x# + n for x# in <list>] \
         | [a[i#] for i# in indices(a) if (len(a) - i#) % 2 == 0] | [i# for i# in indices(a) if a[i#] <order> <k>] \
         | [a[i# + 1] - a[i#] for i# in 0..len(a) - 2] | [a[i#] + i# for i# in <k>..<place>] \
         | [sorted(a)[i#] for i# in indices(a)] | [max(a[i#], a[i# - 1]) for i# in 1..len(a) - 1] \
         | (if <test> then <list> else <list>)",
    ),
    (
        "<number>",
        2,
        "<k> | n | len(<list>) | <fold>(<list>) | <fold>(<list>) | <list>[<place>] | <list>[<place>] | mex(<list>) \
         | count(<list>, <k>) | index(<list>, <k>) | index([x# > <k> for x# in <list>], true) | (<number> - <number>) \
         | <number> % 2 | [2, n, 0][<number> % 3] | nimsum([1, 0][x# % 2] for x# in <list>) \
         | count(x# <order> <k> for x# in <list>) | (if <test> then <number> else <number>) \
         | sum(<list>[i#] for i# in 0..<place>) | <fold>(x# * j# for x# in <list> for j# in 1..2)",
    ),
    (
        "<test>",
        1,
        "n <order> <k> | <number> <order> <number> | any(x# <order> <k> for x# in <list>) | <k> in <list> \
         | all(x# <order> n for x# in <list>) | <list> == [<k>, <k>] | <list> <order> <list> | distinct(<list>) \
         | (<test> and <test>) | (<test> or <test>) | all(a[i#] <order> a[i# + 1] for i# in 0..len(a) - 2)",
    ),
];

const TEXTS: [Sort; 3] = [
    (
        "<list>",
        1,
        "a | <list>[<place>:] | <list>[:<place>] | <list>[<k>::2] | drop(<list>, <place>) | (<list> + <word>) \
         | put(<list>, <place>, <word>) | (<list> + <list>) | sorted(<list>) | reversed(<list>) | <list>[<place>]",
    ),
    (
        "<number>",
        1,
        "n | len(<list>) | count(<list>, <word>) | index(<list>, <word>) | sum(ord(x#) % 2 for x# in <list>) \
         | count(x# <order> <word> for x# in <list>) | count(a[i#] <order> a[i# + 1] for i# in 0..len(a) - 2)",
    ),
    (
        "<test>",
        1,
        "n <order> <k> | <word> in <list> | <list> <order> <word> | <list> == <list> | all(x# in <word> for x# in <list>)",
    ),
];

fn expand(grammar: &[Sort], template: &str, depth: u8, rng: &mut Rng) -> String {
    let mut text = template.replace('#', &rng.u16(..).to_string());
    for &(sort, endings, lines) in grammar {
        while text.contains(sort) {
            let lines = Vec::from_iter(lines.split(" | "));
            let line = lines[rng.usize(..if depth == 0 { endings } else { lines.len() })];
            text = text.replacen(sort, &expand(grammar, line, depth.saturating_sub(1), rng), 1);
        }
    }
    text
}

/// Whether `number` may be other than `value` where `pins` holds, and whether it may be that; `None` for an error.
fn may_differ_and_agree(frame: &Frame, number: &Num, pins: &Cond, value: Option<&Int>) -> Option<[bool; 2]> {
    let mut explorer = Explorer::new(Bounds { low: Int::ZERO, high: None }, 2, &budget().with_steps(3_000_000));
    let legal = explorer.set(&frame.is_legal).ok()?;
    let mut may = |agrees: bool| {
        let question = |path: &mut Path<'_>| {
            let is_value = match (path.num(number), value) {
                (Ok(found), Some(value)) => term::equal(&found, value.clone()),
                (Ok(_), None) => Cond::Const(false),
                (Err(Halt::Abort(error)), _) => return Err(Halt::Abort(error)),
                (Err(Halt::Fault), None) => Cond::Const(true),
                (Err(_), _) => Cond::Const(agrees),
            };
            path.loops.clear();
            Ok(Cond::all([path.cond(pins)?, if agrees { is_value } else { is_value.negated() }]))
        };
        let insight = Insight { splits: 30, relates_totals: true, mark: None };
        explorer.may(frame, &legal, &insight, question).ok().map(|set| !set.is_empty())
    };
    Some([may(false)?, may(true)?])
}

/// `datum` makes the list or the text out of small numbers.
fn assert_allows_true_values(kind: &str, sorts: &[Sort], datum: &dyn Fn(&[u8]) -> Datum) {
    let grammar = &[&SMALL, sorts].concat();
    let instance = Instance::parse(&format!("state a: {kind}, n\nmove (a, n - 1)"), &budget()).unwrap();
    let scope = || QueryScope::new(instance.game(), &[]);
    let rng = &mut Rng::with_seed(1);
    let cases = std::env::var("WHOWINS_GAMES").map_or(400, |count| count.parse().unwrap());
    let mut exact = 0;
    for _ in 0..cases {
        let text =
            expand(grammar, if rng.bool() { "<number>" } else { "if <test> then 1 else 0" }, 2 + rng.u8(..2), rng);
        let Ok(number) = scope().num(&Source::new("the test", &text)) else { continue };
        let members = Vec::from_iter((0..rng.usize(..5)).map(|_| rng.u8(..4)));
        let n = rng.u32(..4);
        let inputs = [datum(&members), Datum::Number(n.into())];
        let value = Calculator::new(&[], &budget()).at_values(inputs).num(&number).ok();
        let pins = scope().cond(&Source::new("the test", format!("n == {n} and a == {}", datum(&members)))).unwrap();
        let frame =
            if rng.u8(..4) == 0 { Frame::spelled(&instance, &[members.len()]) } else { Frame::whole(&instance) };
        if let Some([may_differ, may_agree]) = may_differ_and_agree(&frame.unwrap(), &number, &pins, value.as_ref()) {
            assert!(may_agree, "{text} at {members:?}, {n} is {value:?}");
            exact += usize::from(!may_differ);
        }
    }
    println!("{exact} of {cases}");
    assert!(exact > cases / 2, "{exact} of {cases}");
}

#[test]
fn unknown_lists_allow_the_true_value() {
    let number = |member: &u8| Datum::Number(u32::from(*member).into());
    assert_allows_true_values("list", &LISTS, &|members| Datum::list(members.iter().map(number)));
}

#[test]
fn unknown_texts_allow_the_true_value() {
    let letter = |member: &u8| char::from(b'a' + member % 3);
    assert_allows_true_values("text", &TEXTS, &|members| Datum::text(&String::from_iter(members.iter().map(letter))));
}
