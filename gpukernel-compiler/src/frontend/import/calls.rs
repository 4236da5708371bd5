//! Calls: of our primitives, of functions that were not inlined, and through pointers.

use gpukernel_abi::{SiteKind, texture};

use super::globals::function_number;
use super::memory::{Bytes, write_bytes};
use super::{Importer, Parts, demangle, one, undefined};
use crate::frontend::cleanup::TOO_LARGE;
use crate::frontend::llvm::{Opcode, Val, ValueKind};
use crate::ir::{
    Cast, Edge, Element, Error, Function, FunctionId, Gate, Loc, Matrix, Mem, Named, ObjectKind,
    Op, Result, Special, Terminator, Ty, Value,
};
use crate::prelude;

/// The most functions that a call through a pointer chooses among on the spot.
const SHORT_SWITCH: usize = 4;

/// A call's arguments: its operands without the callee.
pub fn arguments(call: Val<'_>) -> Vec<Val<'_>> {
    call.operands().take(call.operand_count() as usize - 1).collect()
}

/// The text of a pointer to a string literal.
fn literal(mut pointer: Val<'_>) -> Option<String> {
    while matches!(pointer.opcode(), Some(Opcode::LLVMAddrSpaceCast | Opcode::LLVMBitCast)) {
        pointer = pointer.operand(0);
    }
    let array = (pointer.kind() == ValueKind::LLVMGlobalVariableValueKind)
        .then(|| pointer.initializer())??;
    let bytes =
        (0..).map_while(|index| array.element(index)?.int_value().filter(|&byte| byte != 0));
    Some(String::from_utf8_lossy(&bytes.map(|byte| byte as u8).collect::<Vec<_>>()).into_owned())
}

impl<'m> Importer<'_, 'm> {
    pub(super) fn call(&mut self, call: Val<'m>) -> Result<Parts> {
        let callee = call.callee().expect("a call has a callee");
        if callee.kind() == ValueKind::LLVMInlineAsmValueKind {
            return self.inline_asm(call, callee);
        }
        if !callee.is_function() {
            return self.indirect_call(call, callee);
        }
        if !callee.is_declaration() {
            return self.direct_call(call, callee);
        }
        let name = callee.name();
        if let Some(rest) = name.strip_prefix("llvm.nvvm.") {
            self.nvvm_intrinsic(call, rest)
        } else if let Some(rest) = name.strip_prefix("llvm.") {
            self.intrinsic(call, rest)
        } else {
            self.primitive(call, name.trim_start_matches('\u{1}'))
        }
    }

    pub(super) fn flat_arguments(&mut self, call: Val<'m>) -> Result<Parts> {
        let parts = arguments(call).into_iter().map(|argument| self.parts(argument));
        Ok(parts.collect::<Result<Vec<_>>>()?.concat().into())
    }

    /// The functions of `include/gpukernel/primitives.h` and `texture/object.h`.
    fn primitive(&mut self, call: Val<'m>, name: &str) -> Result<Parts> {
        let text = |index: usize| {
            arguments(call).get(index).and_then(|&text| literal(text)).unwrap_or_default()
        };
        if let Some(rest) = name.strip_prefix("gk.cl.") {
            let function = rest.split('.').next().unwrap_or(rest).to_owned();
            if prelude::signature(&function).is_none() {
                return self.unsupported(format_args!("the OpenCL C function `{function}`"));
            }
            let (args, types) = (self.flat_arguments(call)?, self.types(call.ty())?);
            return Ok(self.b.emit(Op::Builtin(function.into()), &args, &types));
        }
        match name {
            "__gk_ptx" => Ok(one(self.b.value(Op::IsPtx, &[], Ty::Bool))),
            "__gk_whole_products" => Ok(one(self.b.value(Op::HasWholeProducts, &[], Ty::Bool))),
            "__gk_product" => {
                let Some(element) = Element::from_name(&text(0)) else {
                    return self.unsupported(format_args!("a product of `{}`", text(0)));
                };
                let parts = arguments(call).into_iter().skip(1).map(|it| self.parts(it));
                let args = parts.collect::<Result<Vec<_>>>()?.concat();
                Ok(self.b.emit(Op::Matrix(Matrix::Product(element, element)), &args, &[Ty::F32; 4]))
            }
            "__gk_widest_fence" => Ok(self.b.emit(Op::Fence(crate::ir::Scope::Widest), &[], &[])),
            "__gk_grid_sync" => Ok(self.b.emit(Op::Gate(Gate::Grid), &[], &[])),
            "__gk_phase" => Ok(one(self.b.special(Special::Phase))),
            "__gk_malloc" => self.malloc(call),
            "__gk_free" => self.free(call),
            crate::frontend::preserve::KEEP => Ok(Parts::new()),
            "__gk_status" => {
                self.map.prints = true;
                let status = self.b.m.singleton(ObjectKind::Status);
                Ok(one(self.b.address(status)))
            }
            "__gk_assert_fail" | "__assertfail" | "__assert_fail" => {
                self.fault(SiteKind::Assert(text(0)))
            }
            "__gk_texture" => self.lookup(call, texture::Kind::Texture),
            "__gk_surface" => self.lookup(call, texture::Kind::Surface),
            "__gk_texture_fault" => {
                let site = self.map.site(SiteKind::Texture(text(0)), self.b.loc);
                let [problem, fits, detail] = [1, 2, 3].map(|index| self.scalar(call, index));
                let details = [problem?, fits?, detail?, self.b.i64(0)];
                self.b.fault("gk_refuse_access", site, &details);
                Ok(Parts::new())
            }
            "__cxa_pure_virtual" | "__cxa_deleted_virtual" => self.fault(SiteKind::BadCall),
            "__dynamic_cast" => Err(Error::unsupported("`dynamic_cast`", self.b.loc)
                .with_help("ask a virtual function for the type, then use `static_cast`")),
            _ if name.starts_with(crate::frontend::repairs::CLASS_INPUT) => {
                Err(Error::unsupported("this `asm` operand of class type", self.b.loc)
                    .with_help("cast it, or pass a member"))
            }
            TOO_LARGE => Err(Error::too_large(self.b.loc)),
            "__gk_unsupported" => {
                let error = Error::unsupported(text(0), self.b.loc);
                Err(if text(1).is_empty() { error } else { error.with_help(text(1)) })
            }
            _ => Err(undefined::refusal(self.kernel, name, self.b.loc)),
        }
    }

    fn lookup(&mut self, call: Val<'m>, kind: texture::Kind) -> Result<Parts> {
        let (args, types) = (self.flat_arguments(call)?, self.types(call.ty())?);
        Ok(self.b.emit(Op::Texture(kind), &args, &types))
    }

    pub(super) fn fault(&mut self, kind: SiteKind) -> Result<Parts> {
        let site = self.map.site(kind, self.b.loc);
        self.b.fault("gk_fault", site, &[]);
        Ok(Parts::new())
    }

    fn direct_call(&mut self, call: Val<'m>, callee: Val<'m>) -> Result<Parts> {
        let function = self.callee(call, callee)?;
        let (args, types) = (self.flat_arguments(call)?, self.types(call.ty())?);
        Ok(self.b.emit(Op::Call(function), &args, &types))
    }

    /// A switch over the functions of the right type whose address is taken. A long one is a
    /// function of its own, which all such calls share.
    fn indirect_call(&mut self, call: Val<'m>, pointer: Val<'m>) -> Result<Parts> {
        let pointer = self.parts(pointer)?[0];
        let number = self.b.cast(Cast::PtrToInt, pointer, Ty::I64);
        let site = self.map.site(SiteKind::BadCall, self.b.loc);
        let mut args: Parts = [number, self.b.i32(site)][..].into();
        args.extend(self.flat_arguments(call)?);
        let mut candidates = self.module.address_taken.clone();
        candidates.retain(|function| function.value_type() == call.called_type());
        if candidates.len() <= SHORT_SWITCH {
            return self.switch_over(call, &candidates, &args);
        }
        if !self.dispatchers.contains_key(&call.called_type()) {
            let (caller, entry) = (self.b.block, self.b.m.new_block(&self.b.m.types(&args)));
            let loc = self.b.loc;
            self.b.block = entry;
            if self.map.shows_callers {
                // This line is only one of those that it serves.
                self.b.loc = Loc::default();
            }
            let results = self
                .switch_over(call, &candidates, &self.b.m.blocks[entry].params.clone())
                .map_err(|error| error.or_at(loc))?;
            self.b.loc = loc;
            self.b.end(Terminator::returning(&results), caller);
            let dispatcher = self.b.m.functions.push(Function::new(entry, "dispatch".into()));
            self.dispatchers.insert(call.called_type(), dispatcher);
        }
        let types = self.types(call.ty())?;
        Ok(self.b.emit(Op::Call(self.dispatchers[&call.called_type()]), &args, &types))
    }

    /// `args` are a function's number, the site to report if it is none of `candidates`, and then
    /// the call's own.
    fn switch_over(
        &mut self,
        call: Val<'m>,
        candidates: &[Val<'m>],
        args: &[Value],
    ) -> Result<Parts> {
        let types = self.types(call.ty())?;
        let (start, after) = (self.b.block, self.b.m.new_block(&types));
        let mut cases = Vec::new();
        for &candidate in candidates {
            self.b.block = self.b.m.new_block(&[]);
            cases.push((function_number(candidate), Edge::from(self.b.block)));
            let function = self.callee(call, candidate)?;
            let results = self.b.emit(Op::Call(function), &args[2..], &types);
            self.b.jump(after, &results);
        }
        let otherwise = self.b.m.new_block(&[]);
        self.b.block = otherwise;
        self.b.fault_at("gk_fault", args[1], &[]);
        self.b.block = start;
        Ok(self.b.end(Terminator::switch(args[0], cases, otherwise), after))
    }

    fn callee(&mut self, call: Val<'m>, callee: Val<'m>) -> Result<FunctionId> {
        if call.called_type() != callee.value_type()
            || callee.params().count() != arguments(call).len()
        {
            let name = demangle(&callee.name());
            return self
                .unsupported(format_args!("calling `{name}` with `...` or through another type"));
        }
        if let Some(&known) = self.functions.get(&callee) {
            return Ok(known);
        }
        let types =
            callee.params().map(|param| self.types(param.ty())).collect::<Result<Vec<_>>>()?;
        let entry = self.b.m.new_block(&types.concat());
        let function = self.b.m.functions.push(Function {
            wish: self.module.wishes.get(&*callee.name()).copied(),
            ..Function::new(entry, demangle(&callee.name()))
        });
        self.functions.insert(callee, function);
        self.pending.push(callee);
        Ok(function)
    }

    /// Starts the body of a called function, which makes its own copy of each by-value struct.
    pub(super) fn callee_params(&mut self, callee: Val<'m>) -> Result<()> {
        self.b.block = self.b.m.functions[self.functions[&callee]].entry;
        self.cells.enter_function();
        let mut values = self.b.m.blocks[self.b.block].params.clone().into_iter();
        for (index, param) in (0..).zip(callee.params()) {
            let mut parts: Parts = values.by_ref().take(self.leaves(param.ty())?.len()).collect();
            if let Some((ty, align)) = callee.by_value(index) {
                let size = self.module.data.size(ty);
                let object = self.b.m.new_object(
                    ObjectKind::Private,
                    size,
                    align.max(self.module.data.align(ty)),
                );
                self.b.m.objects[object].name = param.name().into();
                let (copy, size) = (self.b.address(object), self.b.i64(size));
                write_bytes(&mut self.b, copy, Bytes::Copy(parts[0]), size, Mem::aligned(align));
                parts = one(copy);
            }
            self.values.insert(param, parts);
        }
        Ok(())
    }
}
