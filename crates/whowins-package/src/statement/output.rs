//! What is printed, in words.

use whowins_contest::judge::is_numbered;
use whowins_rules::format::Print;
use whowins_rules::{Data, Node, Outcome, Question};

use super::{Author, latex};

impl Author<'_> {
    /// "`First` if the player who starts wins".
    fn verdict(&self, outcome: Outcome) -> String {
        let is_a_name = self.game.format.words[outcome as usize].is_none() && outcome != Outcome::Draw;
        let word = match self.game.rules.starter.constant() {
            None if is_a_name => say!(self, "the winner's name", "胜者的名字"),
            starter => {
                let starter = starter.map_or(self.game.first, |index| usize::from(!index.is_zero()));
                latex::code(self.game.verdict_for(starter, outcome))
            }
        };
        match outcome {
            Outcome::Win => say!(self, "{word} if the player who starts wins", "先手获胜时输出 {word}"),
            Outcome::Lose => say!(self, "{word} if the player who starts loses", "先手落败时输出 {word}"),
            Outcome::Draw => say!(self, "{word} if the game is a draw", "平局时输出 {word}"),
        }
    }

    fn print(&self, print: &Print) -> String {
        let items = self.all(print.items.iter().map(|(_, item)| self.written(Node::Data(item))));
        let clauses = latex::code(self.names.clauses(&print.clauses).trim());
        match (print.clauses.is_empty(), print.is_choice) {
            (true, _) => say!(self, "one line with {items}", "一行，包含 {items}"),
            (false, false) => say!(
                self,
                "a line with {items} {clauses}, in that order",
                "按 {clauses} 的顺序各输出一行，包含 {items}"
            ),
            (false, true) => say!(
                self,
                "any one of the lines with {items} {clauses}, or no line if there is none",
                "在 {clauses} 中任选一种，输出一行，包含 {items}；不存在时不输出",
            ),
        }
    }

    fn meaning(&self, question: Question) -> String {
        let name = latex::code(question.name());
        match question {
            Question::Case => {
                say!(self, "{name} is the number of the case, from 1.", "{name} 是数据的编号，从 1 开始。")
            }
            Question::Outcome => say!(
                self,
                "{name} is \\texttt{{win}}, \\texttt{{lose}} or \\texttt{{draw}}, for the player who starts.",
                "{name} 是先手的结果：\\texttt{{win}}、\\texttt{{lose}} 或 \\texttt{{draw}}。",
            ),
            Question::Score => {
                say!(self, "{name} is the final lead of the player who starts.", "{name} 是先手最终领先的分数。")
            }
            Question::Plies => say!(
                self,
                "{name} is the number of moves, where the winner hurries and the loser holds out.",
                "{name} 是胜方尽快取胜、败方尽量拖延时的总步数。",
            ),
            Question::Grundy => say!(self, "{name} is the Grundy value of the start.", "{name} 是初始局面的 SG 值。"),
            Question::Best => say!(
                self,
                "{name} is the sorted list of the first moves that keep a win, a draw or the best score. Each is a pair: \
                 the position that is moved in, counted from 0, and what it becomes.",
                "{name} 是保住胜利、平局或最优得分的所有第一步，从小到大排列。每一步是一个二元组：所选局面的编号（从 0 开始）和走完后的局面。",
            ),
            Question::Options => say!(
                self,
                "{name} lists the first moves, each as its target, the result for the other player, and the moves that remain.",
                "{name} 列出所有第一步，每一步是走完后的局面、对方的结果和剩余的步数。",
            ),
        }
    }

    /// What the names in the `print` lines mean.
    fn glossary(&self) -> Vec<String> {
        let asked = || {
            self.prints().flat_map(Node::walk).filter_map(|node| match node {
                Node::Data(Data::Ask(question, inputs, _)) => Some((*question, inputs.is_some())),
                _ => None,
            })
        };
        let used = Question::ALL.into_iter().filter(|question| asked().any(|(own, _)| own == *question));
        let mut sentences = self.abbreviations(self.prints());
        sentences.extend(used.map(|question| self.meaning(question)));
        if asked().any(|(_, has_inputs)| has_inputs) {
            let inputs = latex::code(&self.game.inputs.join(", "));
            sentences.push(say!(
                self,
                "With arguments, it is about the start that has those as {inputs}.",
                "带参数时，指以这些参数为 {inputs} 的初始局面。"
            ));
        }
        sentences
    }

    fn separators(&self) -> Vec<String> {
        let levels = self.game.format.levels().enumerate();
        let sentence = |(depth, cases): (usize, &whowins_rules::format::Cases)| {
            let [_, several] = self.case_nouns(depth > 0);
            match cases.separator.as_str() {
                "\n" => say!(
                    self,
                    "The answers to different {several} are on separate lines.",
                    "各组{several}的答案之间换行。"
                ),
                "" => say!(
                    self,
                    "Nothing stands between the answers to the {several}.",
                    "各组{several}的答案之间没有分隔。"
                ),
                " " => say!(
                    self,
                    "A space stands between the answers to the {several}.",
                    "各组{several}的答案之间用空格分隔。"
                ),
                other => {
                    let other = latex::code(&format!("\"{}\"", other.replace('\n', "\\n")));
                    say!(
                        self,
                        "Between the answers to the {several} stands {other}.",
                        "各组{several}的答案之间用 {other} 分隔。"
                    )
                }
            }
        };
        levels.filter(|(_, cases)| !Author::is_once(cases)).map(sentence).collect()
    }

    pub(super) fn output(&self) -> Vec<String> {
        let format = &self.game.format;
        let repeated = format.levels().enumerate().filter(|(_, cases)| !Author::is_once(cases)).last();
        let opening = match repeated.map(|(depth, _)| self.case_nouns(depth > 0)) {
            Some([one, _]) => say!(self, "For each {one}, output:\n", "对每组{one}：\n"),
            None => say!(self, "Output:\n", "输出如下：\n"),
        };
        let can_draw = self.has_draws || self.game.rules.is_scoring() || format.words[Outcome::Draw as usize].is_some();
        let outcomes = || Outcome::ALL.into_iter().filter(|&outcome| outcome != Outcome::Draw || can_draw);
        let (items, mut notes): (Vec<String>, _) = match &format.prints[..] {
            [] => (outcomes().map(|outcome| self.verdict(outcome)).collect(), Vec::new()),
            prints => (prints.iter().map(|print| self.print(print)).collect(), self.glossary()),
        };
        if outcomes().any(|outcome| is_numbered(self.game, outcome)) {
            let mark = latex::code("{case}");
            notes.push(say!(
                self,
                "{mark} stands for the number of the case, from 1.",
                "{mark} 表示数据的编号，从 1 开始。"
            ));
        }
        notes.extend(self.separators());
        vec![opening + &latex::bullets(items), notes.join("\n")]
    }
}
