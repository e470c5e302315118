//! Prints a whole source file: imports, globals, functions and `main`.

use std::collections::{BTreeMap, BTreeSet};

use whowins_words::Words;

use super::names::Names;
use super::uses::Uses;
use super::{Code, Expr, Func, Stmt, Type, Var, limits, text};
use crate::Language::{self, Cpp, Java, Python, Rust};

/// The width of a line of constants.
const DATA_WIDTH: usize = 100;

pub(super) struct Printer<'a> {
    pub(super) code: &'a Code,
    pub(super) language: Language,
    pub(super) names: Names,
    /// Of the whole program.
    pub(super) uses: Uses,
    /// The variables that each printed function writes, itself or through others.
    written_by: BTreeMap<Func, BTreeSet<Var>>,
    /// The parameters of the function being printed and the variables of its loops. In Rust they are references already.
    pub(super) borrowed: Vec<Var>,
    pub(super) out: String,
    pub(super) depth: usize,
    pub(super) unicode: bool,
    pub(super) reads: bool,
    /// Whether it reads texts, or looks for the end of the input.
    pub(super) reads_words: bool,
    pub(super) prints: bool,
    /// Whether Java has casts that it cannot check.
    pub(super) is_unchecked: bool,
    /// The lines of support that it needs, by their place in the list of all.
    pub(super) supports: BTreeSet<usize>,
    imports: BTreeSet<&'static str>,
}

impl Code {
    /// The source file of a tidy program, below the comment `heading`, or why a compiler would refuse it.
    pub(crate) fn print(&self, language: Language, heading: &[String]) -> Result<String, Words> {
        let mut printer = Printer {
            code: self,
            language,
            names: Names::new(self, language),
            uses: self.uses(&self.main),
            written_by: BTreeMap::new(),
            borrowed: Vec::new(),
            out: String::new(),
            depth: usize::from(language == Java),
            unicode: false,
            reads: false,
            reads_words: self.reads_words(&self.main),
            prints: false,
            is_unchecked: false,
            supports: BTreeSet::new(),
            imports: BTreeSet::new(),
        };
        let body = printer.body();
        limits::check_brackets(&body, language)?;
        let heading: String = heading.iter().map(|line| text::comment(line, language) + "\n").collect();
        Ok(heading + &printer.preamble() + &body)
    }
}

impl Printer<'_> {
    /// This language's entry of a list for C++, Java, Python and Rust.
    pub(super) fn pick<'t>(&self, forms: [&'t str; 4]) -> &'t str {
        forms[self.language as usize]
    }

    /// Passes on `text`, which needs `import` unless that is empty.
    pub(super) fn needing(&mut self, import: &'static str, text: String) -> String {
        self.imports.extend(Some(import).filter(|import| !import.is_empty()));
        text
    }

    pub(super) fn import(&mut self, forms: [&'static str; 4]) {
        self.needing(self.pick(forms), String::new());
    }

    pub(super) fn line(&mut self, text: &str) {
        for line in text.split('\n') {
            let indent = if line.is_empty() { 0 } else { 4 * self.depth };
            self.out += &format!("{:indent$}{line}\n", "");
        }
    }

    pub(super) fn remark(&mut self, about: Option<&String>) {
        if let Some(about) = about {
            self.line(&text::comment(about, self.language));
        }
    }

    pub(super) fn gap(&mut self) {
        self.line(self.pick(["", "", "\n", ""]));
    }

    /// What a function is passed besides its arguments. Rust has no mutable globals, so its tables are passed too.
    pub(super) fn captures(&self, func: Func) -> Vec<Var> {
        let passed = |var: &Var| self.language == Rust || !self.code[*var].kind.is_global();
        self.code[func].captures.iter().copied().filter(passed).collect()
    }

    pub(super) fn writes(&self, func: Func, var: Var) -> bool {
        self.written_by.get(&func).is_some_and(|written| written.contains(&var))
    }

    pub(super) fn parameters(&self, func: Func) -> Vec<Var> {
        [self.code[func].params.clone(), self.captures(func)].concat()
    }

    /// Everything below the imports.
    fn body(&mut self) -> String {
        let code = self.code;
        let functions = code.reached(&code.main);
        functions.iter().for_each(|&func| self.names.declare_function(code, func));
        let globals = self.uses.read.iter().copied().filter(|&var| code[var].kind.is_global());
        let (outer, inner): (Vec<Var>, Vec<Var>) =
            globals.partition(|&var| self.language != Rust || code[var].kind.is_constant());
        outer.iter().for_each(|&var| self.global(var));
        if !outer.is_empty() {
            self.gap();
        }
        functions.into_iter().for_each(|func| self.function(func));
        let above = std::mem::take(&mut self.out);
        self.borrowed.clear();
        self.depth += 1;
        inner.into_iter().for_each(|var| self.global(var));
        self.block(&code.main);
        self.depth -= 1;
        let statements = std::mem::take(&mut self.out);
        self.main(&statements);
        let below = std::mem::take(&mut self.out);
        self.print_support();
        std::mem::take(&mut self.out) + &above + &below
    }

    /// Prints `main` around its `statements`.
    fn main(&mut self, statements: &str) {
        let head =
            ["int main()", "public static void main(String[] args) throws IOException", "def main()", "fn main()"];
        self.open(self.pick(head));
        self.set_up_input();
        self.set_up_output();
        self.out += statements;
        match self.language {
            Java if self.unicode || self.reads_words => {
                self.line("System.out.write(out.toString().getBytes(\"UTF-8\"));")
            }
            Java => self.line("System.out.print(out);"),
            Rust if self.prints => self.line("print!(\"{}\", out);"),
            _ => {}
        }
        self.close();
        self.print_readers();
        self.out += self.pick(["", "}\n", "\n\nmain()\n", ""]);
    }

    fn set_up_output(&mut self) {
        let (import, line) = match self.language {
            Cpp => ("iostream", ""),
            Java => ("java.io.IOException", "StringBuilder out = new StringBuilder();"),
            Python if self.unicode || self.reads_words => ("sys", "sys.stdout.reconfigure(encoding=\"utf-8\")"),
            Rust if self.prints => ("", "let mut out = String::new();"),
            Python | Rust => return,
        };
        let line = self.needing(import, line.to_owned());
        if !line.is_empty() {
            self.line(&line);
        }
    }

    fn preamble(&mut self) -> String {
        let wide = self.imports.remove("wide");
        // Whether a flag's first value is ever read depends on the rules.
        let sets_a_flag = self.uses.written.iter().any(|&var| self.code[var].kind == Type::Bool);
        let lints = [(self.names.capitals, "non_snake_case"), (sets_a_flag, "unused_assignments")];
        let allowed = Vec::from_iter(lints.into_iter().filter_map(|(applies, lint)| applies.then_some(lint)));
        let form = self.pick(["#include <@>\n", "import @;\n", "import @\n", "use @;\n"]);
        let imports: String = self.imports.iter().map(|import| form.replace('@', import)).collect();
        match self.language {
            Cpp if wide => imports + "\n__extension__ typedef __int128 wide;\n\n",
            Java if self.is_unchecked => imports + "\n@SuppressWarnings(\"unchecked\")\npublic class Main {\n",
            Java => imports + "\npublic class Main {\n",
            Python => imports + "\n\n",
            Rust if !allowed.is_empty() => format!("#![allow({})]\n{imports}\n", allowed.join(", ")),
            Cpp | Rust => imports + "\n",
        }
    }

    /// Each form has `@` for the name and `$` for the content.
    fn global(&mut self, var: Var) {
        let code = self.code;
        let name = self.names.declare(code, var);
        self.remark(code[var].about.as_ref());
        let (forms, content) = match &code[var].kind {
            Type::Data(values) => {
                let items: Vec<String> = values.iter().map(|value| self.expr(&Expr::Int(value.clone()))).collect();
                let forms = match values.iter().all(|value| value.bits() <= 31) {
                    true => {
                        ["const int @[] = {$};", "static final int[] @ = {$};", "@ = [$]", "static @: &[i64] = &[$];"]
                    }
                    false => [
                        "const long long @[] = {$};",
                        "static final long[] @ = {$};",
                        "@ = [$]",
                        "static @: &[i64] = &[$];",
                    ],
                };
                (forms, wrapped(&items))
            }
            Type::Letters(letters) => {
                let rows: Vec<_> = letters.as_bytes().chunks(DATA_WIDTH).map(String::from_utf8_lossy).collect();
                let content = match self.language {
                    Rust => rows.join("\\\n    "),
                    _ => rows
                        .iter()
                        .map(|row| text::literal(row, self.language))
                        .collect::<Vec<_>>()
                        .join(self.pick(["\n    ", "\n    + ", "\n    ", ""])),
                };
                (
                    [
                        "const char @[] =\n    $;",
                        "static final String @ =\n    $;",
                        "@ = (\n    $\n)",
                        "static @: &[u8] = b\"\\\n    $\";",
                    ],
                    content,
                )
            }
            Type::Table { flags, sizes } => self.table(&name, *flags, sizes),
            memo => {
                (["$ @;", "static $ @ = new $();", "@ = {}", "let mut @: $ = HashMap::new();"], self.type_name(memo))
            }
        };
        let form = self.pick(forms).replace('@', &name);
        let form = if self.uses.written.contains(&var) { form } else { form.replace("let mut", "let") };
        self.line(&form.replace('$', &content));
    }

    fn table(&self, name: &str, flags: bool, sizes: &[u64]) -> ([&'static str; 4], String) {
        let rows = || sizes.iter().rev();
        let content = match self.language {
            Cpp => sizes.iter().map(|size| format!("[{size}]")).collect(),
            Java => {
                let entry = if flags { "boolean" } else { "int" };
                let counts: String = sizes.iter().map(|size| format!("[{size}]")).collect();
                format!("{entry}{} {name} = new {entry}{counts}", "[]".repeat(sizes.len()))
            }
            Python => rows().fold(String::new(), |inner, size| match &inner[..] {
                "" => format!("[{}] * {size}", if flags { "False" } else { "0" }),
                _ => format!("[{inner} for _ in range({size})]"),
            }),
            Rust => rows()
                .fold(if flags { "false" } else { "0i64" }.to_owned(), |inner, size| format!("vec![{inner}; {size}]")),
        };
        ([if flags { "bool @$;" } else { "int @$;" }, "static $;", "@ = $", "let mut @ = $;"], content)
    }

    fn function(&mut self, func: Func) {
        let code = self.code;
        let mark = self.names.enter();
        let Uses { mut written, called, .. } = Uses::of(&code[func].body);
        written.extend(called.iter().filter_map(|callee| self.written_by.get(callee)).flatten());
        self.written_by.insert(func, written);
        self.borrowed = self.parameters(func);
        let mut params = Vec::new();
        for var in self.parameters(func) {
            let name = self.names.declare(code, var);
            let kind = self.type_name(&code[var].kind);
            let is_written = self.writes(func, var);
            let changes = if is_written { "mut " } else { "" };
            params.push(match (self.language, &code[var].kind) {
                (Cpp, own) if !own.is_scalar() && is_written => format!("{kind}& {name}"),
                (Cpp, own) if !own.is_scalar() => format!("const {kind}& {name}"),
                (Cpp | Java, _) => format!("{kind} {name}"),
                (Python, _) => name,
                (Rust, own) if own.is_scalar() => format!("{changes}{name}: {kind}"),
                (Rust, own) if !is_written => format!("{name}: &{}", self.lent_name(own)),
                (Rust, _) => format!("{name}: &{changes}{kind}"),
            });
        }
        let signature = format!("{}({})", self.names.of_function(func), params.join(", "));
        let returns = code[func].returns.as_ref().map(|kind| self.type_name(kind));
        self.remark(code[func].about.as_ref());
        self.open(&match (self.language, returns.as_deref()) {
            (Cpp, returns) => format!("{} {signature}", returns.unwrap_or("void")),
            (Java, returns) => format!("static {} {signature}", returns.unwrap_or("void")),
            (Python, _) => format!("def {signature}"),
            (Rust, None) => format!("fn {signature}"),
            (Rust, Some(returns)) => format!("fn {signature} -> {returns}"),
        });
        self.block(&code[func].body);
        // Rust needs no `return` for the last value.
        if self.language == Rust
            && matches!(code[func].body.last(), Some(Stmt::Return(_)))
            && let Some(at) = self.out.rfind("return ")
        {
            self.out.truncate(self.out.len() - ";\n".len());
            self.out.replace_range(at..at + "return ".len(), "");
            self.out.push('\n');
        }
        self.close();
        self.gap();
        self.names.leave(mark);
    }
}

/// Items between commas: on one line if they fit, else on indented lines of their own.
fn wrapped(items: &[String]) -> String {
    let mut lines = vec![String::new()];
    for item in items {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() < DATA_WIDTH => *line += &format!(" {item},"),
            _ => lines.push(format!(" {item},")),
        }
    }
    if lines.len() == 1 {
        items.join(", ")
    } else {
        lines.iter().map(|line| format!("\n   {line}")).collect::<String>() + "\n"
    }
}
