//! A finished report in, a string out. Each format has a file, and owns its escaping.

mod changes;
pub mod checklist;
mod claims;
pub mod escape;
mod fingerprint;
pub mod fix;
mod format;
pub mod github;
mod gitlab;
mod html;
pub mod init;
mod json;
pub mod link;
pub mod link_step;
pub mod markdown;
pub mod reliance;
mod sarif;
mod screen;
pub mod status;
mod status_table;
mod tally;
mod text;
pub mod why;

pub use fix::EditState;
pub use format::{Format, report};
pub use init::ConfigChange;
