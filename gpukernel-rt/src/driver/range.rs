//! The work-items of an enqueue.

#[derive(Clone, Copy)]
pub(crate) struct NdRange {
    pub offset: [usize; 3],
    pub global: [usize; 3],
    pub local: [usize; 3],
}

/// A variable of the environment, and its value.
pub(crate) type Setting = (&'static str, String);

/// What has PoCL put machine code for such enqueues in a program's binary.
pub(super) fn ranges_for_pocl(ranges: &[NdRange]) -> Setting {
    let name = |&NdRange { offset, global, local: [x, y, z] }: &NdRange| {
        let offset = if offset == [0; 3] { "-goffs0" } else { "" };
        let size = if global.iter().all(|&size| size < 65535) { "-smallgrid" } else { "" };
        format!("{x}-{y}-{z}{offset}{size}")
    };
    ("POCL_BINARY_SPECIALIZE_WG", Vec::from_iter(ranges.iter().map(name)).join(","))
}
