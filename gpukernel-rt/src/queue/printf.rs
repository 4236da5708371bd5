//! Formats the records that `include/gpukernel/printf.h` writes. As in CUDA, the host's C library
//! formats each number. The walk over a format here must take arguments exactly as that one does.

use std::ffi::{CString, c_char, c_int};

#[cfg_attr(all(windows, target_env = "msvc"), link(name = "legacy_stdio_definitions"))]
unsafe extern "C" {
    fn snprintf(to: *mut c_char, size: usize, format: *const c_char, ...) -> c_int;
}

/// The largest width or precision; a larger one is taken as this.
const MOST_WIDTH: i32 = 1 << 16;

/// The text of every whole record.
pub(super) fn format_log(mut log: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    while let Some(size) = log.first_chunk().map(|size| u32::from_le_bytes(*size) as usize)
        && let Some(record) = log.get(4..size)
    {
        Record(record).format(&mut text);
        log = &log[size..];
    }
    text
}

/// What is left of a record.
struct Record<'a>(&'a [u8]);

/// A conversion, up to its last character.
#[derive(Default)]
struct Spec {
    flags: String,
    width: i32,
    precision: Option<i32>,
    /// How many times the length has `h`.
    halved: u32,
    long: bool,
    /// As the format spells it.
    spelling: Vec<u8>,
}

enum Value {
    Char(c_int),
    Integer(i64),
    Float(f64),
    Text(CString),
}

impl Record<'_> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (bytes, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*bytes)
    }

    /// `None` at a terminator.
    fn character(&mut self) -> Option<u8> {
        self.take().map(|[byte]| byte).filter(|&byte| byte != 0)
    }

    fn format(mut self, text: &mut Vec<u8>) -> Option<()> {
        loop {
            match self.character()? {
                b'%' => self.conversion(text)?,
                byte => text.push(byte),
            }
        }
    }

    fn conversion(&mut self, text: &mut Vec<u8>) -> Option<()> {
        let (spec, letter) = self.spec()?;
        let (conversion, value) = match letter {
            b'd' | b'i' | b'o' | b'u' | b'x' | b'X' => {
                let value = self.integer(&spec, matches!(letter, b'd' | b'i'))?;
                (format!("ll{}", letter as char), Value::Integer(value))
            }
            b'a' | b'e' | b'f' | b'g' | b'A' | b'E' | b'F' | b'G' => {
                let value = f64::from_le_bytes(self.take()?);
                ((letter as char).into(), Value::Float(value))
            }
            b'c' => ("c".into(), Value::Char(i32::from_le_bytes(self.take()?))),
            b's' => {
                let bytes: Vec<_> = std::iter::from_fn(|| self.character()).collect();
                ("s".into(), Value::Text(CString::new(bytes).ok()?))
            }
            b'p' => {
                let pointer = match u64::from_le_bytes(self.take()?) {
                    0 => "(nil)".to_owned(),
                    address => format!("{address:#x}"),
                };
                ("s".into(), Value::Text(CString::new(pointer).ok()?))
            }
            // There is nowhere to store the count.
            b'n' => return self.take::<8>().map(drop),
            b'%' => {
                text.push(b'%');
                return Some(());
            }
            _ => {
                text.extend([&b"%"[..], &spec.spelling, &[letter]].concat());
                return Some(());
            }
        };
        text.extend(spec.apply(&conversion, &value)?);
        Some(())
    }

    /// Reads up to and including the conversion's letter.
    fn spec(&mut self) -> Option<(Spec, u8)> {
        let mut spec = Spec::default();
        loop {
            let byte = self.character()?;
            let is_flag = matches!(byte, b'-' | b'+' | b' ' | b'#')
                || (byte == b'0' && spec.width == 0 && spec.precision.is_none());
            let number = spec.precision.as_mut().unwrap_or(&mut spec.width);
            match byte {
                _ if is_flag => spec.flags.push(byte as char),
                b'0'..=b'9' => {
                    *number = (number.abs() * 10 + i32::from(byte - b'0')).min(MOST_WIDTH)
                }
                b'*' => *number = i32::from_le_bytes(self.take()?).clamp(-MOST_WIDTH, MOST_WIDTH),
                b'.' => spec.precision = Some(0),
                b'h' => spec.halved += 1,
                b'j' | b'l' | b'q' | b't' | b'z' => spec.long = true,
                // A device's `long double` is a `double`.
                b'L' => {}
                _ => return Some((spec, byte)),
            }
            spec.spelling.push(byte);
        }
    }

    /// The argument cut to its length and extended again, as C does.
    fn integer(&mut self, spec: &Spec, signed: bool) -> Option<i64> {
        if spec.long {
            return self.take().map(i64::from_le_bytes);
        }
        let unused = 64 - (32 >> spec.halved.min(2));
        let high = u64::from(u32::from_le_bytes(self.take()?)) << unused;
        Some(match signed {
            true => high as i64 >> unused,
            false => (high >> unused) as i64,
        })
    }
}

impl Spec {
    /// `conversion` takes the type that `value` has.
    fn apply(&self, conversion: &str, value: &Value) -> Option<Vec<u8>> {
        let format = CString::new(format!("%{}*.*{conversion}", self.flags)).ok()?;
        // C takes a negative precision as none.
        let (format, width, precision) =
            (format.as_ptr(), self.width, self.precision.unwrap_or(-1));
        let print = |to: &mut [u8]| {
            let (size, to) = (to.len(), to.as_mut_ptr().cast());
            // SAFETY: `to` has `size` bytes, and the format takes two `int`s and this value.
            let written = unsafe {
                match value {
                    Value::Char(value) => snprintf(to, size, format, width, precision, *value),
                    Value::Integer(value) => snprintf(to, size, format, width, precision, *value),
                    Value::Float(value) => snprintf(to, size, format, width, precision, *value),
                    Value::Text(text) => {
                        snprintf(to, size, format, width, precision, text.as_ptr())
                    }
                }
            };
            usize::try_from(written).ok()
        };
        let mut text = vec![0; print(&mut [])? + 1];
        print(&mut text)?;
        text.pop();
        Some(text)
    }
}
