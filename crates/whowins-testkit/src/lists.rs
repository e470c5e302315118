//! Random games with lists, text, graphs, negative numbers, scores, extra turns and splits.
//!
//! Each takes one input from 0 to 3, which picks a start. Most are small, and few are in error.

use fastrand::Rng;

use crate::expressions::{LETS, Writer};

/// A move without its bonus: the target, the clauses, and the numbers that those bind.
type Move = (String, String, &'static [&'static str]);

/// The rules of one family, without bonuses and endings.
struct Skeleton {
    /// The params, the state and the start.
    head: String,
    moves: Vec<Move>,
    /// Whether all its play ends, so that it can be played for a score.
    ends: bool,
}

fn moves(writer: &mut Writer<'_>, choices: &[(&str, &str, &'static [&'static str])]) -> Vec<Move> {
    let mut one = |_| {
        let (target, clauses, bound) = choices[writer.rng.usize(..choices.len())];
        (target.to_owned(), clauses.to_owned(), bound)
    };
    let mut all: Vec<Move> = (0..3).map(&mut one).collect();
    all.dedup();
    all
}

fn named(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

/// Numbers that point into data.
fn indices(writer: &mut Writer<'_>) -> Skeleton {
    let len = writer.rng.usize(4..12);
    let range = writer.pick(&["-3..3", "integers"]);
    let (row, word) = (writer.known_list(len, -9, 9), writer.known_text(len));
    let head = format!(
        "param row = {row}\nparam word = {word}\nstate l, r, x in {range}\nstart k -> (k % 2, len(row) - k / 2, 0)\n"
    );
    (writer.numbers, writer.lists, writer.texts) =
        (named(&["l", "r", "x"]), named(&["row", "row[l:r]"]), named(&["word[l:r]"]));
    let choices: [(&str, &str, &[&str]); 8] = [
        ("(l + 1, r, x)", "if l < r", &["row[l]"]),
        ("(l, r - 1, x)", "if l < r", &["row[r - 1]"]),
        ("(j, r, x)", "for j in l + 1..r", &["sum(row[l:j])", "j"]),
        ("(l, j, -x)", "for j in l..r - 1", &["sum(row[q] for q in j..r - 1)", "count(word[j:r], \"a\")"]),
        ("(l + j, r, x + j - 2)", "for j in 1..3 if l + j <= r", &["sum(y % 3 for y in row[l:l + j] if y > -4)"]),
        ("(l + 1, r, row[l] % 3)", "if l != r", &[]),
        ("(l, r - 2, x - 1)", "if r - l >= 2 and word[l] != word[r - 1]", &[]),
        ("(j, r, x)", "for j in 0..11 if j > l and j <= r and (j - l) % (x + 4) == 0", &["j"]),
    ];
    Skeleton { head, moves: moves(writer, &choices), ends: true }
}

/// Tokens on a graph that is given in several ways. Its edges lead upwards, or anywhere.
fn graph(writer: &mut Writer<'_>) -> Skeleton {
    let ends = writer.rng.bool();
    let edges = writer.list_of(14, |writer| {
        let from = writer.rng.u8(..9);
        let to = writer.rng.u8(if ends { from + 1 } else { 0 }..10);
        format!("({from}, {to}, {})", writer.rng.i8(-5..9))
    });
    let near = "[[v for (u, v, w) in edges if u == at] for at in 0..9]";
    let head = format!("param edges = {edges}\nlet near = {near}\nstate a, b\nstart k -> (k, k / 3)\n");
    (writer.numbers, writer.lists) = (named(&["a", "b"]), named(&["near[a]"]));
    let upwards = if ends { "if u + v - a > a" } else { "" };
    let both_ways = format!("for (u, v, w) in edges if u == a or v == a {upwards}");
    let choices: [(&str, &str, &[&str]); 7] = [
        ("(v, b)", "for (u, v, w) in edges if u == a", &["w", "v"]),
        ("(b, v)", "for (u, v, w) in edges if w != 0 and a == u and v != b", &["w"]),
        ("(a, v)", "for v in near[b]", &["v"]),
        ("(u + v - a, b)", &both_ways, &["w"]),
        ("(edges[e][1], b)", "for e in indices(edges) if a > 0 and edges[e][0] == a", &["e"]),
        ("(j, b)", "for j in 0..9 if j > a and abs(a - j) % (b + 1) == 0", &["j"]),
        ("(a, j)", "for j in b + 1..9 if (b, j, 1) in edges or j in reach(edges, b) and j % 4 == 0", &[]),
    ];
    Skeleton { head, moves: moves(writer, &choices), ends }
}

/// A list or a bag that moves shorten, or lower.
fn list(writer: &mut Writer<'_>) -> Skeleton {
    let (form, kind) = (writer.rng.usize(..4), writer.pick(&["list", "list", "bag", "list in 1..9"]));
    let (len, high) = if form < 2 { (writer.rng.usize(3..7), 9) } else { (writer.rng.usize(2..4), 3) };
    let starts = writer.list_of(3, |writer| writer.known_list(len, 1, high));
    let head = format!("param starts = {starts}\nstate a: {kind}, m in 0..2\nstart k -> (starts[k % 3][k / 3:], 0)\n");
    (writer.numbers, writer.lists) = (named(&["m", "len(a)"]), named(&["a"]));
    let choices: [(&str, &str, &[&str]); 18] = [
        ("(a[1:], m)", "if len(a) > 0", &["a[0]"]),
        ("(a[:-1], (m + a[-1]) % 3)", "if len(a) > 0", &["a[-1]"]),
        ("(a[j:], m)", "for j in 1..len(a)", &["sum(a[:j])"]),
        ("(drop(a, 0), 1)", "if len(a) > 1", &[]),
        ("(if m == 1 then a[2:] else a[1:-1], m)", "if len(a) > 1", &[]),
        ("(drop(a, i), a[i] % 3)", "for i in indices(a)", &["a[i]", "i"]),
        ("(a[:i] + a[i + 1:], m)", "for i in indices(a) if a[i] % 3 != m", &["a[i]"]),
        ("(drop(drop(a, j), i), m)", "for j in indices(a) for i in 0..j - 1", &["a[i]", "a[j]"]),
        ("([x for x in a if x % y != 0], m)", "for y in a", &["y"]),
        ("([a[j] for j in indices(a) if j != i and j != 0], m)", "for i in indices(a)", &["i"]),
        ("(put(a, i, a[i] - t), m)", "for i in indices(a) for t in 1..2", &["t"]),
        ("([x - 1 for x in a], m + 1)", "if len(a) > 0", &[]),
        ("(a[:i] + [min(x, a[i] - 1) for x in a[i:]], m)", "for i in indices(a)", &[]),
        ("(reversed(put(a, 0, a[0] / 2)), m)", "if len(a) > 0 and a[0] > 0", &[]),
        ("([x - 1 for x in a if x > 1], m)", "if len(a) > 0", &[]),
        ("(a[:i] + [a[i] / 2] + a[i + 2:], m)", "for i in 0..len(a) - 2", &["i"]),
        ("(drop(a, i) + [1] * (a[i] - 1), m)", "for i in indices(a) if a[i] > 1", &[]),
        ("(b, 0)", "for b in subsets(a, len(a) - 1)", &["sum(b)"]),
    ];
    let fitting = [0..5, 3..10, 10..14, 10..18][form].clone();
    Skeleton { head, moves: moves(writer, &choices[fitting]), ends: true }
}

/// A board of characters, or a list of pairs.
fn nested(writer: &mut Writer<'_>) -> Skeleton {
    let boards = writer.list_of(4, |writer| writer.list_of(2, |writer| writer.known_text(2)));
    let cards = writer.list_of(3, |writer| format!("({}, {})", writer.rng.u8(..4), writer.known_text(1)));
    let kind = writer.pick(&["list", "bag"]);
    let head = format!(
        "param boards = {boards}\nstate g: {kind} of text, cards: {kind} of (number, text)\nstart k -> (boards[k], {cards})\n"
    );
    (writer.numbers, writer.lists, writer.texts) =
        (named(&["len(cards)"]), named(&["[card[0] for card in cards]"]), named(&["g[0]", "g[1]"]));
    let choices: [(&str, &str, &[&str]); 5] = [
        (
            "(put(g, r, put(g[r], c, \"c\")), cards)",
            "for r in 0..1 for c in indices(g[r]) if g[r][c] != \"c\"",
            &["r", "c"],
        ),
        ("(put(g, r, g[r][1:]), cards)", "for r in 0..1 if len(g[r]) > 0", &["r"]),
        ("(g, drop(cards, i))", "for i in indices(cards) if cards[i][1] in g[0] + g[1]", &["cards[i][0]"]),
        ("(reversed(g), cards[1:])", "if len(cards) > 0", &[]),
        ("(g, [(n - 1, s) for (n, s) in cards if n > 0])", "if len(cards) > 0", &[]),
    ];
    Skeleton { head, moves: moves(writer, &choices), ends: true }
}

/// A text that words, or its own parts, replace. Play may loop.
fn words(writer: &mut Writer<'_>) -> Skeleton {
    let words = writer.list_of(12, |writer| {
        let len = writer.rng.usize(2..5);
        writer.known_text(len)
    });
    let head = format!("param words = {words}\nstate s: text\nstart k -> words[k][-2:]\n");
    (writer.numbers, writer.texts) = (named(&["len(s)"]), named(&["s"]));
    let choices: [(&str, &str, &[&str]); 5] = [
        ("w[-2:]", "for w in words if w[:2] == s", &["len(w)"]),
        ("w[1:]", "for w in words if len(w) > 2 and w[2] == s[-1:]", &[]),
        ("s + c", "for c in \"abc\" if s + c in words", &[]),
        ("reversed(s)", "if s < reversed(s)", &[]),
        ("s[1:] + \"a\"", "if \"c\" in s", &[]),
    ];
    Skeleton { head, moves: moves(writer, &choices), ends: false }
}

/// A plain game with splits: of a text, or of a number by listed takes.
fn splits(writer: &mut Writer<'_>) -> String {
    let (head, lines): (String, &[&str]) = if writer.rng.bool() {
        let start = writer.pick(&["word[k:]", "word[k:], word[:k]", "reversed(word)[k:], 3 of \"ab\""]);
        let lines = &[
            "split s[:i], s[i + 2:] for i in 0..len(s) - 2 if s[i] != s[i + 1]",
            "split s[:i], s[i + 1:] for i in indices(s) if s[i] == \"a\"",
            "move s[1:] if len(s) > 0",
            "split each [s[j:j + 2] for j in 0..len(s) - 2 by 3] if len(s) > 2",
            "split 2 of s[::2], s[2:] if len(s) > 2",
        ];
        (format!("param word = {}\nstate s: text\nstart k -> {start}\n", writer.known_text(6)), lines)
    } else {
        let start = writer.pick(&["2 * k + 2", "k, 5", "each [k, 3, 2 * k]"]);
        let lines = &[
            "move n - t for t in takes",
            "split j, n - t - j for t in takes for j in 0..n - t",
            "split t of n / 3, n - 4 for t in takes if n > 0",
            "split each [n - 2 - t for t in takes[:2]]",
        ];
        (format!("param takes = {}\nstate n\nstart k -> {start}\n", writer.known_list(3, 1, 4)), lines)
    };
    format!("{head}{}\n{}\n", writer.pick(lines), writer.pick(lines))
}

fn endings(writer: &mut Writer<'_>, is_scoring: bool) -> String {
    let mut lines = String::new();
    if writer.seldom(3) {
        let ending = match is_scoring {
            true => format!("payoff {}{}", writer.number(2), writer.pick(&["", " to Bob"])),
            false => writer.pick(&["win", "lose", "draw", "winner Alice"]).to_owned(),
        };
        lines += &format!("{ending} if {} % 5 == 1\n", writer.number(1));
    }
    if is_scoring {
        lines += &format!("stuck payoff {}\n", writer.number(2));
    } else if writer.seldom(3) {
        lines += &format!("stuck {} if {}\n", writer.pick(&["win", "draw", "winner Bob"]), writer.condition(1));
    }
    lines
}

/// A game of any of the families, with random guards, gains, extra turns and endings.
pub fn list_game(rng: &mut Rng) -> String {
    let writer = &mut Writer::new(rng);
    let Skeleton { head, moves, ends } = match writer.rng.u8(..11) {
        0 | 1 => indices(writer),
        2 | 3 => graph(writer),
        4..8 => list(writer),
        8 => nested(writer),
        9 => words(writer),
        _ => return splits(writer),
    };
    let is_scoring = ends && writer.rng.bool();
    let is_plain = !is_scoring && writer.seldom(3);
    let mut rules = head + LETS;
    for (target, clauses, bound) in moves {
        let before = writer.numbers.len();
        writer.numbers.extend(named(bound).into_iter().chain(named(bound)));
        let gains = if is_scoring { format!(" gains ({})", writer.number(2)) } else { String::new() };
        let again = match writer.rng.u8(..8) {
            0 if !is_plain => " again".to_owned(),
            1 if !is_plain => format!(" again when ({})", writer.condition(1)),
            _ => String::new(),
        };
        let guard = match writer.rng.u8(..8) {
            0 | 1 => format!(" if {}", writer.condition(2)),
            2 if !is_plain => " if turn == Alice".to_owned(),
            _ => String::new(),
        };
        writer.numbers.truncate(before);
        rules += &format!("move {target}{gains}{again} {clauses}{guard}\n");
    }
    if is_plain { rules } else { rules + &endings(writer, is_scoring) }
}
