//! Contexts, and each thread's stack of them.
//!
//! All of a device's contexts share its memory, its legacy stream and its fault. One that the program
//! created also remembers what was made in it, to destroy that along with it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use smallvec::SmallVec;

use crate::model::{self, Code, Device, Handles, Result, Stream, lock};

pub(super) const INVALID_CONTEXT: Code = Code(201);
const CONTEXT_IS_DESTROYED: Code = Code(709);
/// The handles of primary contexts, which are below those of other objects, by ordinal.
const PRIMARY: std::ops::Range<usize> = 0x100..0x1000;

static IS_INITIALIZED: AtomicBool = AtomicBool::new(false);
static CREATED: Handles<Created> = Handles::new();
/// By ordinal. It is held while a device is reset, so that no new user sees half of that.
static USERS: Mutex<BTreeMap<usize, Users>> = Mutex::new(BTreeMap::new());
/// By handle or address, what created contexts own: the context, and how to destroy the thing.
static OWNED: Mutex<BTreeMap<u64, (usize, Disposal)>> = Mutex::new(BTreeMap::new());

thread_local! {
    /// It has no destructor, since other destructors call the API.
    static STACK: ManuallyDrop<RefCell<SmallVec<[usize; 8]>>> =
        ManuallyDrop::new(RefCell::default());
}

type Disposal = Box<dyn FnOnce() -> Result<()> + Send>;

struct Created {
    device: &'static Device,
    flags: AtomicU32,
}

#[derive(Default)]
struct Users {
    retained: usize,
    created: usize,
}

pub(super) struct Context {
    pub handle: usize,
    pub device: &'static Device,
    created: Option<Arc<Created>>,
}

pub(super) fn initialize() -> Result<()> {
    Device::all().map(|_| IS_INITIALIZED.store(true, Ordering::Relaxed))
}

pub(super) fn check_initialized() -> Result<()> {
    Code::NOT_INITIALIZED
        .unless(IS_INITIALIZED.load(Ordering::Relaxed) || model::runtime::is_used())
}

/// A `CUdevice`.
pub(super) fn device(ordinal: i32) -> Result<&'static Device> {
    check_initialized().and_then(|()| Device::get(ordinal))
}

/// The device of the thread's context, if it can be used.
pub(super) fn usable() -> Result<&'static Device> {
    let device = Context::current()?.device;
    device.check().map(|()| device)
}

/// A `CUstream`. Only the default ones need a context.
pub(super) fn stream(handle: usize) -> Result<Arc<Stream>> {
    if handle <= 2 {
        Context::current()?;
    }
    Stream::find(handle)
}

/// Runs `body` on the thread's stack, which first takes in what the runtime API has made current.
pub(super) fn with_stack<T>(
    body: impl FnOnce(&mut SmallVec<[usize; 8]>) -> Result<T>,
) -> Result<T> {
    check_initialized()?;
    STACK.with(|stack| {
        let stack = &mut *stack.borrow_mut();
        if model::runtime::take_use_by_thread() {
            let device = Device::current()?;
            let is_elsewhere = |top: &mut usize| {
                Context::find(*top).is_ok_and(|top| top.device.ordinal != device.ordinal)
            };
            if stack.last_mut().is_none_or(is_elsewhere) {
                stack.pop();
                stack.push(primary(device));
            }
        }
        body(stack)
    })
}

/// Changes the thread's stack, and tells the runtime API of the new device.
pub(super) fn change_stack<T>(
    body: impl FnOnce(&mut SmallVec<[usize; 8]>) -> Result<T>,
) -> Result<T> {
    with_stack(|stack| {
        let result = body(stack)?;
        if let Some(Ok(top)) = stack.last().map(|&top| Context::find(top)) {
            top.device.make_current();
        }
        Ok(result)
    })
}

pub(super) fn primary(device: &Device) -> usize {
    PRIMARY.start + 16 * device.ordinal
}

pub(super) fn retain_primary(device: &Device) -> usize {
    lock(&USERS).entry(device.ordinal).or_default().retained += 1;
    primary(device)
}

pub(super) fn release_primary(device: &Device) -> Result<()> {
    leave(device, |users| &mut users.retained)
}

pub(super) fn is_primary_active(device: &Device) -> bool {
    model::runtime::is_used() || lock(&USERS).get(&device.ordinal).is_some_and(|it| it.retained > 0)
}

/// It leaves a device that has other contexts as it is, since their memory would go too.
pub(super) fn reset_primary(device: &Device) -> Result<()> {
    let users = lock(&USERS);
    if users.get(&device.ordinal).is_some_and(|users| users.created > 0) {
        return Err(model::not_supported("resetting a device that has contexts of `cuCtxCreate`"));
    }
    model::reset(device)
}

/// Takes one from a count, and resets the device after its last user. The runtime API never leaves.
fn leave(device: &Device, count: impl FnOnce(&mut Users) -> &mut usize) -> Result<()> {
    let mut all = lock(&USERS);
    let users = all.entry(device.ordinal).or_default();
    let count = count(users);
    *count = count.checked_sub(1).ok_or(INVALID_CONTEXT)?;
    if users.retained + users.created == 0 && !model::runtime::is_used() {
        model::reset(device)?;
    }
    Ok(())
}

/// The context in which the thing with this handle or address was made.
pub(super) fn owner(thing: u64, device: &Device) -> usize {
    lock(&OWNED).get(&thing).map_or_else(|| primary(device), |(context, _)| *context)
}

/// For a thing that the program destroys itself.
pub(super) fn disown(thing: u64) {
    lock(&OWNED).remove(&thing);
}

impl Context {
    pub fn find(handle: usize) -> Result<Self> {
        check_initialized()?;
        if PRIMARY.contains(&handle) && handle.is_multiple_of(16) {
            let device = Device::get((handle - PRIMARY.start) as i32 / 16);
            return Ok(Self {
                handle,
                device: device.map_err(|_| INVALID_CONTEXT)?,
                created: None,
            });
        }
        let created = CREATED.get(handle).map_err(|_| INVALID_CONTEXT)?;
        Ok(Self { handle, device: created.device, created: Some(created) })
    }

    pub fn current() -> Result<Self> {
        let top = with_stack(|stack| Ok(*stack.last().ok_or(INVALID_CONTEXT)?))?;
        Self::find(top).map_err(|_| CONTEXT_IS_DESTROYED.into())
    }

    pub fn create(device: &'static Device) -> Result<Self> {
        lock(&USERS).entry(device.ordinal).or_default().created += 1;
        Self::find(CREATED.insert(Created { device, flags: AtomicU32::new(0) }))
    }

    pub fn destroy(&self) -> Result<()> {
        CREATED.remove(self.handle).map_err(|_| INVALID_CONTEXT)?;
        change_stack(|stack| Ok(stack.last() == Some(&self.handle) && stack.pop().is_some()))?;
        let mut owned = lock(&OWNED);
        let (own, others): (BTreeMap<_, _>, _) =
            std::mem::take(&mut *owned).into_iter().partition(|(_, it)| it.0 == self.handle);
        *owned = others;
        drop(owned);
        for (_, dispose) in own.into_values() {
            // The runtime API may have destroyed it, or a fault may leave that to the reset.
            let _ = dispose();
        }
        leave(self.device, |users| &mut users.created)
    }

    /// Has something that was made in this context destroyed with it.
    pub fn own(&self, thing: u64, dispose: impl FnOnce() -> Result<()> + Send + 'static) {
        if self.created.is_some() {
            lock(&OWNED).insert(thing, (self.handle, Box::new(dispose)));
        }
    }

    pub fn flags(&self) -> &AtomicU32 {
        self.created.as_ref().map_or(&self.device.flags, |created| &created.flags)
    }

    /// They tune how NVIDIA's driver waits, and have no effect here.
    pub fn set_flags(&self, flags: u32) -> Result<()> {
        Self::check_flags(flags).map(|()| self.flags().store(flags, Ordering::Relaxed))
    }

    pub fn check_flags(flags: u32) -> Result<()> {
        Code::INVALID_VALUE.unless(flags < 0x100 && (flags & 7).count_ones() <= 1)
    }
}
