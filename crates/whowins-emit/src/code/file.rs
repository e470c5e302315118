//! Prints a whole source file: imports, globals, functions and `main`.

use std::collections::BTreeSet;

use super::names::Names;
use super::tidy::Uses;
use super::{Code, Expr, Func, Stmt, Type, Var, text};
use crate::Language::{self, Cpp, Java, Python, Rust};

/// The width of a line of constants.
const DATA_WIDTH: usize = 100;

const JAVA_READER: &str = "\
static BufferedInputStream in = new BufferedInputStream(System.in, 1 << 16);
static int next = ' ';

static boolean hasNext() throws IOException {
    while (next >= 0 && next <= ' ') next = in.read();
    return next >= 0;
}

static long nextLong() throws IOException {
    boolean negative = hasNext() && next == '-';
    if (negative || next == '+') next = in.read();
    long value = 0;
    for (; next > ' '; next = in.read()) value = value * 10 + (next - '0');
    return negative ? -value : value;
}";

const RUST_READER: &str = "\
let mut input = String::new();
std::io::stdin().read_to_string(&mut input).unwrap();
let mut numbers = input.split_whitespace().map(|word| word.parse::<i64>().unwrap());";

pub(super) struct Printer<'a> {
    pub(super) code: &'a Code,
    pub(super) language: Language,
    pub(super) names: Names,
    /// Of the whole program.
    pub(super) uses: Uses,
    /// The parameters of the function being printed; in Rust its lists and tables are references already.
    pub(super) borrowed: Vec<Var>,
    pub(super) out: String,
    pub(super) depth: usize,
    pub(super) unicode: bool,
    pub(super) reads: bool,
    pub(super) reads_to_end: bool,
    pub(super) prints: bool,
    imports: BTreeSet<&'static str>,
}

impl Code {
    /// The source file of a tidy program, below the comment `heading`.
    pub(crate) fn print(&self, language: Language, heading: &[String]) -> String {
        let mut printer = Printer {
            code: self,
            language,
            names: Names::new(self, language),
            uses: self.uses(&self.main),
            borrowed: Vec::new(),
            out: String::new(),
            depth: usize::from(language == Java),
            unicode: false,
            reads: false,
            reads_to_end: false,
            prints: false,
            imports: BTreeSet::new(),
        };
        let body = printer.body();
        let heading: String = heading.iter().map(|line| text::comment(line, language) + "\n").collect();
        heading + &printer.preamble() + &body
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

    pub(super) fn line(&mut self, text: &str) {
        for line in text.split('\n') {
            let indent = if line.is_empty() { 0 } else { 4 * self.depth };
            self.out += &format!("{:indent$}{line}\n", "");
        }
    }

    fn remark(&mut self, about: Option<&String>) {
        if let Some(about) = about {
            self.line(&text::comment(about, self.language));
        }
    }

    fn gap(&mut self) {
        self.line(self.pick(["", "", "\n", ""]));
    }

    pub(super) fn type_name(&mut self, kind: &Type) -> String {
        let forms = match kind {
            Type::Bool => ["bool", "boolean", "", "bool"],
            Type::List => {
                self.imports.extend([Some("vector"), Some("java.util.ArrayList"), None, None][self.language as usize]);
                ["std::vector<long long>", "ArrayList<Long>", "", "Vec<i64>"]
            }
            Type::Table { flags, sizes } => {
                let entry = if *flags { "bool" } else { "i64" };
                return format!("[{}{entry}{}]", "Vec<".repeat(sizes.len() - 1), ">".repeat(sizes.len() - 1));
            }
            Type::Memo { flags, width } => return self.memo_type(*flags, *width),
            _ => ["long long", "long", "", "i64"],
        };
        self.pick(forms).to_owned()
    }

    fn memo_type(&mut self, flags: bool, width: usize) -> String {
        let value = self.pick(if flags { ["bool", "Boolean", "", "bool"] } else { ["long long", "Long", "", "i64"] });
        let key = match self.language {
            _ if width == 1 => self.pick(["long long", "Long", "", "i64"]).to_owned(),
            Cpp => self.needing("array", format!("std::array<long long, {width}>")),
            Java => self.needing("java.util.List", "List<Long>".to_owned()),
            Python | Rust => format!("({})", vec!["i64"; width].join(", ")),
        };
        let text = format!("{}<{key}, {value}>", self.pick(["std::map", "HashMap", "", "HashMap"]));
        self.needing(self.pick(["map", "java.util.HashMap", "sys", "std::collections::HashMap"]), text)
    }

    /// What a function is passed besides its arguments. Rust has no mutable globals, so its tables are passed too.
    pub(super) fn captures(&self, func: Func) -> Vec<Var> {
        let passed = |var: &Var| self.language == Rust || !self.code[*var].kind.is_global();
        self.code[func].captures.iter().copied().filter(passed).collect()
    }

    pub(super) fn parameters(&self, func: Func) -> Vec<Var> {
        [self.code[func].params.clone(), self.captures(func)].concat()
    }

    /// Everything below the imports.
    fn body(&mut self) -> String {
        let (code, functions) = (self.code, self.code.reached(&self.code.main));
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
        above + &self.out
    }

    fn main(&mut self, statements: &str) {
        let reads = self.reads || self.reads_to_end;
        let deep = self.uses.read.iter().any(|&var| matches!(self.code[var].kind, Type::Memo { .. }));
        let (head, first, last) = match self.language {
            Cpp => ("int main()", vec![(reads, "std::ios::sync_with_stdio(false);\nstd::cin.tie(nullptr);")], None),
            Java => (
                "public static void main(String[] args) throws IOException",
                vec![(true, "StringBuilder out = new StringBuilder();")],
                Some(if self.unicode {
                    "System.out.write(out.toString().getBytes(\"UTF-8\"));"
                } else {
                    "System.out.print(out);"
                }),
            ),
            Python => {
                let first = vec![
                    (deep, "sys.setrecursionlimit(20000)"),
                    (self.unicode, "sys.stdout.reconfigure(encoding=\"utf-8\")"),
                    (reads, "numbers = map(int, sys.stdin.buffer.read().split())"),
                ];
                ("def main()", first, None)
            }
            Rust => (
                "fn main()",
                vec![(reads, RUST_READER), (self.prints, "let mut out = String::new();")],
                self.prints.then_some("print!(\"{}\", out);"),
            ),
        };
        let imports = match self.language {
            Cpp => vec![(true, "iostream")],
            Java => vec![(true, "java.io.IOException"), (reads, "java.io.BufferedInputStream")],
            Python => vec![(reads || self.unicode, "sys")],
            Rust => vec![(reads, "std::io::Read")],
        };
        self.imports.extend(imports.into_iter().filter(|import| import.0).map(|import| import.1));
        self.open(head);
        first.into_iter().filter(|line| line.0).for_each(|line| self.line(line.1));
        self.out += statements;
        last.into_iter().for_each(|line| self.line(line));
        self.close();
        if self.language == Java && reads {
            self.gap();
            self.line(JAVA_READER);
        }
        self.out += self.pick(["", "}\n", "\n\nmain()\n", ""]);
    }

    fn preamble(&mut self) -> String {
        let wide = self.imports.remove("wide");
        let form = self.pick(["#include <@>\n", "import @;\n", "import @\n", "use @;\n"]);
        let imports: String = self.imports.iter().map(|import| form.replace('@', import)).collect();
        match self.language {
            Cpp if wide => imports + "\n__extension__ typedef __int128 wide;\n\n",
            Java => imports + "\npublic class Main {\n",
            Python => imports + "\n\n",
            Rust if self.names.capitals => format!("#![allow(non_snake_case)]\n{imports}\n"),
            Cpp | Rust => imports + "\n",
        }
    }

    fn global(&mut self, var: Var) {
        let (code, name) = (self.code, self.names.declare(self.code, var));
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
        let written = code.uses(&code[func].body).written;
        self.borrowed = self.parameters(func);
        let mut params = Vec::new();
        for var in self.parameters(func) {
            let name = self.names.declare(code, var);
            let kind = self.type_name(&code[var].kind);
            let changes = if written.contains(&var) { "mut " } else { "" };
            params.push(match (self.language, &code[var].kind) {
                (Cpp, Type::List) => format!("const {kind}& {name}"),
                (Cpp | Java, _) => format!("{kind} {name}"),
                (Python, _) => name,
                (Rust, Type::Int | Type::Bool) => format!("{changes}{name}: {kind}"),
                (Rust, Type::List) => format!("{name}: &[i64]"),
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
