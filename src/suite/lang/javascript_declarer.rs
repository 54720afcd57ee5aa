//! What a JavaScript name such as `it`, `describe.skip` or `test.each` declares.

use crate::suite::outline::CaseKind;
use crate::suite::outline::chain::Link;
use crate::suite::outline::names::NameList;
use crate::suite::outline::node::Node;

/// Members that make a group of a test, as in `test.describe`.
const GROUPS: NameList = NameList("describe suite module");
pub const SKIPS: NameList = NameList("skip todo fixme fail fails failing ignore expectFailure");
/// These take a table or a condition, and return the function that declares the test.
pub const FACTORIES: NameList = NameList("each for prop skipIf runIf if todoIf");
/// Members of `test` that declare nothing.
pub const NOT_DECLARATIONS: NameList = NameList("extend use step info slow setTimeout configure macro");

/// A function that declares tests or groups, such as `it`, `describe.skip` or a project's own `adminTest`.
#[derive(Clone, Copy)]
pub struct Declarer {
    pub kind: CaseKind,
    pub is_skipped: bool,
    pub is_focused: bool,
    pub certainty: Certainty,
}

/// How sure it is that a name declares tests. The less sure, the more a call must look like a declaration.
#[derive(Clone, Copy, PartialEq)]
pub enum Certainty {
    /// Only named like one, as an imported `adminTest` is.
    Guess,
    /// Made from a known one, or a member such as `t.test`.
    Derived,
    Known,
}

impl Declarer {
    /// What `name` declares, going by the name alone.
    pub fn by_name(name: &str) -> Option<Self> {
        let (kind, certainty) = match name {
            "it" | "test" | "specify" | "fit" | "xit" | "xtest" | "xspecify" => (CaseKind::Test, Certainty::Known),
            "describe" | "context" | "suite" | "fdescribe" | "xdescribe" | "xcontext" => {
                (CaseKind::Group, Certainty::Known)
            }
            _ if has_first_word(name, "describe") || name.ends_with("Describe") => (CaseKind::Group, Certainty::Guess),
            _ if has_first_word(name, "it") || name.ends_with("It") => (CaseKind::Test, Certainty::Guess),
            _ if has_first_word(name, "test") || name.ends_with("Test") => (CaseKind::Test, Certainty::Guess),
            _ => return None,
        };
        let is_skipped = certainty == Certainty::Known && name.starts_with('x');
        Some(Self { kind, is_skipped, is_focused: matches!(name, "fit" | "fdescribe"), certainty })
    }

    /// What it declares after members such as `.describe.skip`.
    pub fn with_members(mut self, members: &[Link<'_>]) -> Self {
        for member in members {
            if GROUPS.has(member.name) {
                self.kind = CaseKind::Group;
            }
            self.is_focused |= member.name == "only";
            self.is_skipped |= match member.name {
                "skipIf" | "todoIf" => member.first_argument().is_some_and(Node::is_true),
                "runIf" | "if" => member.first_argument().is_some_and(Node::is_false),
                name => SKIPS.has(name),
            };
        }
        self
    }
}

/// `itLocks` has the first word `it`, and `items` does not.
fn has_first_word(name: &str, word: &str) -> bool {
    name.strip_prefix(word).is_some_and(|rest| rest.starts_with(char::is_uppercase))
}
