//! Replays the recording of textures and surfaces on the default device.
//!
//! usage: run-textures tests/textures/expected.txt target/tmp/textures.gpk [--brief]

use std::process::ExitCode;
use std::{env, fs};

use gpukernel_rt::Device;
use gpukernel_tests::library::Result;
use gpukernel_tests::textures;

fn main() -> ExitCode {
    run().inspect_err(|error| println!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [expected, artifact, flags @ ..] = &arguments[..] else {
        return Err("usage: run-textures EXPECTED ARTIFACT [--brief]".into());
    };
    let (expected, artifact) = (fs::read_to_string(expected)?, fs::read(artifact)?);
    let device = Device::open_default()?;
    let count = textures::check(&expected, &artifact, &device, flags == ["--brief"])?;
    println!("{count} cases match nvcc on {}", device.name());
    Ok(())
}
