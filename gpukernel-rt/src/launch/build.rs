//! Has a driver build OpenCL C, by way of the disk cache.

use gpukernel_cache::{Key, Shelf};
use opencl3::kernel::Kernel as ClKernel;
use opencl3::program::Program as ClProgram;

use crate::device::Context;
use crate::driver::During;
use crate::driver::fork::ParentOwned;
use crate::error::{Error, Result};

pub(super) struct Built {
    pub kernel: ClKernel,
    pub unsaved: Option<Unsaved>,
}

/// A program that the disk cache lacks. It is best saved after it has run, because PoCL compiles
/// for a work-group size only then.
pub(super) struct Unsaved {
    program: ParentOwned<ClProgram>,
    shelf: Shelf,
    key: Key,
}

impl Unsaved {
    pub fn save(self) {
        let binary = || (self.program.get_binaries().ok()?.pop()).filter(|bytes| !bytes.is_empty());
        let _ = self.shelf.store(self.key, binary).and_then(|()| self.shelf.trim());
    }
}

/// What to build. `name` is for messages.
pub(super) struct Recipe<'a> {
    pub name: &'a str,
    pub source: &'a str,
    pub options: &'a str,
    pub entry: &'a str,
}

impl Recipe<'_> {
    pub fn build(&self, context: &Context) -> Result<Built> {
        let handle = context.handle()?;
        let shelf = Shelf::programs();
        let key = Key::new(&[&context.info.identity, self.options, self.source]);
        let cached = shelf.as_ref().and_then(|shelf| shelf.load(key)).and_then(|binary| {
            let program = ClProgram::create_and_build_from_binary(handle, &[&binary], self.options);
            ClKernel::create(&program.ok()?, self.entry).ok()
        });
        if let Some(kernel) = cached {
            return Ok(Built { kernel, unsaved: None });
        }

        // The driver would take a length of 0 to mean that the text has a terminator.
        let source = format!("{}\n", self.source);
        let mut program =
            ClProgram::create_from_source(handle, &source).during("clCreateProgramWithSource")?;
        if let Err(code) = program.build(&[context.id()], self.options) {
            let log = program.get_build_log(context.id()).unwrap_or_default();
            return Err(Error::Build {
                kernel: self.name.to_owned(),
                device: context.info.name.clone(),
                log: format!("{}\n{code}", log.trim_end()),
            });
        }
        let kernel = ClKernel::create(&program, self.entry).during("clCreateKernel")?;
        let unsaved = shelf.map(|shelf| Unsaved { program: ParentOwned::new(program), shelf, key });
        Ok(Built { kernel, unsaved })
    }
}
