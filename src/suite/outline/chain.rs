//! A call such as `expect(a).not.toBe(b)` as a flat list, the same in every grammar.

use super::syntax::Node;

pub struct Chain<'a> {
    /// What the first link hangs on, if that is not a name.
    pub root: Option<Node<'a>>,
    pub links: Vec<Link<'a>>,
}

pub struct Link<'a> {
    /// Empty for a call of what the link before returned.
    pub name: &'a str,
    /// `None` unless it is called. A trailing block is the last argument.
    pub arguments: Option<Vec<Node<'a>>>,
}

impl<'a> Link<'a> {
    pub fn arguments(&self) -> &[Node<'a>] {
        self.arguments.as_deref().unwrap_or_default()
    }

    pub fn option(&self, name: &str) -> Option<Node<'a>> {
        self.arguments().iter().filter_map(|node| node.keyword()).find(|(key, _)| *key == name).map(|(_, value)| value)
    }
}

impl<'a> Chain<'a> {
    pub fn of(expression: Node<'a>) -> Self {
        let mut chain = Self { root: None, links: Vec::new() };
        // The arguments of a call whose name is still to come, and whether they are just a Kotlin block.
        let (mut arguments, mut is_block): (Option<Vec<Node<'a>>>, bool) = (None, false);
        let mut next = Some(expression);
        while let Some(node) = next.take() {
            if node.is_call() {
                let block = arguments.take_if(|_| is_block).unwrap_or_default();
                chain.push_unnamed(arguments.take());
                let (callee, name, mut own) = split_call(node);
                is_block = node.kind() == "call_expression" && own.len() == 1 && own[0].kind() == "lambda_literal";
                own.extend(block);
                match name {
                    Some(name) => chain.links.push(Link { name: name.text(), arguments: Some(own) }),
                    None => arguments = Some(own),
                }
                next = callee;
            } else if is_name(node.kind()) {
                chain.links.push(Link { name: node.text(), arguments: arguments.take() });
            } else if is_member(node.kind()) {
                let mut parts = node.children();
                let (first, last) = (parts.next(), parts.last());
                let name = last.or(first).map_or("", |name| super::names::simple_name(name.text()));
                chain.links.push(Link { name, arguments: arguments.take() });
                next = last.and(first);
            } else if matches!(node.kind(), "generic_name" | "generic_function" | "non_null_expression") {
                next = node.first();
            } else {
                chain.push_unnamed(arguments.take());
                chain.root = Some(node);
            }
        }
        chain.links.reverse();
        chain
    }

    /// The names, joined by dots.
    pub fn path(&self) -> String {
        let names = self.root.map(|_| "").into_iter().chain(self.links.iter().map(|link| link.name));
        names.collect::<Vec<_>>().join(".")
    }

    /// The arguments of the last link.
    pub fn arguments(&self) -> &[Node<'a>] {
        self.links.last().map_or(&[], Link::arguments)
    }

    /// Every expression that the names are applied to.
    pub fn operands(&self) -> impl Iterator<Item = Node<'a>> {
        self.root.into_iter().chain(self.links.iter().flat_map(Link::arguments).copied())
    }

    fn push_unnamed(&mut self, arguments: Option<Vec<Node<'a>>>) {
        if arguments.is_some() {
            self.links.push(Link { name: "", arguments });
        }
    }
}

/// The members of an argument list, out of the wrappers that some grammars give them.
pub fn arguments(list: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    list.children().map(|node| {
        let is_wrapper = matches!(node.kind(), "argument" | "value_argument" | "attribute_argument");
        if is_wrapper && node.keyword().is_none() { node.first().unwrap_or(node) } else { node }
    })
}

pub fn is_name(kind: &str) -> bool {
    matches!(kind, "identifier" | "type_identifier" | "global_variable" | "constant" | "this" | "self")
}

pub fn is_member(kind: &str) -> bool {
    matches!(
        kind,
        "attribute"
            | "field_access"
            | "field_expression"
            | "member_access_expression"
            | "member_expression"
            | "navigation_expression"
            | "scope_resolution"
            | "scoped_identifier"
            | "selector_expression"
    )
}

/// What is called or receives the call, the method's name where the grammar keeps it apart, and the arguments.
fn split_call(call: Node<'_>) -> (Option<Node<'_>>, Option<Node<'_>>, Vec<Node<'_>>) {
    let mut parts = call.children();
    if call.kind() == "infix_expression" {
        return (parts.next(), parts.next(), parts.collect());
    }
    if let Some(name) = call.field("method").or_else(|| call.field("name")) {
        let own = call.field("arguments").into_iter().flat_map(arguments).chain(call.field("block"));
        return (call.field("receiver").or_else(|| call.field("object")), Some(name), own.collect());
    }
    let callee = parts.next();
    let mut own = Vec::new();
    for part in parts {
        match part.kind() {
            "type_arguments" => {}
            "arguments" | "argument_list" | "value_arguments" | "token_tree" => own.extend(arguments(part)),
            "annotated_lambda" => own.extend(part.child("lambda_literal")),
            _ => own.push(part),
        }
    }
    (callee, None, own)
}
