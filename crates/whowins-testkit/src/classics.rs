//! The classic games that must be proved with no hint.

/// A game, and the formula that a person would write for it.
pub struct Classic {
    /// What it is known as.
    pub name: &'static str,
    /// A built-in game's name, or `rules:…`.
    pub game: String,
    /// Whether the question is its Grundy value.
    pub grundy: bool,
    /// Its losing condition or its Grundy value, where a short one exists.
    pub formula: Option<&'static str>,
}

/// The list.
pub fn classics() -> Vec<Classic> {
    let nim = "rules:state a, b, c; move (a - k, b, c) for k in 1..a; move (a, b - k, c) for k in 1..b; move (a, b, c - k) for k in 1..c";
    let moore = "rules:state a, b, c, d
        move (a - i, b - j, c - k, d - l) for i in 0..a for j in 0..b for k in 0..c for l in 0..d
        if 1 <= min(i, 1) + min(j, 1) + min(k, 1) + min(l, 1) <= 2";
    let take = |takes: &str| format!("rules:state n; move n - k for k in {takes}");
    let buttons = "rules:state a, b, c; move (a - 1, b, c) if turn == Alice; move (a, b - 1, c) if turn == Bob; move (a, b, c - 1)";
    let parities = "rules:state n; move n - k for k in 1..n if k % 2 == (if turn == Alice then 0 else 1)";
    let ring = "rules:state n, ring in 0..1; start coins -> (coins, 1); move (n - k, 0) for k in 1..2 if ring == 1
        split (left, 0), (n - k - left, 0) if ring == 0 for k in 1..2 for left in 0..n - k";
    let outcomes = [
        ("box", "box".to_owned(), Some("n + 1 in powers(2)")),
        ("odd balls", "odd-balls".to_owned(), Some("x % 8 == 5")),
        ("last ball", "last-ball".to_owned(), Some("n % 15 in {1, 3, 5, 7}")),
        ("sweet", "sweet".to_owned(), Some("n in {0, 3, 6} or (n >= 9 and n % 2 == 1)")),
        ("Wythoff", "wythoff".to_owned(), None),
        ("Fibonacci Nim", "fibonacci-nim".to_owned(), Some("stones in fibonacci")),
        ("Nim on three heaps", nim.to_owned(), Some("a xor b xor c == 0")),
        (
            "misère Nim on three heaps",
            format!("{nim}; stuck win"),
            Some("if max(a, b, c) <= 1 then a xor b xor c != 0 else a xor b xor c == 0"),
        ),
        ("Moore's Nim on four heaps", moore.to_owned(), None),
        ("take at most half", take("1..n // 2"), Some("n + 1 in powers(2)")),
        (
            "take no more than the last move",
            "rules:state n, cap; start s -> (s, s - 1); move (n - k, k) for k in 1..cap".to_owned(),
            Some("s in powers(2)"),
        ),
        ("take a power of 2", take("powers(2) upto n"), Some("n % 3 == 0")),
        ("take a power of 3", take("powers(3) upto n"), Some("n % 2 == 0")),
        ("take a nonzero digit", take("digits(n) if k > 0"), Some("n % 10 == 0")),
        (
            "take 1 or halve",
            "rules:state n; move n - 1; move n // 2 if n > 0".to_owned(),
            Some("n == 0 or zeros(n) % 2 == 1"),
        ),
        ("take 1..1000", take("1..1000"), Some("n % 1001 == 0")),
        ("take {3, 12, 37, 49}", take("{3, 12, 37, 49}"), None),
        (
            "take two, give one",
            "rules:state x, y; move (x - 2 * i, y + i) for i in 1..x // 2; move (x + i, y - 2 * i) for i in 1..y // 2"
                .to_owned(),
            Some("abs(x - y) <= 1"),
        ),
        ("own and shared buttons", buttons.to_owned(), Some("a + c % 2 <= b")),
        ("even takes against odd", parities.to_owned(), Some("n == 0 or n % 2 == 1")),
    ];
    let nimbers = [
        ("Nim", "nim".to_owned(), Some("n")),
        (
            "take or split",
            take("1..n; split k, n - k for k in 1..n - 1"),
            Some("if n % 4 == 3 then n + 1 else if n % 4 == 0 and n != 0 then n - 1 else n"),
        ),
        (
            "remove one or halve into k",
            "rules:param k = 1; state n; move n - 1; split k of n // 2 if n > 0 and n % 2 == 0".to_owned(),
            None,
        ),
        ("coin ring", ring.to_owned(), None),
    ];
    let classic = |grundy| move |(name, game, formula)| Classic { name, game, grundy, formula };
    outcomes.into_iter().map(classic(false)).chain(nimbers.into_iter().map(classic(true))).collect()
}
