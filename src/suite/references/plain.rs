//! IDs that are written out as the pattern has them, such as `AC-1`.

use super::reference::ReferenceForm;
use super::written::WrittenId;
use crate::ids::Grammar;

pub fn read<'text>(text: &'text str, grammar: &Grammar) -> Vec<WrittenId<'text>> {
    grammar.ids(text).map(|bytes| WrittenId::new(text[bytes.clone()].into(), bytes, ReferenceForm::Plain)).collect()
}
