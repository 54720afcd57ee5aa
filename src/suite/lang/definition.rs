//! What a language's file has to provide.

use super::naming::Runners;
use crate::suite::outline::draft::RawOutline;
use crate::suite::outline::rules::TreeRules;
use crate::suite::outline::syntax::TreeGrammar;

/// All that acgate knows of one language.
pub struct LanguageDefinition {
    /// As people write it: `C#`.
    pub name: &'static str,
    /// Without the dot.
    pub extensions: &'static [&'static str],
    /// What starts a line comment.
    pub comment_mark: &'static str,
    /// Whether a file's header is only the comments above all its code, and not all those above its first test.
    pub header_ends_at_code: bool,
    pub reader: OutlineReader,
    pub runners: Runners,
}

/// How a language's tests are found in a text.
pub enum OutlineReader {
    /// With tree-sitter.
    Tree { grammar: TreeGrammar, rules: TreeRules },
    /// Line by line. `read` is only called in a build with the Cargo `feature`.
    Lines { feature: &'static str, is_built: bool, read: fn(&str) -> RawOutline<'_> },
}

impl OutlineReader {
    /// The Cargo feature that builds it.
    pub fn feature(&self) -> &'static str {
        match self {
            Self::Tree { grammar, .. } => grammar.feature,
            Self::Lines { feature, .. } => feature,
        }
    }

    pub fn is_built(&self) -> bool {
        match self {
            Self::Tree { grammar, .. } => grammar.load.is_some(),
            Self::Lines { is_built, .. } => *is_built,
        }
    }
}

/// What follows the last dot of `path`.
pub fn extension(path: &str) -> Option<&str> {
    path.rsplit_once('.').map(|(_, extension)| extension)
}
