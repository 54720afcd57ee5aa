//! Expressions whose value no code under test can change.

use super::body::Vocabulary;
use super::chain::{self, Chain};
use super::names::NameList;
use super::syntax::Node;

/// Nodes that are literal if their children are.
const KINDS: NameList = NameList(
    "true false null nil none undefined ellipsis number integer float simple_symbol unit_expression \
     boolean_literal null_literal number_literal int_literal *integer_literal float_literal real_literal \
     *floating_point_literal char_literal character_literal rune_literal \
     string_start string_end *_content *_fragment escape_sequence concatenated_string regex* \
     array list tuple set dictionary object hash token_tree argument_list parenthesized_* subscript \
     unary unary_* prefix_unary_expression binary binary_* comparison_operator boolean_operator not_operator \
     conditional_expression ternary_expression as_expression cast_expression \
     arrow_function lambda_expression lambda_literal formal_parameters parameter_list statement_block block",
);

/// The language's own types. With any other, a cast may be a test of that type.
const PLAIN_TYPES: NameList = NameList("predefined_type primitive_type boolean_type integral_type floating_point_type");

pub fn is_literal(words: &Vocabulary, expression: Node<'_>) -> bool {
    let mut pending = vec![expression];
    while let Some(node) = pending.pop() {
        let kind = node.kind();
        if let Some((_, value)) = node.keyword() {
            pending.push(value);
        } else if PLAIN_TYPES.has(kind) {
            continue;
        } else if node.is_call() || chain::is_name(kind) || chain::is_member(kind) {
            let call = Chain::of(node);
            if !call.links.iter().all(|link| words.constants.has(link.name)) {
                return false;
            }
            pending.extend(call.operands());
        } else if (node.is_string() && !(words.has_templates && is_template(node))) || KINDS.has(kind) {
            pending.extend(node.children());
        } else {
            return false;
        }
    }
    true
}

fn is_template(string: Node<'_>) -> bool {
    let names_variable = |rest: &str| rest.starts_with(|c: char| c.is_alphabetic() || c == '_');
    string.text().split('$').skip(1).any(names_variable)
}
