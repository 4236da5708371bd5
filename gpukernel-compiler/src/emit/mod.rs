//! Prints legal IR as an OpenCL C program.
//!
//! Each instruction has one form, apart from guards that its operands make needless: on a shift's
//! amount and on a divisor. A division by a power of two is a product. What differs between targets
//! or devices is left to the prelude's macros.

mod constants;
mod control;
mod doubles;
mod functions;
mod kernel;
mod memory;
mod simd;
mod turns;
mod types;
mod values;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use gpukernel_abi::{DriverArg, Layout, Needs, Optional, Program, Text};

use self::kernel::Interface;
use self::types::type_name;
use crate::analysis::{Accesses, Cfg, Constants, Legal, Turns};
use crate::capabilities::Capabilities;
use crate::ir::{Cast, Inst, Module, Op, Space, Ty};
use crate::prelude;

/// Appends a line to the function's body.
macro_rules! line {
    ($emitter:expr, $($format:tt)*) => {{
        let text = format!($($format)*);
        $emitter.body.push_str("    ");
        $emitter.body.push_str(&text);
        $emitter.body.push('\n');
    }};
}
use line;

/// Its item of the prelude redefines `local`, so it comes before the others.
const SHARED_PARAMETERS: &str = "GK_SHARED_PARAMETERS";

/// Prints one function.
struct Emitter<'a> {
    m: &'a Module,
    cfg: &'a Cfg,
    layout: &'a Layout,
    uses: &'a Uses,
    /// For a kernel whose threads can take turns.
    turns: Option<&'a Turns>,
    constants: Constants,
    body: String,
}

/// What the code that has been printed needs before it.
#[derive(Default)]
struct Uses {
    typedefs: RefCell<BTreeSet<String>>,
    names: RefCell<BTreeSet<String>>,
    /// Whether it reads a parameter that the runtime may fix to a constant.
    fixed: Cell<bool>,
    /// For a region with several ways out, how many it has printed.
    ways_out: RefCell<BTreeMap<usize, usize>>,
}

impl Emitter<'_> {
    /// Every name from the prelude is printed through this.
    fn named<'n>(&self, name: &'n str) -> &'n str {
        let mut names = self.uses.names.borrow_mut();
        if !names.contains(name) {
            names.insert(name.to_owned());
        }
        name
    }
}

/// A program without its prelude.
pub struct Code {
    pub text: String,
    interface: Interface,
    uses: Uses,
    has_barrier: bool,
    has_turns: bool,
    /// As [`Optional::constants`].
    constants: u64,
}

/// `accesses` describes the kernel before lowering.
pub fn code(legal: &Legal, layout: &Layout, accesses: &Accesses, target: &Capabilities) -> Code {
    let (m, uses) = (legal.module(), Uses::default());
    let functions = functions::define(m, layout, &uses);
    let cfg = Cfg::new(m);
    let turns = target.uses_plain_barriers().then(|| Turns::new(m, &cfg)).flatten();
    let (turns, body) = (turns.as_ref(), String::new());
    // A CPU reads a value from memory as soon as from its code.
    let constants = (!target.has_thread_loops()).then(|| Constants::new(m, &cfg, accesses));
    let constants = constants.unwrap_or_default();
    let mut emitter = Emitter { m, cfg: &cfg, layout, uses: &uses, turns, constants, body };
    emitter.define_copies();
    let mut interface = emitter.interface(accesses);
    interface.private_bytes = interface.private_bytes.saturating_add(functions.private_bytes);
    emitter.declare_values();
    let effects = m.insts().filter_map(|inst| match &inst.op {
        Op::Effect(name) => Some(&**name),
        _ => None,
    });
    let has_barrier = prelude::support(effects).has_barrier;
    if !has_barrier {
        line!(emitter, "{};", emitter.named("GK_WITHOUT_BARRIERS"));
    }
    if turns.is_some() {
        line!(emitter, "{};", emitter.named("GK_TAKE_TURNS"));
    }
    emitter.blocks();
    emitter.gather_ways_out();

    let (copies, constants) = emitter.define_constants(&interface.args);
    let mut text: String =
        uses.typedefs.take().into_iter().chain([copies, functions.text]).collect();
    let (shape, mut params) = (emitter.named("GK_SHAPE"), interface.params.join(",\n    "));
    _ = write!(params, "\n    {}", emitter.named("GK_PART_PARAMETERS"));
    if interface.has_shared {
        _ = write!(params, " {}", emitter.named(SHARED_PARAMETERS));
    }
    _ = write!(text, "\nkernel {shape} void GK_ENTRY(\n    {params})\n{{\n{}}}\n", emitter.body);
    Code { text, interface, uses, has_barrier, has_turns: turns.is_some(), constants }
}

/// `symbol` is the kernel's linker name.
pub fn emit(
    legal: &Legal,
    symbol: &str,
    layout: &Layout,
    accesses: &Accesses,
    target: &Capabilities,
) -> Program {
    let Code { text, interface, uses, has_barrier, has_turns, constants } =
        code(legal, layout, accesses, target);
    let first = interface.has_shared.then_some(SHARED_PARAMETERS);
    let support =
        prelude::support(first.into_iter().chain(uses.names.borrow().iter().map(String::as_str)));
    let m = legal.module();
    let insts = || m.functions.ids().flat_map(|function| m.body_insts(function));
    let needs = Needs {
        fp64: uses.names.borrow().contains(type_name(Ty::F64)),
        atomics64: insts()
            .any(|inst| matches!(inst.op, Op::Atomic(_)) && m.ty(inst.results[0]) == Ty::I64),
        indirect_access: accesses.is_indirect(),
        barriers: has_barrier,
        device_fence: accesses.orders_blocks,
        waves: target.needs_whole_warps(),
        phases: interface.args.contains(&DriverArg::Phase),
        heap: interface.args.iter().any(|arg| matches!(arg, DriverArg::Heap { .. })),
        shadow: interface.args.iter().any(|arg| matches!(arg, DriverArg::Shadow { .. })),
        ..Needs::default()
    };
    let passes_double_to_ptx = |inst: &Inst| matches!(inst.op, Op::Asm(_)) && m.has_double(inst);
    // Apart from the rest, these two let kernels share their support code and equal bodies.
    let entry = entry_name(symbol);
    let own = format!("#define GK_ENTRY {entry}\n#define GK_BLOCK_SIZE {}\n", layout.size);
    let preamble = preamble(needs, target);
    Program {
        target: target.label,
        source: Text::new(text).after([&*own, &*preamble].into_iter().chain(support.items)),
        entry,
        args: interface.args,
        needs,
        looks_at: Optional {
            fixed: uses.fixed.get(),
            cached_volatile: accesses.signals_blocks,
            soft_double: support.looks_at.soft_double && !insts().any(passes_double_to_ptx),
            turns: has_turns,
            constants,
            in_parts: !target.has_thread_loops(),
            shared_in_buffer: interface.has_shared
                && !(target.machine.generic_addresses && exposes_shared_addresses(m)),
            ..support.looks_at
        },
        shared_bytes: interface.shared_bytes,
        private_bytes: interface.private_bytes,
        is_scheduled: uses.names.borrow().contains("gk_step"),
    }
}

/// Where the hardware's addresses tell their space, such code counts on its own shared memory.
fn exposes_shared_addresses(m: &Module) -> bool {
    m.insts().filter(|inst| matches!(inst.op, Op::Cast(Cast::PtrToInt | Cast::IntToPtr))).any(
        |inst| [inst.args[0], inst.results[0]].iter().any(|&it| m.ty(it) == Ty::Ptr(Space::Shared)),
    )
}

/// Readable in a driver's profiler, and never a keyword. PoCL makes a file name of it.
fn entry_name(symbol: &str) -> String {
    let letters = symbol.chars().filter(|letter| letter.is_ascii_alphanumeric() || *letter == '_');
    format!("cuda_{}", letters.take(60).collect::<String>())
}

fn preamble(needs: Needs, target: &Capabilities) -> String {
    let mut text = String::from("#pragma OPENCL FP_CONTRACT OFF\n");
    // Some drivers print warnings despite `-w`.
    text += "#pragma clang diagnostic ignored \"-Weverything\"\n";
    if let Some(name) = target.define {
        _ = writeln!(text, "#define {name}");
    }
    let atomics = needs.atomics64.then_some(&"cl_khr_int64_base_atomics");
    for name in ["cl_khr_fp64"].iter().chain(atomics).chain(target.extensions) {
        _ = writeln!(text, "#ifdef {name}\n#pragma OPENCL EXTENSION {name} : enable\n#endif");
    }
    text + "\n"
}
