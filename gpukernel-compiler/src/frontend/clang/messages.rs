//! Reads clang's one-line messages back into diagnostics.

use gpukernel_abi::{Diagnostic, Location, Note, Severity};

use crate::frontend::HEADER_PREFIX;

/// A note has no severity of its own.
const MARKERS: [(&str, Option<Severity>); 4] = [
    ("fatal error: ", Some(Severity::Error)),
    ("error: ", Some(Severity::Error)),
    ("warning: ", Some(Severity::Warning)),
    ("note: ", None),
];

/// The messages as the user is shown them.
pub fn parse(stderr: &str) -> Vec<Diagnostic> {
    let mut diagnostics = read(stderr);
    diagnostics.iter_mut().for_each(present);
    diagnostics
}

pub fn present(diagnostic: &mut Diagnostic) {
    diagnostic.notes.retain(|note| !is_noise(&note.message, note.location.as_ref()));
    blame_user(diagnostic);
    name_nested_launch(diagnostic);
    advise_on_package(diagnostic);
}

/// The messages as clang gave them.
pub fn read(stderr: &str) -> Vec<Diagnostic> {
    let mut diagnostics: Vec<Diagnostic> = Vec::new();
    let mut includers = Vec::new();
    for line in stderr.lines() {
        if let Some(place) = line.strip_prefix("In file included from ") {
            includers.extend(location(&format!("{place}0")));
            continue;
        }
        let Some((place, severity, message)) = split(line) else {
            continue;
        };
        let (message, location) = (message.to_owned(), location(place));
        let includers = std::mem::take(&mut includers);
        match (severity, diagnostics.last_mut()) {
            (None, Some(last)) => last.notes.push(Note { message, location }),
            (None, None) => {}
            (Some(severity), _) => diagnostics.push(Diagnostic {
                severity,
                message,
                location,
                notes: includers.into_iter().rev().map(included_from).collect(),
                help: None,
            }),
        }
    }
    diagnostics
}

fn split(line: &str) -> Option<(&str, Option<Severity>, &str)> {
    let found = MARKERS.iter().filter_map(|&(marker, severity)| {
        let mut starts = line.match_indices(marker).map(|(at, _)| at);
        let at = starts.find(|&at| at == 0 || line[..at].ends_with(": "))?;
        let place = line[..at].trim_end_matches(": ");
        Some((place, severity, &line[at + marker.len()..]))
    });
    found.min_by_key(|(place, ..)| place.len())
}

fn location(place: &str) -> Option<Location> {
    let (rest, column) = place.rsplit_once(':')?;
    let (file, line) = rest.rsplit_once(':')?;
    if matches!(file, "<built-in>" | "<command line>" | "<scratch space>") {
        return None;
    }
    Some(Location {
        file: file.trim_start_matches("./").to_owned(),
        line: line.parse().ok()?,
        column: column.parse().ok()?,
    })
}

/// Notes that would bury the useful ones: the language's own overloads, and our headers' macros.
fn is_noise(message: &str, location: Option<&Location>) -> bool {
    message.starts_with("built-in candidate")
        || message.starts_with("expanded from") && location.is_none_or(ours)
}

fn ours(place: &Location) -> bool {
    place.file.starts_with(HEADER_PREFIX)
}

fn included_from(location: Location) -> Note {
    Note { message: "included from here".to_owned(), location: Some(location) }
}

/// The user cannot open our headers, so a message inside one moves to the line that led there.
fn blame_user(diagnostic: &mut Diagnostic) {
    if !diagnostic.location.as_ref().is_some_and(ours) {
        return;
    }
    let notes = diagnostic.notes.iter();
    let requests = notes.filter(|note| note.message.ends_with("requested here"));
    let mut places = requests.filter_map(|note| note.location.clone());
    if let Some(place) = places.find(|place| !ours(place)) {
        let note = Note {
            message: "reported in this header".to_owned(),
            location: diagnostic.location.replace(place),
        };
        diagnostic.notes.insert(0, note);
    }
}

fn advise_on_package(diagnostic: &mut Diagnostic) {
    let missing = diagnostic.message.split_once("' file not found");
    let header = missing.and_then(|(start, _)| start.strip_prefix('\''));
    if let Some(advice) = header.and_then(crate::frontend::cccl::advice) {
        diagnostic.help = Some(advice);
    }
}

/// clang's words for a launch from device code do not say what the construct is.
fn name_nested_launch(diagnostic: &mut Diagnostic) {
    let said = &diagnostic.message;
    let is_host_only = |note: &Note| note.message.contains("call to __host__ function from");
    if said.starts_with("no matching function for call to 'cuda")
        && diagnostic.notes.iter().any(is_host_only)
    {
        let help = "CUDA's runtime API in device code is a part of dynamic parallelism, which is not \
                    supported; call it from the host, or use `malloc` and `free`";
        diagnostic.help = Some(help.to_owned());
    } else if said.starts_with("reference to __global__ function")
        || said.starts_with("reference to __host__ function 'cudaConfigureCall'")
    {
        diagnostic.message = format!("dynamic parallelism is not supported: {said}");
        diagnostic.help = Some("launch each kernel from the host".to_owned());
    }
}
