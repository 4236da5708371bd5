//! A kind of launch that has been found worth a build, and the builds that compete for it.

use std::time::Duration;

use gpukernel_cache::{Key, Shelf};
use serde::{Deserialize, Serialize};

use super::stock::{Id, Stock};
use super::trial::{Sample, Trial};
use crate::launch::facts::{Fact, Subject};

/// How many of a build's cases the disk cache keeps.
const MOST_REMEMBERED: usize = 32;

pub(super) struct Case {
    /// It has the launches that have these facts, unless a case with more does.
    pub facts: Vec<Fact>,
    pub best: Id,
    /// The builds still to be tried against it, in order.
    pub rivals: Vec<Id>,
    /// That of the first.
    pub trial: Trial,
    /// What one launch takes.
    pub time: Duration,
    /// How many launches it has had in this run.
    pub launches: u32,
    /// This run has opened it, or has had such a launch.
    pub is_in_use: bool,
    /// A build has failed, perhaps only in this run.
    pub is_flawed: bool,
}

/// A case in the disk cache. Each build is named by its facts.
#[derive(Serialize, Deserialize)]
struct Record {
    facts: Vec<Fact>,
    best: Vec<Fact>,
    rivals: Vec<Vec<Fact>>,
    score: i8,
    time: Duration,
    was_in_use: bool,
}

impl Case {
    pub fn new(facts: Vec<Fact>, best: Id, rivals: Vec<Id>, time: Duration) -> Self {
        let trial = Trial::new(0);
        Self { facts, best, rivals, trial, time, launches: 0, is_in_use: false, is_flawed: false }
    }

    /// Counts a launch of the trial, and returns whether that has changed the score. A run may have
    /// too few launches for a verdict, so the next goes on from there.
    pub fn add(&mut self, sample: Sample) -> bool {
        let before = self.trial.score;
        let verdict = self.trial.add(sample).inspect(|&has_won| self.end_trial(has_won));
        verdict.is_some() || self.trial.score != before
    }

    fn end_trial(&mut self, has_won: bool) {
        let rival = self.rivals.remove(0);
        self.best = if has_won { rival } else { self.best };
        self.trial = Trial::new(0);
    }

    pub fn drop_failures(&mut self, stock: &Stock) {
        if stock.has_failed(self.best) {
            (self.best, self.trial, self.is_flawed) = (None, Trial::new(0), true);
            self.rivals.retain(Option::is_some);
        }
        if self.rivals.first().is_some_and(|&rival| stock.has_failed(rival)) {
            self.is_flawed = true;
            self.end_trial(false);
        }
    }
}

/// Keeps the cases for later runs, first those that this one has used.
pub(super) fn remember(key: Key, cases: &[Case], stock: &Stock) {
    let mut cases = Vec::from_iter(cases.iter().filter(|case| !case.is_flawed));
    cases.sort_by_key(|case| !case.is_in_use);
    let records = Vec::from_iter(cases.into_iter().take(MOST_REMEMBERED).map(|case| Record {
        facts: case.facts.clone(),
        best: stock.facts(case.best).to_vec(),
        rivals: case.rivals.iter().map(|&rival| stock.facts(rival).to_vec()).collect(),
        score: case.trial.score,
        time: case.time,
        was_in_use: case.is_in_use,
    }));
    if let Some(shelf) = Shelf::programs() {
        let _ = shelf.store(key, || postcard::to_stdvec(&records).ok());
    }
}

/// The cases of earlier runs, and how many of the first were in use when they were saved. A build that
/// is told more than its case ensures would give wrong results, so that is checked and not trusted.
pub(super) fn recall(
    key: Key,
    is_known: impl Fn(Subject) -> bool,
    stock: &mut Stock,
) -> (Vec<Case>, usize) {
    let bytes = Shelf::programs().and_then(|shelf| shelf.load(key));
    let records: Option<Vec<Record>> = bytes.and_then(|bytes| postcard::from_bytes(&bytes).ok());
    let is_sound = |record: &Record| {
        let mut told = record.rivals.iter().flatten().chain(&record.best);
        record.facts.iter().all(|fact| is_known(fact.subject))
            && told.all(|fact| record.facts.contains(fact))
    };
    let records = records.into_iter().flatten().filter(is_sound).take(MOST_REMEMBERED);
    let mut recent = 0;
    let cases =
        Vec::from_iter(records.map(|Record { facts, best, rivals, score, time, was_in_use }| {
            recent += usize::from(was_in_use);
            let rivals = rivals.iter().map(|facts| stock.id(facts)).collect();
            Case { trial: Trial::new(score), ..Case::new(facts, stock.id(&best), rivals, time) }
        }));
    (cases, recent)
}
