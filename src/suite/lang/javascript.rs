//! JavaScript and TypeScript: Jest, Vitest, Mocha, Jasmine, node:test, Playwright, Cypress, AVA, QUnit and Deno.

use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::{LanguageDefinition, OutlineReader, extension};
use super::naming::{LocatedTest, ReportedName, ResultAddresses, Runners, TestAddress, join_titles};
use super::scopes::{ScopeReader, tails};
use crate::suite::outline::CaseKind;
use crate::suite::outline::body::BodyVerdict;
use crate::suite::outline::chain::{Chain, Link};
use crate::suite::outline::comments::Opener;
use crate::suite::outline::draft::{Declaration, Focus};
use crate::suite::outline::kinds::NodeKinds;
use crate::suite::outline::names::{NameList, is_only_used_by, is_word_char, split_word};
use crate::suite::outline::node::Node;
use crate::suite::outline::rules::{SyntaxRules, TreeRules};
use crate::suite::outline::syntax::tree_grammar;
use crate::suite::outline::title::Title;
use crate::suite::outline::vocabulary::Vocabulary;
use crate::suite::outline::walk::Walk;

pub static JAVASCRIPT: LanguageDefinition = LanguageDefinition {
    name: "JavaScript",
    extensions: &["js", "jsx", "mjs", "cjs"],
    comment_mark: "//",
    header_ends_at_code: false,
    reader: OutlineReader::Tree {
        grammar: tree_grammar!("javascript", tree_sitter_javascript::LANGUAGE, &JAVASCRIPT_KINDS),
        rules: TreeRules::of::<JavaScriptRules>(),
    },
    runners: RUNNERS,
};

pub static TYPESCRIPT: LanguageDefinition = LanguageDefinition {
    name: "TypeScript",
    extensions: &["ts", "mts", "cts"],
    comment_mark: "//",
    header_ends_at_code: false,
    reader: OutlineReader::Tree {
        grammar: tree_grammar!("typescript", tree_sitter_typescript::LANGUAGE_TYPESCRIPT, &TYPESCRIPT_KINDS),
        rules: TreeRules::of::<JavaScriptRules>(),
    },
    runners: RUNNERS,
};

pub static TSX: LanguageDefinition = LanguageDefinition {
    name: "TSX",
    extensions: &["tsx"],
    comment_mark: "//",
    header_ends_at_code: false,
    reader: OutlineReader::Tree {
        grammar: tree_grammar!("typescript", tree_sitter_typescript::LANGUAGE_TSX, &TSX_KINDS),
        rules: TreeRules::of::<JavaScriptRules>(),
    },
    runners: RUNNERS,
};

const RUNNERS: Runners = Runners {
    scopes_are_paths: true,
    may_fit_template,
    ..Runners::new("JavaScript", test_addresses, result_addresses)
};

#[rustfmt::skip]
const JAVASCRIPT_KINDS: NodeKinds = NodeKinds {
    comments: &["comment"],
    strings: &["string", "template_string"],
    string_text: &["string_fragment"],
    escapes: &["escape_sequence"],
    verbatim: &["jsx_element", "regex"],
    literals: &[
        "true", "false", "null", "undefined", "number", "string_fragment", "escape_sequence", "regex", "regex_flags",
        "regex_pattern", "array", "object", "parenthesized_expression", "unary_expression", "binary_expression",
        "ternary_expression", "arrow_function", "formal_parameters", "statement_block",
    ],
    names: &["identifier", "this"],
    members: &["member_expression"],
    subscripts: &["subscript_expression"],
    calls: &["call_expression", "new_expression"],
    argument_lists: &["arguments"],
    pairs: &["pair"],
    closures: &["arrow_function", "function_expression", "generator_function"],
    sequences: &["await_expression", "expression_statement", "parenthesized_expression", "statement_block"],
    prefixes: &["await_expression", "export_statement", "expression_statement", "return_statement", "unary_expression"],
    ifs: &["if_statement"],
    bindings: &["variable_declarator", "assignment_expression"],
    binding_lists: &["lexical_declaration", "variable_declaration"],
    tries: &["try_statement"],
    handlers: &["catch_clause"],
    returns: &["return_statement"],
    throws: &["throw_statement"],
    no_ops: &["empty_statement", "debugger_statement"],
    ..NodeKinds::NONE
};

#[rustfmt::skip]
const TYPESCRIPT_KINDS: NodeKinds = NodeKinds {
    verbatim: &["regex"],
    literals: &[
        "true", "false", "null", "undefined", "number", "string_fragment", "escape_sequence", "regex", "regex_flags",
        "regex_pattern", "array", "object", "parenthesized_expression", "parenthesized_type", "unary_expression",
        "binary_expression", "ternary_expression", "as_expression", "arrow_function", "formal_parameters",
        "statement_block",
    ],
    plain_types: &["predefined_type"],
    names: &["identifier", "type_identifier", "this"],
    name_wrappers: &["non_null_expression"],
    type_arguments: &["type_arguments"],
    ..JAVASCRIPT_KINDS
};

const TSX_KINDS: NodeKinds = NodeKinds { verbatim: &["jsx_element", "regex"], ..TYPESCRIPT_KINDS };

/// Members that make a group of a test, as in `test.describe`.
const GROUPS: NameList = NameList("describe suite module");
const SKIPS: NameList = NameList("skip todo fixme fail fails failing ignore expectFailure");
/// These take a table or a condition, and return the function that declares the test.
const FACTORIES: NameList = NameList("each for prop skipIf runIf if todoIf");
/// The factories that take a table.
const TABLES: NameList = NameList("each for prop");
const SETUPS: NameList = NameList("before beforeEach beforeAll setup suiteSetup");
const TEARDOWNS: NameList = NameList("after afterEach afterAll teardown suiteTeardown");
/// Members of `test` that declare nothing.
const NOT_DECLARATIONS: NameList = NameList("extend use step info slow setTimeout configure macro");
/// Members of `t`, `Deno` or `QUnit` that declare something.
const DECLARING_MEMBERS: NameList = NameList("test module skip todo");
/// Playwright calls these with no title, to say something of the group that they are in.
const ANNOTATIONS: NameList = NameList("skip fixme fail");
/// Calls in a group that cannot declare tests.
const INERT: NameList = NameList("expect assert console jest vi cy sinon chai this");

/// In levels of syntax: room for `.timeout(1).retries(2)` after a test.
const LONGEST_TAIL: usize = 12;

/// A function that declares tests or groups, such as `it`, `describe.skip` or a project's own `adminTest`.
#[derive(Clone, Copy)]
struct Declarer {
    kind: CaseKind,
    is_skipped: bool,
    is_focused: bool,
    certainty: Certainty,
}

/// How sure it is that a name declares tests. The less sure, the more a call must look like a declaration.
#[derive(Clone, Copy, PartialEq)]
enum Certainty {
    /// Only named like one, as an imported `adminTest` is.
    Guess,
    /// Made from a known one, or a member such as `t.test`.
    Derived,
    Known,
}

impl Declarer {
    /// What `name` declares, going by the name alone.
    fn by_name(name: &str) -> Option<Self> {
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
    fn with_members(mut self, members: &[Link<'_>]) -> Self {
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

/// What a JavaScript or TypeScript test looks like: `it("locks", () => { … })`.
#[derive(Default)]
struct JavaScriptRules {
    /// The file's own names for declarers, as in `const later = it.skip`.
    aliases: FxHashMap<String, Declarer>,
    /// The variables that are declared as `[]`.
    empty_lists: FxHashSet<String>,
}

impl SyntaxRules for JavaScriptRules {
    const VOCABULARY: Vocabulary = Vocabulary {
        skips: NameList("this.skip t.todo pending"),
        skips_if: NameList(
            "t.skip ctx.skip context.skip skip test.skip test.fixme test.fail testInfo.skip testInfo.fixme",
        ),
        stubs: NameList("fail assert.fail expect.fail t.fail"),
        idle: NameList(
            "console.* process.stdout.write process.stderr.write cy.log t.log t.diagnostic done t.end t.plan t.pass Promise.resolve \
             expect.assertions expect.hasAssertions test.slow test.setTimeout this.timeout",
        ),
        wrappers: NameList("test.step"),
        assertions: NameList("expect assert t cy chai assertEquals strictEqual deepStrictEqual"),
        matchers: NameList(
            "expect assert soft not toBe toEqual toStrictEqual toBeTruthy toBeFalsy toBeTrue toBeFalse toBeDefined \
             toBeUndefined toBeNull toBeGreaterThan toBeGreaterThanOrEqual toBeLessThan toBeLessThanOrEqual \
             toBeCloseTo toContain toHaveLength toMatch should to be deep equal equals eq eql ok true false exist \
             is truthy falsy isTrue isFalse isOk strict strictEqual deepEqual deepStrictEqual notEqual notStrictEqual \
             resolves toMatchObject toContainEqual toHaveProperty toBeTypeOf toBeNaN toThrow doesNotThrow wrap and a an \
             null undefined empty have length lengthOf include contain above below match notOk isNotOk isNull isNotNull \
             isDefined isUndefined notDeepEqual notDeepStrictEqual ifError",
        ),
        checks: NameList("expect expectTypeOf assert* should strictEqual deepStrictEqual deepEqual"),
        catch_alls: NameList("*"),
        unswallowed: NameList("t done cy soft assertions hasAssertions then setTimeout"),
        ..Vocabulary::BASIC
    };

    const LANDMARKS: &[&str] = &["/", "`", "\\", "test(", "test.", "it(", "it.", "describe"];

    fn opener() -> &'static Opener {
        static OPENER: Opener = Opener::new(
            r#"(await )?(t\.|Deno\.)?[xf]?(it|test|specify|describe|context|suite)(\.\w+)*(\(\s*(['"`\[]|$)|\(.*(=>|function)|`)"#,
        );
        &OPENER
    }

    fn visit<'a>(&mut self, node: Node<'a>, walk: &mut Walk<'a, '_>) {
        match node.kind() {
            "call_expression" => self.visit_call(node, walk),
            "return_statement" if leaves_group_at_once(node, walk) => walk.skip_scope(node.line()),
            "import_specifier" => self.note_alias(node.field("alias"), node.field("name")),
            "variable_declarator" => {
                if node.field_text("value") == "[]" {
                    self.empty_lists.insert(node.field_text("name").to_owned());
                }
                self.note_alias(node.field("name"), node.field("value"));
            }
            "function_declaration" | "generator_function_declaration" | "class_declaration" if !walk.is_in_code() => {
                add_helper(node, node.field("name"), node.field("body"), walk);
            }
            "lexical_declaration" | "variable_declaration" if !walk.is_in_code() => {
                if let Some(variable) = node.first()
                    && let Some(value) = variable.field("value")
                    && value.is_closure()
                {
                    add_helper(node, variable.field("name"), value.field("body"), walk);
                }
            }
            _ => {}
        }
    }
}

impl JavaScriptRules {
    fn declarer_named(&self, name: &str) -> Option<Declarer> {
        self.aliases.get(name).copied().or_else(|| Declarer::by_name(name))
    }

    fn is_empty_list(&self, list: Node<'_>) -> bool {
        match list.kind() {
            "array" => list.first().is_none(),
            _ => self.empty_lists.contains(list.text()) && is_only_used_by(list.source(), list.text(), ".each("),
        }
    }

    fn starts_with_declarer(&self, code: &str) -> bool {
        self.declarer_named(split_word(code).0).is_some()
    }

    /// What a chain of names, such as `it.skip`, declares once it is called.
    fn declarer_of_chain(&self, chain: &Chain<'_>) -> Option<Declarer> {
        if chain.root.is_some() {
            return None;
        }
        let (first, members) = chain.links.split_first()?;
        Some(self.declarer_named(first.name)?.with_members(members))
    }

    /// What `condition ? it : it.skip` declares: whatever its live side does.
    fn declarer_of_choice(&self, expression: Node<'_>) -> Option<Declarer> {
        let choice = if expression.kind() == "parenthesized_expression" { expression.first()? } else { expression };
        let consequence = self.declarer_of_chain(&Chain::of(choice.field("consequence")?))?;
        let alternative = self.declarer_of_chain(&Chain::of(choice.field("alternative")?))?;
        let is_focused = consequence.is_focused && alternative.is_focused;
        Some(Declarer { is_focused, ..if consequence.is_skipped { alternative } else { consequence } })
    }

    /// What a variable declares, if it is set to `value`.
    fn declarer_of_value(&self, value: Node<'_>) -> Option<Declarer> {
        match value.kind() {
            "ternary_expression" => self.declarer_of_choice(value),
            "identifier" | "member_expression" | "call_expression" if self.starts_with_declarer(value.text()) => {
                let chain = Chain::of(value);
                if chain.links.iter().all(gives_declarer) { self.declarer_of_chain(&chain) } else { None }
            }
            _ => None,
        }
    }

    fn note_alias(&mut self, name: Option<Node<'_>>, value: Option<Node<'_>>) {
        let (Some(name), Some(value)) = (name, value) else { return };
        let Some(mut declarer) = self.declarer_of_value(value) else { return };
        if !declarer.is_skipped {
            // After `const test = base.extend(…)`, `test` is as certain as ever.
            if self.declarer_named(name.text()).is_some_and(|known| known.certainty == Certainty::Known) {
                return;
            }
            // `const page = context.page` is no alias, so a live one must still look like a declaration when called.
            if declarer.certainty == Certainty::Known {
                declarer.certainty = Certainty::Derived;
            }
        }
        self.aliases.insert(name.text().to_owned(), declarer);
    }

    fn visit_call<'a>(&self, node: Node<'a>, walk: &mut Walk<'a, '_>) {
        // Only the last few calls of a chain are looked at, since each look reads the whole of it.
        if walk.ancestors().nth(LONGEST_TAIL).is_some_and(|outer| outer.start() == node.start()) {
            return;
        }
        let (first_word, _) = split_word(node.text());
        let member_certainty = member_certainty(node.text());
        if walk.is_in_test() && member_certainty.is_none() && self.declarer_named(first_word).is_none() {
            return;
        }
        let chain = Chain::of(node);
        let Some(last) = chain.links.last() else { return };
        if FACTORIES.has(last.name) || is_called_again(node, walk) {
            return;
        }

        let closure = last.arguments().iter().copied().find(|argument| argument.is_closure());
        let is_hook = (SETUPS.has(last.name) || TEARDOWNS.has(last.name)) && !self.aliases.contains_key(last.name);
        if is_hook {
            if !walk.is_in_code() {
                add_hook(node, last.name, closure, walk);
            }
            return;
        }
        let may_declare_elsewhere = match self.declarer_of_call(&chain, member_certainty) {
            Some(declarer) => {
                let is_understood = DeclaringCall::new(node, &chain, declarer).add_to(self, walk);
                // Such as `testLogin(admin)`.
                !is_understood && chain.links.len() == 1 && !last.arguments().is_empty()
            }
            None => !INERT.has(first_word) && closure.is_none(),
        };
        if may_declare_elsewhere && walk.is_in_group() && is_statement(walk) {
            walk.borrow_tests();
        }
    }

    fn declarer_of_call(&self, chain: &Chain<'_>, member_certainty: Option<Certainty>) -> Option<Declarer> {
        if let Some(root) = chain.root {
            return Some(self.declarer_of_choice(root)?.with_members(&chain.links));
        }
        if let Some(certainty) = member_certainty
            && chain.links.get(1).is_some_and(|member| DECLARING_MEMBERS.has(member.name))
        {
            let declarer = Declarer { kind: CaseKind::Test, is_skipped: false, is_focused: false, certainty };
            return Some(declarer.with_members(&chain.links[1..]));
        }
        self.declarer_of_chain(chain)
    }
}

/// If `call` may declare a test through a member, as `t.test(…)` and `Deno.test(…)` do, how sure that is.
fn member_certainty(call: &str) -> Option<Certainty> {
    match split_word(call) {
        ("Deno" | "QUnit", _) => Some(Certainty::Known),
        (_, rest) if rest.starts_with(".test(") => Some(Certainty::Derived),
        _ => None,
    }
}

/// Whether a declarer is still one after `link`, as it is after `.skip` or `.extend(…)`.
fn gives_declarer(link: &Link<'_>) -> bool {
    match link.arguments {
        Some(_) => link.name == "extend" || FACTORIES.has(link.name),
        None => !NOT_DECLARATIONS.has(link.name),
    }
}

/// Whether what `call` returns is called at once.
fn is_called_again(call: Node<'_>, walk: &Walk<'_, '_>) -> bool {
    walk.parent().is_some_and(|parent| parent.is_call() && parent.start() == call.start())
}

fn is_statement(walk: &Walk<'_, '_>) -> bool {
    walk.parent().is_some_and(|parent| matches!(parent.kind(), "expression_statement" | "arrow_function"))
}

/// Whether `statement` is a bare `return` that opens a group's body.
fn leaves_group_at_once(statement: Node<'_>, walk: &Walk<'_, '_>) -> bool {
    if statement.first().is_some() || !walk.is_in_group() || !walk.is_unconditional() {
        return false;
    }
    walk.parent().and_then(Node::first).is_some_and(|first| first.start() == statement.start())
}

fn add_hook<'a>(node: Node<'a>, name: &str, closure: Option<Node<'a>>, walk: &mut Walk<'a, '_>) {
    let mut hook = walk.call(CaseKind::Helper, node, None, closure);
    hook.name = Title::plain(name);
    let body = closure.and_then(|closure| closure.field("body"));
    if SETUPS.has(name) && walk.is_unconditional() {
        walk.add_setup(hook, body);
    } else {
        walk.add(hook, body);
    }
}

fn add_helper<'a>(statement: Node<'a>, name: Option<Node<'a>>, body: Option<Node<'a>>, walk: &mut Walk<'a, '_>) {
    let Some(name) = name else { return };
    let mut helper = walk.call(CaseKind::Helper, statement, None, body);
    helper.name = Title::plain(name.text());
    walk.add(helper, body);
}

/// A call of a declarer, such as `it("locks", { skip: true }, () => { … })`. It may yet turn out to declare nothing.
struct DeclaringCall<'a, 'chain> {
    node: Node<'a>,
    chain: &'chain Chain<'a>,
    declarer: Declarer,
    /// The first argument, unless it is the body or the options.
    title: Option<Node<'a>>,
    /// The last argument that is a closure.
    inline_closure: Option<Node<'a>>,
}

impl<'a, 'chain> DeclaringCall<'a, 'chain> {
    fn new(node: Node<'a>, chain: &'chain Chain<'a>, declarer: Declarer) -> Self {
        let arguments = chain.arguments();
        let title = arguments.first().copied().filter(|first| !first.is_closure() && first.kind() != "object");
        let inline_closure = arguments.iter().copied().rfind(|argument| argument.is_closure());
        Self { node, chain, declarer, title, inline_closure }
    }

    /// Returns false, and adds nothing, if the call has the shape of neither a declaration nor an annotation.
    fn add_to(&self, rules: &JavaScriptRules, walk: &mut Walk<'a, '_>) -> bool {
        if NOT_DECLARATIONS.has(self.chain.last_name()) || self.chain.links.iter().any(|link| link.name == "step") {
            return false;
        }
        if self.is_annotation() {
            let condition = self.chain.arguments().first().copied();
            if condition.is_none_or(Node::is_true) && walk.is_unconditional() {
                walk.skip_scope(self.node.line());
            }
            return true;
        }
        if !self.looks_like_declaration(walk) {
            return false;
        }
        self.declare(rules, walk);
        true
    }

    /// Playwright's `test.skip()` and `test.skip(condition, why)` are about the group that they are in.
    fn is_annotation(&self) -> bool {
        self.declarer.kind == CaseKind::Test
            && ANNOTATIONS.has(self.chain.last_name())
            && !self.title.is_some_and(Node::is_string)
            && !self.has_code_after_title()
    }

    fn looks_like_declaration(&self, walk: &Walk<'_, '_>) -> bool {
        // In `it("a", f).timeout(1)`, the declaration is the inner call.
        // In `test.spec("AC-1")("a", f)`, it is the outer one.
        let is_wrapped = self.chain.last_name().is_empty();
        let mut earlier_links = self.chain.links.iter().rev().skip(1 + usize::from(is_wrapped));
        if earlier_links.any(|link| link.arguments.is_some() && !FACTORIES.has(link.name)) {
            return false;
        }
        let is_spelt_out = self.title.is_some() && self.inline_closure.is_some();
        let has_text_title = self.title.is_some_and(|title| title.is_string() || title.kind() == "binary_expression");
        let is_skipped = self.declarer.is_skipped;
        match self.declarer.certainty {
            Certainty::Guess => is_spelt_out && !walk.is_in_test() && is_statement(walk),
            Certainty::Known if is_skipped || !walk.is_in_code() => has_text_title || self.has_body(),
            Certainty::Known | Certainty::Derived => {
                is_spelt_out || (has_text_title && (is_skipped || (self.has_body() && !walk.is_in_test())))
            }
        }
    }

    fn declare(&self, rules: &JavaScriptRules, walk: &mut Walk<'a, '_>) {
        let title = self.title.or_else(|| self.option("name"));
        let closure = self.closure();
        let mut declaration = walk.call(self.declarer.kind, self.node, title, closure);
        if title.is_none() {
            let function_name = closure.and_then(|closure| closure.field("name"));
            declaration.name = function_name.map_or_else(Title::any, |name| Title::plain(name.text()));
        }
        if let Some(each) = self.chain.links.iter().find(|link| TABLES.has(link.name)) {
            apply_table(each, &mut declaration, walk);
        }
        if self.tables(walk).any(|table| rules.is_empty_list(table)) {
            declaration.verdict = BodyVerdict::NoCases;
        }
        let is_focused = self.declarer.is_focused || self.option("only").is_some_and(Node::is_true);
        let is_under_condition = walk.ancestors().any(|outer| outer.is_one_of(outer.kinds().ifs));
        declaration.focus = if is_focused && is_under_condition { Focus::Ignored } else { Focus::of(is_focused) };
        let has_skip_option = self.options().any(|(key, value)| SKIPS.has(key) && value.is_set());
        declaration.skip_if(self.declarer.is_skipped || has_skip_option || !self.has_body());
        declaration.may_borrow = closure.is_none();

        // A table's test is passed its row, and a project's own kind of test may be passed anything.
        let is_passed_tester = self.declarer.certainty == Certainty::Known && !declaration.is_parameterised;
        let tester = if is_passed_tester { closure.and_then(first_parameter_name) } else { None };
        walk.add_with(declaration, closure.and_then(|closure| closure.field("body")), tester);
    }

    /// The lists that it is declared once for each item of: by `each`, by `forEach` or by a loop.
    fn tables(&self, walk: &Walk<'a, '_>) -> impl Iterator<Item = Node<'a>> {
        let own =
            self.chain.links.iter().filter(|link| TABLES.has(link.name)).filter_map(|link| match link.arguments() {
                &[table] => Some(table),
                _ => None,
            });
        let around = walk.ancestors().take(LONGEST_TAIL).filter_map(|outer| match outer.kind() {
            "for_in_statement" => outer.field("right"),
            "call_expression" => outer.field("function").filter(|it| it.field_text("property") == "forEach")?.first(),
            _ => None,
        });
        own.chain(around)
    }

    /// The function that holds the body: an argument, or the `fn` of Deno's options.
    fn closure(&self) -> Option<Node<'a>> {
        if self.inline_closure.is_some() {
            return self.inline_closure;
        }
        match self.option("fn") {
            Some(value) if value.is_closure() => Some(value),
            _ => self.option_members().find(|method| method.field_text("name") == "fn"),
        }
    }

    /// Whether it is given anything to run, even by name.
    fn has_body(&self) -> bool {
        self.closure().is_some() || self.has_code_after_title() || self.option("fn").is_some()
    }

    fn has_code_after_title(&self) -> bool {
        self.chain.arguments().iter().skip(1).any(|argument| {
            !argument.is_string() && !matches!(argument.kind(), "object" | "number" | "undefined" | "null")
        })
    }

    fn option(&self, name: &str) -> Option<Node<'a>> {
        self.options().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    fn options(&self) -> impl Iterator<Item = (&'a str, Node<'a>)> {
        self.option_members().filter_map(Node::keyword)
    }

    /// The pairs and methods of every argument that is an object.
    fn option_members(&self) -> impl Iterator<Item = Node<'a>> {
        let objects = self.chain.arguments().iter().filter(|argument| argument.kind() == "object");
        objects.flat_map(|object| object.children())
    }
}

/// Makes `declaration` run once for each row that `each` is given.
fn apply_table<'a>(each: &Link<'a>, declaration: &mut Declaration, walk: &mut Walk<'a, '_>) {
    declaration.is_parameterised = true;
    declaration.name = std::mem::take(&mut declaration.name).with_holes(placeholder_length);
    let &[table] = each.arguments() else { return };
    if table.is_string() {
        walk.keep_as_prose(table);
    }
}

/// The length of the `%s` or `$row.field` that `text` starts with.
fn placeholder_length(text: &str) -> Option<usize> {
    if let Some(rest) = text.strip_prefix('%') {
        return if rest.starts_with(|c| "sdifjoOpc#$%".contains(c)) { Some(2) } else { None };
    }
    let rest = text.strip_prefix('$')?;
    let path = rest.split(|c| !is_word_char(c) && c != '.' && c != '#').next()?.trim_end_matches('.');
    if path.is_empty() { None } else { Some(1 + path.len()) }
}

/// None if there is no parameter, or if it is a pattern such as `{ page }`.
fn first_parameter_name(closure: Node<'_>) -> Option<&str> {
    let parameter = match closure.field("parameter") {
        Some(only) => only,
        None => closure.field("parameters")?.first()?,
    };
    let (name, _) = split_word(parameter.text());
    if name.is_empty() { None } else { Some(name) }
}

/// The scope is the file, and the name is the titles of the groups and the test.
fn test_addresses(test: &LocatedTest<'_>, reader: &ScopeReader) -> Vec<TestAddress> {
    vec![TestAddress { scopes: tails(&reader.scope(test.path)), name: join_titles(test.lineage, " ") }]
}

fn result_addresses(result: ReportedName<'_>, reader: &ScopeReader) -> ResultAddresses {
    let ReportedName { name, class, file, suites } = result;
    if class == ReportedName::NODE_CLASS {
        // node:test escapes its quotes twice.
        let full_name = format!("{suites} {name}").replace("&quot;", "\"");
        return ResultAddresses { scopes: reader.path_readings(file), names: vec![full_name] };
    }
    if reader.is_source_file(class) && class != name {
        // Vitest and Playwright give the file as the class.
        let scopes = reader.path_readings(if file.is_empty() { class } else { file });
        return ResultAddresses { scopes, names: vec![name.to_owned()] };
    }
    // For the class, Jest repeats the name and Mocha the title. Others give the groups, which the name may repeat.
    let mut names = vec![if name.ends_with(class) { name.to_owned() } else { format!("{class} {name}") }];
    if name.starts_with(class) {
        names.push(name.to_owned());
    }
    ResultAddresses { scopes: reader.path_readings(file), names }
}

/// False for the qualified names of other languages' runners, which a title such as `%s works` would otherwise fit.
fn may_fit_template(result: ReportedName<'_>, reader: &ScopeReader) -> bool {
    let ReportedName { name, class, file, .. } = result;
    if reader.is_source_file(class) {
        return is_script_file(class);
    }
    let is_from_script_runner = !file.is_empty() || class == ReportedName::NODE_CLASS || name.ends_with(class);
    let looks_qualified =
        is_one_word_with(class, &['.', '/', '\\', ':', '_']) || is_one_word_with(name, &[':', '_', '(']);
    is_from_script_runner || !looks_qualified
}

fn is_script_file(path: &str) -> bool {
    let Some(extension) = extension(path) else { return false };
    [&JAVASCRIPT, &TYPESCRIPT, &TSX].iter().any(|language| language.extensions.contains(&extension))
}

fn is_one_word_with(text: &str, marks: &[char]) -> bool {
    !text.contains(' ') && text.contains(marks)
}
