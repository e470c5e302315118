//! Runs a program, and decides when to compile it: once interpreting it has cost about as much as compiling would.
//!
//! Equal programs share that count and their compiled code, so a hundred like cases of one problem compile once.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::Program;
use crate::interpreter::Interpreter;
use crate::native::Native;

/// What compiling costs, in interpreted operations: once, and for each operation of the program.
const COMPILING: u64 = 60_000;
const COMPILING_EACH: u64 = 2_000;
/// How many programs are remembered.
const REMEMBERED: usize = 32;

/// What a program can call, and the owner of its growing memories.
pub trait Host {
    /// The result of a routine. `None` ends the run.
    fn call(&mut self, routine: u32, arguments: [i64; 3]) -> Option<i64>;
    /// The growing memories, as they are now.
    fn memories(&mut self) -> [&mut [i64]; 2];
}

/// Why a run did not reach its exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A cell was outside its memory.
    OutOfBounds,
    /// The host ended it.
    Stopped,
}

/// Whether programs are compiled. Where that is not possible, they are interpreted in every mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Never.
    Interpret,
    /// Once that pays.
    CompileWhenHot,
    /// Before the first run.
    Compile,
}

impl Mode {
    /// [`Mode::CompileWhenHot`], unless `WHOWINS_JIT` is `off`.
    pub fn best() -> Mode {
        static BEST: OnceLock<Mode> = OnceLock::new();
        let is_off = || std::env::var("WHOWINS_JIT").is_ok_and(|wish| wish == "off");
        *BEST.get_or_init(|| if is_off() { Mode::Interpret } else { Mode::CompileWhenHot })
    }
}

/// What all machines with one program share.
struct Shared {
    program: Program,
    /// The operations that were interpreted, or are about to be.
    heat: AtomicU64,
    native: OnceLock<Option<Native>>,
}

impl Shared {
    /// The entry of an equal program, or else a new one in place of the one that was unused for longest.
    fn of(program: Program) -> Arc<Shared> {
        static RECENT: Mutex<Vec<Arc<Shared>>> = Mutex::new(Vec::new());
        let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        let shared = match recent.iter().rposition(|shared| shared.program == program) {
            Some(place) => recent.remove(place),
            None => Arc::new(Shared { program, heat: AtomicU64::new(0), native: OnceLock::new() }),
        };
        if recent.len() == REMEMBERED {
            recent.remove(0);
        }
        recent.push(Arc::clone(&shared));
        shared
    }
}

/// A program that is ready to run.
pub struct Machine {
    shared: Arc<Shared>,
    mode: Mode,
    interpreter: Option<Interpreter>,
}

impl Machine {
    /// A machine for `program`.
    pub fn new(program: Program, mode: Mode) -> Machine {
        let machine = Machine { shared: Shared::of(program), mode, interpreter: None };
        machine.expect(if mode == Mode::Compile { u64::MAX } else { 0 });
        machine
    }

    /// Its program.
    pub fn program(&self) -> &Program {
        &self.shared.program
    }

    /// Announces a long run of about so many operations, as no run changes its way halfway.
    pub fn expect(&self, operations: u64) {
        let Shared { program, heat, native } = &*self.shared;
        let operations = operations.min(1 << 40);
        let heat = heat.fetch_add(operations, Relaxed).saturating_add(operations);
        if self.mode != Mode::Interpret && heat > COMPILING + COMPILING_EACH * program.ops.len() as u64 {
            native.get_or_init(|| Native::compile(program));
        }
    }

    #[inline]
    fn native(&self) -> Option<&Native> {
        self.shared.native.get()?.as_ref().filter(|_| self.mode != Mode::Interpret)
    }

    /// Whether the next run is of compiled code.
    pub fn is_compiled(&self) -> bool {
        self.native().is_some()
    }

    /// Runs the program from its start, and gives the word that it exits with.
    #[inline]
    pub fn run(&mut self, fixed: [&mut [i64]; 2], host: &mut impl Host) -> Result<i64, Fault> {
        match self.native() {
            Some(native) => native.run(fixed, host),
            None => self.interpret(fixed, host),
        }
    }

    fn interpret(&mut self, fixed: [&mut [i64]; 2], host: &mut impl Host) -> Result<i64, Fault> {
        let interpreter = self.interpreter.get_or_insert_with(|| Interpreter::new(&self.shared.program));
        let mut operations = 0;
        let exit = interpreter.run(fixed, host, &mut operations);
        self.expect(operations);
        exit
    }
}
