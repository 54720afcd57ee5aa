//! The index's files, and the facts in them.

use std::fmt::Debug;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::ser::SerializeTuple;
use serde::{Serialize, Serializer};

use super::input::{self, FuzzedText};
use crate::index::{Facts, Listing, cache_file};
use crate::spec::Document;
use crate::suite::{Language, Outline, References, Structure};

/// A byte for the kind of content, a byte that places some damage, then the content.
pub fn cache(mut bytes: &[u8]) {
    let kind = input::choose(&mut bytes, 4);
    let damage = input::choose(&mut bytes, 256);
    let folder = tempfile::tempdir().expect("a temporary folder");
    let path = &folder.path().join("cache");
    match kind {
        0 => check_bytes::<Listing>(path, bytes, damage),
        1 => check_bytes::<Vec<(Option<Language>, Structure)>>(path, bytes, damage),
        2 => check_bytes::<Vec<Facts>>(path, bytes, damage),
        _ => check_scanned(path, bytes, damage),
    }
}

/// Reads `bytes` as a byte for the grammar and a text, and keeps what the scans find in that.
fn check_scanned(path: &Path, mut bytes: &[u8], damage: usize) {
    let grammar = input::grammar(&mut bytes);
    let Some(FuzzedText { text, .. }) = FuzzedText::decode(bytes) else { return };
    let scanned = References::scan(&text, grammar);
    let structure = Structure::scan(
        |language| Outline::parse(&text, language).map(Arc::new),
        &text,
        None,
        &scanned.references,
        grammar,
    );
    let document = Facts::Document(Box::new(Document::scan(&text, grammar)));
    check_value(path, &(document, Facts::of_test(scanned), structure), damage);
}

/// Reads `bytes` as a whole file, and then as the content of a file whose checksum is right.
fn check_bytes<T: Debug + Serialize + DeserializeOwned>(path: &Path, bytes: &[u8], damage: usize) {
    fs::write(path, bytes).expect("writable");
    if cache_file::read::<T>(path).is_some() {
        // A fuzzer learns checksums from the comparisons that it watches.
        cache_file::write(path, &Verbatim(&bytes[..bytes.len() - size_of::<u64>()]));
        assert_eq!(fs::read(path).expect("written"), bytes, "a file with a wrong checksum was read");
    }
    cache_file::write(path, &Verbatim(bytes));
    if let Some(value) = cache_file::read::<T>(path) {
        check_value(path, &value, damage);
    }
}

/// A value is read as it was written, and not at all once its file is changed.
fn check_value<T: Debug + Serialize + DeserializeOwned>(path: &Path, value: &T, damage: usize) {
    cache_file::write(path, value);
    assert_eq!(format!("{:?}", cache_file::read::<T>(path)), format!("{:?}", Some(value)));

    let whole = fs::read(path).expect("written");
    let damaged_offset = whole.len() * damage / 256;
    let mut flipped = whole.clone();
    flipped[damaged_offset] ^= 1 << (damage % 8);
    assert_unreadable::<T>(path, &flipped);
    assert_unreadable::<T>(path, &whole[..damaged_offset]);
    assert_unreadable::<T>(path, &whole.repeat(2));
    assert_unreadable::<T>(&path.with_file_name("moved"), &whole);
}

#[track_caller]
fn assert_unreadable<T: DeserializeOwned>(path: &Path, bytes: &[u8]) {
    fs::write(path, bytes).expect("writable");
    assert!(cache_file::read::<T>(path).is_none(), "a damaged file was read");
}

/// Bytes that are encoded as just themselves. They are written as a tuple, which has no length before it.
struct Verbatim<'a>(&'a [u8]);

impl Serialize for Verbatim<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut tuple = serializer.serialize_tuple(self.0.len())?;
        for byte in self.0 {
            tuple.serialize_element(byte)?;
        }
        tuple.end()
    }
}
