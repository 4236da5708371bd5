//! Replays the cases of `textures/expected.txt`, which `textures/record.cu` ran under nvcc.

use gpukernel_rt::{
    AddressMode, Arg, Buffer, Device, ErrorKind, Extent, FilterMode, LaunchConfig, Module, Sampler,
    Stream, Surface, Texel, Texture,
};
use half::f16;

use crate::library::Result;

const FEW: usize = 16;
const ALL: usize = 4096;
const ACCESSES: usize = 16;
/// `kernels.cu`'s `FLOAT2` and `FLOAT4`, and CUDA's `cudaChannelFormatKindFloat`.
const FLOAT2: u32 = 1;
const FLOAT4: u32 = 2;
const FLOAT: u32 = 2;

/// One line of the recording.
struct Setting<'a> {
    what: &'a str,
    /// The kernels' `Case`.
    case: [u32; 8],
    kind: u32,
    bits: u32,
    channels: u32,
    pitch: usize,
    sampler: Sampler,
    hashes: Vec<u32>,
}

impl<'a> Setting<'a> {
    fn parse(line: &'a str) -> Result<Self> {
        let (what, rest) = line.split_once(' ').ok_or("an empty case")?;
        let numbers =
            rest.split(' ').map(str::parse).collect::<std::result::Result<Vec<u32>, _>>()?;
        let (&case, rest) = numbers.split_first_chunk::<8>().ok_or("a short case")?;
        let &[kind, bits, channels, pitch, x, y, z, filter, reads, r, g, b, a, ref hashes @ ..] =
            rest
        else {
            return Err("a short case".into());
        };
        let modes =
            [AddressMode::Wrap, AddressMode::Clamp, AddressMode::Mirror, AddressMode::Border];
        let sampler = Sampler::default()
            .address([x, y, z].map(|mode| modes[mode as usize]))
            .filter([FilterMode::Point, FilterMode::Linear][filter as usize])
            .normalized_coords(case[7] != 0)
            .normalized_reads(reads != 0)
            .border([r, g, b, a].map(f32::from_bits));
        Ok(Self {
            what,
            case,
            kind,
            bits,
            channels,
            pitch: pitch as usize,
            sampler,
            hashes: hashes.into(),
        })
    }

    fn sizes(&self) -> [usize; 3] {
        [4, 5, 6].map(|at| self.case[at] as usize)
    }

    fn row(&self) -> usize {
        self.sizes()[0] * (self.bits / 8 * self.channels) as usize
    }

    fn bytes(&self) -> usize {
        let [_, height, depth] = self.sizes();
        self.pitch.max(self.row()) * height * depth
    }

    fn extent(&self) -> Extent {
        let [width, height, depth] = self.sizes();
        match self.case[1] {
            0 => Extent::Linear,
            1 => Extent::D1 { width },
            2 => Extent::D2 { width, height },
            3 => Extent::Pitched { width, height, pitch_bytes: self.pitch },
            4 => Extent::D3 { width, height, depth },
            5 => Extent::Layered1D { width, layers: depth },
            _ => Extent::Layered2D { width, height, layers: depth },
        }
    }
}

struct Replay {
    module: Module,
    stream: Stream,
    /// How many points of each texture are fetched.
    points: usize,
}

/// Returns how many cases ran. With `is_brief`, which is for a simulator, it takes a few points of
/// every seventh case, if that is small.
pub fn check(expected: &str, artifact: &[u8], device: &Device, is_brief: bool) -> Result<usize> {
    let (points, step) = if is_brief { (FEW, 7) } else { (ALL, 1) };
    let replay =
        Replay { module: Module::from_bytes(artifact)?, stream: device.default_stream(), points };
    let (mut count, mut failures) = (0, Vec::new());
    for line in expected.lines().filter(|line| !line.starts_with('#')).step_by(step) {
        let setting = Setting::parse(line)?;
        if !is_brief || setting.bytes() <= 512 {
            count += 1;
            failures.extend(replay.run(&setting).err().map(|error| format!("{line}: {error}")));
        }
    }
    match failures.len() {
        0 if count == 0 => Err("the recording has no case".into()),
        0 => Ok(count),
        wrong => {
            Err(format!("{wrong} of {count} cases fail:\n{}", failures[..wrong.min(20)].join("\n"))
                .into())
        }
    }
}

impl Replay {
    fn run(&self, setting: &Setting) -> Result<()> {
        macro_rules! by_channels {
            ($channel:ty) => {
                match setting.channels {
                    1 => self.run_as::<$channel>(setting),
                    2 => self.run_as::<[$channel; 2]>(setting),
                    _ => self.run_as::<[$channel; 4]>(setting),
                }
            };
        }
        match (setting.kind, setting.bits) {
            (0, 8) => by_channels!(i8),
            (0, 16) => by_channels!(i16),
            (0, _) => by_channels!(i32),
            (1, 8) => by_channels!(u8),
            (1, 16) => by_channels!(u16),
            (1, _) => by_channels!(u32),
            (_, 16) => by_channels!(f16),
            _ => by_channels!(f32),
        }
    }

    fn run_as<T: Texel>(&self, setting: &Setting) -> Result<()> {
        let mut memory = self.fill(setting)?;
        let mut bytes = memory.slice_mut(..).cast::<u8>().ok_or("words are bytes")?;
        let texels = bytes.slice_mut(..setting.bytes()).cast::<T>().ok_or("no whole texels")?;
        match setting.what {
            "surface" => {
                let surface = Surface::new(texels, setting.extent())?;
                self.access(setting, || Arg::from(&surface), &memory)
            }
            "texture" => {
                let texture = Texture::new(texels, setting.extent(), setting.sampler)?;
                let kernel = if setting.case[3] <= FLOAT4 { "floats" } else { "integers" };
                self.fetch(setting, kernel, Arg::from(&texture))?;
                if setting.case[3] == FLOAT2 {
                    let stored = Buffer::from_slice(&self.stream, &[texture.handle()])?;
                    self.fetch(setting, "stored", Arg::from(&stored))?;
                }
                Ok(())
            }
            _ => match Texture::new(texels, setting.extent(), setting.sampler) {
                Err(error) if error.kind() == ErrorKind::InvalidArgument => Ok(()),
                outcome => Err(format!("CUDA rejects it, but it gives {outcome:?}").into()),
            },
        }
    }

    fn launch(&self, kernel: &str, config: LaunchConfig, args: &[Arg]) -> Result<()> {
        // SAFETY: each kernel keeps within the sizes that it is given.
        Ok(unsafe { self.module.kernel(kernel)?.launch(&self.stream, config, args) }?)
    }

    fn fill(&self, setting: &Setting) -> Result<Buffer<u32>> {
        let words = setting.bytes().div_ceil(4);
        let mut memory = Buffer::zeroed(&self.stream, words)?;
        let texels: i32 = match (setting.kind, setting.bits) {
            (FLOAT, 32) => 1,
            (FLOAT, _) => 2,
            _ => 0,
        };
        let args =
            [setting.case[0].into(), texels.into(), Arg::from(&mut memory), (words as i32).into()];
        self.launch("fill", LaunchConfig::new(words.div_ceil(FEW) as u32, FEW as u32), &args)?;
        drop(args);
        Ok(memory)
    }

    fn fetch(&self, setting: &Setting, kernel: &str, texture: Arg) -> Result<()> {
        let mut out = Buffer::<u32>::zeroed(&self.stream, 4 * self.points)?;
        let config = LaunchConfig::new((self.points / FEW) as u32, FEW as u32);
        self.launch(kernel, config, &[texture, setting.case.into(), Arg::from(&mut out)])?;
        self.compare(&out, setting.hashes[usize::from(self.points == ALL)], kernel)
    }

    fn access<'a>(
        &self,
        setting: &Setting,
        surface: impl Fn() -> Arg<'a>,
        memory: &Buffer<u32>,
    ) -> Result<()> {
        let mut out = Buffer::<u32>::zeroed(&self.stream, 4 * ACCESSES)?;
        for reads in [0, 1] {
            let [row, reads, count] = [setting.row() as i32, reads, ACCESSES as i32].map(Arg::from);
            let args = [surface(), setting.case.into(), row, reads, count, Arg::from(&mut out)];
            self.launch("surfaces", LaunchConfig::new(1, 1), &args)?;
        }
        self.compare(memory, setting.hashes[1], "writes")?;
        self.compare(&out, setting.hashes[0], "reads")
    }

    fn compare(&self, got: &Buffer<u32>, want: u32, what: &str) -> Result<()> {
        let mut hash = 0u32;
        for word in got.to_vec(&self.stream)? {
            hash = mix(hash.wrapping_add(word).wrapping_add(1));
        }
        if hash == want {
            Ok(())
        } else {
            Err(format!("the results of `{what}` differ from nvcc's").into())
        }
    }
}

/// As in `kernels.cu`.
fn mix(x: u32) -> u32 {
    let x = (x ^ x >> 16).wrapping_mul(0x7feb_352d);
    let x = (x ^ x >> 15).wrapping_mul(0x846c_a68b);
    x ^ x >> 16
}
