//! Fingerprints the source and the Cargo features, so that a cache is never read by a build that scans differently.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for input in ["src", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={input}");
        hash_files(Path::new(input), &mut hasher)?;
    }
    // The features say which grammars are built. Cargo runs this script once for each set of them.
    env::var_os("CARGO_CFG_FEATURE").hash(&mut hasher);
    println!("cargo::rustc-env=ACGATE_BUILD={:016x}", hasher.finish());
    Ok(())
}

/// Hashes the file at `path`, or every file below it.
fn hash_files(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut children = Vec::new();
    for entry in fs::read_dir(path)? {
        children.push(entry?.path());
    }
    children.sort();
    for child in &children {
        hash_files(child, hasher)?;
    }
    Ok(())
}
