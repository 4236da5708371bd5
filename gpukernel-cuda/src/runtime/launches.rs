//! Every form of launch.

use std::cell::Cell;
use std::ffi::{c_uint, c_void};

use gpukernel_rt::LaunchConfig;

use super::last_error::call;
use super::per_thread::per_thread;
use super::registry;
use crate::ffi::{CDim3, In, LaunchAttribute, Out};
use crate::model::{Code, Function, Result, Stream};

type Parameters = *const *const c_void;

/// What `<<<>>>` holds, and the start of `cudaLaunchConfig_t`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Shape {
    grid: CDim3,
    block: CDim3,
    shared: usize,
    stream: usize,
}

#[repr(C)]
struct Extended {
    shape: Shape,
    attributes: In<LaunchAttribute>,
    count: c_uint,
}

/// How deep launches may nest in the arguments of others.
const MOST_PUSHED: usize = 16;

thread_local! {
    // Without a destructor, so that other destructors can launch.
    static PUSHED: [Cell<Option<Shape>>; MOST_PUSHED] = const { [const { Cell::new(None) }; MOST_PUSHED] };
}

fn launch(stub: usize, shape: Shape, parameters: Parameters, is_cooperative: bool) -> Result<()> {
    let (function, stream) = (registry::function(stub)?, Stream::find(shape.stream)?);
    let shared = u32::try_from(shape.shared).map_err(|_| Code::INVALID_VALUE)?;
    let config = LaunchConfig::new(shape.grid, shape.block).shared_bytes(shared);
    if is_cooperative {
        Function::check_cooperative(&config)?;
    }
    // SAFETY: C passes the address of each parameter.
    stream.launch(&function, config, unsafe { function.addresses(parameters) }?)
}

#[unsafe(no_mangle)]
extern "C" fn __cudaPushCallConfiguration(
    grid: CDim3,
    block: CDim3,
    shared: usize,
    stream: usize,
) -> Code {
    let push = |pushed: &[Cell<Option<Shape>>; MOST_PUSHED]| {
        let free = pushed.iter().find(|place| place.get().is_none()).ok_or(Code::OUT_OF_MEMORY)?;
        free.set(Some(Shape { grid, block, shared, stream }));
        Ok(())
    };
    call(|| PUSHED.with(push))
}

#[unsafe(no_mangle)]
extern "C" fn __cudaPopCallConfiguration(
    grid: Out<CDim3>,
    block: Out<CDim3>,
    shared: Out<usize>,
    stream: Out<usize>,
) -> Code {
    let last =
        PUSHED.with(|pushed| pushed.iter().take_while(|it| it.get().is_some()).last()?.take());
    // The stub goes on regardless, so a missing configuration must be one that fails.
    let none = Shape { grid: CDim3::default(), block: CDim3::default(), shared: 0, stream: 0 };
    let shape = last.unwrap_or(none);
    grid.offer(shape.grid);
    block.offer(shape.block);
    shared.offer(shape.shared);
    stream.offer(shape.stream);
    call(|| Code::MISSING_CONFIGURATION.unless(last.is_some()))
}

#[unsafe(no_mangle)]
extern "C" fn cudaLaunchKernel(
    stub: usize,
    grid: CDim3,
    block: CDim3,
    parameters: Parameters,
    shared: usize,
    stream: usize,
) -> Code {
    call(|| launch(stub, Shape { grid, block, shared, stream }, parameters, false))
}

#[unsafe(no_mangle)]
extern "C" fn cudaLaunchCooperativeKernel(
    stub: usize,
    grid: CDim3,
    block: CDim3,
    parameters: Parameters,
    shared: usize,
    stream: usize,
) -> Code {
    call(|| launch(stub, Shape { grid, block, shared, stream }, parameters, true))
}

#[unsafe(no_mangle)]
extern "C" fn cudaLaunchKernelExC(
    config: In<Extended>,
    stub: usize,
    parameters: Parameters,
) -> Code {
    call(|| {
        let Extended { shape, attributes, count } = config.get()?;
        let is_cooperative = LaunchAttribute::read_all(attributes.slice(*count as usize)?)?;
        launch(stub, *shape, parameters, is_cooperative)
    })
}

per_thread! {
    cudaLaunchKernel(stub: usize, grid: CDim3, block: CDim3, parameters: Parameters, shared: usize, stream: usize);
    cudaLaunchCooperativeKernel(stub: usize, grid: CDim3, block: CDim3, parameters: Parameters, shared: usize, stream: usize);
    cudaLaunchKernelExC(config: In<Extended>, stub: usize, parameters: Parameters);
}
