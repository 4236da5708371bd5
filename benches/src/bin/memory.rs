//! Pitched copies beside flat ones, and pooled temporaries beside fresh ones, on any device.

use std::time::Duration;

use gpukernel_benches::{Result, medians, time};
use gpukernel_rt::{Buffer, BufferPool, CopyRect, Device, Stream};

const ROUNDS: usize = 21;
const ROWS: usize = 1024;
const TEMPORARIES: usize = 200;

/// Times each side until the stream is idle.
fn compare(
    stream: &Stream,
    sides: usize,
    mut run: impl FnMut(usize) -> gpukernel_rt::Result<()>,
) -> Result<Vec<Duration>> {
    medians(ROUNDS, sides, |side| time(|| Ok(run(side).and_then(|()| stream.synchronize())?)))
}

/// `width` floats of each row, between rows that are twice as long on the device and packed ones.
fn copies(stream: &Stream, width: usize) -> Result<()> {
    let (len, pitch) = (width * ROWS, 2 * width);
    let sent = Vec::from_iter((0..len).map(|at| at as f32));
    let (mut wide, mut packed) = (Buffer::zeroed(stream, 2 * len)?, Buffer::zeroed(stream, len)?);
    let mut received = vec![0.0; len];
    let rect = CopyRect::new([width, ROWS]);
    let (spread, gather) =
        (rect.destination([0, 0], [pitch, ROWS]), rect.source([0, 0], [pitch, ROWS]));
    let rows = || (0..ROWS).map(|y| (y * pitch..y * pitch + width, y * width..(y + 1) * width));

    let upload = compare(stream, 3, |side| match side {
        0 => wide.slice_mut(..len).copy_from_slice(stream, &sent),
        1 => rows()
            .try_for_each(|(to, from)| wide.slice_mut(to).copy_from_slice(stream, &sent[from])),
        _ => wide.copy_rect_from_slice(stream, &sent, spread),
    })?;
    let on_device = compare(stream, 3, |side| match side {
        0 => packed.copy_from(stream, wide.slice(..len)),
        1 => rows()
            .try_for_each(|(from, to)| packed.slice_mut(to).copy_from(stream, wide.slice(from))),
        _ => packed.copy_rect_from(stream, &wide, gather),
    })?;
    let download = compare(stream, 3, |side| match side {
        0 => wide.slice(..len).copy_to_slice(stream, &mut received),
        1 => rows()
            .try_for_each(|(from, to)| wide.slice(from).copy_to_slice(stream, &mut received[to])),
        _ => wide.copy_rect_to_slice(stream, &mut received, gather),
    })?;
    assert!(received == sent && packed.to_vec(stream)? == sent);

    for (name, times) in [("upload", upload), ("on the device", on_device), ("download", download)]
    {
        let [by_rows, pitched] = [1, 2].map(|side| times[side].div_duration_f64(times[0]));
        println!("{:5} B, {name:14} {:>9.1?} {by_rows:9.1} {pitched:9.2}", 4 * width, times[0]);
    }
    Ok(())
}

/// Each temporary is zeroed, and its first element is copied out.
fn temporaries(stream: &Stream, bytes: usize) -> Result<()> {
    let (pool, mut out) = (BufferPool::new(stream.device()), Buffer::<u8>::zeroed(stream, 1)?);
    let times = compare(stream, 2, |side| {
        (0..TEMPORARIES).try_for_each(|_| {
            let temporary = match side {
                0 => Buffer::zeroed(stream, bytes),
                _ => pool.zeroed(stream, bytes),
            };
            out.copy_from(stream, temporary?.slice(..1))
        })
    })?;
    let [fresh, pooled] = [0, 1].map(|side| times[side] / TEMPORARIES as u32);
    let ratio = pooled.div_duration_f64(fresh);
    println!("{:19} KiB {fresh:>9.1?} {pooled:>9.1?} {ratio:9.2}", bytes >> 10);
    Ok(())
}

fn main() -> Result<()> {
    let device = Device::open_default()?;
    let stream = device.default_stream();
    println!("{} ({})", device.name(), device.driver_version());
    println!("{ROWS} rows of             one flat   by rows   pitched  (times one flat)");
    [64, 1024].into_iter().try_for_each(|width| copies(&stream, width))?;
    println!("a temporary of              fresh    pooled     ratio");
    [4 << 10, 256 << 10, 4 << 20].into_iter().try_for_each(|bytes| temporaries(&stream, bytes))
}
