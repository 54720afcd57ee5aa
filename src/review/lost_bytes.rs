//! Two wordings that differ because one of them was saved in another encoding.

use crate::finding::Finding;
use crate::text::LOST_BYTE;

/// `drift`, which also names any lost bytes in `wording`. `whose` is "the item" or "the criterion".
pub fn name(mut drift: Finding, whose: &str, wording: &str) -> Finding {
    if wording.contains(LOST_BYTE) {
        drift.message = format!("{}; {whose} has bytes that are not UTF-8, shown as {LOST_BYTE}", drift.message);
        drift.fix = format!("save the file of {whose} as UTF-8; if they still differ, {}", drift.fix);
    }
    drift
}
