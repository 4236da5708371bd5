//! A launch: each pointer among the arguments becomes the memory that it leads to.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use gpukernel_abi::convention::header;
use gpukernel_abi::{Access, DriverArg, PointerSlot};
use gpukernel_rt::__private::raw::{self, Memory, Packer, Way};
use gpukernel_rt::LaunchConfig;
use smallvec::SmallVec;

use super::addresses::{self, Backing};
use super::error::{Code, Error, Result};
use super::function::{Arguments, Function};
use super::lane::Lane;
use super::memory::SHARED_COUNT;
use super::module::Instance;
use super::texture::Texture;
use super::visits::Visits;

/// What a pointer slot leads to.
struct Target {
    slot: usize,
    memory: Arc<Memory>,
    size: usize,
    offset: isize,
}

/// Whether the launch may take longer than the kernel does.
fn is_small(config: &LaunchConfig) -> bool {
    let LaunchConfig { grid, block, .. } = config;
    let sizes = [grid.x, grid.y, grid.z, block.x, block.y, block.z];
    sizes.into_iter().fold(1, u32::saturating_mul) <= 1 << 14
}

impl Function {
    /// The configuration has been checked.
    pub(super) fn run(
        &self,
        lane: &Lane,
        config: LaunchConfig,
        arguments: Arguments<'_>,
    ) -> Result<()> {
        let (stream, device, layout) = (lane.ready()?, lane.device, &self.kernel().layout);
        if device.fault() != Code::SUCCESS {
            return Ok(());
        }
        let mut block = SmallVec::<[u8; 512]>::from_elem(0, layout.size as usize);
        self.pack(arguments, &mut block)?;
        let (instance, mut visits) = (self.module.instance(device), Visits::default());
        self.visit_unnamed(lane, &instance, &mut visits)?;

        let mut targets = SmallVec::<[Target; 8]>::new();
        // CUDA's programs order their own streams, and Rust's leave that to the runtime.
        let is_shared_with_rust = device.is_shared_with_rust.load(Ordering::Relaxed);
        for (slot, declared) in self.pointers().enumerate() {
            let bytes = &mut block[declared.offset as usize..][..8];
            let address = u64::from_ne_bytes(bytes.try_into().expect("it has 8 bytes"));
            bytes.fill(0);
            if address == 0 || declared.access == Access::Unused {
                continue;
            }
            let region = addresses::find_near(address)
                .filter(|region| !region.is_on_device() || region.device == device.ordinal);
            let Some(region) = region else {
                let error = self.stray(declared, address);
                if declared.length_offset.is_some() {
                    // A checked kernel fails only if it follows the pointer, which leads to no bytes.
                    let memory = Arc::new(Memory::new(stream, 1)?);
                    let offset = address.wrapping_sub(memory.address().unwrap_or(0)) as isize;
                    targets.push(Target { slot, memory, size: 0, offset });
                    continue;
                } else if is_shared_with_rust {
                    return Err(error);
                }
                // As in CUDA, it is the next wait that fails.
                device.fail(&error);
                return Ok(());
            };
            let memory = match &region.backing {
                Backing::Device(memory, _) => Arc::clone(memory),
                _ => visits.add(lane, &region, declared.access == Access::Write)?,
            };
            let offset = address.wrapping_sub(region.start) as isize;
            targets.push(Target { slot, memory, size: region.size, offset });
        }

        if self.traits().may_report {
            lane.may_report.store(true, Ordering::Relaxed);
        }
        // Freeing any memory but a visit's waits for the kernels before it.
        let may_go_by_address = visits.is_empty() && is_small(&config);
        let way = |slot: usize, size: usize| match is_shared_with_rust {
            true => Way::Ordered,
            false if may_go_by_address && size > 0 && layout.pointers[slot].only_followed => {
                Way::ByAddress
            }
            false => Way::Unordered,
        };
        let pack = |packer: &mut Packer| {
            packer.value(header::SIZE, &block[header::SIZE as usize..]);
            for Target { slot, memory, size, offset } in &targets {
                let object = memory.bytes().part(0, *size);
                raw::set_pointer(packer, *slot, object, *offset, way(*slot, *size));
            }
        };
        let (module, constants) = (&instance.inner, &self.traits().specialized);
        // SAFETY: every pointer is cleared or set to memory that `targets` holds. That the kernel is
        // sound with them is for the program to see to, as in CUDA.
        let launch =
            || Ok(unsafe { raw::launch(module, self.index, stream, config, constants, pack) }?);
        if visits.is_empty() { launch() } else { visits.around(lane, launch) }
    }

    /// The slots of the parameters' own pointers. Those of textures follow, and are the runtime's.
    fn pointers(&self) -> impl Iterator<Item = &PointerSlot> {
        let end = self.parameters().last().map_or(0, |(offset, size)| offset + size);
        self.kernel().layout.pointers.iter().take_while(move |slot| (slot.offset as usize) < end)
    }

    /// Adds what the kernel can reach without being given it.
    fn visit_unnamed(&self, lane: &Lane, instance: &Instance, visits: &mut Visits) -> Result<()> {
        let follows_pointers = self.traits().follows_pointers;
        for (index, shadow) in &self.module.shadows {
            let mut args = self.kernel().programs.iter().flat_map(|program| &program.args);
            let names = |arg: &DriverArg| matches!(*arg, DriverArg::Variable(at, _) if at as usize == *index);
            if follows_pointers || args.any(names) {
                let memory = Memory::variable(&instance.inner, *index, &lane.inner)?;
                visits.mirror(shadow.region(), memory.into(), true);
            }
        }
        let layout = &self.kernel().layout;
        if !layout.textures.is_empty() || layout.texture_table.is_some() {
            Texture::visit_all(lane.device, visits);
        }
        if !follows_pointers {
            return Ok(());
        }
        let obstacle = if !lane.device.inner.limits().svm {
            Some(
                "has no shared virtual memory; pass them as parameters or their members, and index no array of them with a variable",
            )
        } else {
            (lane.device.unreachable_loans.load(Ordering::Relaxed) > 0).then_some(
                "cannot reach a Buffer that way, and C has been lent one; use an SvmBuffer",
            )
        };
        if let Some(obstacle) = obstacle {
            return Err(Code::NOT_SUPPORTED.because(format_args!(
                "kernel `{}` follows pointers that it reads from memory or makes from integers, but \
                 {} {obstacle}",
                self.kernel().signature.name,
                lane.device.name()
            )));
        }
        if SHARED_COUNT.load(Ordering::Relaxed) > 0 {
            for region in addresses::all(|region| {
                matches!(region.backing, Backing::Shared(_)) && region.device == lane.device.ordinal
            }) {
                visits.add(lane, &region, true)?;
            }
        }
        Ok(())
    }

    fn stray(&self, declared: &PointerSlot, address: u64) -> Error {
        Code::ILLEGAL_ADDRESS.because(format_args!(
            "kernel `{}` was not run: `{}` is {address:#x}, which is in no allocation of its device; \
             it may be the host's, freed, or never set",
            self.kernel().signature.name,
            declared.path
        ))
    }
}
