//! Turns a kernel's fault report into words.

use std::fmt::Write;

use gpukernel_abi::convention::{problem, status};
use gpukernel_abi::texture::fits;
use gpukernel_abi::{Kernel, Site, SiteKind};

use crate::config::Dim3;
use crate::error::{Fault, FaultKind};

/// What starts a status buffer.
pub(super) type Words = [u32; status::LOG];

/// A kernel that writes out of bounds can leave anything in `words`.
pub(super) fn decode(words: &Words, kernel: Option<&Kernel>) -> Fault {
    let site = kernel.and_then(|kernel| kernel.sites.get(words[status::SITE] as usize));
    let (kind, mut what) =
        kernel.zip(site).map_or_else(overwritten, |(kernel, site)| describe(words, kernel, site));
    add_callers(&mut what, "", site);
    let other = kernel.and_then(|kernel| other_site(words, kernel));
    match kind {
        FaultKind::Race => add_callers(&mut what, "the other access was ", other),
        FaultKind::UnwrittenRead => add_callers(&mut what, "the use was ", other),
        _ => {}
    }
    Fault {
        kind,
        kernel: kernel.map_or("?", |kernel| &kernel.signature.name).to_owned(),
        location: site.and_then(|site| site.location.clone()),
        block: dim3(words, status::BLOCK),
        thread: dim3(words, status::THREAD),
        what,
    }
}

fn dim3(words: &Words, at: usize) -> Dim3 {
    Dim3::from((words[at], words[at + 1], words[at + 2]))
}

/// A line for each call that leads to `site`. `subject` starts the first.
fn add_callers(text: &mut String, mut subject: &str, site: Option<&Site>) {
    for caller in site.iter().flat_map(|site| &site.callers) {
        _ = write!(text, "\n  {subject}called from {caller}");
        subject = if subject.is_empty() { "" } else { "  " };
    }
}

fn overwritten() -> (FaultKind, String) {
    let what = "the fault report was overwritten, probably by a write out of bounds";
    (FaultKind::Unknown, what.to_owned())
}

fn describe(words: &Words, kernel: &Kernel, site: &Site) -> (FaultKind, String) {
    match &site.kind {
        SiteKind::Assert(expression) => {
            (FaultKind::Assert, format!("assertion `{expression}` failed"))
        }
        SiteKind::Trap => (FaultKind::Trap, "it reached a trap".to_owned()),
        SiteKind::StackOverflow(depth) => (
            FaultKind::StackOverflow,
            format!("stack overflow: recursion went deeper than {depth} calls"),
        ),
        SiteKind::BadCall => (
            FaultKind::BadCall,
            "call through a pointer that is no function of that type".to_owned(),
        ),
        SiteKind::DivisionByZero => (FaultKind::DivisionByZero, "division by zero".to_owned()),
        SiteKind::Wait(_) => (FaultKind::Deadlock, deadlock(words, kernel, site)),
        &SiteKind::Access { write, bytes } => {
            let kind = match words[status::PROBLEM] {
                problem::RACE => return (FaultKind::Race, race(words, kernel, write, bytes)),
                problem::UNWRITTEN => {
                    return (FaultKind::UnwrittenRead, unwritten(words, kernel, bytes));
                }
                problem::NULL => FaultKind::NullPointer,
                problem::MISALIGNED => FaultKind::Misaligned,
                _ => FaultKind::OutOfBounds,
            };
            (kind, access(words, kernel, write, bytes))
        }
        SiteKind::BadFree => (
            FaultKind::BadFree,
            "it freed memory that `malloc` or `new` did not return, or that was freed before"
                .to_owned(),
        ),
        SiteKind::Texture(function) => texture(words, function),
        SiteKind::Object(_) | SiteKind::Shared { .. } | SiteKind::Use => overwritten(),
    }
}

fn deadlock(words: &Words, kernel: &Kernel, reported: &Site) -> String {
    let waiting = (words[status::WAITING].iter())
        .filter_map(|word| kernel.sites.get(word.checked_sub(1)? as usize));
    let mut places = Vec::new();
    for site in [reported].into_iter().chain(waiting) {
        let place = match (&site.kind, &site.location) {
            (SiteKind::Wait(name), Some(location)) => format!("{name} ({location})"),
            (SiteKind::Wait(name), None) => name.clone(),
            _ => continue,
        };
        if !places.contains(&place) {
            places.push(place);
        }
    }
    format!("deadlock: no thread of the block can go on; they wait at {}", places.join(" and "))
}

fn access(words: &Words, kernel: &Kernel, write: bool, bytes: u32) -> String {
    let wide = |at: usize| u64::from(words[at]) | u64::from(words[at + 1]) << 32;
    let (offset, length) = (wide(status::OFFSET) as i64, wide(status::LENGTH));
    let toward = if write { "to" } else { "from" };
    let object = object(words[status::OBJECT], kernel);
    let action = action(write, bytes);
    match (words[status::PROBLEM], object) {
        (problem::NULL, Some(object)) => format!("{action} {toward} {object}, which is null"),
        (problem::NULL, None) => format!("{action} through a null pointer"),
        (problem::MISALIGNED, Some(object)) => {
            format!("misaligned {action} at byte offset {offset} of {object}")
        }
        (problem::MISALIGNED, None) => format!("misaligned {action}"),
        (problem::NOT_ALLOCATED, _) => {
            format!("{action} {toward} the heap, past the end of a block or after it was freed")
        }
        (_, Some(object)) => format!(
            "{action} out of bounds, at byte offset {offset} of {object}, which has {length} bytes"
        ),
        (_, None) => format!("{action} out of bounds"),
    }
}

/// Such as "read of 4 bytes".
fn action(write: bool, bytes: u32) -> String {
    let noun = if write { "write" } else { "read" };
    format!("{noun} of {bytes} byte{}", if bytes == 1 { "" } else { "s" })
}

fn race(words: &Words, kernel: &Kernel, write: bool, bytes: u32) -> String {
    let other = other_site(words, kernel);
    let noun = match other.map(|site| &site.kind) {
        Some(SiteKind::Access { write: true, .. }) => "a write",
        Some(SiteKind::Access { write: false, .. }) => "a read",
        _ => "an access",
    };
    format!(
        "race on shared memory: no barrier separates its {}{} from {noun} by thread {}{}",
        action(write, bytes),
        shared_place(words, kernel),
        dim3(words, status::OTHER_THREAD),
        at(other),
    )
}

fn unwritten(words: &Words, kernel: &Kernel, bytes: u32) -> String {
    format!(
        "shared memory was never written before the {}{}, whose value this thread uses{}",
        action(false, bytes),
        shared_place(words, kernel),
        at(other_site(words, kernel)),
    )
}

fn other_site<'k>(words: &Words, kernel: &'k Kernel) -> Option<&'k Site> {
    kernel.sites.get(words[status::OTHER_SITE] as usize)
}

fn at(site: Option<&Site>) -> String {
    let location = site.and_then(|site| site.location.as_ref());
    location.map(|location| format!(" at {location}")).unwrap_or_default()
}

/// Such as " at byte offset 8 of `tile`".
fn shared_place(words: &Words, kernel: &Kernel) -> String {
    let place = Some(words[status::OFFSET]).filter(|&place| place != u32::MAX);
    let offsets = kernel.sites.iter().filter_map(|site| match &site.kind {
        SiteKind::Shared { name, start } => Some((place?.checked_sub(*start)?, name)),
        _ => None,
    });
    let words = |(offset, name)| format!(" at byte offset {offset} of `{name}`");
    offsets.min().map(words).unwrap_or_default()
}

fn texture(words: &Words, function: &str) -> (FaultKind, String) {
    let (has, detail) = (words[status::OBJECT], words[status::OFFSET]);
    let x = detail as i32;
    let (kind, what) = match (words[status::PROBLEM], has) {
        (problem::OUT_OF_BOUNDS, _) => {
            (FaultKind::OutOfBounds, format!("is outside its surface, with x = {x} bytes"))
        }
        (problem::MISALIGNED, _) => (
            FaultKind::Misaligned,
            format!("is misaligned: x = {x} must count bytes, and be a multiple of the size"),
        ),
        (_, 0) => (
            FaultKind::BadTexture,
            "was given a handle that is null, dropped or not of this device".to_owned(),
        ),
        (_, fits::UNREACHABLE) => {
            let what = "was given a handle from memory, which on this device needs the texels to be in an SvmBuffer";
            (FaultKind::BadTexture, what.to_owned())
        }
        _ => (
            FaultKind::BadTexture,
            format!("needs {}, but was given {}", fitting(detail), fitting(has)),
        ),
    };
    (kind, format!("`{function}` {what}"))
}

/// Such as "a 2D texture that gives floats".
fn fitting(bits: u32) -> String {
    let groups: [&[(u32, &str)]; 3] = [
        &[
            (fits::LINEAR, "a linear"),
            (fits::D1, "a 1D"),
            (fits::D2, "a 2D"),
            (fits::D3, "a 3D"),
            (fits::LAYERED_D1, "a layered 1D"),
            (fits::LAYERED_D2, "a layered 2D"),
        ],
        &[(fits::TEXTURE, "texture"), (fits::SURFACE, "surface")],
        &[
            (fits::FLOAT, "that gives floats"),
            (fits::INT8, "that gives 8-bit integers"),
            (fits::INT16, "that gives 16-bit integers"),
            (fits::INT32, "that gives 32-bit integers"),
        ],
    ];
    let first = groups.iter().filter_map(|group| group.iter().find(|(bit, _)| bits & bit != 0));
    first.map(|&(_, words)| words).collect::<Vec<_>>().join(" ")
}

fn object(word: u32, kernel: &Kernel) -> Option<String> {
    if let Some(site) = word.checked_sub(status::OBJECT_SITE) {
        return match &kernel.sites.get(site as usize)?.kind {
            SiteKind::Object(name) => Some(format!("`{name}`")),
            _ => None,
        };
    }
    let slot = kernel.layout.pointers.get(word.checked_sub(1)? as usize)?;
    Some(format!("argument `{}`", slot.path))
}
