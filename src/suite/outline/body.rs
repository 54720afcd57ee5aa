//! Whether a test's body does anything. Whatever is not known to do nothing is real code.

use super::chain::{self, Chain};
use super::literal::is_literal;
use super::names::NameList;
use super::syntax::Node;

/// What a language's calls mean. The first six lists hold whole dotted paths; the rest, single names.
pub struct Vocabulary {
    pub skips: NameList,
    /// Skips unless the first argument is a condition.
    pub skips_if: NameList,
    /// Skips if the first argument is false.
    pub assumptions: NameList,
    /// Ends the test, and stands in for code yet to be written.
    pub stubs: NameList,
    /// Prints, or only sets up the runner.
    pub idle: NameList,
    /// Runs its last argument.
    pub wrappers: NameList,
    /// Starts an assertion. There are no patterns here or in `matchers`: a project's own `assertParses` is real code.
    pub assertions: NameList,
    /// Continues an assertion.
    pub matchers: NameList,
    /// Is as good as a literal in an assertion's arguments.
    pub constants: NameList,
    /// What may stand before any of these names, each with its final dot.
    pub packages: &'static [&'static str],
    /// Whether `$name` in a string is code, which the grammar leaves as text.
    pub has_templates: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BodyVerdict {
    Live,
    Skipped,
    Empty,
    NoCases,
    Vacuous,
    /// It does nothing but run subtests, none of them live.
    HollowSubtests,
}

enum Effect<'a> {
    Nothing,
    AssertsLiterals,
    Skips,
    Ends,
    Runs(Node<'a>),
    Real,
}

impl Vocabulary {
    pub fn judge(&self, body: Node<'_>) -> BodyVerdict {
        self.judge_with(body, None)
    }

    /// `tester` is the parameter that the runner passes, and that the lists call `t`.
    pub fn judge_with<'a>(&'a self, body: Node<'a>, tester: Option<&'a str>) -> BodyVerdict {
        Judge { words: self, tester }.verdict(body)
    }

    /// Whether `body` calls real code anywhere but at the ascending offsets in `subtests`.
    pub fn works_beside(&self, body: Node<'_>, subtests: &[u32]) -> bool {
        let judge = Judge { words: self, tester: None };
        body.any(|node| {
            node.is_call().then(|| {
                subtests.binary_search(&node.start()).is_err()
                    && matches!(judge.effect(node), Effect::Real | Effect::Runs(_))
            })
        })
    }
}

struct Judge<'a> {
    words: &'a Vocabulary,
    tester: Option<&'a str>,
}

impl<'a> Judge<'a> {
    fn verdict(&self, body: Node<'a>) -> BodyVerdict {
        let mut verdict = BodyVerdict::Empty;
        // `None` marks where a `return` ends the test.
        let mut pending = vec![Some(body)];
        while let Some(Some(node)) = pending.pop() {
            let is_return = matches!(node.kind(), "return" | "return_statement" | "return_expression");
            if is_return || node.is_sequence() {
                pending.extend(is_return.then_some(None));
                let label = node.field("label").map(Node::start);
                let from = pending.len();
                pending.extend(node.children().filter(|child| Some(child.start()) != label).map(Some));
                pending[from..].reverse();
                continue;
            }
            match self.effect(node) {
                Effect::Nothing => {}
                Effect::AssertsLiterals => verdict = BodyVerdict::Vacuous,
                Effect::Runs(inner) => pending.push(Some(inner)),
                Effect::Skips => return BodyVerdict::Skipped,
                Effect::Ends => break,
                Effect::Real => return BodyVerdict::Live,
            }
        }
        verdict
    }

    fn effect(&self, statement: Node<'a>) -> Effect<'a> {
        let is_literal = |node| is_literal(self.words, node);
        match statement.kind() {
            "pass_statement" | "empty_statement" | "debugger_statement" | "block_parameters" | "lambda_parameters" => {
                Effect::Nothing
            }
            "import_statement" | "use_declaration" if IDLE_IMPORTS.contains(&statement.text()) => Effect::Nothing,
            // The message is only read when the assertion fails.
            "assert_statement" if statement.first().is_some_and(is_literal) => Effect::AssertsLiterals,
            "if_statement" if self.fails_on_literals(statement) => Effect::AssertsLiterals,
            "if_statement" | "if_modifier" => branch_taken(statement),
            "next" => Effect::Ends,
            "raise_statement" | "throw_statement" | "throw_expression" => match statement.first() {
                Some(thrown) if self.words.skips.has(&self.call(thrown).path()) => Effect::Skips,
                _ => Effect::Ends,
            },
            _ if statement.is_closure() => Effect::Real,
            kind if statement.is_call() || chain::is_name(kind) || chain::is_member(kind) => {
                self.effect_of_call(&self.call(statement))
            }
            _ if is_literal(statement) => Effect::Nothing,
            _ => Effect::Real,
        }
    }

    /// A call under the names that the vocabulary knows.
    fn call(&self, node: Node<'a>) -> Chain<'a> {
        let mut call = Chain::of(node);
        let path = call.path();
        if let Some(package) = self.words.packages.iter().find(|package| path.starts_with(**package)) {
            call.links.drain(..package.matches('.').count());
        }
        if let [first, _, ..] = &mut call.links[..]
            && Some(first.name) == self.tester
        {
            first.name = "t";
        }
        call
    }

    fn effect_of_call(&self, call: &Chain<'a>) -> Effect<'a> {
        let (words, path) = (self.words, call.path());
        let first = call.arguments().first();
        let calls_nothing = || !call.operands().any(|operand| operand.any(|node| makes_call(node).then_some(true)));
        if words.skips.has(&path)
            || (words.skips_if.has(&path) && first.is_none_or(|condition| condition.is_set()))
            || (words.assumptions.has(&path) && first.is_some_and(|condition| condition.is_false()))
        {
            Effect::Skips
        } else if words.stubs.has(&path) && calls_nothing() {
            Effect::Ends
        } else if (words.idle.has(&path) || words.skips_if.has(&path)) && calls_nothing() {
            Effect::Nothing
        } else if let Some(&last) = call.arguments().last().filter(|_| words.wrappers.has(&path)) {
            Effect::Runs(last.field("body").unwrap_or(last))
        } else if self.is_assertion(call) && call.operands().all(|operand| is_literal(self.words, operand)) {
            Effect::AssertsLiterals
        } else {
            Effect::Real
        }
    }

    /// `if 1 != 1 { t.Fatal() }`, which is how Go asserts.
    fn fails_on_literals(&self, statement: Node<'a>) -> bool {
        let does_more_than_fail =
            |node: Node<'a>| (!node.is_sequence()).then(|| !self.words.stubs.has(&self.call(node).path()));
        statement.children().count() == 2
            && statement.field("condition").is_some_and(|condition| is_literal(self.words, condition))
            && statement.field("consequence").is_some_and(|block| !block.any(does_more_than_fail))
    }

    fn is_assertion(&self, call: &Chain<'_>) -> bool {
        let (words, mut names) = (self.words, call.links.iter().map(|link| link.name));
        let starts = |name| words.assertions.has(name) || words.constants.has(name);
        (call.root.is_some() || names.next().is_some_and(starts)) && names.all(|name| words.matchers.has(name))
    }
}

/// Any other import may be what a test is there to try.
const IDLE_IMPORTS: [&str; 3] = ["import pytest", "import unittest", "use super::*;"];

/// What an `if` with no other branch does, where its condition is a constant.
fn branch_taken(statement: Node<'_>) -> Effect<'_> {
    let branch = statement.field("consequence").or_else(|| statement.field("body"));
    match statement.field("condition").zip(branch).filter(|_| statement.children().count() == 2) {
        Some((condition, branch)) if condition.is_true() => Effect::Runs(branch),
        Some((condition, _)) if condition.is_false() => Effect::Nothing,
        _ => Effect::Real,
    }
}

/// Inside a Rust macro, brackets are all there is to see of a call. Formatting a message is none.
fn makes_call(node: Node<'_>) -> bool {
    let formats = |call: Chain<'_>| match call.root {
        Some(root) => root.is_string() && call.path() == ".format",
        None => NameList("String.format string.Format fmt.Sprintf JSON.stringify").has(&call.path()),
    };
    (node.is_call() && !formats(Chain::of(node))) || node.kind() == "token_tree"
}
