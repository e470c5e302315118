//! Plots and trees.

use unicode_width::UnicodeWidthStr;
use whowins::{Budget, Game, Integer, Outcome, Plot, PlotOptions, Tree, TreeOptions};

const TITLE: &str = "<b>&</svg> \"x\" \\";

fn numbers(values: &[u32]) -> Vec<Integer> {
    values.iter().map(|&value| value.into()).collect()
}

fn plot(game: &Game, from: &[u32], to: &[u32]) -> Plot {
    let mut options = PlotOptions::default();
    options.from = numbers(from);
    options.to = numbers(to);
    game.plot(&options, &Budget::default()).unwrap()
}

fn tree(game: &Game, inputs: &[u32], strategy: bool, nodes: usize) -> Tree {
    let mut options = TreeOptions::default();
    options.strategy = strategy;
    options.nodes = nodes;
    game.tree(&[numbers(inputs)], &options, &Budget::default()).unwrap()
}

/// Each edge of a graph in DOT as `from>to`, with `!` where it is stressed.
fn edges(tree: &Tree) -> Vec<String> {
    let dot = tree.to_dot();
    let label = |node: &str| dot.split(&format!("  {node} [label=\"")).nth(1).unwrap().split('\\').next().unwrap();
    let edge = |line: &str| {
        let (from, to) = line.trim().split_once(" -> ")?;
        Some(format!(
            "{}>{}{}",
            label(from),
            label(to.split([' ', ';']).next()?),
            if to.contains("penwidth") { "!" } else { "" }
        ))
    };
    dot.lines().filter_map(edge).collect()
}

#[test]
fn every_cell_shows_what_solve_says() {
    for (rules, from, to, count) in [
        ("state n; move n - k for k in {1, 3, 4}; stuck draw", &[5][..], &[70][..], 66),
        ("state a, b in 1..5; move (a - 2, b); move (a, b - 1)", &[], &[8], 45),
        ("state a, b, c; move (a - 1, b, c); move (a, b - 2, c + 1); move (a, b, c - 1)", &[1, 0, 2], &[3, 4, 5], 60),
    ] {
        let game = Game::parse(rules).unwrap();
        let svg = plot(&game, from, to).to_svg();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let cells = Vec::from_iter(document.descendants().filter(|node| node.has_attribute("data-inputs")));
        assert_eq!(cells.len(), count);
        for cell in cells {
            let inputs =
                Vec::from_iter(cell.attribute("data-inputs").unwrap().split(' ').map(|word| word.parse().unwrap()));
            let fill = match game.solve(&inputs, &Budget::default()).unwrap().outcome {
                Outcome::Win => "#ece9e1",
                Outcome::Lose => "#005f9e",
                Outcome::Draw => "#e69f00",
            };
            assert_eq!(cell.attribute("fill"), Some(fill), "{rules}: {inputs:?}");
        }
    }
}

#[test]
fn a_strip_is_folded_so_that_the_period_lines_up() {
    let text = plot(&Game::load("take:1,3,4").unwrap(), &[10], &[60]).to_terminal(40, false).unwrap();
    let rows = Vec::from_iter(text.lines().skip_while(|line| !line.contains("n % 7")).skip(2).take(3));
    assert_eq!(rows, [" 7        · · · ·", "14  L · L · · · ·", "21  L · L · · · ·"], "{text}");
}

#[test]
fn wide_letters_keep_a_terminals_columns_aligned() {
    let game = Game::parse("state 左边的石子, 右; move (左边的石子 - 1, 右); move (左边的石子, 右 - 2)").unwrap();
    let text = plot(&game, &[], &[11]).to_terminal(80, false).unwrap();
    let widths = Vec::from_iter(text.lines().skip(2).take(13).map(UnicodeWidthStr::width));
    assert_eq!(widths, [47; 13], "{text}");
    assert_eq!(plot(&game, &[], &[11]).to_terminal(46, false), None);
}

#[test]
fn a_large_grid_is_a_png_in_which_each_loss_is_a_pixel() {
    let png = plot(&Game::builtin("wythoff").unwrap(), &[], &[399]).to_png();
    let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    let pairs = (1..400).filter(|&k| f64::from(k) * (3.0 + 5_f64.sqrt()) / 2.0 < 400.0).count();
    let legend = 18 * 14;
    assert_eq!(pixels.chunks(3).filter(|pixel| *pixel == [0x00, 0x5f, 0x9e]).count(), legend + 1 + 2 * pairs);
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    let refusal = |name: &str, change: fn(&mut PlotOptions)| {
        let mut options = PlotOptions::default();
        change(&mut options);
        Game::builtin(name).unwrap().plot(&options, &Budget::default()).unwrap_err().message().to_owned()
    };
    assert!(refusal("nim", |options| options.to = vec![u128::MAX.into()]).contains("cells"));
    assert!(refusal("nim", |options| options.to = vec![(-1).into()]).contains("no legal value"));
    assert!(refusal("nim", |options| options.to = numbers(&[1, 2])).contains("2 bounds"));
    assert!(refusal("nim", |options| options.fold = Some(0)).contains("folded"));
    assert!(refusal("last-ball", |options| options.grundy = true).contains("no Grundy values"));
}

#[test]
fn a_tree_has_every_move_and_stresses_those_that_win() {
    let mut edges = edges(&tree(&Game::load("take:1,2").unwrap(), &[4], false, 30));
    edges.sort();
    assert_eq!(edges, ["1>0!", "2>0!", "2>1", "3>1", "3>2", "4>2", "4>3!"]);
}

#[test]
fn a_strategy_has_one_reply_to_every_defence() {
    let game = Game::parse("state s; lose if s >= 129; move s + 1; move 2 * s").unwrap();
    let strategy = tree(&game, &[62], true, 30);
    assert!(!strategy.is_cut());
    assert_eq!(edges(&strategy), ["62>63", "62>124", "63>64!", "124>248!", "64>65", "64>128", "65>130!", "128>129!"]);
}

#[test]
fn a_large_tree_is_cut_with_a_note() {
    for nodes in [1, 200] {
        let tree = tree(&Game::builtin("last-ball").unwrap(), &[300], false, nodes);
        assert!(tree.is_cut() && tree.to_svg().contains("Cut to stay readable"));
        assert!(tree.to_dot().matches("fillcolor").count() <= nodes);
    }
}

#[test]
fn a_title_stays_text() {
    let quoted = TITLE.replace('\\', "\\\\").replace('"', "\\\"");
    let game = Game::parse(&format!("name \"{quoted}\"; state n; move n - 1")).unwrap();
    for svg in [plot(&game, &[], &[]).to_svg(), tree(&game, &[3], false, 30).to_svg()] {
        let document = roxmltree::Document::parse(&svg).unwrap();
        assert!(document.descendants().any(|node| node.has_tag_name("text") && node.text() == Some(TITLE)));
    }
    assert!(tree(&game, &[3], false, 30).to_dot().contains(r#"label="<b>&amp;</svg> \"x\" \\\n"#));
    let game = Game::parse("name \"a\\nb\"; state n; move n - 1").unwrap();
    assert!(plot(&game, &[], &[]).to_terminal(80, false).unwrap().starts_with("a b\n"));
}
