//! The device address of a buffer, which only a kernel can learn.

use std::ptr::null;
use std::sync::Mutex;

use cl3::types::CL_BLOCKING;
use opencl3::command_queue::CommandQueue;
use opencl3::kernel::Kernel as ClKernel;

use super::build::Recipe;
use crate::device::{Context, PerDevice};
use crate::driver::fork::ParentOwned;
use crate::driver::{self, ClEvent, During, NdRange};
use crate::error::Result;
use crate::memory::Allocation;
use crate::util::lock;

const LOCATE: Recipe<'static> = Recipe {
    name: "locate",
    source: include_str!("locate.cl"),
    options: "",
    entry: "locate",
    one_work_item: true,
};

struct Locator {
    kernel: ParentOwned<ClKernel>,
    /// Its own, so that it waits for no stream.
    queue: ParentOwned<CommandQueue>,
    answer: Allocation,
}

pub(crate) fn address_of(buffer: &Allocation) -> Result<u64> {
    static LOCATORS: PerDevice<Mutex<Option<Locator>>> = PerDevice::new();
    driver::fork::check()?;
    if let Some(&address) = buffer.address.get() {
        return Ok(address);
    }
    let address = match &mut *lock(LOCATORS.get(buffer.context)) {
        Some(locator) => locator.ask(buffer),
        none => none.insert(Locator::new(buffer.context)?).ask(buffer),
    }?;
    Ok(*buffer.address.get_or_init(|| address))
}

impl Locator {
    fn new(context: &'static Context) -> Result<Self> {
        let built = LOCATE.build(context)?;
        built.unsaved.into_iter().for_each(|unsaved| unsaved.save());
        // The OpenCL 1.2 call works on every driver.
        #[allow(deprecated)]
        let queue =
            CommandQueue::create_default(context.handle()?, 0).during("clCreateCommandQueue")?;
        let (kernel, queue) = (ParentOwned::new(built.kernel), ParentOwned::new(queue));
        Ok(Self { kernel, queue, answer: Allocation::new(context, size_of::<u64>())? })
    }

    fn ask(&self, buffer: &Allocation) -> Result<u64> {
        let one = NdRange { offset: [0; 3], global: [1; 3], local: [1; 3] };
        let (queue, answer, mut address) = (self.queue.get(), self.answer.handle(), 0u64);
        let to = (&raw mut address).cast();
        // SAFETY: these are the kernel's parameters, and the read ends before `address` is used.
        unsafe {
            (self.kernel.set_arg(0, &answer))
                .and_then(|()| self.kernel.set_arg(1, &buffer.handle()))
                .during("clSetKernelArg")?;
            driver::enqueue_kernel(queue, self.kernel.get(), &one, false)
                .during("clEnqueueNDRangeKernel")?;
            let read = cl3::command_queue::enqueue_read_buffer;
            let event = read(queue, answer, CL_BLOCKING, 0, size_of::<u64>(), to, 0, null());
            drop(ClEvent::own(event.during("clEnqueueReadBuffer")?));
        }
        Ok(address)
    }
}
