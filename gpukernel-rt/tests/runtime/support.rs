//! Artifacts around the programs in `programs/`.

use gpukernel_abi::{
    self as abi, Access, Artifact, DriverArg, Field, FieldKind, Layout, Needs, Optional, Param,
    PointerSlot, Program, Signature, SiteKind, Target, Text, Type, TypeId, TypeKind, Types,
};
use gpukernel_rt::{Arg, Device, Kernel, LaunchConfig, Module, Result, Stream};

pub const INT: TypeId = TypeId(0);
pub const UNSIGNED: TypeId = TypeId(1);
pub const INPUT: TypeId = TypeId(2);
pub const OUTPUT: TypeId = TypeId(3);
pub const TABLE: TypeId = TypeId(4);
const INPUTS: TypeId = TypeId(5);
pub const JOB: TypeId = TypeId(6);
pub const BOOL: TypeId = TypeId(7);

fn types() -> Types {
    let pointer = |mutable| TypeKind::Pointer { pointee: UNSIGNED, mutable };
    let array = |element, len| TypeKind::Array { element, len };
    let fields = [("inputs", INPUTS, 0), ("out", OUTPUT, 16), ("n", INT, 24)]
        .map(|(name, ty, offset)| Field { name: name.into(), ty, offset, kind: FieldKind::Member })
        .into();
    let all = [
        ("int", 4, TypeKind::Int { signed: true }),
        ("unsigned", 4, TypeKind::Int { signed: false }),
        ("const unsigned *", 8, pointer(false)),
        ("unsigned *", 8, pointer(true)),
        ("Table", 8192, array(UNSIGNED, 2048)),
        ("const unsigned *[2]", 16, array(INPUT, 2)),
        ("Job", 32, TypeKind::Struct { fields }),
        ("bool", 1, TypeKind::Bool),
    ];
    let ty = |(name, size, kind): (&str, u64, _)| Type {
        name: name.into(),
        size,
        align: size.min(8) as u32,
        kind,
    };
    Types(all.map(ty).into())
}

/// One kernel with the same source for `cpu` and `portable`. The program takes the block, each
/// pointer, and then `extra`.
pub fn artifact(
    name: &str,
    params: &[(&str, TypeId)],
    source: &str,
    extra: &[DriverArg],
) -> Artifact {
    let types = types();
    let mut layout = Layout { size: abi::convention::header::SIZE, ..Layout::default() };
    for &(name, ty) in params {
        let offset = layout.size.next_multiple_of(types[ty].align);
        layout.params.push(offset);
        layout.size = offset + types[ty].size as u32;
        let slots = types.pointers(ty).into_iter().map(|(at, ty)| PointerSlot {
            offset: offset + at as u32,
            path: name.into(),
            access: if ty == OUTPUT { Access::Write } else { Access::Read },
            length_offset: None,
            before_offset: None,
            only_followed: false,
        });
        layout.pointers.extend(slots);
    }
    layout.size = layout.size.next_multiple_of(8);

    let prelude = include_str!("programs/block.cl");
    let source = format!("#define BLOCK_WORDS {}\n{prelude}{source}", layout.size / 4);
    let pointers = (0..layout.pointers.len() as u32).map(DriverArg::Pointer);
    let args: Vec<_> = [DriverArg::Block].into_iter().chain(pointers).collect();
    let program = |target| Program {
        target,
        source: Text::new(source.clone()),
        entry: "entry".into(),
        args: [&args, extra].concat(),
        needs: Needs::default(),
        looks_at: Optional {
            block_dim: true,
            grid_x: true,
            no_offsets: true,
            distinct: true,
            fixed: true,
            ..Optional::default()
        },
        shared_bytes: 0,
        private_bytes: 0,
        is_scheduled: false,
    };
    let param = |&(name, ty): &(&str, TypeId)| Param {
        name: name.into(),
        ty,
        spelling: types[ty].name.clone(),
    };
    let kernel = abi::Kernel {
        signature: Signature {
            name: name.into(),
            symbol: format!("_Z{name}"),
            params: params.iter().map(param).collect(),
            location: None,
        },
        programs: [Target::Cpu, Target::Portable].map(program).into(),
        layout,
        max_threads: None,
        nvidia_only: None,
        sites: Vec::new(),
        never_prints: false,
        double_lines: Default::default(),
    };
    Artifact { types, kernels: vec![kernel], ..Artifact::default() }
}

/// A kernel with the parameters of `programs/add.cl`.
pub fn like_add(source: &str, extra: &[DriverArg]) -> Artifact {
    let params = [("n", INT), ("amount", UNSIGNED), ("from", INPUT), ("to", OUTPUT)];
    artifact("add", &params, source, extra)
}

pub fn add_artifact() -> Artifact {
    like_add(include_str!("programs/add.cl"), &[])
}

/// `programs/fail.cl`, which fails at line `10 + n` unless `n` is negative.
pub fn failing_artifact(prints: bool) -> Artifact {
    let mut artifact = like_add(include_str!("programs/fail.cl"), &[DriverArg::Status]);
    let kinds = [
        SiteKind::Assert("i < n".into()),
        SiteKind::Access { write: true, bytes: 4 },
        SiteKind::Wait("__syncthreads".into()),
        SiteKind::Wait("__syncwarp".into()),
    ];
    let site = |(line, kind)| abi::Site {
        kind,
        location: Some(abi::Location { file: "a.cu".into(), line, column: 0 }),
        callers: Vec::new(),
    };
    artifact.kernels[0].sites = (10..).zip(kinds).map(site).collect();
    artifact.kernels[0].never_prints = !prints;
    artifact
}

pub fn job_artifact() -> Artifact {
    let params = [("job", JOB), ("negate", BOOL)];
    artifact("job", &params, include_str!("programs/job.cl"), &[])
}

pub fn load(artifact: &Artifact) -> Kernel {
    let module = Module::from_bytes(&artifact.to_bytes()).unwrap();
    module.kernels().next().unwrap()
}

/// A stream of the test's own, so that tests do not wait for each other.
pub fn stream() -> Stream {
    Device::open_default().unwrap().new_stream().unwrap()
}

pub fn one_thread() -> LaunchConfig {
    LaunchConfig::new(1, 1)
}

/// Launches a kernel with the parameters of `programs/add.cl`.
pub fn launch<'a>(
    kernel: &Kernel,
    stream: &Stream,
    config: LaunchConfig,
    (n, amount): (i32, u32),
    from: impl Into<Arg<'a>>,
    to: impl Into<Arg<'a>>,
) -> Result<()> {
    let args = [n.into(), amount.into(), from.into(), to.into()];
    // SAFETY: the tests pass buffers as long as each program needs.
    unsafe { kernel.launch(stream, config, &args) }
}

#[track_caller]
pub fn assert_fails<T>(result: Result<T>, expected: &str) {
    let Err(error) = result else {
        panic!("expected an error with `{expected}`");
    };
    assert!(error.to_string().contains(expected), "expected `{expected}` in: {error}");
}
