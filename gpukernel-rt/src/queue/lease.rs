//! The hold that a stream's handles have on a queue.

use super::claims::Client;
use super::handle::Queue;
use super::timeline::Track;
use crate::device::Context;
use crate::driver::fork;
use crate::error::Result;
use crate::util::warn;

pub(crate) struct Lease(pub Queue);

impl Lease {
    /// The device's default queue, for a new client.
    pub fn open(context: &'static Context) -> Result<Self> {
        let queue = Queue::new(context, 0, Client::new());
        queue.timeline()?.tracks[0].leases += 1;
        Ok(Self(queue))
    }

    /// A queue that no other stream has, for the same client.
    pub fn another(&self) -> Result<Self> {
        let Queue { context, client, .. } = self.0;
        let tracks = &mut self.0.timeline()?.tracks;
        let index = tracks.iter().position(|track| track.is_free).unwrap_or_else(|| {
            tracks.push(Track { is_free: true, ..Track::new() });
            tracks.len() - 1
        });
        let track = &mut tracks[index];
        track.handle(context)?;
        (track.leases, track.is_free) = (1, false);
        Ok(Self(Queue::new(context, index, client)))
    }

    /// The last lease waits, so that no output or fault is lost and the process does not end under
    /// a busy driver.
    fn end(&self) -> Result<()> {
        let queue = self.0;
        {
            let track = &mut queue.timeline()?.tracks[queue.index];
            track.leases -= 1;
            if track.leases > 0 {
                return Ok(());
            }
        }
        let waited = queue.collect(u64::MAX).and(queue.finish());
        let timeline = &mut *queue.timeline()?;
        let track = &mut timeline.tracks[queue.index];
        // Meanwhile, another client may have opened the default queue.
        if track.leases == 0 {
            track.is_free = queue.index != 0;
            track.scratch = Default::default();
            track.watches.shrink();
            timeline.claims.close(queue.index);
        }
        waited
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if !fork::is_child()
            && let Err(error) = self.end()
        {
            warn(format_args!("a stream was dropped after an error: {error}"));
        }
    }
}
