//! The envelope of every saved file: magic, version and CRC, then tagged sections.

use super::crc::crc32;
use crate::support::bytes::{Reader, Writer};
use crate::support::error::{Code, Error, Result, check_file};

pub const MAGIC: &[u8; 8] = b"COPPICE\0";
/// The version that is written. Every earlier one is read.
pub const VERSION: u32 = 2;
pub const HEADER_BYTES: usize = 16;

/// As in PNG, a tag that starts with a capital is required, and a reader may skip any other.
pub type Tag = [u8; 4];

#[derive(Clone, Copy)]
pub struct Section<'a> {
    pub tag: Tag,
    pub body: &'a [u8],
}

/// Builds a file in place, so that a large section is never copied.
pub struct FileWriter(Writer);

impl FileWriter {
    pub fn with_capacity(bytes: usize) -> Self {
        let mut writer = Writer(Vec::with_capacity(HEADER_BYTES + bytes));
        writer.value(*MAGIC);
        writer.value(VERSION);
        writer.value(0u32);
        Self(writer)
    }

    pub fn section(&mut self, tag: Tag, write_body: impl FnOnce(&mut Writer)) {
        self.0.value(tag);
        self.0.size(0);
        let start = self.0.0.len();
        write_body(&mut self.0);
        let length = (self.0.0.len() - start) as u32;
        self.0.0[start - 4..start].copy_from_slice(&length.to_le_bytes());
    }

    pub fn finish(self) -> Vec<u8> {
        let mut bytes = self.0.0;
        let crc = crc32(&bytes[HEADER_BYTES..]);
        bytes[HEADER_BYTES - 4..HEADER_BYTES].copy_from_slice(&crc.to_le_bytes());
        bytes
    }
}

/// The sections of `file` that have one of the `known` tags, in file order.
pub fn read<'a>(file: &'a [u8], known: &[Tag]) -> Result<Vec<Section<'a>>> {
    check_file(file.starts_with(MAGIC), "it does not start like a coppice file")?;
    check_file(file.len() >= HEADER_BYTES, "it is cut short")?;
    let mut reader = Reader(&file[MAGIC.len()..]);
    if !(1..=VERSION).contains(&reader.value::<u32>()?) {
        return Err(unsupported("its format version is not one that this release reads; update coppice"));
    }
    let crc = reader.value::<u32>()?;
    check_file(crc == crc32(reader.0), "its checksum is wrong: it is damaged or cut short")?;
    let mut sections: Vec<Section> = Vec::new();
    while !reader.0.is_empty() {
        let tag: Tag = reader.value()?;
        let length = reader.size()?;
        let body = reader.take(length)?;
        if known.contains(&tag) {
            check_file(sections.iter().all(|section| section.tag != tag), "a section is repeated")?;
            sections.push(Section { tag, body });
        } else if tag[0].is_ascii_uppercase() {
            return Err(unsupported(
                "it has a required section that this release does not know; update coppice",
            ));
        }
    }
    Ok(sections)
}

fn unsupported(message: &'static str) -> Error {
    Error::new(Code::UnsupportedModel, message)
}
