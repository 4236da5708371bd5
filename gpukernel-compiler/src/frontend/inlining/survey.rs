//! The size of each function of an LLVM module, and what it calls.

use inkwell::module::Module;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::frontend::llvm::{Opcode, Val, ValueKind};
use crate::ir::SYNC_WEIGHT;
use crate::ir::graph::components;

/// How the names of the intrinsics and PTX instructions at which threads meet start.
const SYNC_NAMES: [&str; 10] = [
    "bar",
    "shfl",
    "vote",
    "match",
    "redux",
    "activemask",
    "mma",
    "ldmatrix",
    "stmatrix",
    "movmatrix",
];

pub struct Measured {
    pub name: String,
    /// Its own instructions.
    pub size: u64,
    /// Those that are likely to outlast inlining, with more for a sync point.
    pub weight: u64,
    /// One for each call as it is written, and one for each once loops are unrolled.
    pub written_callees: Vec<usize>,
    pub callees: Vec<usize>,
    pub is_recursive: bool,
    /// Whether it has a sync point or a volatile access, itself or in a call.
    pub synchronises: bool,
    /// Itself or in a call.
    pub calls_pointers: bool,
    /// Whether it is a lambda that reaches its caller's variables or pointers.
    pub captures: bool,
    has_loop: bool,
}

pub struct Survey {
    /// Each comes after those that it calls, unless they call it too.
    pub functions: Vec<Measured>,
    indices: FxHashMap<String, usize>,
}

impl Survey {
    pub fn new(module: &Module<'_>) -> Self {
        let defined: Vec<_> = Val::functions(module).filter(|&it| is_defined(it)).collect();
        let calls: FxHashMap<_, Vec<_>> = (defined.iter())
            .map(|&each| (each, each.callees().filter(|&it| is_defined(it)).collect()))
            .collect();
        let groups = components(&defined, |function| calls[&function].clone());
        let indices: FxHashMap<_, _> = groups.iter().flatten().copied().zip(0..).collect();
        let mut functions = Vec::<Measured>::new();
        for group in &groups {
            let callees = group.iter().flat_map(|member| &calls[member]);
            let earlier: Vec<_> = callees.filter_map(|it| functions.get(indices[it])).collect();
            let synchronises = earlier.iter().any(|callee| callee.synchronises)
                || group.iter().flat_map(|member| member.body()).any(is_sync_point);
            let calls_pointers = earlier.iter().any(|callee| callee.calls_pointers)
                || group.iter().flat_map(|member| member.callees()).any(is_pointer);
            functions.extend(group.iter().map(|&member| Measured {
                name: member.name().into_owned(),
                size: member.body().count() as u64,
                weight: weight(member),
                written_callees: calls[&member].iter().map(|callee| indices[callee]).collect(),
                callees: calls[&member].iter().map(|callee| indices[callee]).collect(),
                is_recursive: group.len() > 1 || calls[&member].contains(&member),
                synchronises,
                calls_pointers,
                captures: captures(member),
                has_loop: has_loop(member),
            }));
        }
        let indices = functions.iter().map(|it| it.name.clone()).zip(0..).collect();
        Self { functions, indices }
    }

    pub fn index(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    pub fn has_recursion(&self) -> bool {
        self.functions.iter().any(|function| function.is_recursive)
    }

    pub fn has_loops(&self) -> bool {
        self.functions.iter().any(|function| function.has_loop)
    }

    /// Takes the sizes and the calls from a copy of the module whose loops are unrolled.
    pub fn count_again(&mut self, module: &Module<'_>) {
        for function in &mut self.functions {
            let Some(unrolled) = Val::function(module, &function.name) else {
                continue;
            };
            let callees = unrolled.callees().filter_map(|it| self.indices.get(&*it.name()));
            // A call through a pointer may have become direct, against the order of `functions`.
            function.callees =
                callees.copied().filter(|it| function.written_callees.contains(it)).collect();
            function.has_loop = has_loop(unrolled);
            function.size = unrolled.body().count() as u64;
        }
    }

    /// `roots` and all that they call.
    pub fn reached(&self, roots: Vec<usize>) -> FxHashSet<usize> {
        let (mut work, mut seen) = (roots, FxHashSet::default());
        while let Some(index) = work.pop() {
            if seen.insert(index) {
                work.extend(&self.functions[index].written_callees);
            }
        }
        seen
    }

    /// Takes the weights from a later state of the module.
    pub fn weigh_again(&mut self, module: &Module<'_>) {
        for function in &mut self.functions {
            if let Some(later) = Val::function(module, &function.name) {
                // A loop around a sync point is cut there, and at both its ends.
                let cuts = if function.synchronises && function.has_loop { 2 } else { 0 };
                function.weight = weight(later) + cuts * SYNC_WEIGHT as u64;
            }
        }
    }

    /// A measure of each function with all inlined into it that is not `called`.
    pub fn totals(&self, own: impl Fn(&Measured) -> u64, called: &[bool]) -> Vec<u64> {
        let mut totals = Vec::new();
        for function in &self.functions {
            let inlined = function.callees.iter().filter(|&&callee| !called[callee]);
            let total =
                inlined.map(|&callee| totals[callee]).fold(own(function), u64::saturating_add);
            totals.push(total);
        }
        totals
    }
}

pub fn is_defined(callee: Val<'_>) -> bool {
    callee.is_function() && !callee.is_declaration()
}

fn is_pointer(callee: Val<'_>) -> bool {
    !callee.is_function() && callee.kind() != ValueKind::LLVMInlineAsmValueKind
}

fn captures(function: Val<'_>) -> bool {
    let (name, closure) = (function.name(), function.params().take(2).collect::<Vec<_>>());
    // The call operator of a class that is local to a function.
    let is_lambda = name.starts_with("_ZZ") && (name.contains("clE") || name.contains("clI"));
    let is_member = |address: Val<'_>| match address.opcode() {
        Some(Opcode::LLVMGetElementPtr) => closure.contains(&address.operand(0)),
        _ => closure.contains(&address),
    };
    let loads_pointer = |inst: Val<'_>| {
        inst.opcode() == Some(Opcode::LLVMLoad)
            && inst.ty().address_space().is_some()
            && is_member(inst.operand(0))
    };
    is_lambda && function.body().any(loads_pointer)
}

fn has_loop(function: Val<'_>) -> bool {
    let mut seen = FxHashSet::default();
    function.blocks().any(|block| {
        seen.insert(block);
        block.successors().any(|next| seen.contains(&next))
    })
}

/// A wrong answer costs only speed: our IR has the last word on what must be inlined.
fn is_sync_point(inst: Val<'_>) -> bool {
    let is_sync = |name: &str| SYNC_NAMES.iter().any(|start| name.starts_with(start));
    match inst.opcode() {
        Some(Opcode::LLVMLoad | Opcode::LLVMStore) => inst.is_volatile(),
        Some(Opcode::LLVMCall) => inst.callee().is_some_and(|callee| match callee.kind() {
            ValueKind::LLVMInlineAsmValueKind => callee.asm_text().split_whitespace().any(is_sync),
            _ => callee.name().strip_prefix("llvm.nvvm.").is_some_and(is_sync),
        }),
        _ => false,
    }
}

fn weight(function: Val<'_>) -> u64 {
    use Opcode::*;
    let is_marker = |callee: Val<'_>| {
        let name = callee.name();
        name.starts_with("llvm.lifetime.") || name.starts_with("__gk_")
    };
    let weight = |inst: Val<'_>| match inst.opcode() {
        _ if is_sync_point(inst) => SYNC_WEIGHT as u64,
        Some(LLVMCall) if inst.callee().is_some_and(is_marker) => 0,
        Some(LLVMRet | LLVMBr | LLVMPHI | LLVMAlloca | LLVMGetElementPtr) => 0,
        Some(LLVMBitCast | LLVMAddrSpaceCast | LLVMExtractValue | LLVMInsertValue) => 0,
        _ => 1,
    };
    function.body().map(weight).sum()
}
