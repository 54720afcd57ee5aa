//! Annotations and attributes, and the JUnit and TestNG rules that Java and Kotlin share.

use crate::suite::outline::CaseKind;
use crate::suite::outline::chain::{self, Link};
use crate::suite::outline::draft::Declaration;
use crate::suite::outline::names::{NameList, simple_name};
use crate::suite::outline::syntax::Node;
use crate::suite::outline::title::{Title, bracketed};
use crate::suite::outline::walk::Walk;

/// The pattern takes in a project's own annotations, such as `@IntegrationTest`.
const TESTS: NameList = NameList("*Test TestFactory TestTemplate Theory Property");
const HOOKS: NameList = NameList("Before* After*");
const PARAMETERISERS: NameList =
    NameList("ParameterizedTest RepeatedTest TestFactory TestTemplate Theory Parameters ParameterizedClass");

/// An annotation or attribute, as a call of its simple name.
pub fn mark(node: Node<'_>) -> Link<'_> {
    let call = node.child("constructor_invocation").unwrap_or(node);
    let list = call.children().find(|child| NameList("*argument_list value_arguments").has(child.kind()));
    let name = simple_name(node.text());
    Link {
        name: name.strip_suffix("Attribute").unwrap_or(name),
        arguments: list.map(|it| chain::arguments(it).collect()),
    }
}

pub fn has(marks: &[Link<'_>], names: NameList) -> bool {
    marks.iter().any(|mark| names.has(mark.name))
}

/// The annotations on a Java or Kotlin declaration.
pub fn annotations(declaration: Node<'_>) -> Vec<Link<'_>> {
    let modifiers = declaration.child("modifiers").into_iter().flat_map(Node::children);
    modifiers.filter(|modifier| modifier.kind().ends_with("annotation")).map(mark).collect()
}

pub fn is_skip(mark: &Link<'_>) -> bool {
    NameList("Disabled Ignore Ignored").has(mark.name)
        || (mark.name == "Test" && mark.option("enabled").is_some_and(Node::is_false))
}

/// The simple names of the types in a list of supertypes.
pub fn bases(list: Option<Node<'_>>) -> Vec<String> {
    list.into_iter().flat_map(Node::children).map(|base| simple_name(base.text()).to_owned()).collect()
}

pub fn package(name: Option<Node<'_>>, walk: &mut Walk<'_, '_>) {
    walk.draft.namespaces.extend(name.map(|name| (0..u32::MAX, name.text().to_owned())));
}

pub fn class<'a>(
    node: Node<'a>,
    name: Node<'a>,
    body: Option<Node<'a>>,
    marks: &[Link<'a>],
    walk: &Walk<'a, '_>,
) -> Declaration {
    let mut found = walk.declaration(CaseKind::Group, node, name, body);
    found.is_tentative = !NameList("*Test *Tests *Spec *IT").has(name.text()) && !has(marks, NameList("Nested"));
    apply(marks, &mut found);
    found
}

/// `is_implied` is for a method that is a test without an annotation of its own.
pub fn method<'a>(
    node: Node<'a>,
    body: Option<Node<'a>>,
    marks: &[Link<'a>],
    is_implied: bool,
    walk: &mut Walk<'a, '_>,
) {
    let Some(name) = node.field("name") else { return };
    // Runners pass over a private method without a word.
    let is_private = node.child("modifiers").is_some_and(|all| all.tokens().any(|it| it.text() == "private"));
    let is_test = (is_implied || has(marks, TESTS)) && !has(marks, HOOKS) && body.is_some() && !is_private;
    let mut found = walk.declaration(if is_test { CaseKind::Test } else { CaseKind::Helper }, node, name, body);
    apply(marks, &mut found);
    if has(marks, NameList("Before*")) { walk.add_setup(found, body) } else { walk.add(found, body) }
}

pub fn apply(marks: &[Link<'_>], found: &mut Declaration) {
    found.skip_if(marks.iter().any(is_skip));
    found.is_parameterised |= marks.iter().any(|mark| {
        PARAMETERISERS.has(mark.name) || mark.option("dataProvider").or(mark.option("invocationCount")).is_some()
    });
    let display_name = marks.iter().find(|mark| mark.name == "DisplayName");
    let label = display_name.and_then(|mark| mark.option("value").or(mark.arguments().first().copied()));
    found.label = label.map(|label| match found.is_parameterised {
        true => Title::of(label).with_holes(|text| bracketed(text, '{', '}')),
        false => Title::of(label),
    });
}
