//! One value from a whole list.

use super::column::{Column, Cost, Kind};
use super::map::{Map, is_in};
use super::names::{BIT, INDEX};
use super::op::{Op, UNDEFINED};
use super::phrase::{Level, Phrase};
use super::shapes::rising;
use super::steps::notable_letters;
use super::view::{Stage, View};
use super::words::Words;

/// The greatest common divisor is sought among the divisors of a member, which takes too long beyond this.
const LARGEST_FOR_GCD: i64 = 1 << 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Fold {
    Len,
    Sum,
    Nimsum,
    Min,
    Max,
    Mex,
    Gcd,
    First,
    Second,
    Last,
    LastButOne,
    /// The member at half the length, less so many.
    Middle(usize),
    /// Of a test: how many pass it.
    Count,
    /// Of a test: how many more pass it than fail it.
    Balance,
    /// Of a test: the first place that passes it, or else the length.
    FirstPassing,
    IsPalindrome,
    IsSorted,
    IsDistinct,
}

/// All folds of `view` that cost `allowed` at most, its own cost included.
pub(super) fn columns(view: &View, words: &Words, numbers: &[Column], allowed: Cost) -> Vec<Column> {
    // Picking a member out of a comprehension is a long way round.
    let pick = if view.stage <= Stage::Ordered { 1 } else { 3 };
    let extreme = if view.stage == Stage::Input { 1 } else { 2 };
    let mut folds = match view.kind {
        Kind::Truth => vec![(Fold::Count, 1), (Fold::Balance, 3), (Fold::FirstPassing, 1)],
        Kind::Letter => vec![(Fold::Len, extreme), (Fold::Min, 3), (Fold::Max, 3)],
        Kind::Number => vec![(Fold::Len, extreme), (Fold::Sum, 1), (Fold::Nimsum, 1)],
    };
    if view.kind == Kind::Number {
        folds.extend([(Fold::Max, extreme), (Fold::Min, extreme), (Fold::Mex, extreme + 1)]);
        folds.extend((view.stage <= Stage::Reshaped).then_some((Fold::Gcd, 2 + 2 * extreme)));
    }
    if view.kind != Kind::Truth && view.stage < Stage::Last {
        folds.extend([(Fold::First, pick), (Fold::Last, pick), (Fold::Second, pick + 1), (Fold::LastButOne, pick + 1)]);
    }
    if view.kind != Kind::Truth && view.stage <= Stage::Ordered {
        folds.extend([(Fold::Middle(0), 2), (Fold::Middle(1), 2), (Fold::Middle(2), 3)]);
        folds.extend([(Fold::IsPalindrome, 3), (Fold::IsSorted, 3), (Fold::IsDistinct, 3)]);
    }
    folds.retain(|(_, cost)| view.cost + cost <= allowed);
    let mut columns: Vec<Column> = folds.iter().map(|&(fold, cost)| column(view, fold, cost)).collect();
    if view.kind == Kind::Letter && view.plain.is_some() && view.stage == Stage::Input {
        columns.extend(substrings(view, words));
    }
    if view.kind == Kind::Number && view.stage <= Stage::Cut && view.cost + 3 <= allowed {
        let moduli = [Map::Const(3), Map::Const(4)].into_iter();
        let moduli = moduli.chain(words.constants.iter().map(|constant| Map::Const(constant + 1)));
        let moduli =
            moduli.chain((0..numbers.len()).flat_map(|number| [0, 1].map(|more| Map::Number(number).plus(more))));
        columns.extend(moduli.filter_map(|modulus| bit_columns(view, &modulus, numbers)));
    }
    columns.retain(|column| column.cost <= allowed);
    columns
}

impl Fold {
    fn value(self, list: &[i64]) -> Option<i64> {
        let from_end = |back| list.len().checked_sub(back).map(|place| list[place]);
        match self {
            Fold::Len => Some(list.len() as i64),
            Fold::Sum | Fold::Count => list.iter().try_fold(0i64, |sum, &member| sum.checked_add(member)),
            Fold::Balance => Some(list.iter().map(|passes| 2 * passes - 1).sum()),
            Fold::Nimsum => Some(list.iter().fold(0, |all, member| all ^ member)),
            Fold::Min => list.iter().min().copied(),
            Fold::Max => list.iter().max().copied(),
            Fold::Mex => (0..).find(|natural| !list.contains(natural)),
            Fold::Gcd => {
                let largest = list.iter().max().copied().filter(|largest| (1..LARGEST_FOR_GCD).contains(largest));
                largest.map(|largest| list.iter().fold(largest, |all, member| num_integer::gcd(all, *member)))
            }
            Fold::First => list.first().copied(),
            Fold::Second => list.get(1).copied(),
            Fold::Last => from_end(1),
            Fold::LastButOne => from_end(2),
            Fold::Middle(less) => list.get(list.len().checked_sub(less)? / 2).copied(),

            Fold::FirstPassing => Some(list.iter().take_while(|&&passes| passes == 0).count() as i64),
            Fold::IsPalindrome => Some(list.iter().eq(list.iter().rev()).into()),
            Fold::IsSorted => Some(list.is_sorted().into()),
            Fold::IsDistinct => Some((1..list.len()).all(|place| !list[..place].contains(&list[place])).into()),
        }
    }

    fn phrase(self, view: &View) -> Phrase {
        match (self, &view.sought) {
            (Fold::Len, _) => view.length(),
            (Fold::Sum, _) => view.folded("sum"),
            (Fold::Nimsum, _) => view.folded("nimsum"),
            (Fold::Min, _) => view.folded("min"),
            (Fold::Max, _) => view.folded("max"),
            (Fold::Mex, _) => view.folded("mex"),
            (Fold::Gcd, _) => {
                let divides = Op::Mod.phrase(&view.walk.item, &Phrase::tight(BIT));
                let (largest, clauses) = (view.folded("max"), &view.walk.clauses);
                Phrase::tight(format!("max({BIT} for {BIT} in divisors({largest}) if all({divides} == 0 {clauses}))"))
            }
            (Fold::First, _) => view.subscript(0),
            (Fold::Second, _) => view.subscript(1),
            (Fold::Last, _) => view.subscript(-1),
            (Fold::LastButOne, _) => view.subscript(-2),
            (Fold::Middle(less), _) => {
                view.subscript(Op::Div.phrase(&view.length().plus(-(less as i64)), &Phrase::number(2)))
            }

            (Fold::Count, Some((list, sought))) => Phrase::tight(format!("count({list}, {sought})")),
            (Fold::Balance, _) => Op::Sub.phrase(&Fold::Count.phrase(view), &Fold::Count.phrase(&view.denied())),
            (Fold::Count, None) => view.folded("count"),
            (Fold::FirstPassing, Some((list, sought))) => Phrase::tight(format!("index({list}, {sought})")),
            (Fold::FirstPassing, None) => Phrase::tight(format!("index({}, true)", view.list())),
            (Fold::IsPalindrome, _) => Op::Eq.phrase(&view.list(), &view.passed_to("reversed")),
            (Fold::IsSorted, _) if view.plain.is_some() => {
                let list = view.list().at(Level::Tight);
                Phrase::tight(format!("all({list}[{INDEX}] <= {list}[{INDEX} + 1] for {INDEX} in 0..len({list}) - 2)"))
            }
            (Fold::IsSorted, _) => Op::Eq.phrase(&view.list(), &rising(view).list()),
            (Fold::IsDistinct, _) => view.passed_to("distinct"),
        }
    }

    /// Where it is defined.
    fn guard(self, view: &View) -> Phrase {
        let longer = |length| Op::Gt.phrase(&view.length(), &Phrase::number(length));
        match self {
            Fold::Gcd => Phrase::tight(format!("any({})", view.mapped(&Map::Member.op(Op::Gt, 0), &[]).walk)),
            Fold::Second | Fold::LastButOne | Fold::Middle(2) => longer(1),
            _ => longer(0).denied_by(Op::Eq.phrase(&view.length(), &Phrase::number(0))),
        }
    }
}

/// `cost` is that of the fold alone.
pub(super) fn column(view: &View, fold: Fold, cost: Cost) -> Column {
    let kind = match fold {
        Fold::Len | Fold::Count | Fold::Balance | Fold::FirstPassing => Kind::Number,
        Fold::IsPalindrome | Fold::IsSorted | Fold::IsDistinct => Kind::Truth,
        _ => view.kind,
    };
    let values = view.lists.each(|list| fold.value(list).unwrap_or(UNDEFINED));
    let mut column = Column::new(fold.phrase(view), kind, view.cost + cost, values);
    column.lineage = match fold {
        Fold::First | Fold::Last => view.lineage.then_one_of("ends", fold),

        Fold::Middle(_) => view.lineage.then_one_of("middles", fold),
        _ => view.lineage.then(fold),
    };
    column.guard = (!column.is_total()).then(|| fold.guard(view));
    column.is_bitwise = fold == Fold::Nimsum;
    column.is_zero = (fold == Fold::Count).then(|| none_passes(view));
    column
}

fn none_passes(test: &View) -> Phrase {
    match &test.sought {
        Some((list, sought)) if !sought.to_string().contains(['(', '[']) => is_in(sought, list).not(),
        _ => Phrase::tight(format!("all({})", test.walk.giving(test.walk.item.not()))).denied_by(test.folded("any")),
    }
}

/// How often each short word occurs in a text.
fn substrings(text: &View, words: &Words) -> Vec<Column> {
    let letters = notable_letters(text, words);
    let longer = |word: &String| letters.iter().map(|letter| format!("{word}{letter}")).collect::<Vec<_>>();
    let pairs: Vec<String> = longer(&String::new()).iter().flat_map(longer).collect();
    let triples: Vec<String> = pairs.iter().flat_map(longer).filter(|_| letters.len() <= 3).collect();
    let named = words.texts.iter().filter(|word| (2..=8).contains(&word.chars().count()));
    let all = named
        .map(|word| (word, 2))
        .chain(pairs.iter().map(|word| (word, 3)))
        .chain(triples.iter().map(|word| (word, 4)));
    let column = |(word, cost): (&String, Cost)| {
        let codes: Vec<i64> = word.chars().map(|letter| letter as i64).collect();
        let values = text.lists.each(|list| list.windows(codes.len()).filter(|part| *part == codes).count() as i64);
        let (list, quoted) = (text.list(), Phrase::quoted(word));
        Column {
            is_zero: Some(is_in(&quoted, &list).not()),
            lineage: text.lineage.then_one_of(codes.len(), word),
            ..Column::new(Phrase::tight(format!("count({list}, {quoted})")), Kind::Number, text.cost + cost, values)
        }
    };
    all.map(column).collect()
}

/// Whether each bit is set in a multiple of `modulus` members, which are natural.
fn bit_columns(view: &View, modulus: &Map, numbers: &[Column]) -> Option<Column> {
    let mut values = Vec::new();
    for (row, list) in view.lists.rows().enumerate() {
        let modulus = modulus.at(&super::map::Spot { member: 0, index: 0, row, numbers });
        let bits = u64::try_from(list.iter().fold(0, |all, member| all | member)).ok().filter(|_| modulus > 0)?;
        let is_balanced = |bit| list.iter().map(|member| member >> bit & 1).sum::<i64>() % modulus == 0;
        values.push((0..u64::BITS - bits.leading_zeros()).all(is_balanced).into());
    }
    let has_bit = format!("{} != 0", Op::And.phrase(&view.walk.item, &Phrase::tight(BIT)).at(Level::Tight));
    let count = Phrase::tight(format!("count({has_bit} {})", view.walk.clauses));
    let test = Op::Eq.phrase(&Op::Mod.phrase(&count, &modulus.phrase(&count, numbers)), &Phrase::number(0));
    let over_bits =
        |fold, test| Phrase::tight(format!("{fold}({test} for {BIT} in powers(2) upto {})", view.folded("sum")));
    let phrase = over_bits("all", test.clone()).denied_by(over_bits("any", test.not()));
    Some(Column::new(phrase, Kind::Truth, view.cost + 3, values))
}
