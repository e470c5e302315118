//! Plots by plies, trees for exams, boards, and Chinese.

use whowins::{Budget, Builtin, Game, Locale, Outcome, PlotOptions, ProveOptions, Tree, TreeOptions, Value};
use whowins_testkit::{Rng, heap_game, list_game};

const EXAM: &str = "state s; move s + 1; move 2 * s if s > 0; lose if s >= 8";

fn tree(game: &Game, inputs: &[Value], change: impl FnOnce(&mut TreeOptions)) -> Tree {
    let mut options = TreeOptions::default();
    options.labels = true;
    change(&mut options);
    game.tree_values(&[inputs], &options, &Budget::default()).unwrap()
}

/// The labels of the arrows from the start, sorted.
fn first_moves(tree: &Tree) -> Vec<String> {
    let label = |line: &str| Some(line.strip_prefix("  n0 -> ")?.split('"').nth(1)?.to_owned());
    let mut labels: Vec<String> = tree.to_dot().replace("\\\"", "'").lines().filter_map(label).collect();
    labels.sort();
    labels
}

fn boxes(tree: &Tree) -> usize {
    tree.to_dot().matches("fillcolor").count()
}

#[test]
fn a_plot_by_plies_agrees_with_solve() {
    let rng = &mut Rng::with_seed(1);
    let mut options = PlotOptions::default();
    options.plies = true;
    options.to = vec![5.into()];
    let mut tips = std::collections::BTreeSet::new();
    for rules in (0..25).map(|_| heap_game(rng)) {
        let game = Game::parse(&rules).unwrap();
        let svg = game.plot(&options, &Budget::default()).unwrap().to_svg();
        for cell in roxmltree::Document::parse(&svg).unwrap().descendants() {
            let Some(inputs) = cell.attribute("data-inputs") else { continue };
            let inputs: Vec<_> = inputs.split(' ').map(|word| word.parse().unwrap()).collect();
            let solution = game.solve(&inputs, &Budget::default()).unwrap();
            let expected = match (solution.outcome, solution.plies.map(|plies| plies.to_u64().unwrap())) {
                (Outcome::Win, Some(0)) => "finished, and won".to_owned(),
                (Outcome::Lose, Some(0)) => "finished, and lost".to_owned(),
                (Outcome::Win, Some(plies)) => format!("win in {}", plies.div_ceil(2)),
                (Outcome::Lose, Some(plies)) => format!("loss in {}", plies.div_ceil(2)),
                _ if game
                    .play(&[&inputs], &Budget::default())
                    .unwrap()
                    .result(&Budget::default())
                    .unwrap()
                    .is_some() =>
                {
                    "finished, and drawn".to_owned()
                }
                _ => "draw".to_owned(),
            };
            let tip = cell.first_child().unwrap().text().unwrap();
            assert!(tip.ends_with(&format!(": {expected}")), "{tip}, not {expected}, in {rules}");
            tips.insert(expected);
        }
    }
    assert!(["finished, and won", "finished, and lost", "loss in 1", "win in 2"].iter().all(|tip| tips.contains(*tip)));
}

#[test]
fn plies_are_refused_where_they_mean_nothing() {
    let mut options = PlotOptions::default();
    options.plies = true;
    let refusal =
        |rules, options: &PlotOptions| Game::parse(rules).unwrap().plot(options, &Budget::default()).unwrap_err();
    assert!(refusal("state n; move n - 1 gains 1", &options).message().contains("score"));
    options.grundy = true;
    assert!(refusal("state n; move n - 1", &options).message().contains("not both"));
}

#[test]
fn moves_are_labelled_as_people_say_them() {
    let said = |name: &str, inputs: &[Value]| first_moves(&tree(&Game::load(name).unwrap(), inputs, |_| {}));
    let exam = format!("rules:{EXAM}");
    assert_eq!(said(&exam, &[3.into()]), ["+1", "×2"]);
    assert_eq!(said(&exam, &[1.into()]), ["+1 or ×2"]);
    assert_eq!(said("rules:state n; move n // 2 if n > 0; move n - 3", &[7.into()]), ["take 3", "÷2"]);
    assert_eq!(said("wythoff", &[1.into(), 1.into()]), ["take 1 from a", "take 1 from a and b", "take 1 from b"]);
    assert_eq!(said("kayles", &[3.into()]), ["take 1", "take 1, split 1 + 1", "take 2"]);
    assert_eq!(said("token", &[1.into()]), ["to 2", "to 3"]);
    assert_eq!(said("ends", &[]), ["a[0], gains 4", "a[3], gains 3"]);
    assert_eq!(said("erase", &["0011".into()]), ["remove '01'"]);
    assert_eq!(said("greedy-nim", &[Value::list([1, 2])]), ["take 1 from 2", "take 2 from 2"]);
    assert_eq!(said("rules:state s; move s + s; move 2 * s + 1; lose if s > 4", &[3.into()]), ["to 7", "×2"]);
    assert_eq!(said("rules:state a, b; move (b, a % b) if b > 0", &[7.into(), 2.into()]), ["a = 2, b = 1"]);
    // Its move would divide by zero where play has ended.
    assert_eq!(said("euclid", &[2.into(), 7.into()]), ["b = 1", "b = 3", "b = 5"]);
    let tokens =
        "rules:param e = [(1, 3)]; state t: bag; move put(t, i, v) for i in indices(t) for (u, v) in e if u == t[i]";
    assert_eq!(said(tokens, &[Value::list([1, 2])]), ["1 → 3"]);
    // The prover's form of this loop has other values for `k`.
    assert_eq!(said("rules:state n; move n - 2**k for k in 0..n", &[4.into()]), ["take 1", "take 2", "take 4"]);
}

#[test]
fn an_unmerged_tree_has_a_box_for_each_line_of_play_down_to_its_depth() {
    fn lines(s: u32, depth: usize) -> usize {
        if depth == 0 || s >= 8 { 1 } else { 1 + lines(s + 1, depth - 1) + lines(2 * s, depth - 1) }
    }
    let game = Game::parse(EXAM).unwrap();
    for depth in 0..9 {
        let drawn = tree(&game, &[1.into()], |options| {
            options.unmerged = true;
            options.depth = Some(depth);
            options.nodes = 200;
        });
        assert_eq!((boxes(&drawn), drawn.is_cut()), (lines(1, depth), false));
        assert_eq!(drawn.to_dot().matches(" -> ").count(), boxes(&drawn) - 1);
        assert_eq!(drawn.to_svg().contains("Drawn to depth"), depth < 7);
    }
    assert_eq!(boxes(&tree(&game, &[1.into()], |options| options.depth = Some(2))), 4);
    let cycle = Game::parse("state n in 0..1; move 1 - n").unwrap();
    assert!(tree(&cycle, &[0.into()], |options| options.unmerged = true).is_cut());
}

#[test]
fn a_png_of_a_tree_has_its_boxes_its_arrows_and_chinese() {
    let pixels = |title: &str| {
        let game = Game::parse(&format!("name \"{title}\"; {EXAM}")).unwrap();
        let png = tree(&game, &[3.into()], |_| {}).to_png().unwrap();
        let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut bytes).unwrap();
        bytes
    };
    let drawn = pixels("石子");
    let count = |colour: [u8; 3]| drawn.as_chunks().0.iter().filter(|pixel| **pixel == colour).count();
    // The legend alone has under 300 of each.
    assert!(count([0x00, 0x5f, 0x9e]) > 3000 && count([0xd5, 0x5e, 0x00]) > 150);
    assert!(drawn != pixels("棋子") && pixels("🪨🪨") == pixels("??"));
}

#[test]
fn every_gesture_on_a_random_board_is_a_legal_move_on_its_cells() {
    let rng = &mut Rng::with_seed(2);
    let mut gestures = 0;
    for start in 0..150 {
        let rules = list_game(rng);
        let budget = &Budget::default().with_steps(20_000_000);
        let Ok(mut play) = Game::parse(&rules).and_then(|game| game.play(&[[(start % 9).into()]], budget)) else {
            continue;
        };
        for _ in 0..3 {
            let Ok(boards) = play.boards(Locale::English, budget) else { break };
            for gesture in &boards.gestures {
                assert!(gesture.cells.iter().all(|&[board, row, place]| place < boards.boards[board].rows[row].len()));
                let made = play.make_move(&gesture.text, &Budget::default());
                assert!(made.is_ok(), "{made:?} in {rules}");
                play.undo();
                gestures += 1;
            }
            let Some(gesture) = boards.gestures.last() else { break };
            play.make_move(&gesture.text, &Budget::default()).unwrap();
        }
    }
    assert!(gestures > 100, "{gestures}");
}

#[test]
fn boards_come_from_the_shape_of_the_rules() {
    let clicks = |rules: &str| {
        let mut play = Game::parse(rules).unwrap().play_values(&[[]], &Budget::default()).unwrap();
        let boards = play.boards(Locale::English, &Budget::default()).unwrap();
        let cells = |cells: &[[usize; 3]]| {
            cells.iter().map(|[_, row, place]| format!("{row}{place}")).collect::<Vec<_>>().join("+")
        };
        (
            boards.boards.iter().any(|board| board.is_directed),
            boards.gestures.iter().map(|gesture| cells(&gesture.cells)).collect::<Vec<_>>().join(" "),
        )
    };
    let maze = r#"param g = ["..", ".#"]; state r, c; start -> (0, 0)
        move (r + 1, c) if r < 1 and g[r + 1][c] == "."; move (r, c + 1) if c < 1 and g[r][c + 1] == ".""#;
    assert_eq!(clicks(maze), (false, "10 01".to_owned()));
    let neighbours = "param next = [[1, 2], [2], []]; state at; start -> 0; move v for v in next[at]";
    assert_eq!(clicks(neighbours), (true, "01 02".to_owned()));
    let from_one = "param next = [[2, 3], [3], []]; state at; start -> 1; move v for v in next[at - 1]";
    assert_eq!(clicks(from_one), (true, "01 02".to_owned()));
    let weight_first = "param e = [(5, 1, 2)]; state at; start -> 1; move v for (w, u, v) in e if u == at";
    assert_eq!(clicks(weight_first), (false, String::new()));
    assert_eq!(clicks("state a: list; start -> [5, 5, 5, 1]; move a[1:] if a != []"), (false, "00".to_owned()));
    let bites = r#"state g: list of text; start -> ["ooo", "ooo"]
        move [if y >= r then g[y][:c] else g[y] for y in indices(g)] for r in 0..1 for c in indices(g[r]) if r + c > 0"#;
    assert_eq!(clicks(bites), (false, "01 02 10 11 12".to_owned()));
    let both_ways = "param e = [(1, 2), (2, 3)]; state at; start -> 2
        move v for (u, v) in e if u == at; move u for (u, v) in e if v == at";
    assert_eq!(clicks(both_ways), (false, "02 00".to_owned()));
    let cutting = "state e: list of (number, number); start -> [(0, 1), (1, 2)]
        move drop(e, i) for i in indices(e) if e[i][0] in reach(e, 0)";
    assert_eq!(clicks(cutting), (false, "10 11".to_owned()));
    let dominoes =
        r#"state b: list of text; start -> ["..", ".."]; move put(b, r, "xx") for r in 0..1 if b[r] == "..""#;
    assert_eq!(clicks(dominoes), (false, "00+01 10+11".to_owned()));
}

#[test]
fn errors_evidence_and_titles_have_a_chinese_form() {
    let error = Game::parse("state n\nmove n - [1]").unwrap_err();
    let chinese = error.clone().in_locale(Locale::Chinese);
    assert_eq!(chinese.message(), "这里应该是数，而这是数的列表");
    assert!(chinese.to_string().starts_with("错误: ") && chinese.place() == error.place());
    assert_eq!(chinese.in_locale(Locale::English), error);

    let options = ProveOptions::default().with_locale(Locale::Chinese);
    let pattern = Game::load("盒子游戏").unwrap().prove(&options, &Budget::default()).unwrap();
    assert!(pattern.evidence[0].starts_with("用归纳法"), "{pattern:?}");
    for builtin in Builtin::all() {
        let game = Game::builtin(builtin.name).unwrap();
        assert!(!game.title_in(Locale::Chinese).unwrap().chars().any(|letter| letter.is_ascii_alphabetic()));
        assert_eq!(game.title_in(Locale::English), game.title());
    }
    assert_eq!(Game::parse("name \"Nim\"; state n").unwrap().title_in(Locale::Chinese), Some("Nim"));
}

#[test]
fn a_param_takes_a_value_of_its_own_type() {
    let game = Game::parse(r#"param takes = {1}; param s = "a"; param a = [1]; state n"#).unwrap();
    let set = |name, value: Value| game.clone().with_param_value(name, &value, &Budget::default());
    let game = set("takes", Value::list([4, 1])).unwrap().with_param_value("s", &"\"x\"".into(), &Budget::default());
    let params = game.unwrap().params(&Budget::default()).unwrap();
    assert_eq!([&params[0].1, &params[1].1], ["{1, 4}", r#""\"x\"""#]);
    assert!(set("a", Value::list(["x"])).unwrap_err().message().contains("is a list of numbers"));
}
