//! Expressions whose value no code under test can change.

use super::chain::Chain;
use super::node::Node;
use super::vocabulary::Vocabulary;

/// Whether `expression` is made only of literals, as `[1, "a" + "b"]` is.
pub fn is_literal(vocabulary: &Vocabulary, expression: Node<'_>) -> bool {
    let kinds = expression.kinds();
    let mut pending = vec![expression];
    while let Some(node) = pending.pop() {
        if let Some((_, value)) = node.keyword() {
            pending.push(value);
        } else if node.is_chain() {
            let chain = Chain::of(node);
            if !chain.links.iter().all(|link| vocabulary.constants.has(link.name)) {
                return false;
            }
            pending.extend(chain.operands());
        } else if node.is_string() {
            if vocabulary.has_templates && names_a_variable(node) {
                return false;
            }
            pending.extend(node.children());
        } else if node.is_one_of(kinds.literals) {
            pending.extend(node.children());
        } else if !node.is_one_of(kinds.plain_types) {
            return false;
        }
    }
    true
}

/// Whether a string holds a `$name`.
fn names_a_variable(string: Node<'_>) -> bool {
    let mut after_each_dollar = string.text().split('$').skip(1);
    after_each_dollar.any(|rest| rest.starts_with(|c: char| c.is_alphabetic() || c == '_'))
}
