//! Replaces a general build, launch by launch, with variants that prove faster. No launch waits for one.
//!
//! [`prospects`] finds the kinds of launch that are worth a build. Each becomes a [`case`], whose
//! builds come from the [`stock`] and meet in a [`trial`].

mod case;
mod prospects;
mod steady;
mod stock;
mod trial;

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gpukernel_cache::Key;

use self::case::Case;
use self::prospects::{Bar, Prospects};
use self::stock::{Id, Stock};
use self::trial::Sample;
use super::blueprint::Blueprint;
use super::facts::{Fact, Packed, Subject};
use super::fit::Demand;
use super::instance::{Instance, Stopwatch};
use crate::config::LaunchConfig;
use crate::driver::background::Priority;

/// How many cases one run may open, and after how many they have no numbers but those asked for.
const MOST_CASES: usize = 32;
const MOST_CASES_WITH_NUMBERS: usize = 16;
const MOST_SHAPES: usize = 8;
/// How many timed launches may be in flight.
const MOST_TIMINGS: usize = 32;
/// How long the first launch may spend on loading what earlier runs have chosen for other launches.
const LOADING: Duration = Duration::from_millis(20);
/// How many times a case must have repaid its first build before it gets another.
const SECOND_BUILD: u32 = 4;

/// Why a launch is timed.
#[derive(Clone, Copy)]
enum Purpose {
    Prospect(u64),
    /// The index of the case, the two builds that meet in it, and which of them ran.
    Trial {
        case: usize,
        builds: (Id, Id),
        is_rival: bool,
        config: LaunchConfig,
    },
}

pub(super) struct Tiers {
    stock: Stock,
    prospects: Prospects,
    /// In the order in which they were opened.
    cases: Vec<Case>,
    /// How many are from earlier runs.
    recalled: usize,
    key: Key,
    /// Whether the cases have changed since the disk cache had them.
    has_news: bool,
    /// The build of the latest launch, and why it is timed.
    chosen: (Id, Option<Purpose>),
    timings: VecDeque<(Purpose, Stopwatch)>,
    /// The shape of the latest launch that was looked at; none before the first.
    looked_at: Option<LaunchConfig>,
    random: fastrand::Rng,
}

impl Tiers {
    /// `key` is the place of its cases in the disk cache.
    pub fn new(blueprint: Arc<Blueprint>, subjects: Vec<Subject>, key: Key) -> Self {
        Self {
            prospects: Prospects::new(subjects, Bar::of(&blueprint.context.info)),
            stock: Stock::new(blueprint),
            cases: Vec::new(),
            recalled: 0,
            key,
            has_news: false,
            chosen: (None, None),
            timings: VecDeque::with_capacity(MOST_TIMINGS),
            looked_at: None,
            random: fastrand::Rng::with_seed(0),
        }
    }

    /// The build for a launch, with its stopwatch running if the launch is to be timed.
    #[inline]
    pub fn choose<'a>(
        &'a mut self,
        general: &'a mut Instance,
        launch: &Packed<'_>,
        demand: &Demand<'_>,
    ) -> &'a mut Instance {
        self.chosen = (None, None);
        if self.prospects.is_due() {
            self.look(launch, demand);
        }
        if !self.cases.is_empty() || !launch.specialize.is_empty() {
            self.choose_by_case(launch, demand);
        }
        let instance = self.stock.instance(self.chosen.0).unwrap_or(general);
        instance.stopwatch = self.chosen.1.map(|_| Stopwatch::default());
        instance
    }

    /// After the launch has been enqueued. Returns whether there is something to [review](Self::review).
    #[inline]
    pub fn enqueued(&mut self, stopwatch: Option<Stopwatch>) -> bool {
        self.timings.extend(self.chosen.1.zip(stopwatch));
        self.has_news || !self.timings.is_empty()
    }

    /// After the driver has refused the launch. Returns whether it was of a variant, now given up.
    pub fn refused(&mut self) -> bool {
        self.chosen.0.inspect(|&index| self.stock.fail(index)).is_some()
    }

    /// The case with the most facts among those that `has` accepts.
    fn case_with(&self, has: impl Fn(&[Fact]) -> bool) -> Option<usize> {
        let matching = (0..self.cases.len()).filter(|&index| has(&self.cases[index].facts));
        matching.max_by_key(|&index| self.cases[index].facts.len())
    }

    fn opened(&self) -> &[Case] {
        &self.cases[self.recalled..]
    }

    fn choose_by_case(&mut self, launch: &Packed<'_>, demand: &Demand<'_>) {
        let mut found = self.case_with(|facts| launch.has(facts));
        if !launch.specialize.is_empty() {
            found = self.open_as_asked(launch, found).or(found);
        }
        let Some(index) = found else {
            return;
        };
        if !self.cases[index].rivals.is_empty() {
            self.collect();
        }
        let (case, stock) = (&mut self.cases[index], &mut self.stock);
        (case.launches, case.is_in_use) = (case.launches.saturating_add(1), true);
        case.drop_failures(stock);
        stock.order(case.best, Priority::Spare, demand);
        if !stock.can_run(case.best, demand) {
            return;
        }
        self.chosen.0 = case.best;
        let Some(&rival) = case.rivals.first() else {
            return;
        };
        let is_first = case.best.is_none() && stock.facts(rival) == case.facts;
        if is_first || case.time * case.launches >= self.prospects.bar.in_all * SECOND_BUILD {
            stock.order(rival, Priority::Spare, demand);
        }
        if !stock.can_run(rival, demand) {
            return;
        }
        if self.timings.len() < MOST_TIMINGS {
            let is_rival = case.trial.is_rivals_turn(self.random.bool());
            let (builds, config) = ((case.best, rival), demand.config);
            let purpose = Purpose::Trial { case: index, builds, is_rival, config };
            self.chosen = (if is_rival { rival } else { case.best }, Some(purpose));
        } else if case.trial.score > 0 || case.trial.score == 0 && is_first {
            // The host is far ahead of the device, and cannot wait for the verdict.
            self.chosen.0 = rival;
        }
    }

    fn look(&mut self, launch: &Packed<'_>, demand: &Demand<'_>) {
        if self.looked_at.replace(demand.config).is_none() {
            self.recall(launch, demand);
        }
        let opened = &self.cases[self.recalled..];
        self.prospects.look(launch, |fact| match fact.subject {
            Subject::Shape => has_room_for(opened, fact),
            subject if subject.is_number() => {
                opened.len() < MOST_CASES_WITH_NUMBERS || launch.asks_for(subject)
            }
            _ => true,
        });
        // A case that has the launch and knows as much needs no other beside it.
        let facts = &self.prospects.facts;
        let covers =
            |known: &[Fact]| facts.iter().all(|it| known.contains(it)) && launch.has(known);
        let time = match self.case_with(covers) {
            Some(index) => Some(self.cases[index].time),
            None if self.opened().len() == MOST_CASES => None,
            None => {
                let prospect = self.prospects.credit();
                let is_timed = prospect.wants_timing() && self.timings.len() < MOST_TIMINGS;
                self.chosen.1 = is_timed.then_some(Purpose::Prospect(prospect.id));
                prospect.typical()
            }
        };
        self.prospects.schedule(time, self.random.u64(..));
        self.collect();
        self.open_ripe();
    }

    /// After the host has waited: takes the times of launches that have ended, starts the builds that
    /// they justify, and saves what has been learnt. Returns whether more times are to come.
    pub fn review(&mut self) -> bool {
        self.collect();
        self.open_ripe();
        if mem::take(&mut self.has_news) {
            case::remember(self.key, &self.cases, &self.stock);
        }
        !self.timings.is_empty()
    }

    fn collect(&mut self) {
        let driver = self.stock.blueprint.context.info.driver;
        while self.timings.front().is_some_and(|(_, stopwatch)| stopwatch.has_stopped()) {
            let timing = self.timings.pop_front();
            match timing.and_then(|(purpose, it)| Some((purpose, it.time(driver)?))) {
                Some((Purpose::Prospect(id), time)) => self.prospects.add_time(id, time),
                Some((Purpose::Trial { case, builds, is_rival, config }, time)) => {
                    let case = &mut self.cases[case];
                    if case.rivals.first().is_some_and(|&rival| builds == (case.best, rival)) {
                        self.has_news |= case.add(Sample { is_rival, config, time });
                    }
                }
                None => {}
            }
        }
    }

    fn open_ripe(&mut self) {
        while self.opened().len() < MOST_CASES
            && let Some((facts, time)) = self.prospects.take_ripe()
        {
            self.open(facts, time);
        }
    }

    /// Opens a case. Constants can also lose, so builds without the contents of variables, and
    /// without any numbers, are tried as well.
    fn open(&mut self, facts: Vec<Fact>, time: Duration) {
        let wider = self.case_with(|known| known.iter().all(|fact| facts.contains(fact)));
        let best = wider.and_then(|index| self.cases[index].best);
        let plain = Vec::from_iter(facts.iter().copied().filter(|it| !it.subject.is_number()));
        let scalars = Vec::from_iter(facts.iter().copied().filter(|it| !it.subject.is_constant()));
        let [full, scalars, plain] = [&facts, &scalars, &plain].map(|facts| self.stock.id(facts));
        let mut rivals = vec![full, scalars, plain];
        rivals.dedup();
        rivals.retain(|&rival| rival != best && rival.is_some());
        // One that is on its way already will be there first.
        rivals.sort_by_key(|&rival| self.stock.is_unwanted(rival));
        if let Some(config) = self.looked_at {
            let blueprint = Arc::clone(&self.stock.blueprint);
            self.stock.order(full, Priority::Spare, &blueprint.demand(config));
        }
        self.add(Case::new(facts, best, rivals, time));
    }

    /// Opens a case for the values that the user wants as constants, unless `found` has them. Its
    /// variant is taken on trust, until the general build proves faster.
    fn open_as_asked(&mut self, launch: &Packed<'_>, found: Option<usize>) -> Option<usize> {
        let known = found.map_or(&[][..], |index| &self.cases[index].facts);
        let subjects = self.prospects.subjects.iter().map(|(subject, _)| *subject);
        let is_missing =
            |it: Subject| launch.asks_for(it) && known.iter().all(|fact| fact.subject != it);
        if self.opened().len() == MOST_CASES || !subjects.clone().any(is_missing) {
            return None;
        }
        // It has all that `found` has, and so takes its place.
        let facts = Vec::from_iter(subjects.filter_map(|it| launch.fact(it)).filter(|&fact| {
            match fact.subject {
                _ if known.contains(&fact) => true,
                Subject::Shape => has_room_for(self.opened(), fact),
                subject => !subject.is_number() || launch.asks_for(subject),
            }
        }));
        let best = self.stock.id(&facts);
        self.add(Case::new(facts, best, vec![None], Duration::ZERO));
        Some(self.cases.len() - 1)
    }

    fn add(&mut self, case: Case) {
        self.cases.push(Case { is_in_use: true, ..case });
        self.has_news = true;
    }

    /// Takes up where earlier runs have left off. This is part of the kernel's first launch.
    fn recall(&mut self, launch: &Packed<'_>, demand: &Demand<'_>) {
        let subjects = &mut self.prospects.subjects;
        let is_known = |subject| subjects.iter().any(|(known, _)| *known == subject);
        let recent;
        (self.cases, recent) = case::recall(self.key, is_known, &mut self.stock);
        self.recalled = self.cases.len();
        for (subject, values) in subjects {
            for case in &self.cases {
                match case.facts.iter().find(|fact| fact.subject == *subject) {
                    Some(fact) => values.recall(fact.value),
                    None if launch.specialize.is_empty() => values.recall_change(),
                    None => {}
                }
            }
        }
        let (own, start) = (self.case_with(|facts| launch.has(facts)), Instant::now());
        for index in own.into_iter().chain(0..recent) {
            let Case { best, rivals, .. } = &self.cases[index];
            for &build in rivals.first().into_iter().chain([best]) {
                match Some(index) == own || start.elapsed() < LOADING {
                    true => self.stock.load(build),
                    false if build == *best => self.stock.order(build, Priority::Soon, demand),
                    false => {}
                }
            }
        }
    }

    /// Whether more launches like the latest would change nothing.
    pub fn is_settled(&self) -> bool {
        let facts = &self.prospects.facts;
        let covers = |known: &[Fact]| facts.iter().all(|fact| known.contains(fact));
        match self.case_with(covers) {
            _ if self.looked_at.is_none() => false,
            Some(index) => self.cases[index].rivals.is_empty(),
            None if facts.is_empty() || self.opened().len() == MOST_CASES => true,
            None => {
                self.prospects.latest_is_short()
                    && self.opened().iter().all(|it| it.rivals.is_empty())
            }
        }
    }
}

/// Whether one more case may have this shape of block.
fn has_room_for(opened: &[Case], shape: Fact) -> bool {
    let shape_of = |case: &Case| case.facts.iter().copied().find(|it| it.subject == Subject::Shape);
    let is_new = |index: &usize| {
        let own = shape_of(&opened[*index]);
        own.is_some() && opened[..*index].iter().all(|case| shape_of(case) != own)
    };
    opened.iter().any(|case| shape_of(case) == Some(shape))
        || (0..opened.len()).filter(is_new).count() < MOST_SHAPES
}
