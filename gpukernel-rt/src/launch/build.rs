//! Has a driver build OpenCL C, by way of the disk cache.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};

use gpukernel_cache::{Key, Shelf};
use opencl3::kernel::Kernel as ClKernel;
use opencl3::program::Program as ClProgram;

use super::notice::Notice;
use crate::device::{Context, DeviceKind};
use crate::driver::fork::ParentOwned;
use crate::driver::{During, background, pocl};
use crate::error::{Error, Result};
use crate::util::lock;

/// Trimming the cache lists all of it, so only one store in this many does.
const STORES_FOR_EACH_TRIM: usize = 32;

pub(super) struct Built {
    pub kernel: ClKernel,
    pub unsaved: Option<Unsaved>,
}

/// A program that the disk cache lacks, and whose machine code the driver makes only when it runs.
/// It is saved after that.
pub(super) struct Unsaved {
    program: ParentOwned<ClProgram>,
    key: Key,
    name: String,
}

impl Unsaved {
    pub fn save(self) {
        let _notice = Notice::of_build(&self.name);
        store(self.key, || binary_of(&self.program));
    }
}

/// What to build. `name` is for messages.
pub(super) struct Recipe<'a> {
    pub name: &'a str,
    pub source: &'a str,
    pub options: &'a str,
    pub entry: &'a str,
    /// Each of its work-groups is a single work-item.
    pub one_work_item: bool,
}

impl Recipe<'_> {
    /// The build that a caller waits for.
    pub fn build(&self, context: &Context) -> Result<Built> {
        self.build_or(context, || None)
    }

    /// The same. PoCL compiles one program at a time, so while it is busy and a core is free, the
    /// binary is asked of `elsewhere`.
    pub fn build_or(
        &self,
        context: &Context,
        elsewhere: impl FnOnce() -> Option<Vec<u8>>,
    ) -> Result<Built> {
        context.handle()?;
        let key = self.key(context);
        let _alone = Underway::after_any_other(key);
        if let Some(kernel) = self.load_at(context, key) {
            return Ok(Built { kernel, unsaved: None });
        }
        let _notice = Notice::of_build(self.name);
        if !self.runs_general_code(context) {
            return self.compile(context);
        }
        static HERE: AtomicUsize = AtomicUsize::new(0);
        static ELSEWHERE: AtomicUsize = AtomicUsize::new(0);
        let (here, others) = Counted::among(&HERE);
        if others > 0 {
            let (_elsewhere, others) = Counted::among(&ELSEWHERE);
            if others + 1 < background::threads() {
                drop(here);
                // A build that has failed there is made again here, for its log.
                return match elsewhere().and_then(|binary| self.adopt(context, &binary)) {
                    Some(kernel) => Ok(Built { kernel, unsaved: None }),
                    None => self.compile(context),
                };
            }
        }
        self.compile(context)
    }

    /// Builds it from its source, and fills the cache.
    pub fn compile(&self, context: &Context) -> Result<Built> {
        let (key, program) = (self.key(context), self.program(context)?);
        if !context.info.driver.compiles_at_enqueue {
            store(key, || binary_of(&program));
            return Ok(Built { kernel: self.kernel(&program)?, unsaved: None });
        }
        let binary = self.runs_general_code(context).then(|| binary_of(&program)).flatten();
        let program = match binary {
            Some(binary) => {
                // With its own cache off, PoCL removes a program's files when it is released.
                drop(program);
                match self.adopt(context, &binary) {
                    Some(kernel) => return Ok(Built { kernel, unsaved: None }),
                    None => self.program(context)?,
                }
            }
            None => program,
        };
        let (kernel, name) = (self.kernel(&program)?, self.name.to_owned());
        // PoCL takes the code that it makes for a binary for that of any running launch with the
        // required size, and aborts when that ends. Its own cache has such a program.
        let size = kernel.get_compile_work_group_size(context.id());
        let is_free = size.is_ok_and(|size| size.iter().all(|&it| it == 0));
        let unsaved = is_free.then(|| Unsaved { program: ParentOwned::new(program), key, name });
        Ok(Built { kernel, unsaved })
    }

    /// The kernel of a driver's binary, which then goes into the cache.
    pub fn adopt(&self, context: &Context, binary: &[u8]) -> Option<ClKernel> {
        let kernel = self.kernel_in(context, binary)?;
        store(self.key(context), || Some(binary.to_vec()));
        Some(kernel)
    }

    /// The kernel, if the cache has it.
    pub fn load(&self, context: &Context) -> Option<ClKernel> {
        self.load_at(context, self.key(context))
    }

    fn load_at(&self, context: &Context, key: Key) -> Option<ClKernel> {
        self.kernel_in(context, &Shelf::programs()?.load(key)?)
    }

    fn key(&self, context: &Context) -> Key {
        Key::new(&[&context.info.identity, self.options, self.source])
    }

    /// Whether the machine code in its binary serves every launch, as well as any other would.
    pub fn runs_general_code(&self, context: &Context) -> bool {
        let info = &context.info;
        self.one_work_item && info.driver.compiles_at_enqueue && info.kind == DeviceKind::Cpu
    }

    fn program(&self, context: &Context) -> Result<ClProgram> {
        // The driver would take a length of 0 to mean that the text has a terminator.
        let source = format!("{}\n", self.source);
        let mut program = ClProgram::create_from_source(context.handle()?, &source)
            .during("clCreateProgramWithSource")?;
        if let Err(code) = program.build(&[context.id()], self.options) {
            let log = program.get_build_log(context.id()).unwrap_or_default();
            return Err(Error::Build {
                kernel: self.name.to_owned(),
                device: context.info.name.clone(),
                log: format!("{}\n{code}", log.trim_end()),
            });
        }
        Ok(program)
    }

    fn kernel(&self, program: &ClProgram) -> Result<ClKernel> {
        ClKernel::create(program, self.entry).during("clCreateKernel")
    }

    fn kernel_in(&self, context: &Context, binary: &[u8]) -> Option<ClKernel> {
        let completed =
            self.runs_general_code(context).then(|| pocl::for_every_launch(binary, self.entry));
        let binary = completed.as_ref().and_then(Option::as_deref).unwrap_or(binary);
        let program = ClProgram::create_and_build_from_binary(
            context.handle().ok()?,
            &[binary],
            self.options,
        );
        self.kernel(&program.ok()?).ok()
    }
}

fn binary_of(program: &ClProgram) -> Option<Vec<u8>> {
    program.get_binaries().ok()?.pop().filter(|bytes| !bytes.is_empty())
}

fn store(key: Key, binary: impl FnOnce() -> Option<Vec<u8>>) {
    static STORES: AtomicUsize = AtomicUsize::new(0);
    if let Some(shelf) = Shelf::programs()
        && shelf.store(key, binary).is_ok()
        && STORES.fetch_add(1, Ordering::Relaxed).is_multiple_of(STORES_FOR_EACH_TRIM)
    {
        let _ = shelf.trim();
    }
}

/// One in a count, for as long as it lives.
struct Counted(&'static AtomicUsize);

impl Counted {
    /// With the count before it.
    fn among(count: &'static AtomicUsize) -> (Self, usize) {
        (Self(count), count.fetch_add(1, Ordering::Relaxed))
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

/// The right to build one program. Modules that were loaded apart may hold the same one, and all but
/// the first then find it in the cache.
struct Underway(Key);

static UNDERWAY: Mutex<Vec<Key>> = Mutex::new(Vec::new());
static ONE_HAS_ENDED: Condvar = Condvar::new();

impl Underway {
    fn after_any_other(key: Key) -> Self {
        let keys = ONE_HAS_ENDED.wait_while(lock(&UNDERWAY), |keys| keys.contains(&key));
        keys.unwrap_or_else(PoisonError::into_inner).push(key);
        Self(key)
    }
}

impl Drop for Underway {
    fn drop(&mut self) {
        lock(&UNDERWAY).retain(|&key| key != self.0);
        ONE_HAS_ENDED.notify_all();
    }
}
