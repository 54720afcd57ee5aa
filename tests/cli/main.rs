//! Drives the real binary on throw-away git repositories. Each module checks the criteria of one folder in `specs/`.

#[allow(dead_code)]
mod harness;

mod gate;
mod manual;
