//! Whether a test's body does anything. Whatever is not known to do nothing is real code.

use super::chain::{self, Chain};
use super::names::Names;
use super::syntax::Node;

/// What a language's calls mean. The first six lists hold whole dotted paths; the rest, single names.
pub struct Vocabulary {
    pub skips: Names,
    /// Skips unless the first argument is a condition.
    pub skips_if: Names,
    /// Skips if the first argument is false.
    pub assumptions: Names,
    /// Ends the test, and stands in for code yet to be written.
    pub stubs: Names,
    /// Prints, or only sets up the runner.
    pub idle: Names,
    /// Runs its last argument.
    pub wrappers: Names,
    /// Starts an assertion. There are no patterns here or in `matchers`: a project's own `assertParses` is real code.
    pub assertions: Names,
    /// Continues an assertion.
    pub matchers: Names,
    /// Is as good as a literal in an assertion's arguments.
    pub constants: Names,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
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
    pub fn judge(&self, body: Node<'_>) -> Verdict {
        let mut verdict = Verdict::Empty;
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
                Effect::AssertsLiterals => verdict = Verdict::Vacuous,
                Effect::Runs(inner) => pending.push(Some(inner)),
                Effect::Skips => return Verdict::Skipped,
                Effect::Ends => break,
                Effect::Real => return Verdict::Live,
            }
        }
        verdict
    }

    /// Whether `body` calls real code anywhere but at the ascending offsets in `subtests`.
    pub fn works_beside(&self, body: Node<'_>, subtests: &[u32]) -> bool {
        body.any(|node| {
            node.is_call().then(|| {
                subtests.binary_search(&node.start()).is_err()
                    && matches!(self.effect(node), Effect::Real | Effect::Runs(_))
            })
        })
    }

    fn effect<'a>(&self, statement: Node<'a>) -> Effect<'a> {
        match statement.kind() {
            "pass_statement" | "empty_statement" | "block_parameters" | "lambda_parameters" => Effect::Nothing,
            "assert_statement" if statement.children().all(|node| self.is_literal(node)) => Effect::AssertsLiterals,
            "if_statement" if self.fails_on_literals(statement) => Effect::AssertsLiterals,
            "raise_statement" | "throw_statement" | "throw_expression" => match statement.first() {
                Some(thrown) if self.skips.has(&Chain::of(thrown).path()) => Effect::Skips,
                _ => Effect::Ends,
            },
            _ if statement.is_closure() => Effect::Real,
            kind if statement.is_call() || chain::is_name(kind) || chain::is_member(kind) => {
                self.effect_of_call(&Chain::of(statement))
            }
            _ if self.is_literal(statement) => Effect::Nothing,
            _ => Effect::Real,
        }
    }

    fn effect_of_call<'a>(&self, call: &Chain<'a>) -> Effect<'a> {
        let path = call.path();
        let first = call.arguments().first();
        let calls_nothing = || !call.operands().any(|operand| operand.any(|node| makes_call(node).then_some(true)));
        if self.skips.has(&path)
            || (self.skips_if.has(&path) && first.is_none_or(|condition| condition.is_set()))
            || (self.assumptions.has(&path) && first.is_some_and(|condition| condition.is_false()))
        {
            Effect::Skips
        } else if self.stubs.has(&path) && calls_nothing() {
            Effect::Ends
        } else if (self.idle.has(&path) || self.skips_if.has(&path)) && calls_nothing() {
            Effect::Nothing
        } else if let Some(&last) = call.arguments().last().filter(|_| self.wrappers.has(&path)) {
            Effect::Runs(last.field("body").unwrap_or(last))
        } else if self.is_assertion(call) && call.operands().all(|operand| self.is_literal(operand)) {
            Effect::AssertsLiterals
        } else {
            Effect::Real
        }
    }

    /// `if 1 != 1 { t.Fatal() }`, which is how Go asserts.
    fn fails_on_literals(&self, statement: Node<'_>) -> bool {
        let does_more_than_fail =
            |node: Node<'_>| (!node.is_sequence()).then(|| !self.stubs.has(&Chain::of(node).path()));
        statement.children().count() == 2
            && statement.field("condition").is_some_and(|condition| self.is_literal(condition))
            && statement.field("consequence").is_some_and(|block| !block.any(does_more_than_fail))
    }

    fn is_assertion(&self, call: &Chain<'_>) -> bool {
        let mut names = call.links.iter().map(|link| link.name);
        (call.root.is_some() || names.next().is_some_and(|name| self.assertions.has(name) || self.constants.has(name)))
            && names.all(|name| self.matchers.has(name))
    }

    fn is_literal(&self, expression: Node<'_>) -> bool {
        let mut pending = vec![expression];
        while let Some(node) = pending.pop() {
            let kind = node.kind();
            if let Some((_, value)) = node.keyword() {
                pending.push(value);
            } else if node.is_call() || chain::is_name(kind) || chain::is_member(kind) {
                let call = Chain::of(node);
                if !call.links.iter().all(|link| self.constants.has(link.name)) {
                    return false;
                }
                pending.extend(call.operands());
            } else if node.is_string() || LITERAL_KINDS.has(kind) {
                pending.extend(node.children());
            } else {
                return false;
            }
        }
        true
    }
}

/// Nodes that are literal if their children are.
const LITERAL_KINDS: Names = Names(
    "true false null nil none undefined ellipsis number integer float simple_symbol unit_expression \
     boolean_literal null_literal number_literal int_literal *integer_literal float_literal real_literal \
     *floating_point_literal char_literal character_literal rune_literal \
     string_start string_end *_content *_fragment escape_sequence concatenated_string regex* \
     array list tuple dictionary object hash token_tree argument_list parenthesized_* \
     unary unary_* prefix_unary_expression binary binary_* comparison_operator boolean_operator not_operator",
);

/// Inside a Rust macro, brackets are all there is to see of a call.
fn makes_call(node: Node<'_>) -> bool {
    node.is_call() || node.kind() == "token_tree"
}
