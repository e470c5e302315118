//! Play, graphs, plots and editorials of games with lists, text, scores and extra turns.

use std::collections::BTreeSet;
use std::time::Duration;

use fastrand::Rng;
use whowins::{Budget, Builtin, ExplainOptions, Game, Locale, Outcome, Play, PlotOptions, Status, TreeOptions, Value};

const NO_INPUTS: &[[Value; 0]] = &[[]];

/// A token on a graph without cycles, whose edges may gain points and keep the turn, and may be parallel.
struct Walk {
    /// From, to, the gain, and whether the turn stays.
    edges: Vec<(usize, usize, i64, bool)>,
    is_scoring: bool,
}

impl Walk {
    fn random(random: &mut Rng) -> Walk {
        let is_scoring = random.bool();
        let edge = |_| {
            let from = random.usize(1..6);
            (from, random.usize(..from), if is_scoring { random.i64(-3..6) } else { 0 }, random.u8(..3) == 0)
        };
        Walk { edges: (0..9).map(edge).collect(), is_scoring }
    }

    fn game(&self) -> Game {
        let edges =
            self.edges.iter().map(|&(from, to, gain, again)| format!("({from}, {to}, {gain}, {})", u8::from(again)));
        let edges = Vec::from_iter(edges).join(", ");
        let (gains, ending) = if self.is_scoring { ("gains g", "stuck payoff here - 1") } else { ("", "") };
        let moves = format!("move v {gains} again when a == 1 for (u, v, g, a) in edges if u == here");
        Game::parse(&format!("param edges = [{edges}]\nstate here\nfirst Bob if here % 2 == 0\n{moves}\n{ending}"))
            .unwrap()
    }

    /// Each move from `here` with what it is worth: a lead, or else 1 for a win and -1 for a loss.
    fn moves(&self, here: usize) -> impl Iterator<Item = (usize, i64, bool, i64)> {
        let worth = |to, gain, again| gain + if again { self.value(to) } else { -self.value(to) };
        let from_here = self.edges.iter().filter(move |edge| edge.0 == here);
        from_here.map(move |&(_, to, gain, again)| (to, gain, again, worth(to, gain, again)))
    }

    fn value(&self, here: usize) -> i64 {
        self.moves(here).map(|found| found.3).max().unwrap_or(if self.is_scoring { here as i64 - 1 } else { -1 })
    }
}

fn outcome_of(lead: i64) -> Outcome {
    [Outcome::Lose, Outcome::Draw, Outcome::Win][(lead.signum() + 1) as usize]
}

fn start(game: &Game, inputs: &[&str]) -> Play {
    let budget = Budget::default();
    let inputs = inputs.iter().enumerate().map(|(index, text)| game.parse_input(index, text, &budget).unwrap());
    game.play_values(&[Vec::from_iter(inputs)], &budget).unwrap()
}

/// What `typed` means in a game's first position, or why it is refused.
fn reading(play: &mut Play, typed: &str) -> String {
    let made = play.make_move(typed, &Budget::default());
    play.undo();
    made.unwrap_or_else(|error| format!("{}; {}", error.message(), error.hint().unwrap_or_default()))
}

fn takes_numbers(game: &Game) -> bool {
    game.input_types().iter().all(|kind| kind == "number")
}

fn explain(game: &Game, locale: Locale) -> String {
    let mut options = ExplainOptions::default();
    options.locale = locale;
    let editorial = game.explain(&options, &Budget::default().with_timeout(Duration::from_secs(600))).unwrap();
    assert!(editorial.status() == Status::Unknown || !takes_numbers(game));
    editorial.to_markdown()
}

#[track_caller]
fn says(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
}

#[test]
fn points_turns_and_best_moves_are_right_after_any_moves() {
    let mut random = Rng::with_seed(6);
    let budget = Budget::default();
    for _ in 0..200 {
        let walk = Walk::random(&mut random);
        let game = walk.game();
        let mut here = random.usize(3..6);
        let mut play = game.play_values(&[[Value::from(here as u32)]], &budget).unwrap();
        let mut mover = usize::from(here.is_multiple_of(2));
        let mut points = [0, 0];
        loop {
            let lead = points[mover] - points[1 - mover] + walk.value(here);
            assert_eq!((play.mover(), play.outcome(&budget).unwrap()), (mover, outcome_of(lead)), "{}", game.source());
            assert_eq!(play.points(), walk.is_scoring.then(|| points.map(Into::into)));
            assert_eq!(play.score(&budget).unwrap(), walk.is_scoring.then(|| lead.into()));
            let text = |&(to, gain, again, _): &(usize, i64, bool, i64)| {
                let gain = if gain == 0 { String::new() } else { format!(", gains {gain}") };
                format!("{here} -> {to}{gain}{}", if again { ", again" } else { "" })
            };
            let moves = Vec::from_iter(walk.moves(here));
            assert_eq!(BTreeSet::from_iter(play.moves(99, &budget).unwrap()), moves.iter().map(text).collect());
            let Some(best) = play.best_move(&budget).unwrap() else {
                assert_eq!(play.result(&budget).unwrap(), Some(outcome_of(lead)));
                break;
            };
            assert!(moves.iter().any(|found| text(found) == best && found.3 == walk.value(here)), "{}", game.source());
            let chosen = moves[random.usize(..moves.len())];
            assert_eq!(reading(&mut play, &text(&chosen)), text(&chosen));
            play.make_move(&text(&chosen), &budget).unwrap();
            points[mover] += chosen.1;
            mover ^= usize::from(!chosen.2);
            here = chosen.0;
        }
    }
}

#[test]
fn a_graph_stresses_just_the_best_moves_and_shows_their_bonuses() {
    let mut random = Rng::with_seed(7);
    for _ in 0..200 {
        let walk = Walk::random(&mut random);
        let tree = walk.game().tree_values(&[[Value::from(5)]], &TreeOptions::default(), &Budget::default()).unwrap();
        let dot = tree.to_dot();
        let label = |node: &str| dot.split(&format!("  {node} [label=\"")).nth(1).unwrap().split('"').next().unwrap();
        let vertex = |node: &str| label(node).split('\\').next().unwrap().parse::<usize>().unwrap();
        for (from, rest) in dot.lines().filter_map(|line| line.trim().split_once(" -> ")) {
            let here = vertex(from);
            let there = vertex(rest.split([' ', ';']).next().unwrap());
            let bonus = rest.split_once("label=\"").map_or("", |(_, rest)| rest.split('"').next().unwrap());
            let gain: i64 = bonus.split(' ').next().unwrap().parse().unwrap_or(0);
            let edge = (there, gain, bonus.ends_with("again"));
            let (.., worth) = walk.moves(here).find(|&(to, gain, again, _)| (to, gain, again) == edge).unwrap();
            let is_best = worth == walk.value(here) && (walk.is_scoring || worth > 0);
            assert_eq!(rest.contains("penwidth"), is_best, "{dot}");
            assert!(!walk.is_scoring || label(from).ends_with(&format!("score {}", walk.value(here))), "{dot}");
        }
        roxmltree::Document::parse(&tree.to_svg()).unwrap();
    }
}

#[test]
fn a_strategy_stays_with_its_player_over_an_extra_turn() {
    let game = Game::parse("state n; move n - 1 again when n % 3 == 0; first Bob if n > 2").unwrap();
    let mut options = TreeOptions::default();
    options.strategy = true;
    let dot = game.tree(&[[3.into()]], &options, &Budget::default()).unwrap().to_dot();
    says(
        &dot,
        &["a reply of Alice", "3\\nBob: lose", "2\\nBob: lose", "1\\nAlice: win", "n0 -> n1 [label=\"again\"];"],
    );
}

#[test]
fn a_move_may_be_typed_in_full_or_briefly_or_by_its_number() {
    let mut board = start(&Game::builtin("noughts-and-crosses").unwrap(), &[]);
    let full = r#"["...", "...", "..."] -> ["...", "..X", "..."]"#;
    for typed in [full, r#"["...","..X","..."]"#, "... ..X ...", "r=1 c=2", "c = 2, r = 1", "1 2", "(1, 2)", "#6", "6"]
    {
        assert_eq!(reading(&mut board, typed), full, "{typed}");
    }
    assert_eq!(board.short_form(full, &Budget::default()).unwrap(), "r=1 c=2");
    for typed in ["#0", "#10", "#", "10", "r=1", "r=1 r=1", "1 2 3", "3 3", "X", ""] {
        says(&reading(&mut board, typed), &["the legal moves are #1 r=0 c=0;"]);
    }

    let mut coins = start(&Game::builtin("ends").unwrap(), &[]);
    for typed in ["(0, 3)", "0 3", "0,3", "（０，３）", "(0, 4) → (0, 3)", "0 3 gains 3", "2"] {
        assert_eq!(reading(&mut coins, typed), "(0, 4) -> (0, 3), gains 3", "{typed}");
    }
    says(&reading(&mut coins, "0 3 gains 4"), &["not a legal move"]);
    says(&reading(&mut coins, "(1, 4) -> (0, 3)"), &["not a legal move"]);

    let mut heaps = start(&Game::builtin("greedy-nim").unwrap(), &["5,3,3"]);
    for typed in ["3,3,1", "1 3 3", "[3, 1, 3]", "k=4", "#4"] {
        assert_eq!(reading(&mut heaps, typed), "[3, 3, 5] -> [1, 3, 3]", "{typed}");
    }
}

#[test]
fn a_number_that_could_mean_something_else_picks_no_move() {
    for (name, input) in [("token", "1"), ("greedy-nim", "3,3"), ("erase", "0110")] {
        says(&reading(&mut start(&Game::builtin(name).unwrap(), &[input]), "1"), &["not a legal move"]);
    }
    let columns = "state b: list of text; move put(b, 0, put(b[0], c, \"X\")) for c in 0..2 if b[0][c] == \".\"";
    says(&reading(&mut start(&Game::parse(columns).unwrap(), &["...,..."]), "2"), &["say which: c=2, or c=1"]);
    let mut parallel = start(&Game::parse("state n; move n - 1 gains g for g in 1..2").unwrap(), &["3"]);
    says(&reading(&mut parallel, "2"), &["say which: 3 -> 2, gains 1, or 3 -> 2, gains 2"]);
    assert_eq!(reading(&mut start(&Game::builtin("nim").unwrap(), &["1e30"]), "#2").len(), 31 + 4 + 30);
}

#[test]
fn texts_in_a_sum_may_hold_the_signs_of_a_move() {
    let game =
        Game::parse("state s: text; split s[:i], s[i + 2:] for i in 0..len(s) - 2 if s[i:i + 2] == \"++\"").unwrap();
    let mut play = start(&game, &["-> ++ + ++\u{7}"]);
    let budget = Budget::default();
    assert_eq!(reading(&mut play, "\"-> \" + \" + ++\u{7}\""), play.moves(1, &budget).unwrap()[0]);
    while let Some(best) = play.best_move(&budget).unwrap() {
        assert_eq!(play.make_move(&best, &budget).unwrap(), best);
    }
    assert_eq!(play.plies(), 2);
    assert_eq!(reading(&mut start(&game, &["+++-"]), "+-"), r#""+++-" -> "+-""#);
}

#[test]
fn a_grid_is_drawn_in_play_and_in_a_graph_and_stays_text() {
    let game = Game::parse("state b: list of text, k; move (reversed(b), k - 1)").unwrap();
    let inputs = [[Value::list(["<b> ", "&\"\\\u{1b}"]), 1.into()]];
    let drawn = game.play_values(&inputs, &Budget::default()).unwrap().grid().unwrap();
    assert_eq!(drawn, ["  0 1 2 3", "0 < b >  ", "1 & \" \\  ", "k = 1"]);
    let tree = game.tree_values(&inputs, &TreeOptions::default(), &Budget::default()).unwrap();
    let svg = tree.to_svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(document.descendants().any(|node| node.text() == Some("<b>\u{a0}")), "{svg}");
    says(&tree.to_dot(), &[r#"[label="<b> \n&amp;\"\\ \nk = 1\nwin""#]);
}

#[test]
fn a_plot_needs_numbers_and_stays_within_reach() {
    let plot = |game: &Game| game.plot(&PlotOptions::default(), &Budget::default()).map(|plot| plot.to_svg());
    let refusal = |name| plot(&Game::builtin(name).unwrap()).unwrap_err().message().to_owned();
    assert_eq!(refusal("erase"), "a plot needs inputs that are numbers, and `s` is a text");
    says(&refusal("ends"), &["has no input"]);
    says(&plot(&Game::builtin("chomp").unwrap()).unwrap(), &[r#"data-inputs="4 4""#]);
    says(&plot(&Game::parse("state d in -3..3; move d + 1").unwrap()).unwrap(), &[r##"#ece9e1" data-inputs="-2""##]);
    let indexed = plot(&Game::parse("param a = [1, 2, 0]; state i; move a[i] if i > 0").unwrap()).unwrap();
    assert_eq!(indexed.matches("data-inputs").count(), 3);
}

#[test]
fn every_built_in_game_that_has_no_theorem_says_so_in_both_languages() {
    let games = Builtin::all().iter().map(|builtin| Game::builtin(builtin.name).unwrap());
    for game in games.filter(takes_numbers).filter(|game| !game.is_on_numbers(&Budget::default()).unwrap()) {
        let english = explain(&game, Locale::English);
        says(&english, &["\n\n> **No pattern is proved.**", "## The recurrence", "| ply |", "## The program"]);
        // A program's heading may say what is not proved.
        let prose = english.split("## The program").next().unwrap();
        assert_eq!(prose.matches("prove").count() + prose.matches("roof").count(), 1, "{english}");
        let chinese = explain(&game, Locale::Chinese);
        says(&chinese, &["\n\n> **没有证明任何规律**", "## 递推关系", "## 参考代码"]);
        assert_eq!(chinese.matches("证明").count(), 1, "{chinese}");
    }
}

#[test]
fn an_editorial_works_out_the_start_and_draws_its_grids() {
    let english = |game: Result<Game, _>| explain(&game.unwrap(), Locale::English);
    says(&english(Game::builtin("ends")), &["with best play wins by 3", "`(0, 4) → (0, 3), gains 3` | 3 | 0 |"]);
    says(&english(Game::builtin("ends").map(Game::misere)), &["you score `-a[l]`", "with best play wins by 3"]);
    says(
        &english(Game::builtin("noughts-and-crosses")),
        &["the game is over and X wins", "it is a draw", "start    1."],
    );
    says(&english(Game::builtin("greedy-nim")), &["a bag of natural numbers `heaps`", "| `[1, 1]` | **lose** |"]);
    let walls = "param g = [\"`.\", \"#.\"]; state r; start -> 0; move r + 1 if r + 1 < len(g)";
    says(&english(Game::parse(walls)), &["The grid `g` is:\n\n```text\n`.\n#.\n```"]);
}

#[test]
fn the_rules_in_words_name_who_starts_scores_and_moves_again() {
    let english = |rules| explain(&Game::parse(rules).unwrap(), Locale::English);
    let text = english(
        "state x in -5..5, n; first Bob if n > 1; move (x + 1, n - 1) gains x again when x < 0; stuck payoff x to Bob",
    );
    says(
        &text,
        &["Bob starts if `n > 1`; otherwise Alice starts", "`x` is an integer", "Bob scores `x`", "| who starts |"],
    );
    says(&text, &["you score `x`; if `x` is less than `0`, you then move again", "it is worth `g + S(q)`"]);
    says(&english("state n; move n - 1 again"), &["keeps the turn at a winning one"]);
    let parts = english("state n; start heaps: list -> each heaps; move n - 1");
    says(&parts, &["one part for each member of `heaps`", "Sprague–Grundy"]);
    let hidden =
        english("state a: list; let rank(x) = count(y for y in a if y < x); move a[1:] gains rank(y) for y in a");
    says(&hidden, &["for y' in a if y' < y)"]);
}

#[test]
fn an_editorial_says_what_it_could_not_work_out() {
    let faulty = Game::parse("state a: list; move [a[99]]").unwrap();
    says(&explain(&faulty, Locale::English), &["No small start was found", "the rules fail: `the index 99"]);
    let endless = Game::parse("state n; start -> 0; move n + 1 gains 1").unwrap();
    let brief = Budget::default().with_timeout(Duration::from_millis(200));
    says(&endless.explain(&ExplainOptions::default(), &brief).unwrap().to_markdown(), &["its result is unknown"]);
    let looping = Game::parse("state n; start -> 0; move n gains 1").unwrap();
    assert!(looping.explain(&ExplainOptions::default(), &Budget::default()).is_err());
    assert!(looping.tree_values(NO_INPUTS, &TreeOptions::default(), &Budget::default()).is_err());
}

#[test]
fn the_built_in_games_on_data_give_their_known_answers() {
    for (name, input, output) in [
        ("ends", "4 4 5 1 3", "8\n"),
        ("erase", "3 01 1111 0011", "DA\nNET\nNET\n"),
        ("greedy-nim", "3 3 3 5 3 3 5 1 5 3 2 2 2", "Alice\nBob\nAlice\n"),
        ("chomp", "1 1 1 2 3 4", "Bob\nAlice\nAlice\n"),
        ("token", "3 2 1 2 2 3 1", "Bob\n"),
    ] {
        let judged = Game::builtin(name).unwrap().judge(input.as_bytes(), &Budget::default()).unwrap();
        assert_eq!(judged.output, output, "{name}");
    }
    let board = Game::builtin("noughts-and-crosses").unwrap().solve_values(NO_INPUTS, &Budget::default()).unwrap();
    assert_eq!((board.outcome, board.best_moves.len()), (Outcome::Draw, 9));
}
