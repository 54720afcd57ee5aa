//! Text added to a user's file, with every other byte kept.

use encoding_rs::{Encoding, UTF_8, UTF_16LE};

pub struct Insertion {
    /// In the file's text as `text::decode` gives it.
    pub offset: usize,
    pub text: String,
}

impl Insertion {
    pub fn line_in(&self, text: &str) -> usize {
        1 + text[..self.offset].matches('\n').count()
    }
}

/// `text` with ascending `insertions` made.
pub fn apply_to_text(text: &str, insertions: &[&Insertion]) -> String {
    let (mut edited, mut at) = (String::new(), 0);
    for insertion in insertions {
        edited.extend([&text[at..insertion.offset], &insertion.text]);
        at = insertion.offset;
    }
    edited + &text[at..]
}

/// `bytes`, whose text is `text`, with ascending `insertions` made in the file's own encoding and line ends.
pub fn apply_to_bytes(bytes: &[u8], text: &str, insertions: &[&Insertion]) -> Vec<u8> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let encode = |text: &str| -> Vec<u8> {
        match encoding {
            it if it == UTF_8 => text.into(),
            it if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    };
    let endings = ["\r\n", "\n", "\r"].map(|ending| (ending, encode(ending)));
    // Where each line starts, and what ends it.
    let (mut lines, mut at) = (vec![(mark, None)], mark);
    while at < bytes.len() {
        let ending = endings.iter().find(|(_, encoded)| bytes[at..].starts_with(encoded));
        at += ending.map_or(endings[1].1.len(), |(_, encoded)| encoded.len());
        if let (Some((ending, _)), Some(line)) = (ending, lines.last_mut()) {
            line.1 = Some(*ending);
            lines.push((at, None));
        }
    }
    let (mut edited, mut copied) = (Vec::new(), 0);
    for insertion in insertions {
        let (start, ending) = lines[insertion.line_in(text) - 1];
        let column = encode(text[..insertion.offset].rsplit('\n').next().unwrap_or_default()).len();
        let at = if insertion.offset == text.len() { bytes.len() } else { bytes.len().min(start + column) };
        edited.extend_from_slice(&bytes[copied..at]);
        edited.extend(encode(&insertion.text.replace('\n', ending.or(lines[0].1).unwrap_or("\n"))));
        copied = at;
    }
    edited.extend_from_slice(&bytes[copied..]);
    edited
}
