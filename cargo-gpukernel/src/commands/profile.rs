//! `--profile-kernels` and `--trace`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufReader, BufWriter, Write};
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Duration;

use anyhow::Context;
use gpukernel_rt::__private::profile::{self, Kind, Record};
use serde_json::{Value, json};

use crate::process::exit_code;
use crate::shell::Shell;

/// The records of one device in one process, which share a clock.
struct Timeline {
    process: String,
    device: String,
    records: Vec<Record>,
}

/// Runs cargo with profiling on, and reports on every process that it started.
pub fn run(mut cargo: Command, trace: Option<&Path>, shell: &Shell) -> anyhow::Result<ExitCode> {
    let unwritable = |path: &Path| format!("cannot write `{}`", path.display());
    // A wrong path is better found before a long run than after it.
    let create = |path| File::create(path).with_context(|| unwritable(path));
    let trace = trace.map(|path| create(path).map(|file| (path, file)));
    let trace = trace.transpose()?;

    let folder = tempfile::tempdir()?;
    let status = cargo.env(profile::VARIABLE, folder.path()).status();
    let status = status.context("cannot run cargo")?;
    let timelines = read(folder.path())?;
    if timelines.is_empty() && status.success() {
        shell.warning("the profile is empty: no kernel or copy ran");
    }
    summarise(&timelines, shell);
    if let Some((path, file)) = trace {
        write_trace(&timelines, file).with_context(|| unwritable(path))?;
        let advice = "open it at https://ui.perfetto.dev";
        shell.status("Traced", format_args!("to {}; {advice}", path.display()));
    }
    Ok(exit_code(status))
}

fn read(folder: &Path) -> std::io::Result<Vec<Timeline>> {
    let mut timelines = BTreeMap::<_, Vec<_>>::new();
    for file in std::fs::read_dir(folder)? {
        let path = file?.path();
        let process = path.file_stem().unwrap_or_default().to_string_lossy();
        let stream = serde_json::Deserializer::from_reader(BufReader::new(File::open(&path)?));
        // A process that was killed leaves half a line.
        for record in stream.into_iter::<Record>().map_while(Result::ok) {
            let key = (process.to_string(), record.device.clone());
            timelines.entry(key).or_default().push(record);
        }
    }
    let timeline = |((process, device), records)| Timeline { process, device, records };
    Ok(timelines.into_iter().map(timeline).collect())
}

fn duration(record: &Record) -> Duration {
    Duration::from_nanos(record.end_ns.saturating_sub(record.start_ns))
}

/// A table for each device, with the most costly kernel or copy first.
fn summarise(timelines: &[Timeline], shell: &Shell) {
    let mut devices = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for record in timelines.iter().flat_map(|timeline| &timeline.records) {
        let times = devices.entry(&record.device).or_default();
        let times = times.entry((record.kind, &record.name)).or_default();
        times.push(duration(record));
    }
    for (device, commands) in devices {
        let mut rows: Vec<_> = commands.into_iter().collect();
        rows.sort_by_cached_key(|(_, times)| std::cmp::Reverse(times.iter().sum::<Duration>()));
        shell.line(format_args!("\nDevice time on {device}"));
        shell.line("   calls       total      median  name");
        for ((kind, name), mut times) in rows {
            times.sort_unstable();
            let (calls, total) = (times.len(), times.iter().sum::<Duration>());
            let median = (times[(calls - 1) / 2] + times[calls / 2]) / 2;
            let copy = if kind == Kind::Copy { "copy: " } else { "" };
            shell.line(format_args!("{calls:8} {total:>11.2?} {median:>11.2?}  {copy}{name}"));
        }
    }
}

/// Chrome's trace format, with a process for each timeline and a thread for each stream.
fn write_trace(timelines: &[Timeline], file: File) -> std::io::Result<()> {
    let mut out = BufWriter::new(file);
    write!(out, "{{\"traceEvents\":[")?;
    let events = (1..).zip(timelines).flat_map(|(id, one)| events(id, one));
    for (index, event) in events.enumerate() {
        write!(out, "{}\n{event}", if index == 0 { "" } else { "," })?;
    }
    writeln!(out, "\n]}}")?;
    out.flush()
}

fn events(id: u32, timeline: &Timeline) -> impl Iterator<Item = Value> {
    let records = &timeline.records;
    // Viewers take thread 0 for the idle thread.
    let label = move |what: &str, stream: u32, name: String| json!({ "ph": "M", "name": what, "pid": id, "tid": stream + 1, "args": { "name": name } });
    let title = format!("{} (process {})", timeline.device, timeline.process);
    let streams: BTreeSet<_> = records.iter().map(|record| record.stream).collect();
    let streams = (streams.into_iter())
        .map(move |stream| label("thread_name", stream, format!("stream {stream}")));
    let origin = records.iter().map(|record| record.start_ns).min();
    let slices = records.iter().map(move |record| {
        json!({
            "ph": "X",
            "name": record.name,
            "cat": record.kind,
            "pid": id,
            "tid": record.stream + 1,
            "ts": (record.start_ns - origin.unwrap_or(0)) as f64 / 1e3,
            "dur": duration(record).as_nanos() as f64 / 1e3,
        })
    });
    let title = std::iter::once(label("process_name", 0, title));
    title.chain(streams).chain(slices)
}
