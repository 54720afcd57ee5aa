//! The tree id that git keeps in its index, as gitformat-index(5) lays it out.
//!
//! `git commit` records it before it runs a hook, and reading it is several times quicker than `git write-tree`.
//! libgit2 gives it only after decoding every entry, which costs as much as that command.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use git2::Oid;

const BUFFER_SIZE: usize = 64 * 1024;
/// An entry opens with ten numbers from `stat`, then has its object's id and two bytes of flags.
const STAT_SIZE: usize = 40;
const HAS_MORE_FLAGS: u16 = 0x4000;
/// All of these bits are set for a path that is too long for them.
const PATH_LENGTH: u16 = 0x0FFF;

/// The tree of everything in the index at `path`. None unless git has marked it valid, and on any doubt.
pub fn read(path: &Path, id_size: usize) -> Option<Oid> {
    // Opening a pipe would wait for ever.
    if !path.is_file() {
        return None;
    }
    let mut index = BufReader::with_capacity(BUFFER_SIZE, File::open(path).ok()?);
    let signature = take(&mut index)?;
    let version = u32::from_be_bytes(take(&mut index)?);
    if signature != *b"DIRC" || !(2..=4).contains(&version) {
        return None;
    }
    let entries = u32::from_be_bytes(take(&mut index)?);
    for _ in 0..entries {
        skip_entry(&mut index, version, id_size)?;
    }
    loop {
        let extension: [u8; 4] = take(&mut index)?;
        let size = u32::from_be_bytes(take(&mut index)?);
        if extension == *b"TREE" {
            return read_root(&mut index.take(size.into()), entries, id_size);
        }
        // Only one whose name starts with a capital may be passed over. A split index has `link`.
        if !extension[0].is_ascii_uppercase() {
            return None;
        }
        index.seek_relative(size.into()).ok()?;
    }
}

fn skip_entry(index: &mut BufReader<File>, version: u32, id_size: usize) -> Option<()> {
    index.seek_relative((STAT_SIZE + id_size) as i64).ok()?;
    let flags = u16::from_be_bytes(take(index)?);
    let mut size_so_far = STAT_SIZE + id_size + 2;
    if flags & HAS_MORE_FLAGS != 0 {
        take::<2>(index)?;
        size_so_far += 2;
    }
    if version == 4 {
        // A number of any width says what to drop from the path before, and the rest of the path ends in a NUL.
        while take::<1>(index)?[0] & 0x80 != 0 {}
        index.skip_until(0).ok()?;
        return Some(());
    }
    if flags & PATH_LENGTH == PATH_LENGTH {
        return None;
    }
    // One to eight NULs after the path make the entry's size a multiple of eight.
    let size = (size_so_far + usize::from(flags & PATH_LENGTH) + 1).next_multiple_of(8);
    index.seek_relative((size - size_so_far) as i64).ok()
}

/// The first record: an empty path, how many entries and subtrees are below it, and its id.
/// Staging anything sets the count of entries to -1, until git works the tree out again.
fn read_root(records: &mut impl BufRead, entries: u32, id_size: usize) -> Option<Oid> {
    let mut line = Vec::new();
    records.read_until(b'\n', &mut line).ok()?;
    if !line.starts_with(format!("\0{entries} ").as_bytes()) {
        return None;
    }
    let mut id = vec![0; id_size];
    records.read_exact(&mut id).ok()?;
    Oid::from_bytes(&id).ok()
}

fn take<const N: usize>(index: &mut impl Read) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    index.read_exact(&mut bytes).ok()?;
    Some(bytes)
}
