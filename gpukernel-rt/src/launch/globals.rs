//! The memory behind variables: made on a device at first use, and then kept.

use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use gpukernel_abi::convention::MOST_CONSTANT_BYTES;
use gpukernel_abi::{Artifact, Compressed, DriverArg, Program, Variable};
use opencl3::kernel::Kernel as ClKernel;

use super::build::Recipe;
use crate::driver::{self, During, NdRange};
use crate::error::{Error, Result};
use crate::memory::{Allocation, Mirror};
use crate::profile;
use crate::queue::{Queue, SharedAllocation};
use crate::util::lock;

/// The variables of the modules that share them.
#[derive(Default)]
pub(crate) struct Globals {
    known: Mutex<BTreeMap<Key, Vec<Version>>>,
    /// By device, a queue of each on which a kernel may reach them through stored pointers.
    followed: Mutex<BTreeMap<usize, Queue>>,
    /// The memory under their buffers, where kernels must be told of it. It is dropped after them.
    declared: Mutex<Vec<SharedAllocation>>,
}

/// The driver keeps a queued kernel's arguments alive, but not what their pointers lead to.
impl Drop for Globals {
    fn drop(&mut self) {
        if lock(&self.followed).values().try_for_each(|queue| queue.finish_all()).is_err() {
            // The memory may still be in use.
            std::mem::forget(std::mem::take(&mut *lock(&self.known)));
        }
    }
}

/// The device, the symbol and the size.
type Key = (usize, String, u64);

/// One symbol may have several initial values: under other options, or because the compiler's own
/// names for constant data mean other data in another selection.
struct Version {
    initial: Compressed,
    memory: Arc<Allocation>,
}

/// The memory of the version that starts as `variable` does.
fn find(versions: &mut Vec<Version>, variable: &Variable) -> Result<Option<Arc<Allocation>>> {
    if let Some(same) = versions.iter().find(|it| it.initial == variable.initial) {
        return Ok(Some(Arc::clone(&same.memory)));
    }
    // Another release may have compressed the same value differently.
    for index in 0..versions.len() {
        if versions[index].initial.unpack()? == variable.initial.unpack()? {
            let memory = Arc::clone(&versions[index].memory);
            versions
                .push(Version { initial: variable.initial.clone(), memory: Arc::clone(&memory) });
            return Ok(Some(memory));
        }
    }
    Ok(None)
}

impl Globals {
    /// By index, the variables that a program can reach.
    pub(super) fn reached_by(
        &self,
        artifact: &Artifact,
        program: &Program,
        queue: Queue,
    ) -> Result<Vec<Option<Arc<Allocation>>>> {
        if program.needs.indirect_access && !artifact.variables.is_empty() {
            lock(&self.followed).insert(queue.context.index, queue);
        }
        let mut reached = vec![None; artifact.variables.len()];
        for (index, slot) in reached.iter_mut().enumerate() {
            let names = |arg: &DriverArg| matches!(*arg, DriverArg::Variable(named, _) if named as usize == index);
            if program.needs.indirect_access || program.args.iter().any(names) {
                *slot = Some(self.storage(artifact, index, queue)?);
            }
        }
        Ok(reached)
    }

    /// A variable's memory on the queue's device. The first call there initialises it and whatever
    /// it points to, and nothing is shared until all of that has worked.
    pub(super) fn storage(
        &self,
        artifact: &Artifact,
        index: usize,
        queue: Queue,
    ) -> Result<Arc<Allocation>> {
        let variables = &artifact.variables;
        let key =
            |variable: &Variable| (queue.context.index, variable.symbol.clone(), variable.size);
        driver::fork::check()?;
        let _ours = profile::pause();
        let mut known = lock(&self.known);
        let (mut reached, mut created) = (BTreeMap::new(), Vec::new());
        let mut pending = vec![index];
        while let Some(next) = pending.pop() {
            let (Entry::Vacant(slot), variable) = (reached.entry(next), &variables[next]) else {
                continue;
            };
            if let Some(existing) = find(known.entry(key(variable)).or_default(), variable)? {
                slot.insert(existing);
            } else {
                slot.insert(Arc::new(self.initialise(variable, queue)?));
                created.push(next);
                pending.extend(variable.relocations.iter().map(|to| to.target as usize));
            }
        }

        let mut relocations = (created.iter())
            .flat_map(|index| variables[*index].relocations.iter().map(move |to| (index, to)))
            .peekable();
        if relocations.peek().is_some() {
            let built = RELOCATE.build(queue.context)?;
            for (index, relocation) in relocations {
                let target = &reached[&(relocation.target as usize)];
                relocate(&built.kernel, queue, &reached[index], relocation.offset, target)?;
            }
            if let Some(unsaved) = built.unsaved {
                queue.begin()?.afterwards(|| unsaved.save());
            }
        }
        for index in created {
            let (variable, memory) = (&variables[index], Arc::clone(&reached[&index]));
            let version = Version { initial: variable.initial.clone(), memory };
            known.entry(key(variable)).or_default().push(version);
        }
        Ok(Arc::clone(&reached[&index]))
    }

    fn initialise(&self, variable: &Variable, queue: Queue) -> Result<Allocation> {
        let mut initial = variable.initial.unpack()?;
        if initial.len() as u64 > variable.size {
            return Err(Error::Artifact(format!(
                "the artifact is corrupt: the initial value of `{}` is larger than the variable",
                variable.symbol
            )));
        }
        let (mut allocation, under) = SharedAllocation::reachable(queue, variable.size as usize)?;
        lock(&self.declared).extend(under);
        allocation.is_variable = true;
        allocation.padded_span().zero(queue)?;
        let start = allocation.span().slice::<u8>(..initial.len());
        // SAFETY: `initial` has the size of `start`.
        unsafe { start.write(queue, initial.as_ptr()) }?;
        // A driver that folds zeros wrongly would do so with those of the contents.
        let may_be_told =
            variable.size <= MOST_CONSTANT_BYTES && !queue.context.info.driver.folds_zeros;
        if variable.constant && may_be_told {
            initial.resize(allocation.padded_span().size, 0);
            allocation.span().region().record().mirror = Some(Box::new(Mirror::new(initial)));
        }
        Ok(allocation)
    }
}

pub(super) const RELOCATE: Recipe<'static> = Recipe {
    name: "relocate",
    source: include_str!("relocate.cl"),
    options: "",
    entry: "relocate",
    one_work_item: true,
};

/// Only a kernel can learn the device address of a buffer.
pub(super) fn relocate(
    kernel: &ClKernel,
    queue: Queue,
    variable: &Allocation,
    offset: u64,
    target: &Allocation,
) -> Result<()> {
    let one = NdRange { offset: [0; 3], global: [1; 3], local: [1; 3] };
    let mut command = queue.begin()?;
    drop(command.order(&variable.span().region(), true)?);
    drop(command.order(&target.span().region(), false)?);
    target.is_exposed.store(true, Ordering::Relaxed);
    // SAFETY: these are the kernel's parameters, and a valid artifact's offset is in its variable.
    unsafe {
        (kernel.set_arg(0, &variable.handle()))
            .and_then(|()| kernel.set_arg(1, &offset))
            .and_then(|()| kernel.set_arg(2, &target.handle()))
            .during("clSetKernelArg")?;
        driver::enqueue_kernel(command.handle, kernel.get(), &one, false)
            .during("clEnqueueNDRangeKernel")?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::Context;
    use crate::memory::SharedMemory;
    use crate::queue::Lease;

    #[test]
    fn a_variable_is_among_the_memory_that_kernels_are_told_of() {
        let real = &Context::all().unwrap()[0];
        let lease = Lease::open(real).unwrap();
        let (memory, buffer) = SharedAllocation::under_buffer(lease.0, 10).unwrap();
        let (address, shared) = (memory.address(), SharedMemory::of(real));
        assert!(shared.map().unwrap().addresses().contains(&address));
        let what = cl3::memory::CL_MEM_HOST_PTR;
        let storage = cl3::memory::get_mem_object_info(buffer.handle(), what).unwrap();
        assert_eq!(storage.to_ptr() as usize, address.0);
        drop((buffer, memory));
        assert!(!shared.map().unwrap().addresses().contains(&address));
    }
}
