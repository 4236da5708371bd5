//! Compresses the programs of one kernel together.
//!
//! Generated lines repeat but for their numbers, as `v12 = v9 * v11;` and `v16 = v13 * v15;` do,
//! which deflate alone makes little of. So each line is split into its *shape*, with `0` for every
//! number, and those numbers. A shape is stored once, and the number of a value or a block as its
//! distance from the one before, so that unrolled code and a kernel's other programs repeat exactly.

use std::collections::HashMap;
use std::io::Write;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::compressed::{Compressed, UNPACKED_LIMIT};
use crate::error::DecodeError;

/// A longer run of digits is several numbers, so that each fits an `i32`.
const MOST_DIGITS: usize = 9;

/// A bundle is the postcard encoding of this, deflated. Its fields never change.
#[derive(Default, Serialize, Deserialize)]
struct Columns {
    shapes: Vec<ByteBuf>,
    /// For each text, the shape of each line.
    lines: Vec<Vec<u32>>,
    /// For each [`Column`], for each text, its numbers.
    numbers: [Vec<Vec<i32>>; 3],
}

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Values,
    Blocks,
    /// Stored as they are.
    Others,
}

impl Column {
    /// The column of a number that follows this text.
    fn after(text: &[u8]) -> Self {
        match text.last() {
            Some(b'v') => Self::Values,
            Some(b'b') => Self::Blocks,
            _ => Self::Others,
        }
    }
}

pub(super) fn pack(texts: &[&[u8]]) -> Compressed {
    let mut columns = Columns::default();
    let mut known = HashMap::<Vec<u8>, u32>::new();
    let mut shape = Vec::new();
    for text in texts {
        let (mut lines, mut numbers, mut previous) =
            (Vec::new(), [const { Vec::new() }; 3], [0; 3]);
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            shape.clear();
            let mut rest = line;
            while let Some(start) = rest.iter().position(u8::is_ascii_digit) {
                shape.extend_from_slice(&rest[..start]);
                let (column, (number, after)) = (Column::after(&shape), number(&rest[start..]));
                numbers[column as usize].push(number - previous[column as usize]);
                if column != Column::Others {
                    previous[column as usize] = number;
                }
                shape.push(b'0');
                rest = after;
            }
            shape.extend_from_slice(rest);
            lines.push(known.get(&shape).copied().unwrap_or_else(|| {
                let index = columns.shapes.len() as u32;
                columns.shapes.push(ByteBuf::from(shape.clone()));
                known.insert(shape.clone(), index);
                index
            }));
        }
        columns.lines.push(lines);
        columns.numbers.iter_mut().zip(numbers).for_each(|(all, own)| all.push(own));
    }
    Compressed::new(&postcard::to_stdvec(&columns).expect("every sequence has a known length"))
}

/// The number that `text` starts with, and the rest. A leading zero is a number of its own.
fn number(text: &[u8]) -> (i32, &[u8]) {
    let most = if text[0] == b'0' { 1 } else { MOST_DIGITS };
    let len = text.iter().take(most).take_while(|byte| byte.is_ascii_digit()).count();
    let (digits, rest) = text.split_at(len);
    (digits.iter().fold(0, |number, digit| 10 * number + i32::from(digit - b'0')), rest)
}

/// Appends one text of a bundle.
pub(super) fn unpack(bundle: &Compressed, index: u32, to: &mut Vec<u8>) -> Result<(), DecodeError> {
    let columns: Columns = postcard::from_bytes(&bundle.unpack()?).map_err(DecodeError::corrupt)?;
    (columns.write(index as usize, to))
        .ok_or_else(|| DecodeError::corrupt("a program's text cannot be put together"))
}

impl Columns {
    fn write(&self, index: usize, to: &mut Vec<u8>) -> Option<()> {
        let [values, blocks, others] = self.numbers.each_ref().map(|column| column.get(index));
        let mut numbers = [values?.iter(), blocks?.iter(), others?.iter()];
        let mut previous = [0i32; 3];
        for &line in self.lines.get(index)? {
            let mut parts = self.shapes.get(line as usize)?.split(|&byte| byte == b'0');
            let mut before = parts.next()?;
            to.extend_from_slice(before);
            for part in parts {
                let column = Column::after(before);
                let number =
                    numbers[column as usize].next()?.checked_add(previous[column as usize])?;
                if column != Column::Others {
                    previous[column as usize] = number;
                }
                write!(to, "{number}").ok()?;
                to.extend_from_slice(part);
                before = part;
            }
            if to.len() > UNPACKED_LIMIT {
                return None;
            }
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_come_back() {
        let texts: [&[u8]; 5] = [
            b"v12 = v9 * v11;\nb3: v007 = 0x00ff0b10u + 1e-07;\r\n\n",
            b"",
            b"v99999999999999999999999 v0 v-1 b999999999 b0 \xff\x00 10",
            b"0",
            b"v12 = v9 * v11;\n",
        ];
        let bundle = pack(&texts);
        for (index, text) in (0..).zip(texts) {
            let mut unpacked = Vec::new();
            unpack(&bundle, index, &mut unpacked).unwrap();
            assert_eq!(unpacked, text);
        }
        assert!(unpack(&bundle, 5, &mut Vec::new()).is_err());
    }
}
