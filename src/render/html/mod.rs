//! The whole report as one page, which needs no other file and no script.
//!
//! maud escapes all that is spliced into the markup. `report.js` adds the tabs and the filter, and finds its way by
//! three classes: a `view` holds `group`s, which hold `item`s.

mod criteria;
mod files;
mod findings;
mod header;
mod page;
mod parts;

pub use page::render;
