//! What `ci` reads from GitHub Actions, and writes for it.

pub mod event;
pub mod outputs;
