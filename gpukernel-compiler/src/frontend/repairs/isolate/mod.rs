//! Takes out the code that has errors, so that they cost only the kernels that depend on it.
//!
//! Taking code out must never change what the rest means:
//!
//! - A function with an error in its body keeps its declaration, and gets a body that refuses
//!   whichever kernel [reaches](reach) it.
//! - Any other declaration goes, and its names are *poisoned*: what mentions one is taken out too,
//!   so that no other overload, specialisation or outer name is found in its place.
//! - A host function that launches templates loses only [the statements](statements) in error.
//! - A missing header casts [doubt](doubts) on what it could have changed.
//!
//! The module always comes from a run of clang without errors, so its recovery has no part in it.

mod conditions;
mod declarations;
mod doubts;
mod launchers;
mod libraries;
pub mod reach;
mod statements;
mod walk;

use std::collections::VecDeque;

use gpukernel_abi::{Diagnostic, Note, Severity};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::conditions::instrument;
pub use self::doubts::Preprocessing;
use self::launchers::Launchers;
pub use self::libraries::implied_headers;
use super::draft::{Draft, Fault};
use super::outline::{Declaration, Outline, What, is_among};
use super::text::{Edits, Text};
use crate::frontend::probes;

/// After so many rounds with the same instance's error, its template is taken out. clang reports an
/// instance once, so each user of it would otherwise take a round.
const MOST_USERS: usize = 3;

/// Words whose operand is looked at but not run, so that device code may name host code there.
const UNEVALUATED: &str = "decltype __decltype typeof __typeof __typeof__ sizeof noexcept requires";

pub struct Isolation<'t, 'a> {
    text: &'t Text<'a>,
    outline: &'t Outline,
    launchers: Launchers<'a>,
    /// Each error that something was taken out for, and its own token.
    causes: Vec<(Diagnostic, Option<usize>)>,
    pending: VecDeque<Blow>,
    poisoned: FxHashMap<&'a str, (usize, Poison)>,
    /// The classes that were taken out, of which there can be no value.
    classes: FxHashSet<&'a str>,
    states: FxHashMap<usize, State>,
    /// The errors for which each `__gk::broken<N>` stands.
    pub markers: Vec<Vec<Diagnostic>>,
    /// The names of the kernels that were taken out.
    lost: FxHashSet<String>,
    rounds: FxHashMap<(Option<usize>, String), usize>,
    missing: Vec<doubts::Missing>,
    /// The causes that lie outside kernels.
    ignored: Vec<usize>,
    /// Errors that fail the source.
    pub fatal: Vec<Diagnostic>,
}

/// A token whose declaration or statement has to go.
#[derive(Clone, Copy)]
struct Blow {
    at: usize,
    cause: usize,
    /// Whether the error is in the text that has already been put there.
    is_repeat: bool,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Poison {
    /// Device code cannot run it, or clang reports each use.
    Host,
    Name,
    /// Also after `.` and `->`.
    Member,
}

/// What has been done to a declaration.
#[derive(Clone, Copy, Default)]
struct State {
    is_dropped: bool,
    marker: Option<usize>,
    is_stub: bool,
    is_undefined: bool,
    /// How many rounds have found errors in it.
    rounds: usize,
}

impl<'t, 'a> Isolation<'t, 'a> {
    pub fn new(draft: &Draft<'t, 'a>) -> Self {
        let (text, outline) = (draft.text, draft.outline);
        Self {
            text,
            outline,
            launchers: Launchers::new(text, outline),
            causes: Vec::new(),
            pending: VecDeque::new(),
            poisoned: FxHashMap::default(),
            classes: FxHashSet::default(),
            states: FxHashMap::default(),
            markers: Vec::new(),
            lost: FxHashSet::default(),
            rounds: FxHashMap::default(),
            missing: Vec::new(),
            ignored: Vec::new(),
            fatal: Vec::new(),
        }
    }

    /// Acts on one round's errors, but for those that may only follow from others among them.
    pub fn take_out(&mut self, edits: &mut Edits, faults: &[Fault]) {
        let mut blamed = Vec::new();
        for (index, fault) in faults.iter().enumerate().filter(|it| it.1.is_error()) {
            if self.is_guard(fault) {
                self.fatal.push(fault.shown.clone());
            } else if !self.continues_instance(fault, &faults[..index]) {
                let (at, instance) = self.blame(fault);
                let is_repeat = at.is_some_and(|at| {
                    edits.is_removed(at) || self.launchers.kept(edits, at).is_some()
                });
                blamed.push((self.stage(fault, at), fault, at, instance, is_repeat));
            }
        }
        let first = blamed.iter().filter_map(|it| it.0).min();
        blamed.retain(|it| it.0.is_none() || it.0 == first);
        let struck: FxHashSet<_> =
            blamed.iter().filter_map(|it| self.outline.around(it.2?)).collect();
        struck.into_iter().for_each(|index| self.state(index).rounds += 1);

        for (_, fault, at, instance, is_repeat) in blamed {
            let Some(at) = at.filter(|&at| !self.is_probe(at)) else {
                self.fatal.push(self.explained(fault.shown.clone()));
                continue;
            };
            // An error from the round in which a name was kept is about the code that was around it.
            if !is_repeat && self.launchers.kept(edits, at).is_some() {
                continue;
            }
            let cause = self.cause_of(fault, at);
            if let Some(name) = instance {
                let marker = self.new_marker(Blow { at, cause, is_repeat });
                let kernel = self.lost_kernel(name, marker);
                edits.appendix += &kernel;
            }
            let key = (fault.at, fault.requests().next().cloned().unwrap_or_default().0);
            *self.rounds.entry(key).or_default() += 1;
            self.pending.push_back(Blow { at, cause, is_repeat });
            // Of two kernels with one name, neither is known to be the one that was meant.
            if fault.message.starts_with("redefinition") && self.is_in_kernel(at) {
                let others = fault.notes.iter().filter_map(|note| note.1);
                self.pending.extend(others.map(|at| Blow { at, cause, is_repeat: false }));
            }
            self.settle(edits);
        }
    }

    /// A `static_assert` that the user put at namespace scope speaks for the whole file.
    fn is_guard(&self, fault: &Fault) -> bool {
        let declaration =
            fault.at.filter(|&at| self.text.is_users(at)).and_then(|it| self.outline.at(it));
        fault.message.starts_with("static assertion failed")
            && declaration.is_some_and(|it| it.what == What::Nameless && it.parent.is_none())
    }

    /// clang says what asked for an instance only with its first message.
    fn continues_instance(&self, fault: &Fault, earlier: &[Fault]) -> bool {
        let around = |fault: &Fault| fault.at.and_then(|at| self.outline.around(at));
        let is_template = around(fault).is_none_or(|it| self.outline.0[it].is_template);
        let mut same = earlier.iter().rev().take_while(|it| around(it) == around(fault));
        is_template
            && fault.requests().next().is_none()
            && same.any(|it| it.is_error() && it.requests().next().is_some())
    }

    /// The token to strike, and the instance of a kernel that is lost with it. An error in an
    /// instance costs what asked for it, so that the template's other instances stay.
    fn blame<'f>(&self, fault: &'f Fault) -> (Option<usize>, Option<&'f str>) {
        let requests = fault.requests().map(|(message, at)| (*at, message.split('\'').nth(1)));
        let frames: Vec<_> = [(fault.at, None)].into_iter().chain(requests).collect();
        let users = || {
            (0..frames.len()).filter(|&it| frames[it].0.is_some_and(|at| self.text.is_users(at)))
        };
        let key = (fault.at, fault.requests().next().cloned().unwrap_or_default().0);
        let is_tired = self.rounds.get(&key).is_some_and(|&count| count >= MOST_USERS);
        let in_host =
            users().find(|&it| is_tired || frames[it].0.is_some_and(|at| self.is_in_host(at)));
        let Some(chosen) = in_host.or(frames.iter().rposition(|it| it.0.is_some())) else {
            return (None, None);
        };
        let inner = chosen.checked_sub(1).and_then(|inner| frames[inner].0);
        let is_kernel = inner.is_some_and(|at| self.is_in_kernel(at) && self.text.is_users(at));
        (frames[chosen].0, frames[chosen].1.filter(|_| is_kernel))
    }

    /// clang marks a declaration that has an error as invalid, and then rejects sound uses of it.
    /// So of the errors that have a stage, a round takes only the earliest.
    fn stage(&self, fault: &Fault, at: Option<usize>) -> Option<u8> {
        let Some(at) = at.filter(|&at| !self.is_probe(at)) else {
            return Some(3);
        };
        let declaration = self.outline.at(at)?;
        let is_host = declaration.is_host(self.text);
        if !declaration.is_in_body(at) && declaration.parent.is_some() {
            Some(0)
        } else if is_host {
            (declaration.is_in_body(at) && self.launchers.has(declaration)).then_some(2)
        } else if fault.requests().next().is_some() || declaration.what == What::Instance {
            Some(2)
        } else {
            (declaration.what == What::Function).then_some(1)
        }
    }

    /// An error about something that was taken out has that thing's cause.
    fn cause_of(&mut self, fault: &Fault, at: usize) -> usize {
        let name = self.text.at(at);
        if let Some(&(cause, _)) = self.poisoned.get(name) {
            // clang reports a variable's type once, as it does any instance.
            let rounds = self.rounds.entry((None, name.to_owned())).or_default();
            *rounds += usize::from(fault.message.starts_with("static assertion failed"));
            if *rounds >= MOST_USERS {
                self.poison(name, cause, Poison::Name, 0);
            }
            return cause;
        }
        let said = fault.shown.to_string();
        let number = said.split("__gk::missing<").nth(1).and_then(|it| it.split('>').next());
        if let Some(cause) =
            number.and_then(|it| it.parse().ok()).filter(|&it| it < self.causes.len())
        {
            return cause;
        }
        // Host code is read as the device sees it, so it may seem to call device functions.
        let is_apparent = said.contains("__device__ function") || said.contains("__gk::");
        if !self.is_in_kernel(at) && !is_apparent {
            self.ignored.push(self.causes.len());
        }
        self.new_cause(self.explained(fault.shown.clone()), Some(at))
    }

    fn new_cause(&mut self, error: Diagnostic, at: Option<usize>) -> usize {
        self.causes.push((error, at));
        self.causes.len() - 1
    }

    /// The cause's error, with the place that depends on it.
    fn error(&self, Blow { at, cause, .. }: Blow) -> Diagnostic {
        let (mut error, own) = self.causes[cause].clone();
        if own != Some(at) {
            let location = Some(self.text.location(at));
            error.notes.push(Note { message: "needed here".to_owned(), location });
        }
        error
    }

    fn new_marker(&mut self, blow: Blow) -> usize {
        self.markers.push(vec![self.error(blow)]);
        self.markers.len() - 1
    }

    /// A kernel that stands in for one that was taken out, so that it is refused by name.
    fn lost_kernel(&mut self, name: &str, marker: usize) -> String {
        let scope = self.causes.len();
        if !self.lost.insert(format!("{name} {}", if name.contains('<') { 0 } else { scope })) {
            return String::new();
        }
        let name = reach::stand_in(name, marker);
        format!("__attribute__((global)) void {name}() {{ {} }}", reach::call(marker))
    }

    fn settle(&mut self, edits: &mut Edits) {
        while let Some(blow) = self.pending.pop_front() {
            self.strike(edits, blow);
        }
    }

    /// Strikes what mentions `name`, from the token `from` on.
    fn poison(&mut self, name: &'a str, cause: usize, poison: Poison, from: usize) {
        if self.poisoned.get(name).is_some_and(|known| known.1 >= poison) {
            return;
        }
        if from == 0 {
            self.poisoned.insert(name, (cause, poison));
        }
        let text = self.text;
        let in_system = self.causes[cause].1.filter(|&at| !text.is_users(at));
        for &at in text.mentions(name).iter().filter(|&&at| at >= from) {
            let Some(declaration) = self.outline.at(at) else {
                continue;
            };
            let is_member =
                text.before(at) == "." || text.before(at) == "->" && text.is_name(at - 2);
            let is_overload = declaration.what == What::Function && declaration.name == Some(at);
            let matters = match poison {
                Poison::Host if declaration.is_host(text) => {
                    // A launch may be of a kernel that shares a host function's name.
                    let is_call = is_among(text.at(at + 1), "( <");
                    let is_spared = is_member || is_call && self.launchers.has(declaration);
                    declaration.is_in_body(at) && !is_spared
                }
                Poison::Host => self.is_unevaluated(at, declaration),
                Poison::Name => !is_member,
                Poison::Member => true,
            };
            let is_near = text.is_users(at) || in_system.is_some_and(|source| source < at);
            if matters && is_near && !is_overload {
                self.pending.push_back(Blow { at, cause, is_repeat: false });
            }
        }
    }

    fn is_unevaluated(&self, at: usize, declaration: &Declaration) -> bool {
        let opens = (declaration.span.start..at).filter(|&open| self.text.partner(open) > at);
        opens.into_iter().any(|open| is_among(self.text.before(open), UNEVALUATED))
    }

    fn state(&mut self, index: usize) -> &mut State {
        self.states.entry(index).or_default()
    }

    fn is_probe(&self, at: usize) -> bool {
        self.text.file(at).name == probes::FILE
    }

    fn is_in_kernel(&self, at: usize) -> bool {
        self.outline.at(at).is_some_and(|it| it.has_global)
    }

    fn is_in_host(&self, at: usize) -> bool {
        self.outline.at(at).is_some_and(|it| it.is_host(self.text) && it.is_in_body(at))
    }

    /// One warning for each missing header, and one for all the errors outside kernels.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let warning = |error: &Diagnostic, more: String| Diagnostic {
            severity: Severity::Warning,
            message: error.message.clone() + &more,
            notes: Vec::new(),
            ..error.clone()
        };
        let headers = self.missing.iter().filter(|it| it.is_included);
        let headers =
            headers.map(|it| warning(&it.error, ", and is taken to hold only host code".into()));
        let errors = self.ignored.first().map(|&first| {
            let more = match self.ignored.len() - 1 {
                0 => "this error costs".to_owned(),
                1 => "this error and 1 other cost".to_owned(),
                others => format!("this error and {others} others cost"),
            };
            warning(&self.causes[first].0, format!("; {more} only the kernels that need that code"))
        });
        headers.chain(errors).collect()
    }
}
