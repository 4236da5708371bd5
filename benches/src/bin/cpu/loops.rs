//! The plain loops of `kernels/cpu/loops.cpp`, built for this machine and loaded.

use std::fs;
use std::process::Command;

use gpukernel_benches::suite::arguments::Arguments;
use gpukernel_benches::{Result, run};
use gpukernel_rt::Dim3;
use libloading::Library;

pub const FLAGS: [&str; 4] = ["-O3", "-march=native", "-ffast-math", "-fopenmp"];

const SOURCES: [(&str, &str); 2] = [
    ("loops.cpp", include_str!("../../../kernels/cpu/loops.cpp")),
    ("peer.h", include_str!("../../../kernels/cpu/peer.h")),
];

/// The library stays loaded, since OpenMP's threads may outlive any owner.
pub struct Loops {
    library: &'static Library,
    threads: i32,
}

impl Loops {
    pub fn build(threads: u32) -> Result<Self> {
        let scratch = tempfile::tempdir()?;
        for (name, text) in SOURCES {
            fs::write(scratch.path().join(name), text)?;
        }
        let gxx = |arguments: &[&[&str]]| {
            run(Command::new("g++").args(arguments.concat()).current_dir(&scratch))
        };
        gxx(&[&FLAGS, &["-std=c++17", "-fPIC", "-c", "loops.cpp"]])?;
        // Linked with `-ffast-math`, it would make the whole process flush denormals.
        gxx(&[&["-shared", "-fopenmp", "loops.o", "-o", "loops.so"]])?;
        // SAFETY: the library has no constructors of its own.
        let library = unsafe { Library::new(scratch.path().join("loops.so")) }?;
        Ok(Self { library: Box::leak(Box::new(library)), threads: threads as i32 })
    }

    /// Does the job of a kernel's launch `count` times.
    pub fn run(&self, kernel: &str, grid: Dim3, count: u32, arguments: &Arguments) -> Result<()> {
        type Peer = unsafe extern "C" fn(u32, u32, *const *const u8);
        let bytes = Vec::from_iter(arguments.iter().map(|it| it.for_peer()));
        let pointers = Vec::from_iter(bytes.iter().map(Vec::as_ptr));
        // SAFETY: these are the types in `peer.h`, and a case's arguments fit its kernel's peer.
        unsafe {
            self.library.get::<unsafe extern "C" fn(i32)>(b"start_threads")?(self.threads);
            let peer = self.library.get::<Peer>(format!("peer_{kernel}").as_bytes())?;
            (0..count).for_each(|_| peer(grid.x, grid.y, pointers.as_ptr()));
        }
        Ok(())
    }

    /// Ends OpenMP's threads. The next run starts them again.
    pub fn end_threads(&self) -> Result<()> {
        // SAFETY: this is its type in `peer.h`.
        unsafe { self.library.get::<unsafe extern "C" fn()>(b"end_threads")?() };
        Ok(())
    }
}
