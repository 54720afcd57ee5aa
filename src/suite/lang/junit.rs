//! Which JUnit runs a Java or Kotlin file, where its imports tell, and what that one passes over.

use crate::suite::outline::chain::Link;
use crate::suite::outline::names::{NameList, is_word_char};
use crate::suite::outline::node::Node;
use crate::suite::outline::reason::NeverRun;

use super::marks;

/// The framework of a file's `@Test`.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Framework {
    #[default]
    Unknown,
    /// JUnit 5 and later.
    Jupiter,
    /// JUnit 4 or TestNG.
    Older,
    /// TestNG, in a file whose `@Ignore` is JUnit's.
    TestNg,
}

impl Framework {
    pub fn of(file: &str) -> Self {
        let has =
            |name: &str| file.match_indices(name).any(|(at, _)| !file[at + name.len()..].starts_with(is_word_char));
        let is_jupiter = has("org.junit.jupiter.api.Test") || has("org.junit.jupiter.params.ParameterizedTest");
        let is_older = has("org.junit.Test") || has("org.testng.annotations.Test");
        let may_be_jupiter = is_jupiter || has("org.junit.jupiter.api.*");
        // kotlin.test maps its marks to whichever runs, and the migration support teaches Jupiter `@Ignore`.
        let is_bridged = has("kotlin.test.Ignore") || has("kotlin.test.*") || file.contains("jupiter.migrationsupport");
        if is_bridged {
            Self::Unknown
        } else if may_be_jupiter && !is_older {
            Self::Jupiter
        } else if has("org.testng.annotations.Test") && has("import org.junit.Ignore") && !is_jupiter {
            Self::TestNg
        } else if is_older && !is_jupiter && has("org.junit.jupiter.api.Disabled") {
            Self::Older
        } else {
            Self::Unknown
        }
    }

    /// The annotations on a declaration, without another framework's skip.
    pub fn annotations(self, declaration: Node<'_>) -> Vec<Link<'_>> {
        let mut annotations = marks::annotations(declaration);
        match self {
            Self::Jupiter => annotations.retain(|mark| mark.name != "Ignore"),
            Self::Older => annotations.retain(|mark| mark.name != "Disabled"),
            Self::TestNg => annotations.retain(|mark| !matches!(mark.name, "Ignore" | "Disabled")),
            Self::Unknown => {}
        }
        annotations
    }

    /// Why it does not call a method that is marked as a test.
    pub fn passes_over_method(self, method: Node<'_>, marks: &[Link<'_>], returns_value: bool) -> Option<NeverRun> {
        if self != Self::Jupiter || !marks::has(marks, NameList("Test ParameterizedTest RepeatedTest")) {
            None
        } else if marks::has_modifier(method, "static") {
            Some(NeverRun::Static)
        } else {
            returns_value.then_some(NeverRun::ReturnsValue)
        }
    }

    /// Why it does not look in a class.
    pub fn passes_over_class(self, marks: &[Link<'_>], is_inner: bool) -> Option<NeverRun> {
        (self == Self::Jupiter && is_inner && !marks::has(marks, NameList("*Nested*"))).then_some(NeverRun::NotNested)
    }
}
