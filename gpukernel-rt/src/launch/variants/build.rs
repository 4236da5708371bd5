//! A general build, with the variants that may take its launches.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Known;
use crate::device::Tiering;
use crate::error::Result;
use crate::launch::blueprint::Blueprint;
use crate::launch::facts::{Fact, Subject};
use crate::launch::fit::{Demand, Fit};
use crate::launch::instance::Instance;
use crate::launch::tiers::Tiers;

/// What sets a general build apart from the kernel's others.
#[derive(Clone, PartialEq)]
pub(super) struct Key {
    pub program: usize,
    pub fit: Fit,
    /// Nothing, as a rule.
    pub given: SmallVec<[Fact; 1]>,
}

pub(in crate::launch) struct Build {
    pub(super) key: Key,
    pub(super) blueprint: Arc<Blueprint>,
    pub general: Instance,
    pub tiers: Option<Box<Tiers>>,
}

impl Build {
    pub(super) fn blueprint(known: &Known<'_>, key: &Key) -> Arc<Blueprint> {
        Arc::new(Blueprint::new(
            known.context,
            known.kernel,
            key.program,
            key.fit,
            key.given.to_vec(),
        ))
    }

    pub(super) fn new(known: &Known<'_>, key: Key) -> Result<Self> {
        let blueprint = Self::blueprint(known, &key);
        let (general, place) = blueprint.build()?;
        Ok(Self::of(known, key, blueprint, general, place))
    }

    /// `place` is where the disk cache keeps what is learnt of its variants.
    pub(super) fn of(
        known: &Known<'_>,
        key: Key,
        blueprint: Arc<Blueprint>,
        general: Instance,
        place: gpukernel_cache::Key,
    ) -> Self {
        let mut subjects = Subject::all(&known.artifact.types, known.kernel, &blueprint.program);
        subjects.retain(|&subject| key.given.iter().all(|fact| fact.subject != subject));
        let tiers = (known.context.info.tiering == Tiering::On && !subjects.is_empty())
            .then(|| Box::new(Tiers::new(Arc::clone(&blueprint), subjects, place)));
        Self { key, blueprint, general, tiers }
    }

    /// Whether it can run a launch that it may not have been made for.
    pub(super) fn runs(&mut self, demand: &Demand<'_>) -> bool {
        let (Key { fit, given, .. }, config) = (&self.key, demand.config);
        // As in a fit that is made for the block, only the last turn may be short.
        let fills = |turns: u32| (turns - 1) * config.threads().div_ceil(turns) < config.threads();
        given.iter().all(|&fact| fact == Fact::shape(config.block))
            && demand.fit(demand.promised_room()).is_ok_and(|least| least.in_parts <= fit.in_parts)
            && fit.turns.is_none_or(fills)
            && self.blueprint.check(&mut self.general, demand).is_ok()
    }
}
