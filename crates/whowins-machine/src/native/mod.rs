//! Compiles a program with Cranelift, and calls the result.
//!
//! That is safe for any program. The code reaches memory only through its [`Frame`], `translate` compares every index
//! with the size of its memory, no operation traps, and the frame is renewed after each call of the host.
#![allow(unsafe_code, reason = "calling code that was compiled at run time")]

mod translate;

use std::sync::{Mutex, OnceLock};

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use crate::{Fault, Host, Program};

/// The most registers in a compiled program. Those that do not fit the processor's go on the caller's stack.
const MOST_REGISTERS: u32 = 20_000;

/// How a run ended, or 0 while it lasts.
const EXITED: i64 = 1;
const OUT_OF_BOUNDS: i64 = 2;
const STOPPED: i64 = 3;

#[derive(Clone, Copy)]
#[repr(C)]
struct Span {
    start: *mut i64,
    words: usize,
}

/// All that compiled code sees of the world.
#[repr(C)]
struct Frame {
    fixed: [*mut i64; 2],
    growing: [Span; 2],
    status: i64,
    call: unsafe extern "C" fn(*mut Frame, i64, i64, i64, i64) -> i64,
    host: *mut (),
}

type Entry = unsafe extern "C" fn(*mut Frame) -> i64;

/// A compiled program.
pub(crate) struct Native {
    entry: Entry,
    fixed_words: [usize; 2],
    /// Only kept, so that the code stays. The lock makes it fit to share.
    _code: Mutex<Code>,
}

/// Frees the code when it is dropped, which a module does not.
struct Code(Option<JITModule>);

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.0.take() {
            // SAFETY: the only pointer into the code is the entry of the `Native` that owns this, and a run borrows it.
            unsafe { module.free_memory() };
        }
    }
}

/// This processor, if Cranelift knows it.
fn processor() -> Option<OwnedTargetIsa> {
    static ISA: OnceLock<Option<OwnedTargetIsa>> = OnceLock::new();
    let detect = || {
        let mut flags = settings::builder();
        flags.set("opt_level", "speed").ok()?;
        flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }).ok()?;
        flags.set("unwind_info", "false").ok()?;
        // A large frame must touch its pages in turn, or it could skip the stack's guard.
        flags.set("enable_probestack", "true").ok()?;
        flags.set("probestack_strategy", "inline").ok()?;
        cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()
    };
    ISA.get_or_init(detect).clone()
}

#[inline]
fn spans(host: &mut impl Host) -> [Span; 2] {
    host.memories().map(|memory| Span { words: memory.len(), start: memory.as_mut_ptr() })
}

/// # Safety
///
/// `frame` is that of a run that is under way, and its host is an `H`.
unsafe extern "C" fn call<H: Host>(frame: *mut Frame, routine: i64, a: i64, b: i64, c: i64) -> i64 {
    // SAFETY: `Native::run` holds both exclusively, and the code that it called waits for this function.
    let (frame, host) = unsafe { (&mut *frame, &mut *(*frame).host.cast::<H>()) };
    let result = host.call(routine as u32, [a, b, c]);
    frame.growing = spans(host);
    frame.status = if result.is_some() { 0 } else { STOPPED };
    result.unwrap_or(0)
}

impl Native {
    /// `None` where the program is too large, or the system gives no memory that can be executed.
    pub fn compile(program: &Program) -> Option<Native> {
        if program.registers > MOST_REGISTERS {
            return None;
        }
        let mut code = Code(Some(JITModule::new(JITBuilder::with_isa(processor()?, default_libcall_names()))));
        let module = code.0.as_mut()?;
        let mut context = module.make_context();
        translate::translate(program, &mut context.func, module.target_config())?;
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        module.define_function(id, &mut context).ok()?;
        module.finalize_definitions().ok()?;
        // SAFETY: `translate` gave the function this signature, in the system's calling convention.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) };
        Some(Native { entry, fixed_words: program.fixed_words, _code: Mutex::new(code) })
    }

    #[inline]
    pub fn run<H: Host>(&self, fixed: [&mut [i64]; 2], host: &mut H) -> Result<i64, Fault> {
        if fixed[0].len() < self.fixed_words[0] || fixed[1].len() < self.fixed_words[1] {
            return Err(Fault::OutOfBounds);
        }
        let host = std::ptr::from_mut(host);
        let mut frame = Frame {
            fixed: fixed.map(<[i64]>::as_mut_ptr),
            // SAFETY: the pointer was just made of a reference. Later ones come from it too, so that all stay valid.
            growing: spans(unsafe { &mut *host }),
            status: 0,
            call: call::<H>,
            host: host.cast(),
        };
        // SAFETY: the memories are borrowed for the whole run, and are as large as the code takes them to be.
        let code = unsafe { (self.entry)(&raw mut frame) };
        match frame.status {
            EXITED => Ok(code),
            STOPPED => Err(Fault::Stopped),
            _ => Err(Fault::OutOfBounds),
        }
    }
}
