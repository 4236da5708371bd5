//! Arguments, addresses and accesses.

use gpukernel_abi::convention::define;

use super::types::{signed_name, space_name, type_name};
use super::{Emitter, line};
use crate::ir::{AtomicOp, Inst, Mem, ObjectKind, Op, Space, Ty, Value};

impl Emitter<'_> {
    pub(super) fn memory_instruction(&mut self, inst: &Inst) {
        match inst.op {
            Op::Load(mem) | Op::Store(mem)
                if mem.volatile && self.m.ty(inst.args[0]) == Ty::Ptr(Space::Global) =>
            {
                self.access_for_other_blocks(inst, mem)
            }
            _ => self.plain_memory_instruction(inst),
        }
    }

    fn access_for_other_blocks(&mut self, inst: &Inst, mem: Mem) {
        let writes = inst.op.is_write();
        let lanes = if writes { &inst.args[1..] } else { &inst.results[..] };
        let ty = self.m.ty(lanes[0]);
        if lanes.len() == 1 && matches!(ty, Ty::I32 | Ty::F32) && mem.align >= 4 {
            let place = self.place(inst.args[0], lanes, mem);
            if writes {
                line!(self, "{}({place}, {});", self.named("GK_WRITE_WORD"), self.operands(lanes));
            } else {
                let read = format!("{}({}, {place})", self.named("GK_READ_WORD"), type_name(ty));
                self.assign(lanes[0], &read);
            }
        } else if writes {
            self.plain_memory_instruction(inst);
            line!(self, "{};", self.named("GK_PASS_CACHE"));
        } else {
            line!(self, "{};", self.named("GK_PASS_CACHE"));
            self.plain_memory_instruction(inst);
        }
    }

    fn plain_memory_instruction(&mut self, inst: &Inst) {
        let (args, results) = (&inst.args[..], &inst.results[..]);
        let expression = match inst.op {
            Op::Argument(offset) => return self.argument(inst, offset),
            Op::PointerArgument(slot) => {
                format!(
                    "p{slot} + {}({})",
                    self.named("GK_OFFSET"),
                    self.layout.pointers[slot as usize].offset
                )
            }
            Op::Address(id) => match &self.m.objects[id] {
                object if object.kind == ObjectKind::Scratch => {
                    format!("{}(o{}, {}ul)", self.named("GK_OWN_SCRATCH"), id.0, object.size)
                }
                _ => format!("({})o{}", type_name(self.m.ty(results[0])), id.0),
            },
            Op::Offset { scale, .. } => self.offset(args[0], args[1], scale),
            Op::Load(mem) if results.len() == 1 => self.source(args[0], results, mem),
            Op::Load(mem) => {
                let (place, ty) =
                    (self.source(args[0], results, mem), type_name(self.m.ty(results[0])));
                let lanes: String = results
                    .iter()
                    .enumerate()
                    .map(|(lane, value)| format!(" v{} = t.s{lane:x};", value.0))
                    .collect();
                return line!(self, "{{ {ty}{} t = {place};{lanes} }}", results.len());
            }
            Op::Store(mem) => {
                let (place, values) =
                    (self.place(args[0], &args[1..], mem), self.operands(&args[1..]));
                return match args.len() - 1 {
                    1 => line!(self, "{place} = {values};"),
                    lanes => line!(
                        self,
                        "{place} = ({}{lanes})({values});",
                        type_name(self.m.ty(args[1]))
                    ),
                };
            }
            Op::Atomic(op) => self.atomic(op, args),
            _ => unreachable!("`Legal` rules out {}", inst.op),
        };
        self.assign(results[0], &expression);
    }

    /// The runtime may fix a parameter, an integer inside one, or a texture's settings to a constant.
    fn argument(&mut self, inst: &Inst, offset: u32) {
        let result = inst.results[0];
        let (ty, bits) = (self.m.ty(result), type_name(Ty::int(self.m.ty(result).bits())));
        let typed = |word: String| {
            if ty.is_float() { format!("as_{}({word})", type_name(ty)) } else { word }
        };
        let shift = inst
            .args
            .first()
            .map(|&shift| format!(" + {}", self.operand(shift)))
            .unwrap_or_default();
        let read = typed(format!("{}({bits}, {offset}{shift})", self.named("GK_ARGUMENT")));
        let is_inside = ty.is_int() && self.layout.params.first().is_some_and(|&at| at < offset);
        if !shift.is_empty() || !(is_inside || self.layout.params.contains(&offset)) {
            return self.assign(result, &read);
        }
        self.uses.fixed.set(true);
        let fixed = format!("{}{offset}", define::FIXED_PREFIX);
        self.body += &format!("#ifdef {fixed}\n");
        self.assign(result, &typed(format!("({bits}){fixed}")));
        self.body += "#else\n";
        self.assign(result, &read);
        self.body += "#endif\n";
    }

    /// Indexing a typed pointer lets the driver strength-reduce, as it does not for bytes.
    fn offset(&self, pointer: Value, index: Value, scale: u64) -> String {
        let (base, steps) = (self.operand(pointer), self.signed_operand(index));
        let unit = 1 << scale.trailing_zeros().min(3);
        let steps = if scale == unit { steps } else { format!("{steps} * {}l", scale / unit) };
        if unit == 1 {
            return format!("{base} + {steps}");
        }
        let element = type_name(Ty::int(8 * unit as u32));
        format!(
            "({})(({} {element} *){base} + {steps})",
            type_name(self.m.ty(pointer)),
            self.space(pointer)
        )
    }

    pub(super) fn space(&self, pointer: Value) -> &'static str {
        space_name(self.m.ty(pointer).space().unwrap_or(Space::Global))
    }

    fn source(&mut self, address: Value, lanes: &[Value], mem: Mem) -> String {
        let Some(id) = self.constants.variable_of(lanes[0]) else {
            return self.place(address, lanes, mem);
        };
        let ty = self.access_type(self.m.ty(lanes[0]), lanes.len(), mem.align);
        format!("{}({ty}, {})", super::constants::reader(id), self.operand(address))
    }

    fn place(&mut self, address: Value, lanes: &[Value], mem: Mem) -> String {
        let ty = self.access_type(self.m.ty(lanes[0]), lanes.len(), mem.align);
        let volatile = if mem.volatile { "volatile " } else { "" };
        format!("*({volatile}{} {ty} *){}", self.space(address), self.operand(address))
    }

    fn atomic(&self, op: AtomicOp, args: &[Value]) -> String {
        let ty = self.m.ty(args[1]);
        let (cell, operands) = match op {
            AtomicOp::SMin | AtomicOp::SMax => (signed_name(ty), self.signed_operand(args[1])),
            _ => (type_name(ty), self.operands(&args[1..])),
        };
        let function = op.in_opencl(ty).expect("`Legal` holds only OpenCL's own atomics");
        format!(
            "{function}((volatile {} {cell} *){}, {operands})",
            self.space(args[0]),
            self.operand(args[0])
        )
    }
}
