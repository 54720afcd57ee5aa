//! Marks, which are annotations and attributes, and the JUnit and TestNG rules that Java and Kotlin share.

use crate::suite::outline::CaseKind;
use crate::suite::outline::chain::{self, Link};
use crate::suite::outline::draft::Declaration;
use crate::suite::outline::names::{NameList, simple_name};
use crate::suite::outline::node::Node;
use crate::suite::outline::reason::NeverRun;
use crate::suite::outline::title::{Title, bracketed};
use crate::suite::outline::walk::Walk;

/// The pattern takes in a project's own annotations, such as `@IntegrationTest`.
pub const TESTS: NameList = NameList("*Test TestFactory TestTemplate Theory Property");
const HOOKS: NameList = NameList("Before* After*");
const SETUPS: NameList = NameList("Before*");
const SKIPS: NameList = NameList("Disabled Ignore Ignored");
const PARAMETERISERS: NameList =
    NameList("ParameterizedTest RepeatedTest TestFactory TestTemplate Theory Parameters ParameterizedClass");
const TEST_CLASSES: NameList = NameList("*Test *Tests *Spec *IT");
/// The kinds of node that hold a mark's arguments.
const ARGUMENT_LISTS: NameList = NameList("*argument_list value_arguments");

/// An annotation or attribute, as a call of its simple name.
pub fn mark(node: Node<'_>) -> Link<'_> {
    let call = node.child("constructor_invocation").unwrap_or(node);
    let argument_list = call.children().find(|child| ARGUMENT_LISTS.has(child.kind()));
    let name = simple_name(node.text());
    Link {
        name: name.strip_suffix("Attribute").unwrap_or(name),
        arguments: argument_list.map(|list| chain::arguments(list).collect()),
    }
}

pub fn has(marks: &[Link<'_>], names: NameList) -> bool {
    marks.iter().any(|mark| names.has(mark.name))
}

/// The annotations on a Java or Kotlin declaration.
pub fn annotations(declaration: Node<'_>) -> Vec<Link<'_>> {
    let Some(modifiers) = declaration.child("modifiers") else { return Vec::new() };
    modifiers.children().filter(|modifier| modifier.kind().ends_with("annotation")).map(mark).collect()
}

pub fn has_modifier(declaration: Node<'_>, keyword: &str) -> bool {
    let Some(modifiers) = declaration.child("modifiers") else { return false };
    modifiers.tokens().any(|modifier| modifier.text() == keyword)
}

pub fn is_skip(mark: &Link<'_>) -> bool {
    SKIPS.has(mark.name) || (mark.name == "Test" && mark.option("enabled").is_some_and(Node::is_false))
}

/// The simple names of the types in a list of supertypes.
pub fn bases(supertypes: Option<Node<'_>>) -> Vec<String> {
    let Some(supertypes) = supertypes else { return Vec::new() };
    supertypes.children().map(|base| simple_name(base.text()).to_owned()).collect()
}

/// Puts the whole file in the package or namespace `name`.
pub fn set_package(name: Option<Node<'_>>, walk: &mut Walk<'_, '_>) {
    if let Some(name) = name {
        walk.draft.namespaces.push((0..u32::MAX, name.text().to_owned()));
    }
}

/// Describes a class. Unless its name or `@Nested` says that it is a group, it is one only if it has tests.
pub fn class<'a>(
    node: Node<'a>,
    name: Node<'a>,
    body: Option<Node<'a>>,
    marks: &[Link<'a>],
    walk: &Walk<'a, '_>,
) -> Declaration {
    let mut class = walk.declaration(CaseKind::Group, node, name, body);
    class.is_tentative = !TEST_CLASSES.has(name.text()) && !has(marks, NameList("Nested"));
    apply(marks, &mut class);
    class
}

/// Whether a runner would call a method that is marked or named as a test.
pub fn can_run(method: Node<'_>, body: Option<Node<'_>>, marks: &[Link<'_>]) -> bool {
    // Runners pass over a private method without a word.
    body.is_some() && !has(marks, HOOKS) && !has_modifier(method, "private")
}

pub fn add_method<'a>(
    kind: CaseKind,
    node: Node<'a>,
    body: Option<Node<'a>>,
    marks: &[Link<'a>],
    never_run: Option<NeverRun>,
    walk: &mut Walk<'a, '_>,
) {
    let Some(name) = node.field("name") else { return };
    let mut method = walk.declaration(kind, node, name, body);
    method.never_run = never_run;
    apply(marks, &mut method);
    if has(marks, SETUPS) {
        walk.add_setup(method, body);
    } else {
        walk.add(method, body);
    }
}

/// Gives `declaration` the skip, the parameters and the display name that its marks ask for.
fn apply(marks: &[Link<'_>], declaration: &mut Declaration) {
    declaration.skip_if(marks.iter().any(is_skip));
    declaration.is_parameterised |= marks.iter().any(is_parameteriser);

    let Some(display_name) = marks.iter().find(|mark| mark.name == "DisplayName") else { return };
    let Some(text) = display_name.option("value").or(display_name.first_argument()) else { return };
    let mut label = Title::of(text);
    if declaration.is_parameterised {
        label = label.with_holes(|text| bracketed(text, '{', '}'));
    }
    declaration.label = Some(label);
}

fn is_parameteriser(mark: &Link<'_>) -> bool {
    PARAMETERISERS.has(mark.name) || mark.option("dataProvider").is_some() || mark.option("invocationCount").is_some()
}
