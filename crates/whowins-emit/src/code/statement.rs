//! Prints statements. A list of four forms is for C++, Java, Python and Rust, and has `@` for what is filled in.

use super::expression::Level;
use super::file::Printer;
use super::tidy::does_nothing;
use super::uses::Uses;
use super::{Expr, Loop, Op, Stmt, Type, Var};
use crate::Language::{Cpp, Java, Python, Rust};

/// The longest `if` that is put on one line.
const ONE_LINE: usize = 100;

/// Whether `text` is one pair of round brackets and what they hold.
fn is_one_bracket(text: &str) -> bool {
    let mut depth = 0;
    let closes_the_first = |character: char| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth == 0
    };
    text.starts_with('(') && text.find(closes_the_first) == Some(text.len() - 1)
}

impl Printer<'_> {
    /// A statement, with its semicolon.
    pub(super) fn simple(&mut self, text: &str) {
        self.line(&format!("{text}{}", self.pick([";", ";", "", ";"])));
    }

    /// A line that opens a block.
    pub(super) fn open(&mut self, head: &str) {
        self.line(&format!("{head}{}", self.pick([" {", " {", ":", " {"])));
        self.depth += 1;
    }

    pub(super) fn close(&mut self) {
        self.depth -= 1;
        if self.language != Python {
            self.line("}");
        }
    }

    pub(super) fn block(&mut self, block: &[Stmt]) {
        let mark = self.names.enter();
        block.iter().for_each(|stmt| self.stmt(stmt));
        if does_nothing(block) && self.language == Python {
            self.line("pass");
        }
        self.names.leave(mark);
    }

    /// A new variable's name, as Rust binds it.
    pub(super) fn binding(&mut self, var: Var) -> String {
        let name = self.names.declare(self.code, var);
        match self.language {
            Rust if self.uses.written.contains(&var) => format!("mut {name}"),
            Python | Rust if !self.uses.read.contains(&var) => "_".to_owned(),
            _ => name,
        }
    }

    /// `type name = value`. Rust can be told the type.
    pub(super) fn declaration(&mut self, var: Var, value: &str, typed: bool) {
        let name = self.binding(var);
        let kind = self.type_name(&self.code[var].kind);
        self.simple(&match self.language {
            Cpp if value.strip_prefix(&kind) == Some("()") => format!("{kind} {name}"),
            Cpp if let Some(size) = value.strip_prefix(&kind).filter(|rest| is_one_bracket(rest)) => {
                format!("{kind} {name}{size}")
            }
            Cpp | Java => format!("{kind} {name} = {value}"),
            Python => format!("{name} = {value}"),
            Rust if typed => format!("let {name}: {kind} = {value}"),
            Rust => format!("let {name} = {value}"),
        });
    }

    fn stmt(&mut self, stmt: &Stmt) {
        let text = match stmt {
            Stmt::Let(var, value) => {
                let text = self.given_away(value);
                let kind = &self.code[*var].kind;
                let is_untold = *kind == Type::Int && !self.is_word(value);
                let typed = is_untold
                    || matches!(value, Expr::Make(_, members) if !members.is_empty())
                    || matches!(kind, Type::Array(_));
                self.remark(self.code[*var].about.as_ref());
                return self.declaration(*var, &text, typed);
            }
            Stmt::Set(var, indices, value) => self.assignment(*var, indices, value),
            Stmt::Push(var, value) => self.push(&(*var).into(), value),
            Stmt::PushAt(var, place, value) => self.push(&var.at(place.clone()), value),
            Stmt::Pop(var) => {
                let form = self.pick(["@.pop_back()", "@.remove(@.size() - 1)", "@.pop()", "@.pop()"]);
                form.replace('@', self.names.of(*var))
            }
            Stmt::Clear(var) => format!("{}.clear()", self.names.of(*var)),
            Stmt::If(test, yes, no) => return self.branch(test, yes, no),
            Stmt::Loop(kind, _, body) => return self.repetition(kind, body),
            Stmt::Charge(_) => return,
            Stmt::Break => "break".to_owned(),
            Stmt::Continue => "continue".to_owned(),
            Stmt::Return(value) => format!("return {}", self.returned(value)),
            Stmt::Abort(reason) => {
                self.import(["stdexcept", "", "", ""]);
                let forms = [
                    "throw std::logic_error(@)",
                    "throw new RuntimeException(@)",
                    "raise RuntimeError(@)",
                    "panic!(@)",
                ];
                self.pick(forms).replace('@', &self.literal(reason))
            }
            Stmt::Call(func, arguments) => self.call(*func, arguments),
            Stmt::Read(vars) => return self.read(vars),
            Stmt::Print(items) => return self.print(items),
        };
        self.simple(&text);
    }

    fn push(&mut self, list: &Expr, value: &Expr) -> String {
        let method = self.pick(["push_back", "add", "append", "push"]);
        format!("{}.{method}({})", self.operand(list, Level::Atom), self.owned(value))
    }

    /// A function's own variable needs no copy.
    fn returned(&mut self, value: &Expr) -> String {
        match value {
            Expr::Var(var) if !self.borrowed.contains(var) => self.expr(value),
            _ => self.given_away(value),
        }
    }

    fn assignment(&mut self, var: Var, indices: &[Expr], value: &Expr) -> String {
        let name = self.names.of(var).to_owned();
        let kind = &self.code[var].kind;
        if let Type::Memo { flags, .. } = *kind {
            let key = self.key(indices);
            let value = if flags || self.language != Java { self.expr(value) } else { self.word(value, Level::Choice) };
            return match self.language {
                Cpp | Python => format!("{name}[{key}] = {value}"),
                Java => format!("{name}.put({key}, {value})"),
                Rust => format!("{name}.insert({key}, {value})"),
            };
        }
        if let ([place], Type::List(_) | Type::Array(_) | Type::Map(_)) = (indices, kind) {
            return self.store(var, place, value);
        }
        let place = self.place(var, indices);
        let old = if indices.is_empty() { Expr::Var(var) } else { Expr::Index(var, indices.to_vec()) };
        match value {
            Expr::Binary(op @ (Op::Add | Op::Sub | Op::Mul | Op::BitXor), a, b)
                if **a == old && (self.language != Java || indices.is_empty() || !self.is_word(b)) =>
            {
                let sign = match op {
                    Op::Add => '+',
                    Op::Sub => '-',
                    Op::Mul => '*',
                    _ => '^',
                };
                format!("{place} {sign}= {}", self.expr(b))
            }
            _ if self.language == Java && matches!(kind, Type::Table { flags: false, .. }) && self.is_word(value) => {
                format!("{place} = (int) {}", self.operand(value, Level::Atom))
            }
            _ => format!("{place} = {}", self.given_away(value)),
        }
    }

    fn head(&mut self, keyword: &str, test: &Expr) -> String {
        let test = self.expr(test);
        if matches!(self.language, Cpp | Java) { format!("{keyword} ({test})") } else { format!("{keyword} {test}") }
    }

    fn branch<'s>(&mut self, test: &Expr, yes: &[Stmt], mut no: &'s [Stmt]) {
        let head = self.head("if", test);
        let start = self.out.len();
        self.open(&head);
        self.block(yes);
        // A short body is taken back, and joins its test on one line.
        if matches!(self.language, Cpp | Java)
            && no.is_empty()
            && let [_, only] = self.out[start..].lines().collect::<Vec<_>>()[..]
            && head.len() + only.len() < ONE_LINE
        {
            let joined = format!("{head} {}", only.trim());
            self.out.truncate(start);
            self.depth -= 1;
            return self.line(&joined);
        }
        while !no.is_empty() {
            self.depth -= 1;
            let (head, body, rest): (_, _, &'s [Stmt]) = match no {
                [Stmt::If(test, yes, rest)] => {
                    (self.head(self.pick(["} else if", "} else if", "elif", "} else if"]), test), &yes[..], rest)
                }
                _ => (self.pick(["} else", "} else", "else", "} else"]).to_owned(), no, &[]),
            };
            self.open(&head);
            self.block(body);
            no = rest;
        }
        self.close();
    }

    fn repetition(&mut self, kind: &Loop, body: &[Stmt]) {
        let mark = self.names.enter();
        let head = match kind {
            Loop::Range { var, low, high, down } => self.range(*var, low, high, *down),
            Loop::While(test) => self.head("while", test),
            Loop::Each(var, list) => self.each(*var, list),
            Loop::Input(var) => {
                self.reads = true;
                let forms = [
                    "for (long long @; std::cin >> @;)",
                    "while (hasNext())",
                    "for @ in numbers",
                    "while let Some(@) = numbers.next()",
                ];
                let name = if self.language == Java { String::new() } else { self.binding(*var) };
                self.pick(forms).replace('@', &name)
            }
        };
        self.open(&head);
        match (kind, self.language) {
            (Loop::Input(var), Java) => self.read(&[*var]),
            (Loop::Each(var, _), Cpp) if !Uses::of(body).read.contains(var) => {
                self.simple(&format!("(void) {}", self.names.of(*var)));
            }
            _ => {}
        }
        self.block(body);
        self.close();
        self.names.leave(mark);
    }

    fn each(&mut self, var: Var, list: &Expr) -> String {
        let code = self.code;
        let is_scalar = code[var].kind.is_scalar();
        let items = self.operand(list, if matches!(self.language, Cpp | Python) { Level::Or } else { Level::Atom });
        let (kind, name) = (self.type_name(&code[var].kind), self.binding(var));
        self.borrowed.push(var);
        match self.language {
            Cpp if !is_scalar => format!("for (const {kind}& {name} : {items})"),
            Java if code.kind_of(list) == Type::Text => format!("for ({kind} {name} : {items}.toCharArray())"),
            Cpp | Java => format!("for ({kind} {name} : {items})"),
            Rust if !is_scalar => format!("for {name} in {items}.iter()"),
            Rust if !matches!(list, Expr::Items(_)) => format!("for &{name} in {items}.iter()"),
            Python | Rust => format!("for {name} in {items}"),
        }
    }

    fn range(&mut self, var: Var, low: &Expr, high: &Expr, down: bool) -> String {
        // `i < n` reads better than `i <= n - 1`.
        let past = match high {
            Expr::Binary(Op::Sub, end, one) if **one == 1.into() && !down => Some(&**end),
            _ => None,
        };
        match self.language {
            Cpp | Java => {
                let (from, to) = if down { (high, low) } else { (low, past.unwrap_or(high)) };
                let from = self.expr(from);
                let mut end = self.operand(to, Level::Sum);
                let name = self.binding(var);
                let mut start = format!("{} {name} = {from}", self.type_name(&Type::Int));
                // The end is evaluated once.
                if to.any(&|part| matches!(part, Expr::Call(..) | Expr::Builtin(..))) {
                    let last = self.names.temporary("end");
                    start += &format!(", {last} = {}", std::mem::replace(&mut end, last.clone()));
                }
                let (test, step) = if down { (">=", "--") } else { (if past.is_some() { "<" } else { "<=" }, "++") };
                format!("for ({start}; {name} {test} {end}; {name}{step})")
            }
            Python => {
                let end = past.cloned().unwrap_or_else(|| high.clone() + 1);
                let ends = match down {
                    true => vec![high.clone(), low.clone() - 1, (-1).into()],
                    false if *low == 0.into() => vec![end],
                    false => vec![low.clone(), end],
                };
                let ends = self.list(&ends);
                format!("for {} in range({ends})", self.binding(var))
            }
            Rust => {
                let to = past.unwrap_or(high);
                let from = if self.is_word(to) { self.operand(low, Level::Bits) } else { self.word(low, Level::Bits) };
                let range =
                    format!("{from}..{}{}", if past.is_some() { "" } else { "=" }, self.operand(to, Level::Bits));
                format!("for {} in {}", self.binding(var), if down { format!("({range}).rev()") } else { range })
            }
        }
    }

    /// What is printed as it stands: no literal in it is made into a value first.
    fn wording(&mut self, item: &Expr) -> String {
        match item {
            Expr::Text(words) => self.literal(words),
            Expr::Choice(test, yes, no) if item.is_wording() => self.choice(test, yes, no, Self::wording),
            _ => self.expr(item),
        }
    }

    fn print(&mut self, items: &[Expr]) {
        let text = match self.language {
            Cpp => items.iter().fold("std::cout".to_owned(), |text, item| match item {
                Expr::Text(_) => format!("{text} << {}", self.wording(item)),
                _ if item.is_wording() => format!("{text} << ({})", self.wording(item)),
                _ => format!("{text} << {}", self.operand(item, Level::Atom)),
            }),
            Java => items.iter().fold("out".to_owned(), |text, item| format!("{text}.append({})", self.expr(item))),
            Python => {
                let line = items.strip_suffix(&["\n".into()]);
                let listed = line.unwrap_or(items);
                let joined = if listed.len() > 1 { ", sep=\"\"" } else { "" };
                format!("print({}{joined}{})", self.list(listed), if line.is_some() { "" } else { ", end=\"\"" })
            }
            Rust => {
                for item in items {
                    let text = match self.code.kind_of(item) {
                        _ if item.is_wording() => self.wording(item),
                        Type::Text => format!("&String::from_utf8_lossy({})", self.lent(item)),
                        Type::Char => format!("&char::from({}).to_string()", self.expr(item)),
                        _ => format!("&{}.to_string()", self.word(item, Level::Atom)),
                    };
                    self.simple(&format!("out += {text}"));
                }
                self.prints = true;
                return;
            }
        };
        self.simple(&text);
    }
}
