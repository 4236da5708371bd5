#![deny(warnings)]

mod by_name;
mod declared;
mod devices;
mod memory;
mod traits;

use gpukernel_rt::{Device, Result};

fn main() -> Result<()> {
    let stream = Device::open_default()?.default_stream();
    traits::check();
    devices::run(&stream)?;
    memory::run(&stream)?;
    declared::run(&stream)?;
    by_name::run(&stream)?;
    println!("the first release's items work");
    Ok(())
}
