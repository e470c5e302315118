//! Prints statements. A list of four forms is for C++, Java, Python and Rust, and has `@` for what is filled in.

use super::expression::Level;
use super::file::Printer;
use super::uses::Uses;
use super::{Expr, Loop, Op, Stmt, Type, Var};
use crate::Language::{Cpp, Java, Python, Rust};

/// The longest `if` that is put on one line.
const ONE_LINE: usize = 100;

impl Printer<'_> {
    /// A statement, with its semicolon.
    fn simple(&mut self, text: &str) {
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
        if block.is_empty() && self.language == Python {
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
    fn declaration(&mut self, var: Var, value: &str, typed: bool) {
        let name = self.binding(var);
        let kind = self.type_name(&self.code[var].kind);
        self.simple(&match self.language {
            Cpp if value == "{}" => format!("{kind} {name}"),
            Cpp if let Some(size) = value.strip_prefix(&kind).filter(|rest| rest.starts_with('(')) => {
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
                let text = self.expr(value);
                let typed = *value == Expr::EmptyList || (self.code[*var].kind == Type::Int && !self.is_word(value));
                return self.declaration(*var, &text, typed);
            }
            Stmt::Set(var, indices, value) => self.assignment(*var, indices, value),
            Stmt::Push(var, value) => {
                let value = if self.language == Java { self.word(value, Level::Choice) } else { self.expr(value) };
                format!("{}.{}({value})", self.names.of(*var), self.pick(["push_back", "add", "append", "push"]))
            }
            Stmt::Pop(var) => {
                let form = self.pick(["@.pop_back()", "@.remove(@.size() - 1)", "@.pop()", "@.pop()"]);
                form.replace('@', self.names.of(*var))
            }
            Stmt::Clear(var) => format!("{}.clear()", self.names.of(*var)),
            Stmt::If(test, yes, no) => return self.branch(test, yes, no),
            Stmt::Loop(kind, _, body) => return self.repetition(kind, body),
            Stmt::Break => "break".to_owned(),
            Stmt::Continue => "continue".to_owned(),
            Stmt::Return(value) => format!("return {}", self.expr(value)),
            Stmt::Call(func, arguments) => self.call(*func, arguments),
            Stmt::Read(vars) => return self.read(vars),
            Stmt::Print(items) => return self.print(items),
        };
        self.simple(&text);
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
        let place = self.place(var, indices);
        let old = if indices.is_empty() { Expr::Var(var) } else { Expr::Index(var, indices.to_vec()) };
        match value {
            _ if self.language == Java && *kind == Type::List && !indices.is_empty() => {
                format!(
                    "{name}.set((int) {}, {})",
                    self.operand(&indices[0], Level::Atom),
                    self.word(value, Level::Choice)
                )
            }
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
            _ => format!("{place} = {}", self.expr(value)),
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
        let int = self.type_name(&Type::Int);
        let head = match kind {
            Loop::Range { var, low, high, down } => self.range(*var, low, high, *down),
            Loop::While(test) => self.head("while", test),
            Loop::Each(var, list) => {
                let items = self.expr(list);
                let name = self.binding(*var);
                match self.language {
                    Cpp | Java => format!("for ({int} {name} : {items})"),
                    Rust if matches!(list, Expr::Var(_)) => format!("for &{name} in {items}.iter()"),
                    Python | Rust => format!("for {name} in {items}"),
                }
            }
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
                if to.any(&|part| matches!(part, Expr::Call(..) | Expr::Len(_))) {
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

    fn read(&mut self, vars: &[Var]) {
        self.reads = true;
        if self.language == Cpp {
            let names: Vec<String> = vars.iter().map(|&var| self.binding(var)).collect();
            self.simple(&format!("long long {} = 0", names.join(" = 0, ")));
            return self.simple(&format!("std::cin >> {}", names.join(" >> ")));
        }
        for &var in vars {
            self.declaration(
                var,
                self.pick(["", "nextLong()", "next(numbers, 0)", "numbers.next().unwrap_or(0)"]),
                false,
            );
        }
    }

    fn print(&mut self, items: &[Expr]) {
        let is_text = |item: &Expr| item.any(&|part| matches!(part, Expr::Text(_)));
        let text = match self.language {
            Cpp => items
                .iter()
                .fold("std::cout".to_owned(), |text, item| format!("{text} << {}", self.operand(item, Level::Atom))),
            Java => items.iter().fold("out".to_owned(), |text, item| format!("{text}.append({})", self.expr(item))),
            Python => {
                let line = items.strip_suffix(&["\n".into()]);
                let listed = line.unwrap_or(items);
                let joined = if listed.len() > 1 { ", sep=\"\"" } else { "" };
                format!("print({}{joined}{})", self.list(listed), if line.is_some() { "" } else { ", end=\"\"" })
            }
            Rust => {
                for item in items {
                    let text = if is_text(item) {
                        self.expr(item)
                    } else {
                        format!("&{}.to_string()", self.word(item, Level::Atom))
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
