use whowins_rules::{Game, Instance};

use crate::meaning::moves;

const CLEAN: &str =
    "name \"取石子\"\nstate 石子\nmove 石子 - 2 * k for k in {1, 2, 3} if k <= 2 and not k != k or 石子 >= 99\n";

fn meaning(bytes: &[u8]) -> (Option<String>, String) {
    let game = std::sync::Arc::new(Game::from_bytes("file", bytes).unwrap());
    (game.title.clone(), moves(&Instance::new(&game, &[], &whowins_testkit::budget()).unwrap(), &[9]))
}

#[test]
fn every_way_of_saving_gives_the_clean_result() {
    let typed =
        "NAME “取石子”\nState\u{a0}石子；Move\t石子 − ２ × k\nFor k in ｛1，2、3｝ if k ≤ 2 && !（k ≠ k） || 石子 ≥ 99";
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
    let marked = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
    for bytes in [
        CLEAN.into(),
        typed.into(),
        marked.clone().into(),
        CLEAN.replace('\n', "\r").into(),
        format!("{}\x1a", CLEAN.trim_end()).into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(CLEAN, u16::to_le_bytes),
        encoding_rs::GBK.encode(CLEAN).0.into_owned(),
    ] {
        assert_eq!(meaning(&bytes), (Some("取石子".into()), "[5] [7]".into()), "{bytes:?}");
    }
}

#[test]
fn a_western_byte_does_not_swallow_its_neighbour() {
    assert_eq!(meaning(b"name \"Pok\xe9mon\"\nstate\xa0n\nmove n\xa0- 1"), (Some("Pokémon".into()), "[8]".into()));
}

#[test]
fn binary_and_oversized_input_is_refused() {
    let refusal = |bytes: &[u8]| Game::from_bytes("file", bytes).unwrap_err().message().to_owned();
    assert!(refusal(b"\x7fELF\x02\x01\x01\0\0\0\0\0").contains("binary"));
    assert!(refusal(&vec![b' '; 2 << 20]).contains("too large"));
    for (open, close) in [("(", ")"), ("-", ""), ("{", "}"), ("1 + ", ""), ("2 ** ", ""), ("abs(", ")")] {
        assert!(
            refusal(format!("state n; move {}1{}", open.repeat(20_000), close.repeat(20_000)).as_bytes())
                .contains("too deeply")
        );
    }
    let doubling: String = (0..80).map(|i| format!("let v{} = v{i} + v{i}\n", i + 1)).collect();
    assert!(refusal(format!("state v0\n{doubling}").as_bytes()).contains("too large"));
}

#[test]
fn no_damage_to_the_text_panics() {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut refused = 0;
    let pieces: Vec<char> = "(){}[],;:\"“\\#.-=<^e_0 \n石\u{200b}".chars().collect();
    for _ in 0..3000 {
        let mut text: Vec<char> =
            (whowins_testkit::wild_game(&mut rng) + "read t; cases t: _, m; say win \"a\"").chars().collect();
        let at = rng.usize(..text.len());
        text.splice(at..(at + rng.usize(..3)).min(text.len()), [pieces[rng.usize(..pieces.len())]]);
        if let Err(error) = Instance::parse(&String::from_iter(text), &whowins_testkit::budget()) {
            refused += usize::from(error.to_string().contains("hint: "));
        }
    }
    assert!(refused > 2900);
}
