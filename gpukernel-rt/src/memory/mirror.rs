//! The host's copy of a `__constant__` variable, from which builds are told what it holds.

use std::ops::Range;

use crate::util::{covers, hull};

/// What some memory will hold once the commands so far have run.
pub(crate) struct Mirror {
    bytes: Vec<u8>,
    /// It covers all that has been written with bytes which the host has not seen.
    unknown: Option<Range<usize>>,
    /// What a higher layer has named these bytes, until they change.
    pub name: Option<u64>,
}

impl Mirror {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { bytes, unknown: None, name: None }
    }

    pub fn bytes(&self) -> Option<&[u8]> {
        self.unknown.is_none().then_some(&self.bytes)
    }

    /// Every command that writes the memory comes here.
    #[cold]
    pub fn forget(&mut self, range: &Range<usize>) {
        self.unknown = Some(hull(self.unknown.as_ref().unwrap_or(range), range));
    }

    /// One that has just come there writes these bytes.
    pub fn learn(&mut self, offset: usize, bytes: &[u8]) {
        let range = offset..offset + bytes.len();
        self.unknown.take_if(|unknown| covers(&range, unknown));
        if self.bytes[range.clone()] != *bytes {
            self.bytes[range].copy_from_slice(bytes);
            self.name = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_host_has_not_seen_stays_unknown_until_it_is_replaced() {
        let mut mirror = Mirror::new(vec![0; 4]);
        let upload = |mirror: &mut Mirror, offset: usize, bytes: &[u8]| {
            mirror.forget(&(offset..offset + bytes.len()));
            mirror.learn(offset, bytes);
        };
        upload(&mut mirror, 1, &[7]);
        assert_eq!(mirror.bytes(), Some(&[0, 7, 0, 0][..]));
        mirror.forget(&(2..4));
        upload(&mut mirror, 0, &[1, 2, 3]);
        assert_eq!(mirror.bytes(), None);
        upload(&mut mirror, 0, &[4, 5, 6, 7]);
        assert_eq!(mirror.bytes(), Some(&[4, 5, 6, 7][..]));
    }
}
