//! Prints the reading of the input. A list of four forms is for C++, Java, Python and Rust.

use super::file::Printer;
use super::{Builtin, Code, Expr, Stmt, Type, Var};
use crate::Language::{Cpp, Java, Python, Rust};

const JAVA_READER: &str = "\
static byte[] inputBytes = new byte[1 << 16];
static int inputSize = 0, inputPlace = 0, next = ' ';

static int nextByte() throws IOException {
    if (inputPlace == inputSize) {
        inputSize = System.in.read(inputBytes);
        inputPlace = 0;
    }
    return inputSize < 0 ? -1 : inputBytes[inputPlace++] & 255;
}

static boolean hasNext() throws IOException {
    while (next >= 0 && next <= ' ') next = nextByte();
    return next >= 0;
}

static long nextLong() throws IOException {
    boolean negative = hasNext() && next == '-';
    if (negative || next == '+') next = nextByte();
    long value = 0;
    for (; next > ' '; next = nextByte()) value = value * 10 + (next - '0');
    return negative ? -value : value;
}";

const RUST_READER: &str = "\
let mut input = String::new();
std::io::stdin().read_to_string(&mut input).unwrap();
let mut numbers = input.split_ascii_whitespace().map(|word| word.parse::<i64>().unwrap());";

const JAVA_WORD_READER: &str = "\
static String nextWord() throws IOException {
    java.io.ByteArrayOutputStream word = new java.io.ByteArrayOutputStream();
    for (hasNext(); next > ' '; next = nextByte()) word.write(next);
    return word.toString(\"UTF-8\");
}";

const RUST_WORD_READER: &str = "\
let mut input = String::new();
std::io::stdin().read_to_string(&mut input).unwrap();
let mut tokens = input.split_ascii_whitespace().peekable();";

impl Code {
    /// Whether `block` needs more of the input than one integer after another.
    pub(super) fn reads_words(&self, block: &[Stmt]) -> bool {
        let asks = |expr: &Expr| expr.any(&|part| matches!(part, Expr::Builtin(Builtin::HasInput, ..)));
        block.iter().any(|stmt| {
            matches!(stmt, Stmt::Read(vars) if vars.iter().any(|&var| self[var].kind == Type::Text))
                || stmt.expressions().into_iter().any(asks)
                || stmt.blocks().into_iter().any(|inner| self.reads_words(inner))
        })
    }
}

impl Printer<'_> {
    /// At the start of `main`.
    pub(super) fn set_up_input(&mut self) {
        if !self.reads {
            return;
        }
        self.import(["iostream", "java.io.IOException", "sys", "std::io::Read"]);
        match self.language {
            Cpp => self.line("std::ios::sync_with_stdio(false);\nstd::cin.tie(nullptr);"),
            Java => {}
            Python if self.reads_words => self.line("tokens = sys.stdin.buffer.read().split()[::-1]"),
            Python => self.line("numbers = map(int, sys.stdin.buffer.read().split())"),
            Rust => self.line(if self.reads_words { RUST_WORD_READER } else { RUST_READER }),
        }
    }

    /// After `main`.
    pub(super) fn print_readers(&mut self) {
        if self.language != Java || !self.reads {
            return;
        }
        for reader in [JAVA_READER].into_iter().chain(self.reads_words.then_some(JAVA_WORD_READER)) {
            self.gap();
            self.line(reader);
        }
    }

    pub(super) fn has_input(&mut self) -> String {
        self.reads = true;
        self.pick(["!(std::cin >> std::ws).eof()", "hasNext()", "tokens", "tokens.peek().is_some()"]).to_owned()
    }

    pub(super) fn read(&mut self, vars: &[Var]) {
        self.reads = true;
        let code = self.code;
        if self.language == Cpp {
            let mut names = Vec::new();
            for alike in vars.chunk_by(|&a, &b| code[a].kind == code[b].kind) {
                let kind = &code[alike[0]].kind;
                let value = if *kind == Type::Int { " = 0" } else { "" };
                let own = Vec::from_iter(alike.iter().map(|&var| self.binding(var)));
                let declared = format!("{} {}{value}", self.type_name(kind), own.join(&format!("{value}, ")));
                self.simple(&declared);
                names.extend(own);
            }
            return self.simple(&format!("std::cin >> {}", names.join(" >> ")));
        }
        for &var in vars {
            let forms = match code[var].kind {
                Type::Text => [
                    "",
                    "nextWord()",
                    "tokens.pop().decode() if tokens else \"\"",
                    "tokens.next().unwrap_or(\"\").as_bytes().to_vec()",
                ],
                _ if self.reads_words => [
                    "",
                    "nextLong()",
                    "int(tokens.pop()) if tokens else 0",
                    "tokens.next().map_or(0, |token| token.parse::<i64>().unwrap())",
                ],
                _ => ["", "nextLong()", "next(numbers, 0)", "numbers.next().unwrap_or(0)"],
            };
            self.declaration(var, self.pick(forms), false);
        }
    }
}
