//! From cleaned-up LLVM IR to our IR. Whatever cannot be translated is refused here.
//!
//! An LLVM value becomes its [`Parts`]: one IR value for each scalar of an aggregate or a vector,
//! and for each 64 bits of a wide integer.

mod addresses;
mod asm;
mod bits;
mod calls;
mod constants;
mod control;
mod floats;
mod globals;
mod heap;
mod integers;
mod intrinsics;
mod memory;
mod nvvm;
mod operations;
mod ptx;
mod shape;
mod undefined;

use std::sync::Arc;

use gpukernel_abi::Layout;
use gpukernel_build::Options;
use rustc_hash::FxHashMap;

pub use self::globals::Globals;
use self::globals::Pool;
use super::llvm::{DataLayout, DebugLoc, Type, Val};
use super::ptx_text::Scopes;
use crate::ir::{
    BlockId, Builder, Frame, FunctionId, Loc, Module, ObjectId, ObjectKind, Result, SourceMap,
    Terminator, Value, Values, Wish,
};

type Parts = Values;

/// What is the same for every kernel of a module.
pub struct ModuleInfo<'m> {
    pub data: DataLayout<'m>,
    pub options: &'m Options,
    pub address_taken: Vec<Val<'m>>,
    /// By the function's symbol.
    pub wishes: FxHashMap<String, Wish>,
    pub globals: Globals<'m>,
}

pub struct Imported {
    pub module: Module,
    /// Why the kernel runs on NVIDIA alone if an [`Op::Asm`](crate::ir::Op::Asm) with this text
    /// stays in it.
    pub opaque_asm: FxHashMap<String, String>,
    /// The indices of the `__constant__` variables that it names.
    pub constants: Vec<u32>,
}

struct Importer<'a, 'm> {
    module: &'a mut ModuleInfo<'m>,
    map: &'a mut SourceMap,
    b: Builder<'a>,
    kernel: Val<'m>,
    /// The constant data that the kernel's code names.
    pool: Pool<'m>,
    values: FxHashMap<Val<'m>, Parts>,
    blocks: FxHashMap<Val<'m>, BlockId>,
    objects: FxHashMap<Val<'m>, ObjectId>,
    /// The called functions, and those whose bodies are still to come.
    functions: FxHashMap<Val<'m>, FunctionId>,
    pending: Vec<Val<'m>>,
    /// The function that makes the calls through pointers of each type.
    dispatchers: FxHashMap<Type<'m>, FunctionId>,
    locs: FxHashMap<DebugLoc<'m>, Loc>,
    file: Arc<str>,
    cells: ptx::Cells,
    /// What inline PTX has left open at this point. `None` in a function whose text must stay as it is.
    scopes: Option<Scopes>,
    opaque_asm: FxHashMap<String, String>,
}

pub fn import<'m>(
    module: &mut ModuleInfo<'m>,
    kernel: Val<'m>,
    layout: &Layout,
    map: &mut SourceMap,
) -> Result<Imported> {
    let mut imported = Module::default();
    let mut importer = Importer {
        module,
        map,
        b: Builder::new(&mut imported, Module::ENTRY),
        kernel,
        pool: Pool::new(&kernel.name()),
        values: FxHashMap::default(),
        blocks: FxHashMap::default(),
        objects: FxHashMap::default(),
        functions: FxHashMap::default(),
        pending: Vec::new(),
        dispatchers: FxHashMap::default(),
        locs: FxHashMap::default(),
        file: "".into(),
        cells: ptx::Cells::default(),
        scopes: None,
        opaque_asm: FxHashMap::default(),
    };
    importer.kernel_params(kernel, layout)?;
    importer.body(kernel, true)?;
    while let Some(callee) = importer.pending.pop() {
        importer.callee_params(callee)?;
        importer.body(callee, false)?;
    }
    importer.b.terminate(Terminator::default());
    let Importer { module, opaque_asm, b, cells, .. } = importer;
    cells.start_clock(b.m);
    let mut constants = Vec::new();
    for object in b.m.objects.iter_mut() {
        if let ObjectKind::Variable(index) = object.kind {
            object.size = module.globals.size(index);
            constants.extend(module.globals.is_constant(index).then_some(index));
        }
    }
    Ok(Imported { module: imported, opaque_asm, constants })
}

impl<'m> Importer<'_, 'm> {
    /// Each parameter becomes a load from its own copy, which the `arguments` pass resolves.
    fn kernel_params(&mut self, kernel: Val<'m>, layout: &Layout) -> Result<()> {
        for ((index, param), &offset) in (0..).zip(kernel.params()).zip(&layout.params) {
            let by_value = kernel.by_value(index);
            let (ty, align) = by_value.unwrap_or((param.ty(), 1));
            let (size, align) = (self.module.data.size(ty), align.max(self.module.data.align(ty)));
            let object = self.b.m.new_object(ObjectKind::Parameter(offset), size, align);
            self.b.m.objects[object].name = param.name().into();
            let address = self.b.address(object);
            let parts = match by_value {
                Some(_) => one(address),
                None => self.load(address, ty, crate::ir::Mem::aligned(align))?,
            };
            self.values.insert(param, parts);
        }
        Ok(())
    }

    fn parts(&mut self, value: Val<'m>) -> Result<Parts> {
        match self.values.get(&value) {
            Some(parts) => Ok(parts.clone()),
            None => self.constant(value),
        }
    }

    fn operand(&mut self, user: Val<'m>, index: u32) -> Result<Parts> {
        self.parts(user.operand(index))
    }

    /// An operand that has exactly one part.
    fn scalar(&mut self, user: Val<'m>, index: u32) -> Result<Value> {
        match self.operand(user, index)?[..] {
            [value] => Ok(value),
            _ => self.unsupported("a vector or a wide integer in this position"),
        }
    }

    fn unsupported<T>(&self, what: impl std::fmt::Display) -> Result<T> {
        Err(crate::ir::Error::unsupported(what, self.b.loc))
    }

    fn loc(&mut self, debug: Option<DebugLoc<'m>>) -> Loc {
        let Some(debug) = debug else {
            return Loc::default();
        };
        if let Some(&known) = self.locs.get(&debug) {
            return known;
        }
        let caller = self.loc(debug.inlined_at());
        let file = debug.file();
        if *self.file != *file {
            self.file = file.into();
        }
        let (file, line, column) = (self.file.clone(), debug.line(), debug.column());
        let loc = self.map.add(Frame { file, line, column, caller });
        self.locs.insert(debug, loc);
        loc
    }
}

fn one(value: Value) -> Parts {
    [value][..].into()
}

/// The C++ spelling of a symbol.
fn demangle(symbol: &str) -> String {
    let parsed = cpp_demangle::Symbol::new(symbol).ok().filter(|_| symbol.starts_with("_Z"));
    parsed.and_then(|parsed| parsed.demangle().ok()).unwrap_or_else(|| symbol.to_owned())
}
