//! What a status rests on, in words.

use whowins_budget::{Budget, Stop};
use whowins_engine::study::assignments;
use whowins_prove::{Argument, Numeration, Obstacle, Proved, Ranking, Unproved, Varied};
use whowins_rules::{Game, Int, IntSet};
use whowins_words::{Words, words};

/// What happened to some work, as the end of a sentence.
fn stopped(stop: Stop) -> Words {
    match stop {
        Stop::Time | Stop::Steps => words!("ran out of time", "用完了时间"),
        Stop::Memory => words!("ran out of memory", "用完了内存"),
        Stop::Cancelled => words!("was interrupted", "被中断了"),
    }
}

pub(super) fn not_begun(stop: Stop) -> Words {
    words!("Nothing was computed: working out the params {}.", "什么也没有算出：计算参数时{}。", stopped(stop))
}

fn ranking(game: &Game, Ranking(numbers): &Ranking) -> Words {
    let names = game.state_names();
    let listed = Vec::from_iter(numbers.iter().map(|num| names.num(num))).join(", ");
    if numbers.len() == 1 {
        Words::verbatim(listed)
    } else {
        words!("({listed}) in dictionary order", "({listed})（按字典序）")
    }
}

fn named(numeration: Numeration) -> Words {
    match numeration {
        Numeration::Base(base) => words!("{numeration}", " {base} 进制"),
        Numeration::FIBONACCI => words!("{numeration}", "斐波那契进制"),
        _ => words!("{numeration}", "一种由递推数列给出的进制"),
    }
}

/// The rule of proof, and the kernel that it trusts, if any.
pub(super) fn argument(theorem: &Proved) -> Words {
    let argument = match theorem.argument() {
        Argument::Induction { numeration, ranking: by, idle } => {
            let ends = if idle.is_some() {
                words!("play may loop, but the winner can keep lowering", "对局可能循环，但胜方总能不断减小")
            } else {
                words!("every move lowers", "每一步都会减小")
            };
            let numeration = named(*numeration);
            let by = ranking(theorem.instance().game(), by);
            words!(
                "By induction: automata in {numeration} show that the pattern follows the rules at every position, \
                 and {ends} {by}.",
                "用归纳法：读入{numeration}数位的自动机验证了这个规律在每个局面都符合规则，而且{ends} {by}。"
            )
        }
        Argument::Window { period, computed, .. } => words!(
            "By a repeated window: the values below {computed} repeat, and from there on the moves repeat every {} too.",
            "用循环节：小于 {computed} 的结果已经出现循环，而此后的走法也是每 {} 个重复一次。",
            period.period
        ),
        Argument::GuySmith { code, computed, .. } => words!(
            "By the Guy–Smith theorem: the rules are the octal game {code}, and its first {computed} values repeat \
             long enough.",
            "用 Guy–Smith 定理：规则是八进制游戏 {code}，它的前 {computed} 个值已经重复得足够长。"
        ),
        Argument::Exhaustion { positions } => {
            words!(
                "By exhaustion: there are only {positions} positions, and all were solved.",
                "用穷举：一共只有 {positions} 个局面，已全部求解。"
            )
        }
    };
    match theorem.trusted_kernel() {
        Some(kernel) => words!(
            "{argument} Checking those values again would take too long, so this trusts {kernel}.",
            "{argument}复核这些值所需的时间太长，因此这里信任{kernel}。"
        ),
        None => argument,
    }
}

/// For a theorem that is neither a formula nor a list.
pub(super) fn no_formula(theorem: &Proved, budget: &Budget) -> Option<Words> {
    if let Err(stop) = budget.check() {
        return Some(words!("The search for a short formula {}.", "寻找简短的公式时{}。", stopped(stop)));
    }
    let automaton = theorem.inputs(budget).ok()?.values.dfa();
    let states = automaton.outputs().len();
    let numeration = named(automaton.numeration());
    Some(words!(
        "No short formula was found; the theorem is an automaton with {states} states that reads the inputs in \
         {numeration}.",
        "没有找到简短的公式；这个定理是一个有 {states} 个状态的自动机，按{numeration}读入各输入。"
    ))
}

pub(super) fn unproved(unproved: &Unproved, has_conjecture: bool) -> Vec<Words> {
    let Unproved { reason, cut_short, outcomes, .. } = unproved;
    let mut sentences = match outcomes {
        Some(theorem) => vec![
            words!("There is no proof for the Grundy values: {reason}.", "SG 值没有证明：{reason}。"),
            words!(
                "The outcomes are proved for all legal inputs. {}",
                "胜负已对所有合法输入证明。{}",
                argument(theorem)
            ),
        ],
        None => vec![words!("There is no proof: {reason}.", "没有证明：{reason}。")],
    };
    sentences.extend(unproved.diagnosis.as_ref().map(Words::verbatim));
    let is_said = matches!(reason, Obstacle::Stop(_));
    if let Some(stop) = cut_short.filter(|_| !is_said && !has_conjecture) {
        sentences.push(words!("The search for a conjecture {}.", "寻找猜想时{}。", stopped(stop)));
    }
    sentences
}

/// For a counterexample that may not be the first.
pub(super) const NOT_LEAST: Words = Words::fixed(
    "That is the least of the inputs that were tried; there may be an earlier one.",
    "这是试过的输入中最小的一个；可能还有更小的反例。",
);

pub(super) fn refutation(place: &str, claimed: Option<bool>, grundy: Option<&Int>, least: bool) -> Vec<Words> {
    let mistake = match (claimed, grundy) {
        (Some(true), _) => {
            words!("the claim holds, but the first player does not lose", "命题的条件成立，但先手并不必败")
        }
        (Some(false), _) => {
            words!("the first player loses, but the claim does not hold", "先手必败，但命题的条件不成立")
        }
        (None, Some(grundy)) => {
            words!("the claim is wrong: the Grundy value is {}", "命题不对：SG 值是 {}", grundy.brief())
        }
        (None, None) => words!("the claim is wrong", "命题不对"),
    };
    [words!("At {place}, {mistake}.", "当 {place} 时，{mistake}。")]
        .into_iter()
        .chain((!least).then_some(NOT_LEAST))
        .collect()
}

/// Some values of the varied params: `m in {1..30}`, or how many and from which to which; `None` for none.
pub(super) fn some_values<'a>(
    game: &Game,
    params: &[usize],
    all: impl IntoIterator<Item = &'a Vec<Int>>,
) -> Option<Words> {
    let all = Vec::from_iter(all);
    let named = |values: &[Int]| assignments(params.iter().map(|&param| &game.params[param].name), values);
    Some(match (params, &all[..]) {
        (_, []) => return None,
        (_, [only]) => Words::verbatim(named(only)),
        ([param], _) => {
            words!(
                "{} in {}",
                "{} in {}",
                game.params[*param].name,
                IntSet::from_iter(all.iter().map(|values| values[0].clone()))
            )
        }
        (_, [first, .., last]) => {
            words!("{} combinations, from {} to {}", "{} 组取值（从 {} 到 {}）", all.len(), named(first), named(last))
        }
    })
}

pub(super) fn varied(game: &Game, params: &[usize], varied: &Varied, found: bool) -> Vec<Words> {
    let proved = some_values(game, params, &varied.proved);
    let checked = some_values(game, params, varied.checked.iter().map(|(values, _)| values));
    let unreached = some_values(game, params, &varied.unreached);
    let mut sentences = Vec::new();
    if found {
        sentences.extend(
            proved.map(|values| {
                words!("It is proved for all inputs, for {values}.", "对于 {values}，已对所有输入证明。")
            }),
        );
        sentences.extend(
            checked.map(|values| words!("It only fits a table for {values}.", "对于 {values}，它只是与打出的表吻合。")),
        );
        sentences.push(words!("Nothing is proved for other values.", "其他取值没有证明。"));
    } else {
        match varied.cut_short {
            Some(stop) => {
                sentences.push(words!("The search for one formula {}.", "寻找统一的公式时{}。", stopped(stop)))
            }
            None if proved.is_some() || checked.is_some() => sentences
                .push(words!("No one short formula fits all the values.", "没有一个简短的公式适用于所有取值。")),
            None => {}
        }
        sentences.extend(proved.map(|values| {
            words!("Each game by itself has a proof for {values}.", "对于 {values}，每个游戏各自都有证明。")
        }));
    }
    sentences.extend(
        unreached.map(|values| words!("The budget did not reach {values}.", "时间或内存不够，没能算到 {values}。")),
    );
    sentences
}
