//! Records the device time of each kernel and copy, when `GPUKERNEL_PROFILE` names a folder.

#[doc(hidden)]
pub mod record;

use std::cell::Cell;
use std::ffi::c_int;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::{LazyLock, Mutex, Once};
use std::{env, process};

pub(crate) use self::record::Kind;
use self::record::{Record, VARIABLE};
use crate::device::Context;
use crate::driver::{ClEvent, Driver, fork};
use crate::util::{lock, warn};

/// How many commands are enqueued between looks for finished ones.
const BATCH: usize = 1024;

struct Profile {
    file: BufWriter<File>,
    /// Records whose times are not known yet.
    pending: Vec<(Record, ClEvent, &'static Driver)>,
}

static PROFILE: LazyLock<Option<Mutex<Profile>>> = LazyLock::new(|| {
    let folder = env::var_os(VARIABLE).filter(|folder| !folder.is_empty())?;
    let path = Path::new(&folder).join(format!("{}.jsonl", process::id()));
    let file = fs::create_dir_all(&folder)
        .and_then(|()| File::options().create(true).append(true).open(&path))
        .inspect_err(|error| {
            warn(format_args!("cannot write {}: {error}", path.display()));
        });
    Some(Mutex::new(Profile { file: BufWriter::new(file.ok()?), pending: Vec::new() }))
});

unsafe extern "C" {
    safe fn atexit(callback: extern "C" fn()) -> c_int;
}

pub(crate) fn is_on() -> bool {
    PROFILE.is_some()
}

thread_local! {
    static PAUSED: Cell<bool> = const { Cell::new(false) };
}

/// While it lives, this thread's commands are the runtime's own, and are not recorded.
pub(crate) struct Pause(bool);

pub(crate) fn pause() -> Pause {
    Pause(PAUSED.replace(true))
}

pub(crate) fn is_paused() -> bool {
    PAUSED.get()
}

impl Drop for Pause {
    fn drop(&mut self) {
        PAUSED.set(self.0);
    }
}

/// `stream` is the index of the queue.
pub(crate) fn record(context: &Context, stream: usize, kind: Kind, name: &str, event: &ClEvent) {
    let Some(profile) = PROFILE.as_ref().filter(|_| !PAUSED.get()) else {
        return;
    };
    // Handlers run in reverse, so one registered after the driver's runs while the driver is alive.
    static AT_EXIT: Once = Once::new();
    AT_EXIT.call_once(|| {
        atexit(write_all);
    });
    let record = Record {
        name: name.to_owned(),
        kind,
        device: format!("{}: {}", context.index, context.info.name),
        stream: stream as u32,
        start_ns: 0,
        end_ns: 0,
    };
    let mut profile = lock(profile);
    profile.pending.push((record, event.clone(), context.info.driver));
    if profile.pending.len().is_multiple_of(BATCH) {
        profile.write_finished();
    }
}

pub(crate) fn write_finished() {
    if let Some(profile) = &*PROFILE {
        lock(profile).write_finished();
    }
}

extern "C" fn write_all() {
    // In the child of a fork, the pending commands are the parent's.
    if let Some(profile) = PROFILE.as_ref().filter(|_| !fork::is_child()) {
        let mut profile = lock(profile);
        // A command that failed has no times, and is left out.
        profile.pending.retain(|(_, event, _)| event.wait().is_ok());
        profile.write_finished();
    }
}

impl Profile {
    fn write_finished(&mut self) {
        if let Err(error) = self.try_write_finished() {
            static TOLD: Once = Once::new();
            TOLD.call_once(|| warn(format_args!("the profile is incomplete: {error}")));
        }
    }

    fn try_write_finished(&mut self) -> io::Result<()> {
        let finished: Vec<_> = (self.pending)
            .extract_if(.., |(_, event, _)| event.has_ended().unwrap_or(true))
            .collect();
        for (mut record, event, driver) in finished {
            if let (Ok(start), Ok(end)) = (event.start_ns(driver), event.end_ns(driver)) {
                (record.start_ns, record.end_ns) = (start, end);
                // An escaped byte takes at most six.
                let mut line = vec![0; 256 + 6 * (record.name.len() + record.device.len())];
                let len =
                    serde_json_core::to_slice(&record, &mut line).map_err(io::Error::other)?;
                self.file.write_all(&line[..len])?;
                self.file.write_all(b"\n")?;
            }
        }
        self.file.flush()
    }
}
