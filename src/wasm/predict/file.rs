//! Takes a model's file apart, and puts one together. JavaScript says which sections there are.

use super::mailbox::{Header, json, respond};
use crate::model::container::{self, FileWriter, Tag};
use std::ops::Range;

/// Tags come one after another.
fn tags(bytes: &[u8]) -> &[Tag] {
    bytes.as_chunks().0
}

/// Takes a file and the known tags, and checks the file. Replies with the range of each tag's body in the file.
/// That of an absent section is empty.
#[unsafe(no_mangle)]
extern "C" fn read_file() -> *const Header {
    respond(|inputs| {
        let (file, known) = (&inputs[0], tags(&inputs[1]));
        let sections = container::read(file, known)?;
        let find = |tag: &Tag| {
            sections.iter().find(|section| section.tag == *tag).map_or(0..0, |section| {
                let start = section.body.as_ptr() as usize - file.as_ptr() as usize;
                start..start + section.body.len()
            })
        };
        Ok(json(&known.iter().map(find).collect::<Vec<Range<usize>>>()))
    })
}

/// Takes the tags and then the body of each, and leaves out the empty ones. Replies with the file.
#[unsafe(no_mangle)]
extern "C" fn write_file() -> *const Header {
    respond(|inputs| {
        let bodies = &inputs[1..];
        let mut file = FileWriter::with_capacity(bodies.iter().map(|body| body.len() + 8).sum());
        for (&tag, body) in tags(&inputs[0]).iter().zip(bodies).filter(|(_, body)| !body.is_empty()) {
            file.section(tag, |writer| writer.0.extend_from_slice(body));
        }
        Ok(file.finish())
    })
}
