//! Which thread is to hear of which launch, at its next synchronisation of which queue.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::blame::{Caller, Suspect};
use crate::util::warn;

/// One opening of a device: its handle, that handle's clones, and their streams.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Client(u64);

static NEXT_CLIENT: AtomicU64 = AtomicU64::new(1);

impl Client {
    /// For the runtime's own commands.
    pub const NONE: Self = Self(0);

    pub fn new() -> Self {
        Self(NEXT_CLIENT.fetch_add(1, Ordering::Relaxed))
    }

    fn next() -> Self {
        Self(NEXT_CLIENT.load(Ordering::Relaxed))
    }
}

/// A thread that is enqueueing or synchronising, and where.
#[derive(Clone, Copy)]
pub(super) struct Party<'a> {
    pub caller: &'a Caller,
    pub client: Client,
    /// The index of the queue, or `None` for whichever the thread synchronises next.
    pub queue: Option<usize>,
    /// The number of the command, or of the last one waited for.
    pub number: u64,
}

#[derive(Clone)]
pub(super) struct Claim {
    pub caller: Caller,
    pub suspect: Suspect,
    /// Whether the thread made the launch on this queue, as opposed to using its results.
    pub is_launcher: bool,
    client: Client,
    /// The clients before this one existed when the claim was made.
    later_clients: Client,
    queue: Option<usize>,
    /// The first command that it stems from.
    since: u64,
}

/// The claims on one device.
pub(super) struct Claims(Vec<Claim>);

impl Default for Claims {
    fn default() -> Self {
        Self(Vec::with_capacity(64))
    }
}

impl Claim {
    fn is_due_to(&self, party: Party<'_>) -> bool {
        let is_reached = self.queue == party.queue && self.since <= party.number;
        self.caller == *party.caller && (is_reached || self.queue.is_none())
    }

    /// Whether the party may be waiting on behalf of the thread that has the claim.
    ///
    /// The default queue is shared by clients that know nothing of each other. There, a thread of
    /// another client qualifies only if it has launched nothing that it could be waiting for.
    fn may_pass_to(&self, party: Party<'_>) -> bool {
        let is_onlooker = party.client < self.later_clients && !party.caller.has_launched();
        self.queue == party.queue
            && self.since <= party.number
            && self.caller != *party.caller
            && (self.client == party.client || is_onlooker)
    }

    /// Whether it has nothing to tell that `earlier`, a claim of an ended thread too, does not.
    fn repeats(&self, earlier: &Self) -> bool {
        let both_failed = self.suspect.failure().is_some() && earlier.suspect.failure().is_some();
        (self.queue, self.client) == (earlier.queue, earlier.client)
            && (both_failed || earlier.suspect.implies(&self.suspect))
    }
}

impl Claims {
    /// How many claims of ended threads are kept for a thread that may have joined them.
    const MOST_LEFT: usize = 256;

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, party: Party<'_>, suspect: &Suspect, is_launcher: bool) {
        let same = |claim: &&mut Claim| {
            claim.suspect.shares_verdict(suspect)
                && (claim.queue, &claim.caller) == (party.queue, party.caller)
        };
        if let Some(claim) = self.0.iter_mut().find(same) {
            claim.suspect.launch = claim.suspect.launch.max(suspect.launch);
            claim.is_launcher |= is_launcher;
            claim.client = party.client;
            return;
        }
        if self.0.len() == self.0.capacity() {
            self.prune();
        }
        self.0.push(Claim {
            caller: party.caller.clone(),
            suspect: suspect.clone(),
            is_launcher,
            client: party.client,
            later_clients: Client::next(),
            queue: party.queue,
            since: party.number,
        });
    }

    /// The launches that the party would hear of.
    pub fn suspects(&self, party: Party<'_>) -> Vec<Suspect> {
        let due = self.0.iter().filter(|claim| claim.is_due_to(party));
        due.map(|claim| claim.suspect.clone()).collect()
    }

    pub fn take(&mut self, party: Party<'_>) -> Vec<Claim> {
        self.0.extract_if(.., |claim| claim.is_due_to(party)).collect()
    }

    /// Those of the party's claims that are settled by the failure of one of these launches.
    pub fn take_failed(&mut self, party: Party<'_>, launches: &[Suspect]) -> Vec<Claim> {
        let failed = launches.iter().filter(|launch| launch.failure().is_some());
        let is_settled = |claim: &mut Claim| {
            claim.is_due_to(party) && failed.clone().any(|it| it.shares_verdict(&claim.suspect))
        };
        self.0.extract_if(.., is_settled).collect()
    }

    /// What other threads have claimed of the commands that the party has waited for.
    pub fn take_from_others(&mut self, party: Party<'_>) -> Vec<Claim> {
        let is_reached = |claim: &mut Claim| {
            claim.queue == party.queue
                && claim.since <= party.number
                && claim.caller != *party.caller
        };
        self.0.extract_if(.., is_reached).collect()
    }

    /// The claims that would pass to the party if their threads had ended.
    pub fn prospects(&self, party: Party<'_>) -> Vec<Claim> {
        let is_open = |claim: &&Claim| claim.may_pass_to(party) && !claim.suspect.is_clean();
        self.0.iter().filter(is_open).cloned().collect()
    }

    /// Takes the claims that ended threads have left to the party.
    pub fn inherit(&mut self, party: Party<'_>) -> Vec<Claim> {
        let is_left = |claim: &mut Claim| claim.may_pass_to(party) && claim.caller.has_ended();
        let left = self.0.extract_if(.., is_left);
        left.filter(|claim| !claim.suspect.is_known_to(&claim.caller)).collect()
    }

    /// Ends the claims on a queue that has no stream left. A launcher that has not heard of its
    /// fault does so on whichever stream it synchronises next.
    pub fn close(&mut self, queue: usize) {
        self.0.retain_mut(|claim| {
            if claim.queue != Some(queue) {
                return true;
            }
            claim.queue = None;
            if claim.is_launcher {
                warn_if_unknown(claim, "a stream was dropped after an error");
            }
            claim.is_launcher && !claim.suspect.is_known_to(&claim.caller)
        });
        self.prune();
    }

    /// Drops what can tell nobody anything, so that the list does not grow with threads that end.
    pub fn prune(&mut self) {
        let mut left: Vec<Claim> = Vec::new();
        self.0.retain(|claim| {
            if claim.suspect.is_clean() {
                return false;
            } else if !claim.caller.has_ended() {
                return true;
            }
            let is_spent = claim.queue.is_none() || claim.suspect.is_known_to(&claim.caller);
            if is_spent || left.iter().any(|earlier| claim.repeats(earlier)) {
                return false;
            } else if left.len() >= Self::MOST_LEFT && claim.suspect.failure().is_some() {
                warn_if_unknown(claim, "a thread ended after an error");
                return false;
            }
            left.push(claim.clone());
            true
        });
    }
}

fn warn_if_unknown(claim: &Claim, occasion: &str) {
    if let Some(failure) = claim.suspect.failure().filter(|failure| !failure.is_known()) {
        warn(format_args!("{occasion}: {}", failure.fault));
    }
}
