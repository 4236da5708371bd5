//! Prints the IR.

use std::fmt::{self, Display, Formatter};

use gpukernel_abi::Frames;

use crate::ir::*;

impl Display for ObjectKind {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Private => write!(out, "private"),
            Self::Parameter(offset) => write!(out, "parameter.{offset}"),
            Self::Stack => write!(out, "stack"),
            Self::PerThread => write!(out, "per_thread"),
            Self::Shared => write!(out, "shared"),
            Self::DynamicShared => write!(out, "dynamic_shared"),
            Self::Exchange => write!(out, "exchange"),
            Self::Staging => write!(out, "staging"),
            Self::Variable(index) => write!(out, "variable.{index}"),
            Self::Status => write!(out, "status"),
            Self::Scratch => write!(out, "scratch"),
            Self::Frames(Frames { per_block, per_thread, most_phases }) => {
                write!(out, "frames.{per_block}.{per_thread}.{}", most_phases.unwrap_or(0))
            }
            Self::Shadow(Shadow { static_bytes, has_dynamic, granule, cell_bytes, per_thread }) => {
                write!(
                    out,
                    "shadow.{static_bytes}.{has_dynamic}.{granule}.{cell_bytes}.{per_thread}"
                )
            }
            Self::Heap { allocates: true } => write!(out, "heap"),
            Self::Heap { allocates: false } => write!(out, "heap_if_any"),
        }
    }
}

impl Display for Mem {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let order = match self {
            Self { atomic: true, .. } => ".atomic",
            Self { volatile: true, .. } => ".volatile",
            _ => "",
        };
        write!(out, "{}{order}", self.align)
    }
}

impl Display for Op {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Copy => write!(out, "copy"),
            Self::Int(op) => write!(out, "{}", op.name()),
            Self::Float { op, fusable: false } => write!(out, "{}", op.name()),
            Self::Float { op, fusable: true } => write!(out, "{}.fusable", op.name()),
            Self::Negate => write!(out, "fneg"),
            Self::Compare(cond) => write!(out, "{}", cond.name()),
            Self::FloatCompare(cond) => write!(out, "{}", cond.name()),
            Self::Select => write!(out, "select"),
            Self::Cast(cast) => write!(out, "{}", cast.name()),
            Self::Texture(kind) => write!(out, "lookup.{}", kind.name()),
            Self::Builtin(name) => write!(out, "builtin.{name}"),
            Self::Effect(name) => write!(out, "effect.{name}"),
            Self::Special(special) => write!(out, "{}", special.name()),
            Self::IsPtx => write!(out, "is_ptx"),
            Self::HasPtxAddresses => write!(out, "has_ptx_addresses"),
            Self::HasWholeProducts => write!(out, "has_whole_products"),
            Self::Argument(offset) => write!(out, "argument.{offset}"),
            Self::PointerArgument(slot) => write!(out, "pointer.{slot}"),
            Self::Address(object) => write!(out, "address.o{}", object.0),
            Self::Offset { scale, len: None } => write!(out, "offset.{scale}"),
            Self::Offset { scale, len: Some(len) } => write!(out, "offset.{scale}.{len}"),
            Self::InSpace(space) => write!(out, "in_space.{}", space.name()),
            Self::Load(mem) => write!(out, "load.{mem}"),
            Self::Store(mem) => write!(out, "store.{mem}"),
            Self::Atomic(op) => write!(out, "atomic.{}", op.name()),
            Self::Fence(scope) => write!(out, "fence.{}", scope.name()),
            Self::Sync(sync) => write!(out, "sync.{}", sync.name()),
            Self::Matrix(Matrix::AwaitWrites) => write!(out, "await_writes"),
            Self::Matrix(Matrix::Rearrange(from, to)) => {
                write!(out, "rearrange.{}.{}", from.name(), to.name())
            }
            Self::Matrix(Matrix::Product(a, b)) => write!(out, "product.{}.{}", a.name(), b.name()),
            Self::Matrix(Matrix::Quads { a_by_rows, b_by_rows, wide }) => {
                write!(out, "quads.{a_by_rows}.{b_by_rows}.{wide}")
            }
            Self::Simd(simd) => write!(out, "simd.{}", simd.name()),
            Self::Gate(gate) => write!(out, "gate.{}", gate.name()),
            Self::Asm(asm) => {
                let volatile = if asm.volatile { ".volatile" } else { "" };
                let memory = if asm.clobbers_memory { ".memory" } else { "" };
                let (text, constraints) = (quoted(&asm.text), quoted(&asm.constraints.join(",")));
                write!(out, "asm{volatile}{memory}({text}, {constraints})")
            }
            Self::Call(callee) => write!(out, "call.f{}", callee.0),
        }
    }
}

impl Module {
    fn operand_text(&self, value: Value) -> String {
        let ty = self.ty(value);
        match self.constant_of(value) {
            Some(bits) if ty.is_float() || bits > u32::MAX.into() => {
                format!("{bits:#x}:{}", ty.name())
            }
            Some(bits) => format!("{bits}:{}", ty.name()),
            None => format!("v{}", value.0),
        }
    }

    pub fn operands_text(&self, values: &[Value]) -> Vec<String> {
        values.iter().map(|&value| self.operand_text(value)).collect()
    }

    fn definitions_text(&self, values: &[Value]) -> Vec<String> {
        let definition = |&value: &Value| {
            let vector = if self.is_vector(value) { "[]" } else { "" };
            format!("v{}:{}{vector}", value.0, self.ty(value).name())
        };
        values.iter().map(definition).collect()
    }

    pub fn inst_text(&self, inst: &Inst) -> String {
        let results = self.definitions_text(&inst.results).join(", ");
        let equals = if results.is_empty() { "" } else { " = " };
        let args = self.operands_text(&inst.args).join(", ");
        format!("{results}{equals}{} {args}", inst.op).trim_end().to_owned()
    }

    fn terminator_text(&self, term: &Terminator) -> String {
        let mut parts = self.operands_text(&term.args);
        for (index, edge) in term.edges.iter().enumerate() {
            let key = match &term.flow {
                Flow::Switch(keys) if index < keys.len() => format!("{} -> ", keys[index]),
                _ => String::new(),
            };
            parts.push(format!("{key}{}", label(edge.target, &self.operands_text(&edge.args))));
        }
        let name = match term.flow {
            Flow::Exit => "exit",
            Flow::Return => "return",
            Flow::Jump => "jump",
            Flow::Branch => "branch",
            Flow::Switch(_) => "switch",
        };
        format!("{name} {}", parts.join(", ")).trim_end().to_owned()
    }
}

fn label(block: BlockId, list: &[String]) -> String {
    match list {
        [] => format!("b{}", block.0),
        _ => format!("b{}({})", block.0, list.join(", ")),
    }
}

/// As in JSON.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

impl Display for Effects {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.iter_names().map(|(name, _)| name.to_lowercase()).collect();
        write!(out, "[{}]", names.join(" "))
    }
}

fn function_line(id: FunctionId, function: &Function) -> String {
    let mut line = format!("function f{}", id.0);
    if !function.name.is_empty() {
        line += &format!(" {}", quoted(&function.name));
    }
    if let Some(wish) = function.wish {
        line += &format!(" {}", wish.name());
    }
    if !function.effects.is_all() {
        line += &format!(" {}", function.effects);
    }
    line
}

impl Display for Module {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        for (id, Object { kind, size, align, name }) in self.objects.iter().enumerate() {
            let name = if name.is_empty() { String::new() } else { format!(" {}", quoted(name)) };
            writeln!(out, "o{id} = {kind} {size} align {align}{name}")?;
        }
        let mut starts = self.blocks.with(None);
        self.functions.ids().skip(1).for_each(|id| starts[self.functions[id].entry] = Some(id));
        for id in self.blocks.ids() {
            if let Some(function) = starts[id] {
                writeln!(out, "{}", function_line(function, &self.functions[function]))?;
            }
            let block = &self.blocks[id];
            let params = self.definitions_text(&block.params);
            writeln!(
                out,
                "{}",
                format!("{}: {}", label(id, &params), block.hint.name()).trim_end()
            )?;
            for inst in &block.insts {
                write!(out, "  {}", self.inst_text(inst))?;
                if out.alternate() && inst.loc != Loc::default() {
                    write!(out, " @{}", inst.loc.0)?;
                }
                writeln!(out)?;
            }
            writeln!(out, "  {}", self.terminator_text(&block.term))?;
        }
        Ok(())
    }
}
