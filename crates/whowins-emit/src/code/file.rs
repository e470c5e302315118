//! Prints a whole source file: imports, globals, functions and `main`.

use std::collections::{BTreeMap, BTreeSet};

use super::names::Names;
use super::uses::Uses;
use super::{Code, Expr, Func, Stmt, Type, Var, limits, text};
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
    /// The variables that each printed function writes, itself or through others.
    written_by: BTreeMap<Func, BTreeSet<Var>>,
    /// The parameters of the function being printed; in Rust its lists and tables are references already.
    pub(super) borrowed: Vec<Var>,
    pub(super) out: String,
    pub(super) depth: usize,
    pub(super) unicode: bool,
    pub(super) reads: bool,
    pub(super) prints: bool,
    imports: BTreeSet<&'static str>,
}

impl Code {
    /// The source file of a tidy program, below the comment `heading`, or why a compiler would refuse it.
    pub(crate) fn print(&self, language: Language, heading: &[String]) -> Result<String, String> {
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
            prints: false,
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
            // A long tuple has no hash.
            Python | Rust => format!("[i64; {width}]"),
        };
        let text = format!("{}<{key}, {value}>", self.pick(["std::map", "HashMap", "", "HashMap"]));
        self.needing(self.pick(["map", "java.util.HashMap", "", "std::collections::HashMap"]), text)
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
        above + &self.out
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
            Java if self.unicode => self.line("System.out.write(out.toString().getBytes(\"UTF-8\"));"),
            Java => self.line("System.out.print(out);"),
            Rust if self.prints => self.line("print!(\"{}\", out);"),
            _ => {}
        }
        self.close();
        if self.language == Java && self.reads {
            self.gap();
            self.line(JAVA_READER);
        }
        self.out += self.pick(["", "}\n", "\n\nmain()\n", ""]);
    }

    fn set_up_input(&mut self) {
        if !self.reads {
            return;
        }
        self.imports.insert(self.pick(["iostream", "java.io.BufferedInputStream", "sys", "std::io::Read"]));
        match self.language {
            Cpp => self.line("std::ios::sync_with_stdio(false);\nstd::cin.tie(nullptr);"),
            Java => {}
            Python => self.line("numbers = map(int, sys.stdin.buffer.read().split())"),
            Rust => self.line(RUST_READER),
        }
    }

    fn set_up_output(&mut self) {
        let (import, line) = match self.language {
            Cpp => ("iostream", ""),
            Java => ("java.io.IOException", "StringBuilder out = new StringBuilder();"),
            Python if self.unicode => ("sys", "sys.stdout.reconfigure(encoding=\"utf-8\")"),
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
        written.extend(called.iter().flat_map(|callee| &self.written_by[callee]));
        self.written_by.insert(func, written);
        self.borrowed = self.parameters(func);
        let mut params = Vec::new();
        for var in self.parameters(func) {
            let name = self.names.declare(code, var);
            let kind = self.type_name(&code[var].kind);
            let is_written = self.writes(func, var);
            let changes = if is_written { "mut " } else { "" };
            params.push(match (self.language, &code[var].kind) {
                (Cpp, Type::List) if is_written => format!("{kind}& {name}"),
                (Cpp, Type::List) => format!("const {kind}& {name}"),
                (Cpp | Java, _) => format!("{kind} {name}"),
                (Python, _) => name,
                (Rust, Type::Int | Type::Bool) => format!("{changes}{name}: {kind}"),
                (Rust, Type::List) if !is_written => format!("{name}: &[i64]"),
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
