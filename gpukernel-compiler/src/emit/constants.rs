//! The copies of `__constant__` variables that a build may be given. The variable's buffer is always
//! there too, so pointers lead into that, and only a load is sent to the copy.

use std::fmt::Write;

use gpukernel_abi::DriverArg;
use gpukernel_abi::convention::define;

use super::Emitter;
use crate::ir::{ObjectId, ObjectKind};

/// The macro that takes a type and a pointer into the variable, and gives what is there.
pub(super) fn reader(id: ObjectId) -> String {
    format!("GK_READ_O{}", id.0)
}

impl Emitter<'_> {
    /// The definitions that go before the kernel, and a bit for each argument that may have a copy.
    pub(super) fn define_constants(&self, args: &[DriverArg]) -> (String, u64) {
        let (mut text, mut places) = (String::new(), 0);
        for id in self.constants.variables() {
            let (object, reader, name) = (&self.m.objects[id], reader(id), format!("o{}", id.0));
            let is_own = |arg: &DriverArg| matches!(*arg, DriverArg::Variable(index, _) if object.kind == ObjectKind::Variable(index));
            let plain = format!("#define {reader}(T, at) (*(global T *)at)\n");
            let Some(place) = args.iter().take(u64::BITS as usize).position(is_own) else {
                text += &plain;
                continue;
            };
            places |= 1 << place;
            let (words, align) =
                (format!("{}{place}", define::CONSTANT_PREFIX), object.align.max(16));
            _ = writeln!(text, "#ifdef {words}");
            _ = writeln!(
                text,
                "constant uint {name}_copy[] __attribute__((aligned({align}))) = {{{words}}};"
            );
            _ = writeln!(
                text,
                "#define {reader}(T, at) (*(constant T *)((constant uchar *){name}_copy + (at - {name})))"
            );
            _ = write!(text, "#else\n{plain}#endif\n");
        }
        (text, places)
    }
}
