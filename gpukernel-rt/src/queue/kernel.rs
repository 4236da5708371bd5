//! What a launch does to the memory that it is given.

use std::mem;

use cl3::types::cl_mem;
use gpukernel_abi::Access;

use super::command::Command;
use super::handle::Queue;
use super::rehearsal::stage;
use super::watches::{Reporter, Request};
use crate::blame::{Caller, Suspect};
use crate::error::Result;
use crate::memory::Region;

/// Memory that a kernel can reach.
pub(crate) struct Touch<'a> {
    pub region: Region<'a>,
    /// Whether to order it as a write.
    pub writes: bool,
    pub role: Role,
}

impl<'a> Touch<'a> {
    /// Of memory that the kernel names, and that `is_writable` if it was lent to be written.
    #[inline]
    pub fn of(region: Region<'a>, access: Access, is_writable: bool) -> Option<Self> {
        let writes = access == Access::Write;
        let role = if writes && is_writable { Role::Output } else { Role::Input };
        (access != Access::Unused).then_some(Self { region, writes, role })
    }
}

/// How faults pass between a kernel and some memory.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// Not at all.
    Bystander,
    /// What spoiled it spoils the kernel's results.
    Input,
    /// It holds results. It is an input too, since the kernel may read it or write only a part.
    Output,
}

/// The arguments with which a kernel reports.
pub(crate) struct Status {
    pub token: u32,
    pub buffer: cl_mem,
    /// The buffer's identity.
    pub id: u64,
}

impl Queue {
    /// Begins a launch. Where too many threads have left status buffers in use, it waits for them.
    #[inline(always)]
    pub fn begin_launch(self, reporter: Option<Reporter<'_>>) -> Result<Command> {
        Caller::note_launch();
        loop {
            let mut command = self.begin()?;
            let watches = &command.track().watches;
            if !reporter.is_some_and(|reporter| watches.is_crowded(reporter.prints)) {
                return Ok(command);
            }
            drop(command);
            self.collect(u64::MAX)?;
        }
    }
}

impl Command {
    /// Orders a launch by the memory that it touches, and marks its outputs.
    #[inline(always)]
    pub fn prepare<'a>(
        &mut self,
        touches: impl Iterator<Item = Touch<'a>> + Clone,
        reporter: Option<Reporter<'_>>,
    ) -> Result<Option<Status>> {
        let (mut has_marks, mut has_outputs) = (false, false);
        for Touch { region, writes, role } in touches.clone() {
            has_outputs |= role == Role::Output;
            has_marks |= !self.order(&region, writes)?.marks.is_empty();
        }
        if !has_marks && reporter.is_none() {
            return Ok(None);
        }
        let mut suspects = mem::take(&mut self.timeline.inputs);
        if has_marks {
            gather(touches.clone(), &mut suspects);
        }
        let status = self.pass_on(touches, reporter, has_outputs, &mut suspects);
        suspects.clear();
        self.timeline.inputs = suspects;
        status
    }

    /// Claims the suspects, and marks the outputs with them and with the launch itself.
    #[inline(never)]
    fn pass_on<'a>(
        &mut self,
        touches: impl Iterator<Item = Touch<'a>>,
        reporter: Option<Reporter<'_>>,
        has_outputs: bool,
        suspects: &mut Vec<Suspect>,
    ) -> Result<Option<Status>> {
        let status = match reporter {
            Some(reporter) => {
                Some(Caller::with(|caller| self.enrol(caller, reporter, has_outputs, suspects))?)
            }
            None => {
                self.claim(&*suspects);
                None
            }
        };
        if !suspects.is_empty() {
            for Touch { region, .. } in touches.filter(|touch| touch.role == Role::Output) {
                let marks = &mut region.record().marks;
                suspects.iter().for_each(|suspect| marks.add(&region.range, suspect));
            }
        }
        Ok(status)
    }

    /// Gives the launch a status buffer, claims it and the suspects, and adds it to them.
    fn enrol(
        &mut self,
        caller: &Caller,
        reporter: Reporter<'_>,
        has_outputs: bool,
        suspects: &mut Vec<Suspect>,
    ) -> Result<Status> {
        let request = Request {
            reporter,
            caller,
            inputs: suspects,
            has_outputs,
            is_muted: stage::is_rehearsing(),
            context: self.queue.context,
            handle: self.handle,
            point: self.point,
        };
        let (own, token, buffer) = self.track().watches.enrol(&request)?;
        let status = Status { token, buffer: buffer.handle(), id: buffer.id };
        let party = self.queue.party(caller, self.point.number);
        self.timeline.claims.add(party, &own, true);
        self.claim(suspects.iter().filter(|input| !input.shares_verdict(&own)));
        include(suspects, &own);
        Ok(status)
    }
}

/// Finds the launches that may have spoiled what a kernel reads.
#[inline(never)]
fn gather<'a>(touches: impl Iterator<Item = Touch<'a>>, suspects: &mut Vec<Suspect>) {
    for Touch { region, role, .. } in touches {
        let marks = &mut region.record().marks;
        if role == Role::Bystander || marks.is_empty() {
            continue;
        } else if role == Role::Output {
            // A thread that has heard of a fault and launches again is making it good.
            let is_known = |suspect: &Suspect| {
                suspect.failure().is_some_and(|failure| failure.is_known_to(&Caller::current()))
            };
            marks.erase(&region.range, is_known);
        }
        marks.on(&region.range).for_each(|(_, suspect)| include(suspects, suspect));
    }
}

/// Keeps the latest launch of each verdict.
fn include(suspects: &mut Vec<Suspect>, new: &Suspect) {
    match suspects.iter_mut().find(|known| known.shares_verdict(new)) {
        Some(known) => known.launch = known.launch.max(new.launch),
        None => suspects.push(new.clone()),
    }
}
