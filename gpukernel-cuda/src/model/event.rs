//! Events.

use std::sync::{Arc, Mutex, Weak};

use gpukernel_rt as rt;
use rt::__private::raw;

use super::capture::Front;
use super::device::Device;
use super::error::{Code, Result, lock};
use super::handles::Handles;
use super::lane::Lane;
use super::stream::Stream;
use super::work::Work;

/// `cudaEventDisableTiming`, and `cudaEventInterprocess`, which needs it.
const DISABLE_TIMING: u32 = 2;
const INTERPROCESS: u32 = 4;

pub(super) static EVENTS: Handles<Event> = Handles::new();

pub(crate) struct Event {
    pub device: &'static Device,
    is_timed: bool,
    last: Mutex<Option<Record>>,
}

#[derive(Clone)]
enum Record {
    Real(rt::Event, Weak<Lane>),
    Captured(Front),
}

impl Event {
    /// An event of the current device.
    pub fn create(flags: u32) -> Result<usize> {
        let (device, is_timed) = (Device::usable()?, flags & DISABLE_TIMING == 0);
        Code::INVALID_VALUE.unless(flags < 8 && (flags & INTERPROCESS == 0 || !is_timed))?;
        Ok(EVENTS.insert(Self { device, is_timed, last: Mutex::default() }))
    }

    pub fn find(handle: usize) -> Result<Arc<Self>> {
        let event = EVENTS.get(handle)?;
        event.device.check().map(|()| event)
    }

    pub fn destroy(handle: usize) -> Result<()> {
        EVENTS.remove(handle)?.device.check()
    }

    /// As `cudaEventRecordWithFlags`.
    pub fn record(self: Arc<Self>, stream: &Stream, flags: u32) -> Result<()> {
        if stream.is_external(flags)? {
            return stream.submit(&self.record_node());
        }
        let Some(front) = stream.front()? else { return self.record_in(&stream.lane) };
        *lock(&self.last) = Some(Record::Captured(front));
        Ok(())
    }

    fn record_in(&self, lane: &Arc<Lane>) -> Result<()> {
        Code::INVALID_HANDLE.unless(lane.device.ordinal == self.device.ordinal)?;
        *lock(&self.last) = Some(Record::Real(lane.ready()?.record()?, Arc::downgrade(lane)));
        Ok(())
    }

    pub fn record_node(self: Arc<Self>) -> Work {
        Work::Record(Arc::new(move |lane| self.record_in(lane)))
    }

    pub fn wait_node(self: Arc<Self>) -> Work {
        Work::Wait(Arc::new(move |lane| match self.real()? {
            Some((event, _)) => Ok(lane.ready()?.wait(&event)?),
            None => Ok(()),
        }))
    }

    /// Holds back the stream's later work until the event's latest record is reached.
    pub fn hold_back(self: Arc<Self>, stream: &Stream, flags: u32) -> Result<()> {
        if stream.is_external(flags)? {
            return stream.submit(&self.wait_node());
        }
        let last = lock(&self.last).clone();
        match (last, stream.front()?) {
            (None, _) => Ok(()),
            (Some(Record::Captured(front)), _) => {
                Code::INVALID_VALUE.unless(!front.capture.state().has_ended)?;
                stream.join(&front)
            }
            (Some(Record::Real(..)), Some(own)) => {
                Err(own.capture.invalidate(Code::CAPTURE_ISOLATION))
            }
            (Some(Record::Real(event, _)), None) => Ok(stream.lane.ready()?.wait(&event)?),
        }
    }

    fn real(&self) -> Result<Option<(rt::Event, Option<Arc<Lane>>)>> {
        match &*lock(&self.last) {
            None => Ok(None),
            Some(Record::Real(event, lane)) => Ok(Some((event.clone(), lane.upgrade()))),
            Some(Record::Captured(front)) if front.capture.state().has_ended => {
                Err(Code::INVALID_VALUE.into())
            }
            Some(Record::Captured(front)) => Err(front.capture.invalidate(Code::CAPTURED_EVENT)),
        }
    }

    pub fn synchronize(&self) -> Result<()> {
        let Some((event, lane)) = self.real()? else { return Ok(()) };
        lane.inspect(|lane| lane.flush_before_output());
        self.device.after_wait(raw::wait_for_event(&event))
    }

    /// Fails with `NOT_READY` until it is reached.
    pub fn query(&self) -> Result<()> {
        let Some((event, lane)) = self.real()? else { return Ok(()) };
        Code::NOT_READY.unless(event.is_complete()?)?;
        // Faults can be read only through a queue that has no more work.
        lane.map(|lane| lane.is_idle()).transpose()?;
        self.device.after_wait(Ok(()))
    }

    /// The milliseconds from another event to this one, which may be negative.
    pub fn elapsed_since(&self, start: &Self) -> Result<f32> {
        let timed = |event: &Self| -> Result<_> {
            let real = event.real()?.filter(|_| event.is_timed).ok_or(Code::INVALID_HANDLE)?;
            Ok(real.0)
        };
        Code::INVALID_HANDLE.unless(start.device.ordinal == self.device.ordinal)?;
        let (from, to) = (timed(start)?, timed(self)?);
        Code::NOT_READY.unless(from.is_complete()? && to.is_complete()?)?;
        let nanoseconds = raw::time_of(&to)?.wrapping_sub(raw::time_of(&from)?) as i64;
        Ok((nanoseconds as f64 / 1e6) as f32)
    }
}
