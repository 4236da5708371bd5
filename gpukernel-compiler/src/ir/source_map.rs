//! Where a kernel's instructions came from, and the sites that its fault reports name.

use std::sync::Arc;

use gpukernel_abi::{Diagnostic, Location, Note, Site, SiteKind};
use rustc_hash::FxHashMap;

use super::Error;

/// How the names of our own headers start in line tables and diagnostics.
pub const HEADER_PREFIX: &str = "<gpukernel>/";

/// A frame of a [`SourceMap`], or none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Loc(pub(super) u32);

#[derive(Clone)]
pub struct Frame {
    pub file: Arc<str>,
    pub line: u32,
    pub column: u32,
    /// The call that this frame was inlined at.
    pub caller: Loc,
}

#[derive(Default)]
pub struct SourceMap {
    frames: Vec<Frame>,
    pub sites: Vec<Site>,
    /// Whether the kernel may call `printf`.
    pub prints: bool,
    /// Whether a site also has the calls that lead to it.
    pub shows_callers: bool,
    site_numbers: FxHashMap<Site, u32>,
}

impl SourceMap {
    pub fn add(&mut self, frame: Frame) -> Loc {
        self.frames.push(frame);
        Loc(self.frames.len() as u32)
    }

    fn frames(&self, loc: Loc) -> impl Iterator<Item = &Frame> {
        let frame = |loc: Loc| self.frames.get((loc.0 as usize).checked_sub(1)?);
        std::iter::successors(frame(loc), move |inner| frame(inner.caller))
    }

    /// What `loc` becomes when its function is inlined at `call`.
    pub fn inlined_at(&mut self, loc: Loc, call: Loc) -> Loc {
        let frames: Vec<_> = self.frames(loc).cloned().collect();
        frames.into_iter().rfold(call, |caller, frame| self.add(Frame { caller, ..frame }))
    }

    /// The places in the user's files that lead to `loc`, innermost first.
    pub fn chain(&self, loc: Loc) -> impl Iterator<Item = Location> {
        self.frames(loc)
            .filter(|frame| frame.line != 0 && !frame.file.starts_with(HEADER_PREFIX))
            // clang's own headers define the device's `new` and `delete`.
            .filter(|frame| !frame.file.contains("/cuda_wrappers/"))
            .map(|frame| Location {
                file: frame.file.to_string(),
                line: frame.line,
                column: frame.column,
            })
    }

    /// The innermost place in the user's files.
    pub fn location(&self, loc: Loc) -> Option<Location> {
        self.chain(loc).next()
    }

    pub fn site(&mut self, kind: SiteKind, loc: Loc) -> u32 {
        let callers = self.chain(loc).skip(1).take_while(|_| self.shows_callers).collect();
        let site = Site { kind, location: self.location(loc), callers };
        *self.site_numbers.entry(site).or_insert_with_key(|site| {
            self.sites.push(site.clone());
            self.sites.len() as u32 - 1
        })
    }

    pub fn diagnostic(&self, error: Error) -> Diagnostic {
        match error {
            Error::Refused { message, help, loc } => {
                let mut chain = self.chain(loc);
                let location = chain.next();
                let note = |at| Note { message: "called from here".into(), location: Some(at) };
                let notes = chain.map(note).collect();
                Diagnostic { location, notes, help, ..Diagnostic::error(message) }
            }
            Error::Internal(what) => Diagnostic::error(format!("internal error: {what}"))
                .with_help("this is a bug in gpukernel; please report it with the kernel's source"),
        }
    }
}
