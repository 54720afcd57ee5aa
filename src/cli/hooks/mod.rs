//! Putting the git hooks in place, and taking them out.

pub mod install;
mod script;
