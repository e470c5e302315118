// How to write rules: an example of each statement, within a whole game that can be tried.

import { button, find, make, withCode } from "./dom.js";
import { isChinese, words } from "./words.js";

const TAKE = "move n - k for k in 1..3";
const HEAP = `state n\n${TAKE}`;
const NAMED = `players Ann, Ben\n${HEAP}`;
const ROW = "state a: list\nmove a[1:] gains a[0] if a != []\nmove a[:-1] gains a[-1] if a != []";

/** Each has a line, a game in which `…` stands for that line, and what it means in English and in Chinese. */
const ENTRIES = /** @type {const} */ ([
  ["state n", `…\n${TAKE}`, "A position is one natural number.", "局面是一个自然数。"],
  [
    TAKE,
    "state n\n…",
    "A move names the position that it leads to. A negative number makes it illegal. Who cannot move loses.",
    "走法写的是走完之后的局面；出现负数的走法不合法。无法行动者输。",
  ],
  [
    "state a, b",
    "…\nmove (a - k, b) for k in 1..a\nmove (a, b - k) for k in 1..b",
    "Two numbers. A move then gives both, in brackets, and each kind of move has its own line.",
    "两个数。走法要在括号里写出这两个数，每种走法各写一行。",
  ],
  [
    "move n - k for k in squares upto n if k > 0",
    "state n\n…",
    "Sets: `1..n`, `{1, 3}`, `squares upto n`, `primes upto n`, `powers(2) upto n`, `divisors(n)`, `digits(n)`.",
    "集合：`1..n`、`{1, 3}`、`squares upto n`、`primes upto n`、`powers(2) upto n`、`divisors(n)`、`digits(n)`。",
  ],
  [
    "split k, n - 1 - k for k in 0..n - 1",
    "state n\n…",
    "A move that leaves two independent games.",
    "把局面分成两个独立的游戏。",
  ],
  [
    "lose if n >= 30",
    "state n\nmove n + 1\nmove 2 * n if n > 0\n…",
    "The game is over, and the player to move has lost. So whoever reaches 30 wins.",
    "游戏结束，轮到的一方输；也就是先到 30 的人获胜。",
  ],
  ["win if n == 5", `${HEAP}\n…`, "The game is over, and the player to move has won.", "游戏结束，轮到的一方获胜。"],
  [
    "draw if n == 1",
    `${HEAP}\n…`,
    "The game ends in a draw. Play that never ends is one too.",
    "游戏以平局结束。永不结束的对局也是平局。",
  ],
  ["stuck win", `${HEAP}\n…`, "Who cannot move wins: misère play.", "无法行动者获胜（反常规则）。"],
  [
    "param m = 3",
    "…\nstate n\nmove n - k for k in 1..m",
    "A constant that can be set under the rules, or read from the input.",
    "参数：可以在规则下方设置，也可以从输入读入。",
  ],
  [
    "let half = n // 2",
    "state n\n…\nmove n - k for k in 1..half",
    "A short name. There are `+ - * // % **`, `min`, `max`, `abs`, `gcd` and `if … then … else …`.",
    "简写。可以用 `+ - * // % **`、`min`、`max`、`abs`、`gcd` 和 `if … then … else …`。",
  ],
  [
    "start n -> (n, 1)",
    "state n, cap\n…\nmove (n - k, 2 * k) for k in 1..cap",
    "What is given, and the position that it means.",
    "给定的输入，以及它对应的初始局面。",
  ],
  [
    "players Ann, Ben",
    "…\nstate n\nmove n - 1\nmove n - 3 if turn == Ann",
    "The players' names. `turn` is the one who is to move.",
    "两名玩家的名字。`turn` 是轮到的一方。",
  ],
  ["winner Ben if n == 2", `${NAMED}\n…`, "The game is over, and that player has won.", "游戏结束，指定的玩家获胜。"],
  ["first Ben", `${NAMED}\n…`, "Who starts.", "谁先走。"],
  ['name "Stones"', `…\n${HEAP}`, "The title of pictures and of the editorial.", "图和题解的标题。"],
  [
    "state s: text",
    "…\nmove s[:i] + s[i + 2:] for i in 0..len(s) - 2 if s[i] != s[i + 1]",
    "A position may hold a `text`, a `list` or a `bag`, which is a list without an order. They are used as in Python.",
    "局面可以包含字符串 `text`、列表 `list` 或不计顺序的多重集 `bag`，用法与 Python 相同。",
  ],
  [
    "move a[1:] gains a[0] again when a[0] > 5 if a != []",
    "state a: list\n…",
    "The mover scores, and may move once more. The larger total wins.",
    "走棋方得分，还可以再走一步。总分高者获胜。",
  ],
  [
    "payoff 1 if len(a) == 1",
    `${ROW}\n…`,
    "The game is over, and the player to move scores that.",
    "游戏结束，轮到的一方得这么多分。",
  ],
  [
    "limits n in 1..10**9",
    `${HEAP}\n…`,
    "The problem's limits, which the program must fit.",
    "题目的数据范围，生成的程序要满足它。",
  ],
  ["assume n % 2 == 1", `${HEAP}\n…`, "A further promise about the input.", "对输入的其他保证。"],
  ["read t", `${HEAP}\n…\ncases t: n`, "What the contest's input starts with.", "题目输入开头的内容。"],
  [
    "cases until 0: n",
    `${HEAP}\n…`,
    "What each case holds. Also `cases t: n` and `cases until eof: n`.",
    "每组数据的内容。也可以写 `cases t: n` 或 `cases until eof: n`。",
  ],
  [
    'say win "Yes", lose "No"',
    `${HEAP}\n…`,
    "What is printed where the first player wins, or loses.",
    "先手必胜或必败时输出的内容。",
  ],
  [
    "print score",
    `${ROW}\nread n, a[n]\n…`,
    "Or print `score`, `grundy`, `plies` or any expression.",
    "也可以输出 `score`、`grundy`、`plies` 或任何表达式。",
  ],
  ['separator " "', `${HEAP}\n…`, "What stands between two answers.", "两个答案之间的分隔符。"],
]);

/** The games that the help offers. */
export const helpGames = ENTRIES.map(([line, game]) => `${game.replace("…", line)}\n`);

/** @param {(rules: string) => void} tryRules */
export function showHelp(tryRules) {
  const entries = ENTRIES.flatMap(([line, , english, chinese], index) => [
    make(
      "dt",
      "",
      make("code", "", line),
      button("link", words().tryIt, () => tryRules(helpGames[index] ?? "")),
    ),
    make("dd", "", ...withCode(isChinese() ? chinese : english)),
  ]);
  find("crib", HTMLElement).replaceChildren(...entries);
}
