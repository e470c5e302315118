//! Programs for lists, text, graphs, scores and `print` compile without a warning, and print what `judge` prints.

use whowins::{Budget, EmitOptions, ErrorKind, Game, Language, TestOptions};
use whowins_testkit::{Rng, list_game};

use crate::toolchain::build;

/// The inputs of a setter's files that `judge` answers, with its answers.
fn setter_files(game: &Game) -> Vec<(String, String)> {
    let tests =
        game.test_data(&TestOptions::default(), &Budget::default()).unwrap_or_else(|error| panic!("{error}")).tests;
    tests.iter().step_by(tests.len() / 8 + 1).map(|test| (test.input.clone(), test.output.clone())).collect()
}

/// The program, if there is one. It must give each of the answers.
fn program_if_right(game: &Game, options: &EmitOptions, files: &[(String, String)]) -> Option<String> {
    let language = options.language;
    let source = match game.emit(options, &Budget::default()) {
        Err(error) if error.kind() == ErrorKind::NoProgram => {
            println!("{}\n{language}: {error}", game.source());
            return None;
        }
        result => result.unwrap_or_else(|error| panic!("{}\n{error}", game.source())).source,
    };
    let program = build(language, &source, true);
    for (input, expected) in files {
        let ran = program.run(input.as_bytes());
        assert!(
            ran.code == 0 && ran.out == *expected,
            "{}\n{source}\n{input}\nexpected {expected:?}, {ran:?}",
            game.source()
        );
    }
    Some(source)
}

/// A random game with its four starts, and a random way to ask about them. `None` where its rules fail.
fn random_problem(seed: u64) -> Option<(Game, [(String, String); 1])> {
    let rng = &mut Rng::with_seed(seed);
    let rules = list_game(rng);
    let value = if rules.contains("payoff") { "score" } else { "outcome" };
    let prints = match rng.u8(..8) {
        0 => "print best".to_owned(),
        1 if !rules.contains("split") && !rules.contains(" of \"") && !rules.contains("takes") => {
            "print options".to_owned()
        }
        2 => format!("print [{value}(other) for other in 0..k]"),
        _ => format!("print {value}"),
    };
    let game = Game::parse(&format!("{rules}\nlimits k in 0..3\ncases 4: k\n{prints}")).ok()?;
    let input = "2 0 3 1".to_owned();
    let expected = game.judge(input.as_bytes(), &Budget::default().with_steps(20_000_000)).ok()?.output;
    Some((game, [(input, expected)]))
}

#[test]
#[ignore = "needs the four compilers"]
fn random_games_agree_in_every_language() {
    for (language, count) in [(Language::Python, 150), (Language::Cpp, 20), (Language::Rust, 20), (Language::Java, 20)]
    {
        let problems = (1000 * language as u64..).filter_map(random_problem).take(count);
        let written =
            problems.filter_map(|(game, files)| program_if_right(&game, &EmitOptions::new(language), &files)).count();
        println!("{language}: {written} of {count}");
        assert!(4 * written >= 3 * count);
    }
}

/// Small problems, each with words that its program holds. Together they use every technique, every form of a
/// state, every function and every kind of field.
const PROBLEMS: [(&str, &str); 32] = [
    (
        "nimsum(p[1::2])",
        "state p: list; move put(put(p, i, p[i] - k), i - 1, p[i - 1] + k) for i in 1..len(p) - 1 for k in 1..p[i]
        limits t in 1..50, n in 1..100, p in 0..10**9, total(n) in 1..200; read t; cases t: n, p[n]
        say win \"Case {case}: 先手\", lose \"\\\"B\\\" {case}{case}\"; separator \", \"",
    ),
    (
        "Grundy value",
        "state n; move n - k for k in 1..n; limits m in 1..5, n in 0..10**18; cases until 0: m, n[m]
        print outcome, grundy; print one of i + 1, left for (i, left) in best; separator \"\\n--\\n\"",
    ),
    (
        "loses exactly when",
        "state n; move n - k for k in 1..3; limits n in 0..10**18; cases until -1: n; print best, case",
    ),
    (
        "a is a[",
        "state a: list in integers; move a[1:] gains a[0] again when a[0] == 7 if a != []; move drop(a, -1) gains a[-1] * len(a) if a != []
        limits t in 1..9, n in 0..12, a in -9..9; read t; cases t: n, a[n]; print score, sum(a[::2]), reversed(a)",
    ),
    (
        "% 4", "param row = [1]; state l, r; start -> (0, len(row)); move (j, r) gains sum(row[l:j]) for j in l + 1..min(l + 3, r)
        move (l, r - 1) gains sum(row[i] for i in l..r - 2) % 5 if l < r
        limits n in 1..600, row in -10**9..10**9; read n, row[n]; print (sum(row) + score) / 2",
    ),
    (
        "mask",
        "players A, B; state cards: list of (number, text), total; start given: list of (number, text) -> (given, 0)
        move (drop(cards, i), total + cards[i][0]) for i in indices(cards) if turn == A or cards[i][1] < \"c\" or len(cards) == 1
        lose if total % 7 == 6; first B if len(given) > 3
        limits n in 0..7, given in (0..20, \"abcd\"); cases until eof: n, given[n]
        assume all(len(word) in 1..2 for (_, word) in given)",
    ),
    (
        "mask",
        "state a: list, b: list; move (drop(drop(a, j), i), drop(drop(b, j), i)) gains a[i] * b[j] - max(a) for j in indices(a) for i in 0..j - 1 if a[i] != b[j]
        limits n in 1..7, a in 1..4, b in 1..4; cases until 0: n, (a, _, b)[n]; print score",
    ),
    (
        "Retrograde",
        "param edges = [(1, 2)]; state here; move v for (u, v) in edges if u == here
        limits n in 1..15, m in 0..30, edges in 1..n, q in 1..4, here in 1..n; cases until -1: n, m, edges[m], q; cases q: here
        print outcome, if outcome == draw then -1 else plies, options; separator \" / \", \"\\n=\\n\"",
    ),
    (
        "Retrograde",
        "param from = [1]; param to = [2]; state here; move to[i] again when i % 3 == 0 for i in indices(from) if from[i] == here
        limits n in 1..15, m in 0..30, from in 1..n, to in 1..n; read n, m, (from, to)[m]; print [outcome(v) for v in 1..n]",
    ),
    (
        "bits", "param n = 5; param steps = [[1], [2]]; state mover in 0..1, place in 1..n; lose if place == 1
        move (1 - mover, (place - 1 + d) % n + 1) for d in steps[mover]
        limits n in 2..170, steps in 1..n - 1; assume all(distinct(own) for own in steps)
        read n, steps[2][]; cases mover in 0..1; cases place in 2..n; separator \" \", \"\\n\"",
    ),
    (
        "search",
        "param next = [[1], []]; state v; move w for w in next[v]
        limits n in 1..500, next in 0..n - 1, len(each next) in 0..4, m in 1..4, v in 0..n - 1
        assume acyclic([(u, w) for u in indices(next) for w in next[u]]); cases until eof: n, next[n][]; cases until 0: m, v[m]",
    ),
    (
        "Retrograde",
        "param words = [\"ab\"]; state tail: text; start n -> words[n - 1][-1:]; move w[-1:] for w in words if w[:1] == tail
        limits n in 1..40, words in \"a\"..\"f\", len(each words) in 1..3; read n, words[n]
        print join([chr(ord(str(outcome(i))[0]) - 32) for i in 1..n])",
    ),
    (
        "Retrograde",
        "param a = [1]; state i; start n -> n - 1; move j for j in indices(a) if a[j] > a[i] and abs(i - j) % a[i] == 0
        move j for j in indices(a) if j + 2 == i + a[i] and a[j] % 2 == 0
        limits n in 1..300, a in 1..n; assume distinct(a); read n, a[n]; print [outcome(cell) == win for cell in 1..n]",
    ),
    (
        "table",
        "param grid = [\"..\"]; state r, c; start -> (0, 0); let points(y, x) = if grid[y][x] in \"0\"..\"9\" then int(grid[y][x]) else -1
        move (r + 1, c) gains points(r + 1, c) if r + 1 < len(grid); move (r, c + 1) gains points(r, c + 1) if c + 1 < len(grid[r])
        limits h in 1..300, w in 1..300, grid in \"05'\\\\\"; cases until 0: h, w, grid[h][w]; print score",
    ),
    (
        "s is s[",
        "state s: text; split s[:i], s[i + 2:] for i in 0..len(s) - 2 if s[i:i + 2] in [\"ab\", \"ba\"]
        limits n in 0..20, len(s) in n..n, s in \"ab\", t in 1..9; read t; cases t: n, s; print grundy, count(s, \"aba\"), index(s, \"bb\"), runs(s)",
    ),
    (
        "search",
        "state s: text; split s[:i], 2 of s[i + 1:] for i in indices(s) if s[i] == \"a\"; move sorted(s)[1:] if s != \"\"
        limits k in 1..3, len(s) in 1..5, s in \"abc\"; cases until eof: k, s[k]; print outcome, len(best), best",
    ),
    (
        "search",
        "state heaps: bag; move put(heaps, -1, heaps[-1] - k) if heaps != [] for k in 1..heaps[-1]; stuck win
        limits len(heaps) in 0..4, heaps in 0..5; cases until eof: heaps[]; print heaps, outcome, best",
    ),
    (
        "search",
        "state n; split each parts for parts in partitions(n) if len(parts) > 1 and distinct(parts)
        limits top in 1..12; read top; cases n in {k * k % 13 for k in 1..top}; print n, grundy",
    ),
    (
        "play can reach",
        "state x: bag; move [x[i] - (if i in chosen then 1 else 0) for i in indices(x)] for chosen in subsets(indices(x), 2) + subsets([0])[1:] if len(x) > 0 and mex(x) < 3
        move left for left in product([0..y for y in x]) if sum(left) + 3 == sum(x)
        limits n in 1..3, x in 0..4; cases until 0: n, x[n]; print outcome, options",
    ),
    (
        "play can reach",
        "state edges: bag of (number, number)
        move [(u, v) for (u, v) in drop(edges, i) if u in reach(both(drop(edges, i)), 1)] for i in indices(edges)
        limits n in 1..7, edges in 1..n; assume tree(edges, n); read n, edges[n - 1]; print outcome, sorted(reach(edges, 1))",
    ),
    (
        "play can reach",
        "param vowels = {\"a\"}; state g: list of text; let marks = [\"x\", \"y\"]
        move put(g, r, put(g[r], c, mark)) for r in indices(g) for c in indices(g[r]) if g[r][c] in vowels for mark in marks
        win if any(row == \"x\" * len(row) for row in g) or min(g) > \"y\"
        limits k in 1..2, vowels in \"ab\", h in 1..2, w in 1..3, g in \"abc\"; read k, vowels[k]; cases until eof: h, w, g[h][w]; print outcome, vowels",
    ),
    (
        "play can reach",
        "state n; move int(drop(str(n), i)) for i in indices(str(n)) if n > 9; move n - d for d in digits(n) if d > 0
        limits n in 0..3000, t in 1..5; read t; cases t: n, _; print str(n) + \"!\", outcome(n / 2), max(digits(n))",
    ),
    (
        "play can reach",
        "param takes = {1}; param most = max(takes); state n, debt in -3..3
        move (n - k, debt + k - 2) for k in takes; draw if debt == most
        limits k in 1..3, takes in 1..4, m in 0..3, n in 0..40, debt in -3..3; cases until 0: k, takes[k], m; cases m: n, debt; separator \"\", \"\\n\"",
    ),
    (
        "play can reach",
        "state a: list; move a[:i] + [a[i] + a[i + 1]] + a[i + 2:] gains a[i] * a[i + 1] % 10 for i in 0..len(a) - 2
        limits n in 1..11, a in 1..10**6; read n, a[n]; print score",
    ),
    (
        "in base 3",
        "state s: text; move put(s, i, if turn == Alice then \"x\" else \"o\") for i in indices(s) if s[i] == \".\"
        move put(put(s, i, \".\"), i + 1, \"o\") for i in 0..len(s) - 2 if s[i] > s[i + 1] and s[i] != \"o\"; lose if \"xox\" in s
        limits len(s) in 1..6, s in \".x\"; cases until eof: s",
    ),
    (
        "in base 4",
        "state a: list in 1..4; move put(put(a, i, a[i] - 2), j, a[j] - 1) gains a[i] * sum(a) for i in indices(a) for j in 0..i - 1
        limits n in 0..5, a in 1..4, t in 1..9; read t; cases t: n, a[n]; print score",
    ),
    (
        "used holds 2 + i",
        "param top = 3; param goal = 9; state used: bag; start -> []; lose if sum(used) >= goal or 1 in used and len(used) > 0
        move used + [x] for x in 2..top if x not in used and x + 1 not in used
        limits top in 1..9, goal in 1..40; cases until eof: top, goal",
    ),
    (
        "automaton",
        "state s: text; move s[1:] if len(s) > 0; move s[2:] if len(s) > 1 and s[0] == \"a\"; move s[3:] if len(s) > 2 and s[0] == \"b\"
        limits t in 1..9, len(s) in 1..2000, s in \"abc\"; read t; cases t: s; print outcome(s)",
    ),
    (
        "Retrograde",
        "state a: list, s: text; move (put(put(a, i, a[i] - 1), i + 1, a[i + 1] + 1), s) for i in 0..len(a) - 2
        move (a, put(s, 0, chr(ord(s[0]) - 1))) if s[0] > \"a\"
        limits n in 1..3, a in 0..2, len(s) in 1..1, s in \"abc\"; cases until 0: n, a[n], s; print outcome, plies",
    ),
    (
        "that is printed depends",
        "state n; move n - 1; limits t in 1..5, q in 0..3, n in 0..3; read t; cases t: q; cases q: n; print n if n < 2; separator \",\", \"|\"",
    ),
    (
        "play can reach",
        "param v = {\"a\"}; param w = {1}; state s: text; move s[k:] for k in w if k <= len(s) and s[0] in v
        limits t in 1..9, len(s) in 1..6, s in \"abc\", v in \"abc\", w in 1..4, m in 0..4; read t; cases t: v, m, w[m], s; print v, w, options",
    ),
    (
        "table",
        "state a: list in integers; move a[k:] gains sum(a[:k]) for k in 1..3 if k <= len(a)
        limits t in 1..5, n in 0..3000, a in -9..9; read t; cases t: n, a[n]; say win \"Alice\", lose \"Bob\", draw \"Tie\"",
    ),
];

/// The memory is so little that a table keeps only its last rows, and a dense graph is a matrix of bits.
fn agrees_on(game: &Game, words: &str, files: &[(String, String)], language: Language) {
    let mut options = EmitOptions::new(language);
    options.memory_limit = ["% 4", "bits"].contains(&words).then_some(2 << 20);
    options.allow_conjecture = words == "automaton";
    let source = program_if_right(game, &options, files).unwrap_or_else(|| panic!("no program in {language}"));
    assert!(source.contains(words), "{}\n{source}", game.source());
}

#[test]
#[ignore = "needs the four compilers"]
fn every_technique_function_and_field_works_in_every_language() {
    for (words, rules) in PROBLEMS {
        let game = Game::parse(rules).unwrap_or_else(|error| panic!("{error}"));
        let files = setter_files(&game);
        Language::all().iter().for_each(|&language| agrees_on(&game, words, &files, language));
    }
}
