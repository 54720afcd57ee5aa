//! What `ci` reads from GitHub Actions.

pub mod event;
