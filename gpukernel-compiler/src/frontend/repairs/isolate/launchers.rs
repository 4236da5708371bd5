//! The templates whose instances are kernels or launch some, which host code must go on naming.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Blow, Isolation, Poison};
use crate::frontend::repairs::outline::{Declaration, Outline, What};
use crate::frontend::repairs::text::{Edits, Text};

/// How far back the `<` of a qualifier such as `Launcher<T>::` is looked for.
const LONGEST_QUALIFIER: usize = 64;

pub struct Launchers<'a> {
    names: FxHashSet<&'a str>,
    /// The tokens that name one, outside its own declarations, in order.
    uses: Vec<usize>,
    /// The instances' names that were kept from code that is gone.
    kept: Vec<Range<usize>>,
}

impl<'a> Launchers<'a> {
    pub fn new(text: &Text<'a>, outline: &Outline) -> Self {
        let name = |it: &Declaration| {
            let is_template = it.is_template && it.what == What::Function;
            it.name.filter(|&at| is_template && text.is_users(at)).map(|at| text.at(at))
        };
        let mut pending: Vec<_> =
            outline.0.iter().filter(|it| it.has_global).filter_map(name).collect();
        let (mut names, mut uses) = (FxHashSet::default(), Vec::new());
        while let Some(next) = pending.pop() {
            if next == "operator" || !names.insert(next) {
                continue;
            }
            for &at in text.mentions(next).iter().filter(|&&at| text.is_users(at)) {
                let instantiates = |it: &&Declaration| match it.what {
                    What::Instance => !it.has_global,
                    _ => it.is_in_body(at) && it.is_host(text),
                };
                if let Some(user) = outline.at(at).filter(instantiates) {
                    uses.push(at);
                    pending.extend(name(user));
                }
            }
        }
        uses.sort_unstable();
        Self { names, uses, kept: Vec::new() }
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    pub fn within(&self, range: Range<usize>) -> &[usize] {
        let count = |end| self.uses.partition_point(|&at| at < end);
        &self.uses[count(range.start)..count(range.end)]
    }

    pub fn has(&self, function: &Declaration) -> bool {
        !self.within(function.span.clone()).is_empty()
    }

    /// The kept name that has this token.
    pub fn kept(&self, edits: &Edits, at: usize) -> Option<Range<usize>> {
        self.kept.iter().find(|it| it.contains(&at) && !edits.is_removed(at)).cloned()
    }
}

impl Isolation<'_, '_> {
    /// Of `range`, which has been removed for `blow`, puts back each name with
    /// template arguments, in code that takes its address.
    pub(super) fn keep_instances(
        &mut self,
        edits: &mut Edits,
        range: Range<usize>,
        blow: Blow,
        needs_function: bool,
    ) {
        let (text, mut reached) = (self.text, range.start);
        // A name is sound if only the arguments or parameters after it did not fit.
        let said = self.causes[blow.cause].0.to_string();
        let is_mismatch = (said.contains("no matching function")
            || said.contains("does not refer to"))
            && !said.contains("requested here");
        self.launchers.kept.retain(|it| !range.contains(&it.start));
        for at in self.launchers.within(range.clone()).to_vec() {
            let mut start = at;
            while text.before(start) == "::" {
                let mut earlier = (start.saturating_sub(LONGEST_QUALIFIER)..start - 1).rev();
                let qualifier =
                    earlier.find(|&it| text.is_name(it) && text.after_name(it) == start - 1);
                start = qualifier.unwrap_or(start - 1);
            }
            let name = start..text.after_name(at);
            let is_poisoned =
                |it| self.poisoned.get(text.at(it)).is_some_and(|it| it.1 > Poison::Host);
            if start < reached
                || name.end >= range.end
                || !text.has(name.clone(), &["<"])
                || name.clone().any(|it| it == blow.at && !is_mismatch || is_poisoned(it))
            {
                continue;
            }
            let function = format!("inline void __gk_rest_{at}() {{ (void)&");
            let [before, after] = if needs_function {
                [function.as_str(), "; }"]
            } else {
                ["if ((void)&", ", true)"]
            };
            edits.restore(name.clone());
            edits.insert(start, before);
            edits.append(name.end - 1, after);
            reached = name.end;
            self.launchers.kept.push(name);
        }
    }
}
