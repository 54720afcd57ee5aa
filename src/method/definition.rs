//! What a method's file must say.

use super::instances::{MethodFiles, MethodInstance};
use super::page::{PageInput, PageReading};
use super::record::Record;
use crate::ids::{Grammar, Spellings};

/// All that acgate knows of one method.
pub struct MethodDefinition {
    /// Its value in the `method` setting.
    pub name: &'static str,
    /// What its users call it.
    pub title: &'static str,
    /// The globs of its specs, unless `requirements` is set.
    pub places: &'static [&'static str],
    /// What its users call an instance, and several: `["capability", "capabilities"]`.
    pub instance_nouns: [&'static str; 2],
    /// The files and folders that show that a project uses it, such as `.specify`. For `init`.
    pub markers: &'static [&'static str],
    /// A pattern that the text of its specs matches, and that of other pages seldom does. With it, `init` knows a spec
    /// that has no marker or is not in its place. None if the method has no shape of its own.
    pub shape: Option<&'static str>,
    /// The names of the files, in any folder, in which it records how far the work has come.
    pub record_names: &'static [&'static str],
    /// The IDs that it gives to criteria by their position, as a pattern.
    pub positional_ids: Option<&'static str>,
    /// The IDs of its labelled requirements, unless `id_pattern` is set.
    pub labelled_ids: Option<&'static str>,
    pub spellings: Spellings,
    pub read_page: fn(&PageInput<'_>) -> PageReading,
    /// Reads a file that has one of `record_names`, given its text and how tests cite IDs.
    pub read_record: fn(&str, &Grammar) -> Record,
    /// Makes instances of all the pages that it has read.
    pub instances: for<'p> fn(&MethodFiles<'p>) -> Vec<MethodInstance<'p>>,
}
