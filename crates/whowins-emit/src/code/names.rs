//! The users' own names, changed only where a language cannot take them.

use std::collections::BTreeSet;

use super::{Code, Func, Var, support};
use crate::Language;

/// Keywords, the names that the printed code uses, and the macros of compilers and headers that no rule here covers.
fn reserved(language: Language) -> &'static str {
    match language {
        Language::Cpp => {
            "alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char char8_t char16_t char32_t \
             class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue \
             decltype default delete do double dynamic_cast else enum errno explicit export extern false far float for \
             friend goto i386 if inline int linux long main mutable namespace near new noexcept not not_eq nullptr \
             operator or or_eq private protected public register reinterpret_cast requires return short signed sizeof \
             static static_assert static_cast std stderr stdin stdout struct switch template this thread_local throw true \
             try typedef typeid typename typeof union unix unsigned using virtual void volatile wchar_t while wide xor xor_eq \
             contract_assert environ mips onexit_t sparc sun sys_errlist sys_nerr vax"
        }
        Language::Java => {
            "Boolean Character Comparable Comparator Object RuntimeException StringBuilder inputBytes inputPlace inputSize nextByte nextWord \
             Arrays ArrayList BigInteger Collections HashMap List Long Main Math String System abstract args assert boolean break byte \
             case catch char class const continue default do double else enum extends false final finally float for goto \
             hasNext if implements import in instanceof int interface java long main native new next nextLong null out \
             package private protected public return short static strictfp super switch synchronized this throw throws \
             transient true try var void volatile while yield"
        }
        Language::Python => {
            "False None True abs and as assert async await bin break class continue def del elif else except finally for \
             from global if import in int is lambda len main map math max min next nonlocal not numbers or ord pass print \
             raise range return sys try while with yield RuntimeError chr isinstance str tokens tuple x0 x1 x2 x3"
        }
        Language::Rust => {
            "Err None Ok Self Some abstract as async await become box break const continue crate do dyn else enum extern \
             false final fn for gen if impl in input let loop macro main match mod move mut numbers out override priv pub \
             ref return self static struct super tokens trait true try type typeof unsafe unsized use virtual where while yield"
        }
    }
}

/// POSIX and the C standard reserve names that start so for the macros of their headers. Which of them `<iostream>` and
/// `<cmath>` bring in depends on the system.
const MACRO_PREFIXES: &str = "math_ pthread_ ru_ sa_ sched_ si_ sigev_ ss_ st_ sv_ uc_ w_";

/// Whether a C header may define a macro of that name.
fn may_be_macro(name: &str) -> bool {
    is_in_capitals(name)
        || MACRO_PREFIXES.split(' ').any(|prefix| name.len() > prefix.len() + 1 && name.starts_with(prefix))
}

/// Like `EOF`, `L_tmpnam` or `PRId8`, but not like `N` or `Alice`.
fn is_in_capitals(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.chars().skip(1).any(|c| c.is_uppercase() || c == '_')
}

/// A C++ name like `name` that is no macro.
fn unlike_macros(name: String) -> String {
    let name = if is_in_capitals(&name) { name.to_lowercase() } else { name };
    if may_be_macro(&name) { format!("my_{name}") } else { name }
}

/// The nearest name to `wanted` that is an identifier.
fn spelled(wanted: &str, language: Language) -> String {
    // Python folds some other letters into one another, and judges' compilers take none.
    let allowed = |c: char| {
        c.is_ascii_alphanumeric() || c == '_' || (language == Language::Python && matches!(c, '\u{4e00}'..='\u{9fa5}'))
    };
    let kept: String = wanted.chars().filter(|&c| allowed(c)).collect();
    let name = kept.split('_').filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    if name.starts_with(char::is_alphabetic) { name } else { format!("v{name}") }
}

/// Gives out names, each distinct from all that can be seen where it is declared.
pub(super) struct Names {
    language: Language,
    /// What some variable would like to be called. No other name falls back to one of these.
    wanted: BTreeSet<String>,
    visible: Vec<String>,
    variables: Vec<String>,
    functions: Vec<String>,
    /// Whether a variable's name has a capital letter.
    pub(super) capitals: bool,
}

impl Names {
    pub(super) fn new(code: &Code, language: Language) -> Names {
        let locals = code.variables.iter().filter(|variable| !variable.kind.is_global());
        Names {
            language,
            wanted: locals.map(|variable| spelled(&variable.name, language)).collect(),
            visible: [reserved(language), support::NAMES].join(" ").split_whitespace().map(str::to_owned).collect(),
            variables: vec![String::new(); code.variables.len()],
            functions: vec![String::new(); code.functions.len()],
            capitals: false,
        }
    }

    fn fresh(&mut self, name: &str, first_claim: bool) -> String {
        let gap = if name.ends_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
        let mut candidate = name.to_owned();
        let mut count = 1;
        while self.visible.contains(&candidate) || (self.wanted.contains(&candidate) && (count > 1 || !first_claim)) {
            count += 1;
            candidate = format!("{name}{gap}{count}");
        }
        self.visible.push(candidate.clone());
        candidate
    }

    pub(super) fn declare(&mut self, code: &Code, var: Var) -> String {
        let mut name = spelled(&code[var].name, self.language);
        let global = code[var].kind.is_global();
        if self.language == Language::Cpp && !global {
            name = unlike_macros(name);
        }
        self.capitals |= !global && name.contains(char::is_uppercase);
        self.variables[var.0] = self.fresh(&name, !global);
        self.variables[var.0].clone()
    }

    pub(super) fn declare_function(&mut self, code: &Code, func: Func) {
        let mut name = code[func].name.clone();
        while let Some(at) = name.find('_').filter(|_| self.language == Language::Java) {
            name = format!("{}{}{}", &name[..at], name[at + 1..at + 2].to_uppercase(), &name[at + 2..]);
        }
        self.functions[func.0] = self.fresh(&name, false);
    }

    /// A name for the printer's own use.
    pub(super) fn temporary(&mut self, name: &str) -> String {
        self.fresh(name, false)
    }

    pub(super) fn of(&self, var: Var) -> &str {
        &self.variables[var.0]
    }

    pub(super) fn of_function(&self, func: Func) -> &str {
        &self.functions[func.0]
    }

    /// A mark to [`Names::leave`] a block by.
    pub(super) fn enter(&self) -> usize {
        self.visible.len()
    }

    pub(super) fn leave(&mut self, mark: usize) {
        self.visible.truncate(mark);
    }
}
