//! A generator: many states in device memory, which make its numbers in turn.

use std::sync::{Arc, LazyLock};

use gpukernel_rt::{LaunchConfig, kernel};

use crate::model::memory::{self, Reservation};
use crate::model::{Arguments, Code, Copy, Device, Module, Result, Stream, args};

#[kernel(source = "kernels/random.cu")]
mod kernels {}

/// The kernels' `state_bytes`.
const STATE_BYTES: usize = 64;
const BLOCK: u32 = 64;

static MODULE: LazyLock<Arc<Module>> = LazyLock::new(|| Module::of(&kernels::module()));

#[derive(Clone, Copy, PartialEq)]
pub enum Algorithm {
    Xorwow,
    Mrg32k3a,
    Philox,
}

/// One kind of number.
pub struct Numbers<'a> {
    /// The end of its kernels' names.
    pub name: &'a str,
    pub bytes: usize,
    pub comes_in_pairs: bool,
    /// The kernels' last arguments.
    pub parameters: &'a [&'a [u8]],
}

pub struct Generator {
    pub algorithm: Algorithm,
    /// Its numbers go to the host's memory.
    pub is_host: bool,
    pub stream: usize,
    pub seed: u64,
    /// Where the next seeding starts. Calls move it on as cuRAND's do, so a new seed starts there.
    pub offset: u64,
    pub is_legacy: bool,
    /// Where the next call starts, counted as offsets are. None until the states are seeded.
    pub position: Option<u64>,
    states: Option<Scratch>,
}

/// Device memory that the library owns.
struct Scratch(Reservation);

impl Scratch {
    fn new(device: &'static Device, size: usize) -> Result<Self> {
        let memory = Reservation::new(device, size)?;
        memory.open().map(|()| Self(memory))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl Generator {
    pub fn new(algorithm: Algorithm, is_host: bool) -> Self {
        let (position, states) = (None, None);
        Self {
            algorithm,
            is_host,
            stream: 0,
            seed: 0,
            offset: 0,
            is_legacy: false,
            position,
            states,
        }
    }

    /// The start of its kernels' names, how many states it has, and how far the position moves
    /// for each one's turn.
    fn shape(&self) -> (&'static str, u32, u64) {
        match self.algorithm {
            Algorithm::Xorwow => ("xorwow", 4096, 1),
            Algorithm::Mrg32k3a => ("mrg32k3a", if self.is_legacy { 4096 } else { 81920 }, 1),
            Algorithm::Philox => ("philox", 65536, 4),
        }
    }

    fn launch(&self, stream: &Stream, name: &str, arguments: Arguments<'_>) -> Result<()> {
        let (algorithm, states, _) = self.shape();
        let function = MODULE.function(&format!("{algorithm}_{name}"))?;
        stream.launch(&function, LaunchConfig::new(states / BLOCK, BLOCK), arguments)
    }

    fn seed_states(&self, stream: &Stream, address: u64) -> Result<()> {
        let (_, count, step) = self.shape();
        let (turns, count) = (self.offset / step, u64::from(count));
        let (rounds, first) = (turns / count, (turns % count) as u32);
        self.launch(stream, "seed", args![address, self.seed, rounds, first])
    }

    /// Seeds the states if need be. Returns their address, and the position.
    pub fn prepare(&mut self, stream: &Stream) -> Result<(u64, u64)> {
        let size = self.shape().1 as usize * STATE_BYTES;
        // A reset of the device frees them.
        let states = self.states.as_ref().filter(|it| it.0.is_open() && it.0.size >= size);
        let address = match states.map(|states| states.0.start) {
            Some(address) if self.position.is_some() => address,
            Some(address) => self.seed_states(stream, address).map(|()| address)?,
            None => {
                let states = Scratch::new(stream.device(), size)?;
                // A capture would put off the first seeding, and repeat it at every launch.
                let aside = stream.front()?.map(|_| Stream::aside(stream.device())).transpose()?;
                self.seed_states(aside.as_deref().unwrap_or(stream), states.0.start)?;
                aside.map(|aside| aside.synchronize()).transpose()?;
                self.position = None;
                self.states.insert(states).0.start
            }
        };
        Ok((address, *self.position.get_or_insert(self.offset)))
    }

    pub fn generate(&mut self, out: u64, count: usize, numbers: &Numbers<'_>) -> Result<()> {
        let stream = Stream::find(self.stream)?;
        let size = count.checked_mul(numbers.bytes).ok_or(Code::INVALID_VALUE)?;
        if count == 0 {
            return Ok(());
        } else if !self.is_host {
            Code::INVALID_VALUE.unless(out.is_multiple_of(numbers.bytes as u64))?;
            memory::check_range(out, size)?;
            return self.fill(&stream, out, count, numbers);
        }
        Code::INVALID_VALUE.unless(out != 0)?;
        let between = Scratch::new(Device::usable()?, size)?;
        self.fill(&stream, between.0.start, count, numbers)?;
        stream.copy_and_wait(Copy::plain(out, between.0.start, size))
    }

    fn fill(
        &mut self,
        stream: &Stream,
        out: u64,
        count: usize,
        numbers: &Numbers<'_>,
    ) -> Result<()> {
        let ((_, states, step), (address, position)) = (self.shape(), self.prepare(stream)?);
        let (first, skipped) = (position / step % u64::from(states), position % step);
        let [address, out, length] = [address, out, count as u64].map(u64::to_ne_bytes);
        let [first, skip] = [first, skipped].map(|it| (it as u32).to_ne_bytes());
        let values = [&[&address[..], &first, &skip, &out, &length], numbers.parameters].concat();
        self.launch(stream, numbers.name, Arguments::Values(&values))?;
        let moved = if self.is_paired(numbers) { count / 2 } else { count } as u64;
        self.position = Some(position.wrapping_add(moved));
        self.offset = self.offset.wrapping_add((skipped + moved) / step);
        Ok(())
    }

    /// Whether a state's turn makes two of these numbers, and a call needs an even count.
    pub fn is_paired(&self, numbers: &Numbers<'_>) -> bool {
        numbers.comes_in_pairs && self.algorithm != Algorithm::Philox
    }
}
