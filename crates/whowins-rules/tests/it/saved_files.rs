use std::borrow::Cow;

use encoding_rs::{BIG5, Encoding, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253};
use whowins_rules::{Game, Instance, text};

use crate::meaning::moves;

const CLEAN: &str =
    "name \"取石子\"\nstate 石子\nmove 石子 - 2 * k for k in {1, 2, 3} if k <= 2 and not k != k or 石子 >= 99\n";

fn meaning(bytes: &[u8]) -> (Option<String>, String) {
    let game = std::sync::Arc::new(Game::from_bytes("file", bytes).unwrap());
    (
        game.title.as_ref().map(ToString::to_string),
        moves(&Instance::new(&game, &[], &whowins_testkit::budget()).unwrap(), &[9]),
    )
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
        GBK.encode(CLEAN).0.into_owned(),
    ] {
        assert_eq!(meaning(&bytes), (Some("取石子".into()), "[5] [7]".into()), "{bytes:?}");
    }
}

#[test]
fn a_western_byte_does_not_swallow_its_neighbour() {
    assert_eq!(meaning(b"name \"Pok\xe9mon\"\nstate\xa0n\nmove n\xa0- 1"), (Some("Pokémon".into()), "[8]".into()));
}

/// The names that a file in `encoding` is read as, and the warnings about it.
fn read_players(names: &str, more: &str, encoding: &'static Encoding) -> (String, Vec<String>) {
    let text = format!("players {names}\nstate n\nmove n - 1\n{more}");
    let game = Game::from_bytes("file", &encoding.encode(&text).0).unwrap_or_else(|error| panic!("{error}"));
    (game.players.join(", "), game.slips.iter().map(|slip| slip.message().to_owned()).collect())
}

#[test]
fn two_names_are_enough_to_tell_the_code_page() {
    let cases: [(&'static Encoding, &[&str]); 7] = [
        (
            WINDOWS_1251,
            &["Петя, Ваня", "Петр, Иван", "Маша, Миша", "Первый, Второй", "Алиса, Боб", "Аня, Bob", "Петр, Bob"],
        ),
        (
            GBK,
            &[
                "甲, 乙",
                "小明, 小红",
                "先手, 后手",
                "张三, 李四",
                "A, 羊",
                "A, 弈",
                "A, 对弈",
                "A, 遊戲",
                "A, \"遊戲\"",
                "A, \"龘龘\"",
                "A, 喵喵",
                "爱丽丝, 鲍勃",
                "鑫鑫, 淼淼",
                "小埋, 小鲲",
            ],
        ),
        (
            WINDOWS_1252,
            &[
                "José, Zoë",
                "Jürgen, Jörg",
                "Søren, Åse",
                "João, Inês",
                "Éloïse, François",
                "Þór, Päivä",
                "Größe, B",
                "Ação, B",
                "Päätös, B",
                "jää, B",
                "A, \"m³ ¥1\"",
            ],
        ),
        (BIG5, &["取石子遊戲, B"]),
        (SHIFT_JIS, &["石取りゲーム, B"]),
        (WINDOWS_1250, &["Paweł, Michał"]),
        (WINDOWS_1253, &["Γιώργος, Ελένη"]),
    ];
    let mut misread = Vec::new();
    for (encoding, all) in cases {
        misread.extend(
            all.iter()
                .map(|&names| (names, read_players(names, "", encoding).0))
                .filter(|(typed, read)| typed.replace('"', "") != *read),
        );
    }
    assert_eq!(misread, []);
}

#[test]
fn an_unsure_encoding_is_named_where_it_shows() {
    let warning = "the rules are not in UTF-8, and windows-1251 was assumed";
    assert_eq!(read_players("Петя, Ваня", "", WINDOWS_1251).1, [warning]);
    assert_eq!(read_players("ПЕТЯ, ВАНЯ", "", WINDOWS_1251).1, ["the rules are not in UTF-8, and GBK was assumed"]);
    let story = "# Два игрока играют в следующую игру. Перед ними лежит куча камней, и они ходят по очереди.";
    assert_eq!(read_players("Петя, Ваня", story, WINDOWS_1251), ("Петя, Ваня".into(), vec![]));
    assert_eq!(read_players("A, B", "# Петя", WINDOWS_1251).1, [""; 0]);
    assert_eq!(read_players("José, B", "", WINDOWS_1252).1, [""; 0]);
}

#[test]
fn a_reading_that_makes_legal_rules_is_preferred() {
    let comment = WINDOWS_1251.encode("# Два игрока играют в следующую игру. Перед ними лежит куча камней.\n").0;
    assert_eq!(meaning(&[&comment[..], b"state n; move n - 2 \xd7 3"].concat()).1, "[3]");
}

#[test]
fn decoding_takes_no_more_room_than_it_says() {
    let utf16: Vec<u8> = "\u{feff}１２\r\n".repeat(99).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [b"1 2\n".repeat(99), b"1\r\n2\r".repeat(99), b"\x80\r\n".repeat(99), utf16] {
        let room = match text::decode(&bytes, "file").unwrap() {
            Cow::Borrowed(_) => 0,
            Cow::Owned(text) => text.len(),
        };
        assert!(room as u64 <= text::room_to_decode(&bytes), "{bytes:?}");
    }
    assert_eq!(text::room_to_decode(b"1 2\n"), 0);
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
