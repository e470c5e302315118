//! Losing inputs that lie on rays, as people write them: (⌊nφ⌋, ⌊nφ²⌋).

use whowins_prove::{Ray, Rays, Sequence, Surd};

use crate::Locale;
use crate::locale::say;

/// The powers of the golden ratio that have a sign of their own, as (whole, roots, divisor) over √5.
const GOLDEN: [((i64, i64, i64), &str); 3] = [((1, 1, 2), "φ"), ((3, 1, 2), "φ²"), ((2, 1, 1), "φ³")];

/// The terms that are not 0, each a factor and what it multiplies, joined by their signs.
fn sum(terms: &[(i64, &str)]) -> String {
    let (added, taken): (Vec<_>, Vec<_>) = terms.iter().filter(|term| term.0 != 0).partition(|term| term.0 > 0);
    let mut text = String::new();
    for &(factor, of) in added.into_iter().chain(taken) {
        text += match (text.is_empty(), factor < 0) {
            (true, false) => "",
            (true, true) => "−",
            (false, false) => " + ",
            (false, true) => " − ",
        };
        if factor.abs() != 1 || of.is_empty() {
            text += &factor.abs().to_string();
        }
        text += of;
    }
    if text.is_empty() { "0".to_owned() } else { text }
}

/// `text`, ready to be a factor.
fn grouped(text: String) -> String {
    if text.contains(' ') { format!("({text})") } else { text }
}

fn over(text: String, divisor: i64) -> String {
    if divisor == 1 { text } else { format!("{}/{divisor}", grouped(text)) }
}

fn golden(surd: &Surd) -> Option<&'static str> {
    let is_it = |(parts, _): &(_, _)| surd.radicand == 5 && *parts == (surd.whole, surd.roots, surd.divisor);
    GOLDEN.into_iter().find(is_it).map(|(_, sign)| sign)
}

fn numerator(surd: &Surd) -> String {
    sum(&[(surd.whole, ""), (surd.roots, &format!("√{}", surd.radicand))])
}

/// `index · slope + intercept`.
fn line(index: &str, slope: &Surd, intercept: &Surd) -> String {
    if slope.roots == 0 {
        let constant = intercept.whole * slope.divisor / intercept.divisor;
        return over(sum(&[(slope.whole, index), (constant, "")]), slope.divisor);
    }
    let multiple = match golden(slope) {
        Some(sign) => format!("{index}{sign}"),
        None if slope.whole == 0 => over(sum(&[(slope.roots, &format!("{index}√{}", slope.radicand))]), slope.divisor),
        None if slope.divisor == 1 => format!("{index}({})", numerator(slope)),
        None => format!("{index}({})/{}", numerator(slope), slope.divisor),
    };
    let intercept = golden(intercept).map_or_else(|| over(numerator(intercept), intercept.divisor), str::to_owned);
    match intercept.strip_prefix('−') {
        _ if intercept == "0" => multiple,
        Some(size) => format!("{multiple} − {size}"),
        None => format!("{multiple} + {intercept}"),
    }
}

fn sequence(index: &str, Sequence { times, slope, intercept, per_index, constant }: &Sequence) -> String {
    sum(&[(*times, &format!("⌊{}⌋", line(index, slope, intercept))), (*per_index, index), (*constant, "")])
}

fn tuple(items: impl Iterator<Item = String>) -> String {
    format!("({})", Vec::from_iter(items).join(", "))
}

/// The sentence that lists the losing values of the `inputs`.
pub(crate) fn sentence(rays: &Rays, inputs: &[String], locale: Locale) -> String {
    let is_free = |letter: &&str| inputs.iter().all(|input| input != letter);
    let index = ["n", "k", "t", "j"].into_iter().find(is_free).unwrap_or("n");
    let of_ray = |ray: &Ray| {
        let members = tuple(ray.sequences().iter().map(|own| sequence(index, own)));
        let first = ray.first;
        say!(locale, "{members} for each {index} ≥ {first}", "{members}（{index} ≥ {first}）")
    };
    let others = rays.others.iter().map(|other| tuple(other.iter().map(i64::to_string)));
    let all = Vec::from_iter(others.chain(rays.rays.iter().map(of_ray))).join(locale.pick("; ", "；"));
    let order = match (rays.in_any_order, inputs.len()) {
        (false, _) => "",
        (true, 2) => locale.pick(", in either order,", "（不计顺序）"),
        (true, _) => locale.pick(", in any order,", "（不计顺序）"),
    };
    let ratio = match all.contains('φ') {
        true => locale.pick(" Here φ = (1 + √5)/2 is the golden ratio.", "其中 φ = (1 + √5)/2 是黄金比。"),
        false => "",
    };
    let inputs = tuple(inputs.iter().cloned());
    say!(
        locale,
        "The losing values of {inputs}{order} are {all}.{ratio}",
        "必败的 {inputs}{order}恰好是 {all}。{ratio}"
    )
}
