//! The games that come with whowins. They are ordinary files of rules.

/// A game that comes with whowins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Builtin {
    /// What [`Game::load`](crate::Game::load) knows it by.
    pub name: &'static str,
    /// Its `.game` file.
    pub rules: &'static str,
    /// Its `name` line in Chinese.
    pub(crate) chinese_title: &'static str,
}

macro_rules! files {
    ($(($name:literal, $chinese_title:literal)),* $(,)?) => {
        &[$(Builtin { name: $name, rules: include_str!(concat!("../games/", $name, ".game")), chinese_title: $chinese_title }),*]
    };
}

impl Builtin {
    /// Every built-in game.
    pub fn all() -> &'static [Builtin] {
        files![
            ("box", "盒子游戏"),
            ("odd-balls", "取球博弈（奇数获胜）"),
            ("last-ball", "取球游戏（取最后一个输）"),
            ("sweet", "糖果游戏"),
            ("nim", "尼姆游戏"),
            ("bash", "巴什博弈"),
            ("wythoff", "威佐夫博弈"),
            ("fibonacci-nim", "斐波那契博弈"),
            ("kayles", "开勒斯游戏"),
            ("dawson", "道森棋"),
            ("grundy", "格兰迪游戏"),
            ("squares", "减平方数"),
            ("euclid", "欧几里得游戏"),
            ("ends", "两端取数"),
            ("erase", "删除相邻的不同字符"),
            ("greedy-nim", "贪心尼姆"),
            ("chomp", "吃巧克力"),
            ("noughts-and-crosses", "井字棋"),
            ("token", "图上移动棋子"),
        ]
    }
}
