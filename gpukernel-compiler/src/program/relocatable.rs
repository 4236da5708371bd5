//! Relocatable device code, as objects carry it to the device link.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection};
use serde::{Deserialize, Serialize};

pub const SECTION: &str = ".gpukernel.device";

const ARCHIVE_MAGICS: [&[u8]; 2] = [b"!<arch>\n", b"!<thin>\n"];

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Serialize, Deserialize)]
pub struct Settings {
    pub id: String,
    pub arch: u32,
    pub fast_math: bool,
    pub checked: bool,
}

/// One file's.
pub struct Code {
    pub settings: Settings,
    /// It is empty in the object of a device link, which only lists the files that it serves.
    pub bitcode: Vec<u8>,
}

impl Code {
    pub fn is_linked(&self) -> bool {
        self.bitcode.is_empty()
    }

    /// Each part follows its length, since a partial link joins the sections of its objects.
    pub fn to_bytes(&self) -> Vec<u8> {
        let settings = serde_json::to_vec(&self.settings).expect("settings are plain data");
        let counted = |part: &[u8]| [&(part.len() as u64).to_le_bytes(), part].concat();
        [counted(&settings), counted(&self.bitcode)].concat()
    }
}

/// The code in a file, and whether that is an archive. Any file but an object or an archive has none.
pub fn read(path: &Path) -> Result<(Vec<Code>, bool)> {
    let mut start = Vec::new();
    File::open(path)?.take(18).read_to_end(&mut start)?;
    if is_object(&start) {
        return Ok((in_object(&fs::read(path)?)?, false));
    }
    let mut found = Vec::new();
    if ARCHIVE_MAGICS.iter().any(|magic| start.starts_with(magic)) {
        let bytes = fs::read(path)?;
        for member in ArchiveFile::parse(&*bytes)?.members() {
            let member = member?;
            found.extend(if member.is_thin() {
                let name = String::from_utf8_lossy(member.name());
                in_object(&fs::read(path.with_file_name(OsStr::new(&*name)))?)?
            } else {
                in_object(member.data(&*bytes)?)?
            });
        }
    }
    Ok((found, true))
}

/// Whether it is ELF, and relocatable.
fn is_object(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x7fELF") && bytes.get(16..18) == Some(&[1, 0])
}

fn in_object(bytes: &[u8]) -> Result<Vec<Code>> {
    let mut found = Vec::new();
    if !is_object(bytes) {
        return Ok(found);
    }
    for section in object::File::parse(bytes)?.sections().filter(|it| it.name() == Ok(SECTION)) {
        let mut rest = section.data()?;
        while !rest.is_empty() {
            let settings: Settings = serde_json::from_slice(counted(&mut rest)?)?;
            // The id becomes part of a name in C.
            if !settings.id.bytes().all(|it| it.is_ascii_hexdigit()) {
                return Err("its device code is corrupt".into());
            }
            found.push(Code { settings, bitcode: counted(&mut rest)?.to_vec() });
        }
    }
    Ok(found)
}

fn counted<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8]> {
    let parts = rest.split_first_chunk().and_then(|(length, after)| {
        after.split_at_checked(usize::try_from(u64::from_le_bytes(*length)).ok()?)
    });
    let (part, after) = parts.ok_or("its device code is cut off")?;
    *rest = after;
    Ok(part)
}
