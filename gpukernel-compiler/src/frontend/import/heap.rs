//! `malloc` and `free`, over the allocator of `prelude/heap.cl`, which deals in offsets into the heap.

use gpukernel_abi::SiteKind;

use super::{Importer, Parts, one};
use crate::frontend::llvm::Val;
use crate::ir::{Cast, Cond, ObjectKind, Result, Ty, Value};

impl<'m> Importer<'_, 'm> {
    pub(super) fn malloc(&mut self, call: Val<'m>) -> Result<Parts> {
        let mut args = self.flat_arguments(call)?;
        let heap = self.heap();
        args.insert(0, heap);
        let offset = self.b.effect("gk_malloc", &args, &[Ty::I64])[0];
        let (block, null) = (self.b.index(heap, offset, 1), self.b.constant(Ty::PTR, 0));
        let failed = self.b.compare_to(Cond::Eq, offset, 0);
        Ok(one(self.b.select(failed, null, block)))
    }

    pub(super) fn free(&mut self, call: Val<'m>) -> Result<Parts> {
        let pointer = self.flat_arguments(call)?[0];
        let args = [self.heap(), self.b.cast(Cast::PtrToInt, pointer, Ty::I64)];
        let freed = self.b.effect("gk_free", &args, &[Ty::Bool])[0];
        let (refused, site) = (self.b.not(freed), self.map.site(SiteKind::BadFree, self.b.loc));
        // The thread goes on, so that a kernel that frees keeps its threads together.
        self.b.when(refused, |b| {
            let site = b.i32(site);
            b.report("gk_fault", site, &[]);
        });
        Ok(Parts::new())
    }

    fn heap(&mut self) -> Value {
        let heap = self.b.m.singleton(ObjectKind::Heap { allocates: true });
        self.b.m.objects[heap].name = "the heap".into();
        self.b.address(heap)
    }
}
