use gpukernel_rt::*;

/// Every method of memory that can be written, on four elements.
macro_rules! exercise {
    ($stream:ident, $memory:expr) => {{
        let mut memory = $memory;
        assert!(memory.len() == 4 && !memory.is_empty());
        memory.copy_from_slice($stream, &[1, 2, 3, 4])?;
        let (mut front, back): (ViewMut<i32>, ViewMut<i32>) = memory.split_at_mut(2);
        front.copy_from($stream, &back)?;
        memory.slice_mut(3..).fill_zero($stream)?;
        assert_eq!(memory.to_vec($stream)?, [3, 4, 3, 0]);

        let (mut host, mut pinned) = ([9; 4], PinnedBuffer::zeroed($stream, 4)?);
        memory.copy_to_pinned($stream, &mut pinned)?;
        assert_eq!(*pinned, [3, 4, 3, 0]);
        pinned[0] = 7;
        memory.copy_from_pinned($stream, &pinned)?;
        memory.copy_to_slice($stream, &mut host)?;
        assert_eq!(host, [7, 4, 3, 0]);

        let aliased: Aliased<i32> = memory.aliased().slice(1..);
        assert!(aliased.cast::<u8>().unwrap().len() == 12 && !aliased.is_empty());
        assert_eq!(memory.slice(..=1).to_vec($stream)?, [7, 4]);
        memory.copy_from($stream, &Buffer::from_slice($stream, &[1; 4])?)?;
        memory.fill_zero($stream)?;
        assert_eq!(memory.to_vec($stream)?, [0; 4]);
    }};
}

pub fn run(stream: &Stream) -> Result<()> {
    let mut buffer = Buffer::<i32>::zeroed(stream, 6)?;
    exercise!(stream, buffer.slice_mut(1..5));
    exercise!(stream, SvmBuffer::<i32>::zeroed(stream, 4)?);
    // SAFETY: it is written before it is read.
    exercise!(stream, unsafe { Buffer::<i32>::uninit(stream, 4) }?);

    buffer.slice_mut(2..4).cast::<[i32; 2]>().unwrap().copy_from_slice(stream, &[[-1, 2]])?;
    let view: View<u32> = View::from(&buffer).slice(2..4).cast().unwrap();
    assert!(view.len() == 2 && !view.is_empty() && view.cast::<[u8; 3]>().is_none());
    let (mut host, mut pinned) = ([0; 2], PinnedBuffer::from_slice(stream, &[0; 2])?);
    view.copy_to_slice(stream, &mut host)?;
    view.copy_to_pinned(stream, &mut pinned)?;
    assert!(host == [u32::MAX, 2] && *pinned == host && pinned.len() == 2 && !pinned.is_empty());
    let error = view.copy_to_slice(stream, &mut [0; 3]).unwrap_err();
    assert!(matches!(error, Error::LengthMismatch { from: 2, to: 3, .. }));

    const NOWHERE: DevicePtr<i32> = DevicePtr::null();
    let start = SvmBuffer::from_slice(stream, &[1, 2, 3])?.device_ptr();
    assert!(NOWHERE.is_null() && start != NOWHERE);
    assert_eq!(start.add(2).offset(-1).cast::<u8>().address(), start.address() + 4);
    Ok(())
}
