//! Both sides of the helper process. They exchange messages that each start with their length.

use std::cell::Cell;
use std::ffi::{CStr, OsStr, c_void};
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::process::{self, Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, mem, panic};

use opencl3::program::Program as ClProgram;

use crate::device::{Context, DeviceKind};
use crate::driver::NdRange;
use crate::driver::background::Priority;
use crate::launch::build::Recipe;

/// Holds the id of the process that wants a build, so that no other's child is taken over.
const VARIABLE: &str = "GPUKERNEL_BUILD_FOR";
/// The helper says it when it has started, and again when it has taken a program.
const GREETING: &[u8] = b"gpukernel";
/// Kernels go first, but even with every core busy the build gets a quarter of one.
const NICENESS: i32 = 5;

/// The constructor has run here, and so will in a helper.
static CAN_START: AtomicBool = AtomicBool::new(false);

/// The number puts it before the constructors that have none.
#[used]
#[unsafe(link_section = ".init_array.00200")]
static CONSTRUCTOR: extern "C" fn() = take_over;

extern "C" fn take_over() {
    // SAFETY: it only reads what the kernel has told the process.
    if unsafe { libc::getauxval(libc::AT_SECURE) } != 0 {
        return;
    }
    let Some(parent) = env::var_os(VARIABLE) else {
        return CAN_START.store(true, Ordering::Relaxed);
    };
    // SAFETY: these change only the state of this process, which will run none of the program.
    unsafe {
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
        // A pipe of the program's must not stay open for our sake.
        libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0);
        // The parent may have ended before the signal was asked for.
        if parent == *libc::getppid().to_string() {
            let _ = panic::catch_unwind(serve);
        }
        libc::_exit(0);
    }
}

fn serve() -> Option<()> {
    // SAFETY: the process has one thread. The driver's linker must not be taken over too.
    ["LD_PRELOAD", VARIABLE].into_iter().for_each(|name| unsafe { env::remove_var(name) });
    let text = || String::from_utf8(receive(&mut io::stdin()).ok()?).ok();
    send(&mut io::stdout(), GREETING).ok()?;
    loop {
        let (device, options, source) = (text()?, text()?, text()?);
        let context = Context::all().ok()?.iter().find(|it| name_of(it) == device)?;
        let handle = context.handle().ok()?;
        let mut program = ClProgram::create_from_source(handle, &source).ok()?;
        send(&mut io::stdout(), GREETING).ok()?;
        program.build(&[context.id()], &options).ok()?;
        let binary = program.get_binaries().ok()?.pop()?;
        if context.info.driver.locks_while_loading {
            // The program will load it so, and then finds the machine code in the driver's cache.
            ClProgram::create_and_build_from_binary(handle, &[&binary], &options).ok()?;
        }
        send(&mut io::stdout(), &binary).ok()?;
    }
}

fn name_of(context: &Context) -> String {
    format!("{} {}", context.index, context.info.identity)
}

/// It ends with the thread that has started it, or sooner if a build fails.
struct Helper(Child);

thread_local! {
    /// That for the device of this index. A GPU's is slow to start, so a thread keeps it for more builds.
    static KEPT: Cell<Option<(usize, Helper)>> = const { Cell::new(None) };
}

pub fn binary(
    context: &Context,
    recipe: &Recipe<'_>,
    ranges: &[NdRange],
    priority: Priority,
) -> Option<Option<Vec<u8>>> {
    let kept =
        KEPT.try_with(Cell::take).ok().flatten().filter(|(index, _)| *index == context.index);
    let mut helper =
        kept.map(|(_, helper)| helper).or_else(|| Helper::start(context, ranges, priority))?;
    let binary = helper.build(context, recipe)?;
    if binary.is_some() && context.info.kind != DeviceKind::Cpu {
        KEPT.set(Some((context.index, helper)));
    }
    Some(binary)
}

impl Helper {
    fn start(context: &Context, ranges: &[NdRange], priority: Priority) -> Option<Self> {
        let mut command = command().filter(|_| CAN_START.load(Ordering::Relaxed))?;
        command.env(VARIABLE, process::id().to_string());
        let setting = context.info.driver.ranges_to_build.filter(|_| !ranges.is_empty());
        command.envs(setting.map(|setting| setting(ranges)));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut helper = Self(command.spawn().ok()?);
        if let Priority::Spare = priority {
            // SAFETY: they only read this thread's niceness, and set that of our child.
            unsafe {
                let own = libc::getpriority(libc::PRIO_PROCESS, 0);
                libc::setpriority(libc::PRIO_PROCESS, helper.0.id(), own + NICENESS);
            }
        }
        // Writing to one that has not started would raise SIGPIPE, which ends a C program.
        (receive(helper.0.stdout.as_mut()?).ok()? == GREETING).then_some(helper)
    }

    fn build(&mut self, context: &Context, recipe: &Recipe<'_>) -> Option<Option<Vec<u8>>> {
        let (input, output) = (self.0.stdin.as_mut()?, self.0.stdout.as_mut()?);
        for text in [&name_of(context), recipe.options, &format!("{}\n", recipe.source)] {
            send(input, text.as_bytes()).ok()?;
        }
        (receive(output).ok()? == GREETING).then(|| receive(output).ok())
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        // One that the program has already reaped is not signalled, since its id may be another's.
        if let Ok(None) = self.0.try_wait() {
            let _ = self.0.kill();
        }
        let _ = self.0.wait();
    }
}

/// What starts a process with this code in it.
fn command() -> Option<Command> {
    let object_of = |address: *const c_void| {
        // SAFETY: it only fills in the struct, for which zeros are valid.
        unsafe {
            let mut object: libc::Dl_info = mem::zeroed();
            (libc::dladdr(address, &mut object) != 0).then_some(object)
        }
    };
    // SAFETY: it only reads what the kernel has told the process.
    let [entry, loader] = [libc::AT_ENTRY, libc::AT_BASE].map(|it| unsafe { libc::getauxval(it) });
    let ours = object_of(take_over as *const c_void)?;
    if ours.dli_fbase == object_of(entry as *const c_void)?.dli_fbase {
        // Without this address, the executable is the loader, which was started by hand.
        return (loader != 0).then(|| Command::new("/proc/self/exe"));
    }
    // SAFETY: the loader keeps the name for as long as this code is loaded.
    let library = unsafe { CStr::from_ptr(ours.dli_fname) };
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", ":"]).env("LD_PRELOAD", OsStr::from_bytes(library.to_bytes()));
    Some(shell)
}

fn send(to: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    to.write_all(&(bytes.len() as u64).to_le_bytes())?;
    to.write_all(bytes)?;
    to.flush()
}

fn receive(from: &mut impl Read) -> io::Result<Vec<u8>> {
    let (mut len, mut bytes) = ([0; 8], Vec::new());
    from.read_exact(&mut len)?;
    let len = u64::from_le_bytes(len);
    match from.take(len).read_to_end(&mut bytes)? as u64 == len {
        true => Ok(bytes),
        false => Err(io::ErrorKind::UnexpectedEof.into()),
    }
}
