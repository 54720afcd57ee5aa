//! The git hooks: their scripts, their places, and what git tells them.

pub mod push;
pub mod script;
pub mod slot;
