//! Handles of textures wherever a kernel keeps them, their order among streams, and their faults.
//! The conformance suite has what they sample.

#[path = "../common/mod.rs"]
mod common;

use std::sync::{LazyLock, Mutex, MutexGuard};

use gpukernel_abi::Artifact;
use gpukernel_build::Options;
use gpukernel_rt::{
    Arg, Buffer, Device, Error, ErrorKind, Extent, FaultKind, LaunchConfig, Lowering, Module,
    Result, Sampler, Stream, Surface, SvmBuffer, Texture, TextureRef,
};

const ROUNDS: i32 = 50_000_000;
const ROW: Extent = Extent::D1 { width: 2 };

fn compile(checked: bool) -> Artifact {
    common::compile("tests/textures", "kernels.cu", Options { checked, ..Options::default() })
        .unwrap()
}

static PLAIN: LazyLock<Artifact> = LazyLock::new(|| compile(false));

/// A kernel that takes handles from memory waits for, and takes the faults of, every live texture.
fn alone() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

struct Setup {
    module: Module,
    stream: Stream,
}

impl Setup {
    fn new(artifact: &Artifact, lowering: Lowering) -> Result<Self> {
        let stream = Device::open_default()?.with_lowering(lowering).new_stream()?;
        Ok(Self { module: Module::from_bytes(&artifact.to_bytes())?, stream })
    }

    fn launch(&self, name: &str, args: &[Arg]) -> Result<()> {
        // SAFETY: every buffer has an element for each of the two threads.
        unsafe { self.module.kernel(name)?.launch(&self.stream, LaunchConfig::new(1, 2), args) }
    }

    /// What a kernel writes to its last parameter.
    fn output<'a>(&self, name: &str, args: impl IntoIterator<Item = Arg<'a>>) -> Result<Vec<f32>> {
        let mut out = Buffer::zeroed(&self.stream, 2)?;
        let mut all: Vec<Arg> = args.into_iter().collect();
        all.push(Arg::from(&mut out));
        self.launch(name, &all)?;
        drop(all);
        out.to_vec(&self.stream)
    }

    /// Its buffer is dropped at once.
    fn linear(&self, values: &[f32]) -> Result<Texture<f32>> {
        Texture::new(&Buffer::from_slice(&self.stream, values)?, Extent::Linear, Sampler::default())
    }
}

fn fault(outcome: Result<Vec<f32>>) -> (FaultKind, String) {
    match outcome {
        Err(Error::Fault(fault)) => (fault.kind(), fault.to_string()),
        other => panic!("no fault, but {other:?}"),
    }
}

#[test]
fn a_handle_works_wherever_it_is_kept() -> Result<()> {
    let (_turn, checked) = (alone(), compile(true));
    for (artifact, lowering) in
        [(&*PLAIN, Lowering::Cpu), (&PLAIN, Lowering::Portable), (&checked, Lowering::Cpu)]
    {
        let it = Setup::new(artifact, lowering)?;
        let shared = SvmBuffer::from_slice(&it.stream, &[0.0, 10.0, 20.0f32])?;
        let (a, b) = (
            it.linear(&[1.0, 2.0])?,
            Texture::new(shared.slice(1..), Extent::Linear, Sampler::default())?,
        );
        drop(shared);
        let list = Buffer::from_slice(&it.stream, &[a.handle(), b.handle()])?;
        for name in
            ["chosen", "passed_on", "indexed", "referred_to", "shared", "listed", "captured"]
        {
            let pair = Arg::fields([0.into(), Arg::fields([(&a).into(), (&b).into()])]);
            let args = [(&a).into(), (&b).into(), pair, (&list).into()];
            assert_eq!(it.output(name, args)?, [1.0, 20.0], "{name}");
        }
        it.module.variable("constants")?.write_slice(&it.stream, &[a.handle(), b.handle()])?;
        assert_eq!(it.output("from_constants", [])?, [1.0, 20.0]);
        it.launch("keep", &[(&b).into(), (&a).into()])?;
        assert_eq!(it.output("from_kept", [])?, [10.0, 2.0]);
        assert_eq!(it.output("copy", [TextureRef::default().into()])?, [-1.0, -1.0]);
    }
    Ok(())
}

#[test]
fn a_parameter_needs_no_table_and_no_stored_pointer() {
    for name in ["chosen", "passed_on", "indexed", "captured", "plane", "surface_read"] {
        let kernel = PLAIN.kernels.iter().find(|it| it.signature.name == name).unwrap();
        assert_eq!(kernel.layout.texture_table, None, "{name}");
        assert!(
            kernel.programs.iter().all(|it| it.needs.textures && !it.needs.indirect_access),
            "{name}"
        );
    }
}

#[test]
fn the_table_grows_and_forgets() -> Result<()> {
    let (_turn, it) = (alone(), Setup::new(&PLAIN, Lowering::Cpu)?);
    let constants = it.module.variable("constants")?;
    let first = it.linear(&[1.0, 2.0])?;
    constants.write_slice(&it.stream, &[first.handle(); 2])?;
    assert_eq!(it.output("from_constants", [])?, [1.0, 2.0]);
    let mut many: Vec<_> = (0..200).map(|n| it.linear(&[n as f32; 2])).collect::<Result<_>>()?;
    constants.write_slice(&it.stream, &[first.handle(), many[199].handle()])?;
    assert_eq!(it.output("from_constants", [])?, [1.0, 199.0]);
    many.pop();
    let _in_its_place = it.linear(&[5.0; 2])?;
    let (kind, text) = fault(it.output("from_constants", []));
    assert!(kind == FaultKind::BadTexture && text.contains("null, dropped"), "{text}");
    Ok(())
}

#[test]
fn streams_wait_for_the_memory_behind_a_handle() -> Result<()> {
    let _turn = alone();
    let (writer, reader) = (Setup::new(&PLAIN, Lowering::Cpu)?, Setup::new(&PLAIN, Lowering::Cpu)?);
    let mut memory = Buffer::<f32>::zeroed(&writer.stream, 2)?;
    let texture = Texture::new(&memory, Extent::Linear, Sampler::default())?;
    let surface = Surface::new(&mut memory, ROW)?;
    let stored = Buffer::from_slice(&writer.stream, &[surface.handle()])?;
    reader.module.variable("constants")?.write_slice(&reader.stream, &[texture.handle(); 2])?;
    // The first round builds the kernels, which takes longer than they run.
    for value in [1.0f32, 10.0] {
        writer.launch("slow_fill", &[(&mut memory).into(), value.into(), ROUNDS.into()])?;
        assert_eq!(reader.output("copy", [(&texture).into()])?, [value; 2]);
        writer.launch("slow_fill", &[(&mut memory).into(), (value + 1.0).into(), ROUNDS.into()])?;
        assert_eq!(reader.output("from_constants", [])?, [value + 1.0; 2]);
        writer.launch("slow_write", &[(&stored).into(), (value + 2.0).into(), ROUNDS.into()])?;
        assert_eq!(memory.to_vec(&reader.stream)?, [value + 2.0; 2]);
    }
    Ok(())
}

#[test]
fn a_use_that_does_not_fit_is_a_fault() -> Result<()> {
    let (_turn, it) = (alone(), Setup::new(&PLAIN, Lowering::Cpu)?);
    let linear = it.linear(&[1.0, 2.0])?;
    let shorts = Texture::new(&Buffer::<u16>::zeroed(&it.stream, 2)?, ROW, Sampler::default())?;
    let surface = Surface::new(&mut Buffer::<f32>::zeroed(&it.stream, 2)?, ROW)?;
    let cases: [(&str, Arg, i32, FaultKind, &str); 7] = [
        (
            "plane",
            (&linear).into(),
            0,
            FaultKind::BadTexture,
            "`tex2D` needs a 2D texture that gives floats, but was given a linear texture",
        ),
        (
            "plane",
            (&shorts).into(),
            0,
            FaultKind::BadTexture,
            "given a 1D texture that gives 16-bit integers",
        ),
        (
            "bytes",
            (&shorts).into(),
            0,
            FaultKind::BadTexture,
            "needs a 1D texture that gives 8-bit integers",
        ),
        ("plane", TextureRef::default().into(), 0, FaultKind::BadTexture, "a handle that is null"),
        (
            "plane",
            [surface.handle()].into(),
            0,
            FaultKind::BadTexture,
            "but was given a 1D surface",
        ),
        (
            "surface_read",
            (&surface).into(),
            8,
            FaultKind::OutOfBounds,
            "`surf1Dread` is outside its surface, with x = 8",
        ),
        ("surface_read", (&surface).into(), 1, FaultKind::Misaligned, "x = 1 must count bytes"),
    ];
    for (name, object, x, expected, words) in cases {
        let (kind, text) = fault(it.output(name, [object, x.into()]));
        assert!(
            kind == expected && text.contains(words) && text.starts_with("kernels.cu:"),
            "{text}"
        );
    }
    let buffer = Buffer::<f32>::zeroed(&it.stream, 2)?;
    for wrong in [linear.handle().into(), (&surface).into(), Arg::from(&buffer)] {
        let error = it.output("copy", [wrong]).unwrap_err();
        assert!(error.to_string().contains("its type in C++ is `cudaTextureObject_t`"), "{error}");
    }
    Ok(())
}

#[test]
fn what_cuda_rejects_is_an_error() -> Result<()> {
    let stream = Device::open_default()?.default_stream();
    let mut memory = Buffer::<u32>::zeroed(&stream, 1 << 18)?;
    let pitched = |width, height, pitch_bytes| Extent::Pitched { width, height, pitch_bytes };
    for (extent, words) in [
        (Extent::D2 { width: 512, height: 513 }, "it has 262656 texels, but the memory has 262144"),
        (Extent::D1 { width: 1 << 18 }, "past CUDA's limit of 131072"),
        (Extent::D3 { width: usize::MAX, height: 2, depth: 2 }, "past CUDA's limit of 16384"),
        (Extent::Layered1D { width: 4, layers: 0 }, "it is empty"),
        (pitched(10, 2, 48), "a multiple of 32 bytes"),
        (pitched(10, 2, 32), "from the 40 of a row"),
        (pitched(8, 1025, 1024), "it takes 1048608 bytes"),
    ] {
        let error = Texture::new(&memory, extent, Sampler::default()).unwrap_err();
        assert!(
            error.kind() == ErrorKind::InvalidArgument && error.to_string().contains(words),
            "{error}"
        );
    }
    let shifted = memory.slice(1..5).cast::<[u32; 4]>().unwrap();
    let error = Texture::new(shifted, Extent::Linear, Sampler::default()).unwrap_err();
    assert!(error.to_string().contains("a multiple of 16 bytes"), "{error}");
    let error = Surface::new(&mut memory, Extent::Linear).unwrap_err();
    assert!(error.to_string().contains("only an array"), "{error}");
    Ok(())
}
