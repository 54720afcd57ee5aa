//! Expressions whose value no code under test can change.

use rustc_hash::FxHashMap;

use super::chain::Chain;
use super::node::Node;
use super::vocabulary::Vocabulary;

/// The variables that a test has set to literals, with the text of each value.
pub type OwnValues<'a> = FxHashMap<&'a str, &'a str>;

/// Whether `expression` is made only of literals, as `[1, "a" + "b"]` is, and of `own_values`.
pub fn is_literal(vocabulary: &Vocabulary, own_values: &OwnValues<'_>, expression: Node<'_>) -> bool {
    let kinds = expression.kinds();
    let mut pending = vec![expression];
    while let Some(node) = pending.pop() {
        if let Some((_, value)) = node.keyword() {
            pending.push(value);
        } else if node.is_chain() {
            let chain = Chain::of(node);
            if !reads_own_value(&chain, own_values)
                && !chain.links.iter().all(|link| vocabulary.constants.has(link.name))
            {
                return false;
            }
            pending.extend(chain.operands());
        } else if node.is_string() {
            if vocabulary.has_templates && names_a_variable(node) {
                return false;
            }
            pending.extend(node.children());
        } else if node.is_one_of(kinds.literals) || node.is_one_of(kinds.subscripts) {
            pending.extend(node.children());
        } else if !node.is_one_of(kinds.plain_types) && !own_values.contains_key(node.text()) {
            return false;
        }
    }
    true
}

/// Whether `chain` is one of `own_values`, or a member that is spelt out there. Any other may be the product's extension.
fn reads_own_value(chain: &Chain<'_>, own_values: &OwnValues<'_>) -> bool {
    let Some((first, members)) = chain.links.split_first() else { return false };
    let Some(value) = own_values.get(first.name) else { return false };
    chain.root.is_none()
        && chain.links.iter().all(|link| link.arguments.is_none())
        && members.iter().all(|member| member.name == "length" || value.contains(member.name))
}

/// Whether a string holds a `$name`.
fn names_a_variable(string: Node<'_>) -> bool {
    let mut after_each_dollar = string.text().split('$').skip(1);
    after_each_dollar.any(|rest| rest.starts_with(|c: char| c.is_alphabetic() || c == '_'))
}
