//! Compiles the selections of one source under one set of options, as few times as it can.

use super::cache::{Compiled, Entry};
use super::error::Error;
use super::tool::Tool;
use crate::batch::{Batch, Siblings};
use crate::request::Request;

/// After this many runs for names that nothing foretold, the next one takes every kernel.
const MOST_UNFORESEEN: usize = 3;

/// Remembers the tool's answers, which the cache does not for failures or on a full disk.
#[derive(Default)]
pub struct Builder {
    earlier: Vec<Compiled>,
    unforeseen: usize,
    /// A batch failed where its selections may not.
    one_at_a_time: bool,
}

impl Builder {
    /// The response to `request` from this builder's runs or from the cache, if it still holds.
    pub fn find(&self, request: &Request, siblings: &Siblings, tool: &Tool) -> Option<Entry> {
        let mut earlier = self.earlier.iter().rev().filter_map(|it| it.get(&request.selection));
        let remembered = earlier.next().filter(|entry| entry.is_fresh(Some(tool))).cloned();
        remembered.or_else(|| Entry::find(request, Some(tool))).filter(|it| it.suits(siblings))
    }

    /// Runs the tool for `request`, and for those of its siblings that need it too.
    pub fn compile(
        &mut self,
        request: &Request,
        siblings: &Siblings,
        tool: &Tool,
    ) -> Result<Entry, Error> {
        if self.earlier.iter().any(|compiled| compiled.get(&request.selection).is_some()) {
            // The source has been edited under a long-lived process, such as an editor's.
            *self = Self::default();
        }
        let names = Siblings { names: siblings.names.clone(), ..Siblings::default() };
        let alone = Batch { request: request.clone(), siblings: names };
        let batch = self.widen(alone.clone(), siblings, tool);
        let Siblings { selections, guesses, guess_all, .. } = &batch.siblings;
        let has_company = !selections.is_empty() || !guesses.is_empty() || *guess_all;
        let compiled = match Compiled::new(&batch, tool) {
            Ok(compiled) if !compiled.failed_obscurely() => compiled,
            _ if has_company => {
                self.one_at_a_time = true;
                Compiled::new(&alone, tool)?
            }
            outcome => outcome?,
        };
        let entry = compiled.get(&request.selection).expect("the request is answered").clone();
        if !compiled.failed_obscurely() {
            self.earlier.push(compiled);
        }
        Ok(entry)
    }

    fn widen(&mut self, mut batch: Batch, siblings: &Siblings, tool: &Tool) -> Batch {
        if self.one_at_a_time {
            return batch;
        }
        let request = &batch.request;
        for selection in siblings.selections.iter().filter(|&it| *it != request.selection) {
            if self.find(&request.with_selection(selection.clone()), siblings, tool).is_none() {
                batch.siblings.selections.push(selection.clone());
            }
        }
        if self.earlier.is_empty() {
            batch.siblings.guesses = siblings.guesses.clone();
        }
        let is_foreseen = |name| siblings.names.contains(name) || siblings.guesses.contains(name);
        if request.selection.name().is_some_and(|name| !is_foreseen(name) && !name.contains('<')) {
            batch.siblings.guess_all = self.unforeseen == MOST_UNFORESEEN;
            self.unforeseen += 1;
        }
        batch
    }
}
