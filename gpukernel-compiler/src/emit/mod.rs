//! Prints legal IR as an OpenCL C program. It makes no decisions: each instruction has one form.

mod control;
mod functions;
mod kernel;
mod memory;
mod prelude;
mod types;
mod values;

use std::collections::BTreeSet;
use std::fmt::Write;

use gpukernel_abi::convention::define;
use gpukernel_abi::{Layout, Needs, Optional, Program, Target, Text};

use crate::analysis::{Accesses, Cfg, Legal};
use crate::ir::{Module, Op, Ty};

/// Appends a line to the kernel's body.
macro_rules! line {
    ($emitter:expr, $($format:tt)*) => {{
        let text = format!($($format)*);
        $emitter.body.push_str("    ");
        $emitter.body.push_str(&text);
        $emitter.body.push('\n');
    }};
}
use line;

struct Emitter<'a> {
    m: &'a Module,
    cfg: &'a Cfg,
    layout: &'a Layout,
    typedefs: &'a mut BTreeSet<String>,
    body: String,
}

/// `symbol` is the kernel's linker name. `accesses` describes it before lowering.
pub fn emit(
    legal: &Legal,
    symbol: &str,
    layout: &Layout,
    accesses: &Accesses,
    target: Target,
) -> Program {
    let m = legal.module();
    let mut typedefs = BTreeSet::new();
    let functions = functions::define(m, layout, &mut typedefs);
    let cfg = Cfg::new(m);
    let mut emitter =
        Emitter { m, cfg: &cfg, layout, typedefs: &mut typedefs, body: String::new() };
    let interface = emitter.interface(accesses);
    emitter.declare_values();
    let effects: BTreeSet<_> = m
        .insts()
        .filter_map(|inst| if let Op::Effect(name) = &inst.op { Some(name) } else { None })
        .collect();
    let barriers =
        effects.iter().any(|name| prelude::needed_by(name).concat().contains("barrier("));
    if !barriers {
        line!(emitter, "GK_WITHOUT_BARRIERS;");
    }
    emitter.blocks();

    let entry = entry_name(symbol);
    let (params, body) = (interface.params.join(",\n    "), emitter.body);
    let mut kernel: String = typedefs.into_iter().chain([functions.text]).collect();
    _ = write!(kernel, "\nkernel GK_SHAPE void GK_ENTRY(\n    {params})\n{{\n{body}}}\n");
    let support = prelude::needed_by(&kernel);

    let cfg = Cfg::whole(m);
    let insts = || cfg.order.iter().flat_map(|&block| &m.blocks[block].insts);
    let mut operands = insts().flat_map(|inst| inst.args.iter().chain(&inst.results));
    let needs = Needs {
        fp64: operands.any(|&value| m.ty(value) == Ty::F64),
        atomics64: insts()
            .any(|inst| matches!(inst.op, Op::Atomic(_)) && m.ty(inst.results[0]) == Ty::I64),
        indirect_access: accesses.is_indirect(),
        barriers,
        verbatim: false,
    };
    let mentions = |name| kernel.contains(name) || support.iter().any(|item| item.contains(name));
    let looks_at = Optional {
        block_dim: define::BLOCK_DIM.into_iter().any(mentions),
        grid_x: mentions(define::GRID_X),
        no_offsets: mentions(define::NO_OFFSETS),
        distinct: mentions(define::DISTINCT),
        fixed: mentions(define::FIXED_PREFIX),
    };
    // Apart from the rest, these two let kernels share their support code and equal bodies.
    let own = format!("#define GK_ENTRY {entry}\n#define GK_BLOCK_SIZE {}\n", layout.size);
    let preamble = preamble(needs, target);
    let common = [&*own, &*preamble].into_iter().chain(support);
    Program {
        target,
        source: Text::new(kernel).after(common),
        entry,
        args: interface.args,
        needs,
        looks_at,
        shared_bytes: interface.shared_bytes,
        private_bytes: interface.private_bytes.saturating_add(functions.private_bytes),
    }
}

/// Readable in a driver's profiler, and never a keyword. PoCL makes a file name of it.
fn entry_name(symbol: &str) -> String {
    let letters = symbol.chars().filter(|letter| letter.is_ascii_alphanumeric() || *letter == '_');
    format!("cuda_{}", letters.take(60).collect::<String>())
}

fn preamble(needs: Needs, target: Target) -> String {
    let mut text = String::from("#pragma OPENCL FP_CONTRACT OFF\n");
    // Some drivers print warnings despite `-w`.
    text += "#pragma clang diagnostic ignored \"-Weverything\"\n";
    text += match target {
        Target::Nvidia => "#define GK_PTX\n",
        Target::SubGroup => "#define GK_SUB_GROUP\n",
        Target::Cpu => "#define GK_CPU\n",
        Target::Portable | Target::PortableOnCpu => "",
    };
    let extensions = [
        ("cl_khr_fp64", true),
        ("cl_khr_int64_base_atomics", needs.atomics64),
        ("cl_khr_subgroups", target == Target::SubGroup),
    ];
    for (name, _) in extensions.iter().filter(|(_, wanted)| *wanted) {
        _ = writeln!(text, "#ifdef {name}\n#pragma OPENCL EXTENSION {name} : enable\n#endif");
    }
    text + "\n"
}

/// The kernel's own code, without the prelude.
pub fn code(legal: &Legal, symbol: &str, layout: &Layout, accesses: &Accesses) -> String {
    let program = emit(legal, symbol, layout, accesses, Target::Portable);
    let text = String::from_utf8_lossy(&program.source.unpack().unwrap_or_default()).into_owned();
    let start = ["\nGK_CALLED ", "\nGK_NOINLINE ", "\nGK_FORCEINLINE ", "\nkernel "]
        .iter()
        .filter_map(|it| text.find(it))
        .min();
    text[start.map_or(0, |start| start + 1)..].to_owned()
}
