//! A loaded image, and its variables on each device.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use gpukernel_abi::image::Image;
use gpukernel_abi::{Artifact, DriverArg, Kernel};
use gpukernel_rt as rt;
use rt::__private::raw::{self, Memory};

use super::addresses::Region;
use super::device::Device;
use super::error::{Code, Result, lock};
use super::lane::Lane;
use super::memory::Loan;

pub(crate) struct Module {
    pub artifact: Artifact,
    pub arch: u32,
    by_symbol: HashMap<String, usize>,
    /// For each kernel.
    pub(super) traits: Vec<Traits>,
    /// By ordinal.
    instances: Mutex<BTreeMap<usize, Arc<Instance>>>,
    /// The host's copies of the managed variables, with their indices.
    pub(super) shadows: Vec<(usize, Loan)>,
    /// Whether its first use on a device builds all of its kernels.
    is_eager: bool,
}

/// What launches need to know of a kernel, and what programs have set.
pub(super) struct Traits {
    pub follows_pointers: bool,
    pub may_report: bool,
    /// Negative until it is set.
    pub most_dynamic_shared: AtomicI32,
    pub carveout: AtomicI32,
    /// The indices of the parameters for whose values the driver builds it.
    pub specialized: Vec<u32>,
    /// Its `CUfunction`, once a program has asked for that.
    pub handle: OnceLock<usize>,
}

/// A module on one device, between two resets.
pub(super) struct Instance {
    epoch: u32,
    /// The variables whose addresses have been asked for, by index.
    variables: Mutex<BTreeMap<usize, Loan>>,
    pub inner: rt::Module,
}

impl Module {
    pub fn new(artifact: Artifact, arch: u32) -> Self {
        let symbols = artifact.kernels.iter().map(|kernel| kernel.signature.symbol.clone());
        let traits = |kernel: &Kernel| Traits {
            follows_pointers: kernel.programs.iter().any(|it| it.needs.indirect_access),
            may_report: kernel.programs.iter().any(|it| it.args.contains(&DriverArg::Status)),
            most_dynamic_shared: AtomicI32::new(-1),
            carveout: AtomicI32::new(-1),
            specialized: Vec::new(),
            handle: OnceLock::new(),
        };
        Self {
            by_symbol: symbols.zip(0..).collect(),
            traits: artifact.kernels.iter().map(traits).collect(),
            artifact,
            arch,
            instances: Mutex::default(),
            shadows: Vec::new(),
            is_eager: false,
        }
    }

    /// Reads either form of an image.
    pub fn from_image(bytes: &[u8]) -> Result<Self> {
        let read = |image: Image| Ok(Self::new(Artifact::from_bytes(&image.artifact)?, image.arch));
        let module = Image::read(bytes)
            .and_then(read)
            .map_err(|error| Code::INVALID_IMAGE.because(error))?;
        let is_eager = std::env::var_os("CUDA_MODULE_LOADING").is_some_and(|it| it == "EAGER");
        Ok(Self { is_eager, ..module })
    }

    /// The kernels of a `#[kernel] mod`, with variables of their own.
    pub fn of(module: &rt::Module) -> Arc<Self> {
        Arc::new(Self::new(raw::artifact(module).clone(), 80))
    }

    /// The same, with parameters of these names specialised, and CUDA's limit on shared memory lifted.
    pub fn tuned(module: &rt::Module, specialize: &[&str]) -> Arc<Self> {
        let mut tuned = Self::new(raw::artifact(module).clone(), 80);
        for (kernel, traits) in tuned.artifact.kernels.iter().zip(&mut tuned.traits) {
            let params = kernel.signature.params.iter().zip(0..);
            let named = params.filter(|(param, _)| specialize.contains(&param.name.as_str()));
            traits.specialized = named.map(|(_, index)| index).collect();
            traits.most_dynamic_shared = i32::MAX.into();
        }
        Arc::new(tuned)
    }

    /// The index of the kernel with this symbol or, failing that, this C++ name.
    pub(super) fn kernel_index(&self, name: &str) -> Result<usize> {
        let named = || self.artifact.kernels.iter().position(|it| it.signature.name == name);
        self.by_symbol.get(name).copied().or_else(named).ok_or_else(|| {
            match self.artifact.refused.iter().find(|it| it.signature.symbol == name) {
                Some(refusal) => Code::NO_KERNEL_IMAGE.because(format_args!(
                    "kernel `{}` was not translated: {}",
                    refusal.signature.name, refusal.reason
                )),
                None => Code::NOT_FOUND.into(),
            }
        })
    }

    fn variable_index(&self, symbol: &str) -> Result<usize> {
        let found = self.artifact.variables.iter().position(|it| it.symbol == symbol);
        found.ok_or(Code::NOT_FOUND.into())
    }

    /// Tells where the host keeps a variable. It matters only for a managed one.
    pub fn set_shadow(&mut self, symbol: &str, address: u64) -> Result<()> {
        let variables = &self.artifact.variables;
        if let Some(index) = self.variable_index(symbol).ok().filter(|&at| variables[at].managed) {
            self.shadows.push((index, Loan::of_host(address, variables[index].size as usize)?));
        }
        Ok(())
    }

    /// A variable's memory, as a device sees it.
    pub fn variable(&self, device: &Device, symbol: &str) -> Result<Arc<Region>> {
        device.check()?;
        let index = self.variable_index(symbol)?;
        if let Some((_, shadow)) = self.shadows.iter().find(|(at, _)| *at == index) {
            return Ok(Arc::clone(shadow.region()));
        }
        let instance = self.instance(device);
        let mut variables = lock(&instance.variables);
        if let Some(known) = variables.get(&index) {
            return Ok(Arc::clone(known.region()));
        }
        let memory = Memory::variable(&instance.inner, index, &Lane::legacy(device).inner)?;
        let loan = Loan::of_device(device, memory.locate()?)?;
        Ok(Arc::clone(variables.entry(index).or_insert(loan).region()))
    }

    pub(super) fn instance(&self, device: &Device) -> Arc<Instance> {
        let epoch = device.epoch.load(Ordering::Relaxed);
        let mut instances = lock(&self.instances);
        if let Some(known) = instances.get(&device.ordinal).filter(|known| known.epoch == epoch) {
            return Arc::clone(known);
        }
        let inner = raw::load(self.artifact.clone());
        let instance = Arc::new(Instance { epoch, variables: Mutex::default(), inner });
        instances.insert(device.ordinal, Arc::clone(&instance));
        drop(instances);
        if self.is_eager {
            // A kernel that cannot be built says so when it is launched.
            let _ = instance.inner.build(&device.inner);
        }
        instance
    }
}
