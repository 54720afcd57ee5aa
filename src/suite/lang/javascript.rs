//! JavaScript and TypeScript: Jest, Vitest, Mocha, Jasmine, node:test, Playwright, Cypress, AVA, QUnit and Deno.

use rustc_hash::FxHashMap;

use super::definition::{LanguageDefinition, OutlineReader};
use super::javascript_call::{DeclaringCall, FileContext, LONGEST_TAIL, is_statement};
use super::javascript_declarer::{Certainty, Declarer, FACTORIES, NOT_DECLARATIONS};
use super::javascript_results::{JAVASCRIPT_EXTENSIONS, RUNNERS, TSX_EXTENSIONS, TYPESCRIPT_EXTENSIONS};
use crate::suite::outline::CaseKind;
use crate::suite::outline::chain::{Chain, Link};
use crate::suite::outline::comments::Opener;
use crate::suite::outline::kinds::NodeKinds;
use crate::suite::outline::names::{NameList, WordCounts, split_word};
use crate::suite::outline::node::Node;
use crate::suite::outline::reason::NeverRun;
use crate::suite::outline::rules::{SyntaxRules, TreeRules};
use crate::suite::outline::signs::Signs;
use crate::suite::outline::syntax::tree_grammar;
use crate::suite::outline::title::Title;
use crate::suite::outline::vocabulary::Vocabulary;
use crate::suite::outline::walk::Walk;

pub static JAVASCRIPT: LanguageDefinition = LanguageDefinition {
    name: "JavaScript",
    extensions: JAVASCRIPT_EXTENSIONS,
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
    extensions: TYPESCRIPT_EXTENSIONS,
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
    extensions: TSX_EXTENSIONS,
    comment_mark: "//",
    header_ends_at_code: false,
    reader: OutlineReader::Tree {
        grammar: tree_grammar!("typescript", tree_sitter_typescript::LANGUAGE_TSX, &TSX_KINDS),
        rules: TreeRules::of::<JavaScriptRules>(),
    },
    runners: RUNNERS,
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
    loops: &["for_in_statement"],
    untyped_functions: &["function_declaration"],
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
    untyped_functions: &[],
    plain_types: &["predefined_type"],
    names: &["identifier", "type_identifier", "this"],
    name_wrappers: &["non_null_expression"],
    type_arguments: &["type_arguments"],
    ..JAVASCRIPT_KINDS
};

const TSX_KINDS: NodeKinds = NodeKinds { verbatim: &["jsx_element", "regex"], ..TYPESCRIPT_KINDS };

const SETUPS: NameList = NameList("before beforeEach beforeAll setup suiteSetup");
const TEARDOWNS: NameList = NameList("after afterEach afterAll teardown suiteTeardown");
/// Members of `t`, `Deno` or `QUnit` that declare something.
const DECLARING_MEMBERS: NameList = NameList("test module skip todo");
/// Calls in a group that cannot declare tests.
const INERT: NameList = NameList("expect assert console jest vi cy sinon chai this");

/// What a JavaScript or TypeScript test looks like: `it("locks", () => { … })`.
#[derive(Default)]
struct JavaScriptRules {
    /// The file's own names for declarers, as in `const later = it.skip`.
    aliases: FxHashMap<String, Declarer>,
    file: FileContext,
    /// The functions of a plain script are global, so another file may call them.
    is_module: bool,
    word_counts: WordCounts,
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
        // Jasmine's `expect` records a failure and does not throw. The second line is what only Jasmine has.
        unswallowed: NameList(
            "t done cy soft assertions hasAssertions then setTimeout \
             jasmine expectAsync withContext toBeTrue toBeFalse",
        ),
        signs: Signs {
            mocks: NameList("jest.fn vi.fn mock.fn sinon.stub sinon.spy sinon.fake jasmine.createSpy*"),
            patches: NameList(
                "jest.spyOn.mockReturnValue* jest.spyOn.mockResolvedValue* \
                 vi.spyOn.mockReturnValue* vi.spyOn.mockResolvedValue*",
            ),
            readers: NameList("readFileSync readFile readTextFile"),
            mock_words: NameList("String Number"),
            plumbing: NameList("fs path join resolve dirname __dirname process URL fileURLToPath RegExp"),
            settings: NameList("env"),
            subjects: NameList("expect"),
            promises: NameList("resolves rejects doesNotReject eventually"),
            drivers: NameList("page"),
            driver_promises: NameList(
                "toBeVisible toBeHidden toBeChecked toBeEnabled toBeDisabled toHaveText toContainText toHaveValue \
                 toHaveCount toHaveAttribute toHaveURL toHaveTitle",
            ),
            deferrers: NameList("then catch finally setTimeout setImmediate nextTick"),
            waits: NameList("Promise once"),
            failing: NameList("reject withResolvers getBy* getAllBy* findBy* findAllBy* waitFor* cy plan"),
            imports: &["import_statement"],
            ..Signs::NONE
        },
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
            "program" => {
                self.file.ignores_focus = uses_node_test(node);
                self.is_module = node.children().any(is_import);
            }
            "call_expression" => self.visit_call(node, walk),
            "return_statement" if leaves_group_at_once(node, walk) => walk.skip_scope(node.line()),
            "import_specifier" => self.note_alias(node.field("alias"), node.field("name")),
            "variable_declarator" => {
                if node.field_text("value") == "[]" {
                    self.file.empty_lists.insert(node.field_text("name").to_owned());
                }
                self.note_alias(node.field("name"), node.field("value"));
            }
            "function_declaration" | "generator_function_declaration" | "class_declaration" if !walk.is_in_code() => {
                self.add_helper(node, node.field("name"), node.field("body"), walk);
            }
            "lexical_declaration" | "variable_declaration" if !walk.is_in_code() => {
                if let Some(variable) = node.first()
                    && let Some(value) = variable.field("value")
                    && value.is_closure()
                {
                    self.add_helper(node, variable.field("name"), value.field("body"), walk);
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

    /// What `it["only"]` or `it["skip"]` declares.
    fn declarer_of_subscript(&self, expression: Node<'_>) -> Option<Declarer> {
        let index = expression.field("index").filter(|index| index.is_string())?;
        let name = index.text().trim_matches(['"', '\'', '`']);
        let owner = self.declarer_of_chain(&Chain::of(expression.field("object")?))?;
        matches!(name, "only" | "skip").then(|| owner.with_members(&[Link { name, arguments: None }]))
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
                let is_understood = DeclaringCall::new(node, &chain, declarer).add_to(&self.file, walk);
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
            let declarer = self.declarer_of_choice(root).or_else(|| self.declarer_of_subscript(root))?;
            return Some(declarer.with_members(&chain.links));
        }
        if let Some(certainty) = member_certainty
            && chain.links.get(1).is_some_and(|member| DECLARING_MEMBERS.has(member.name))
        {
            let declarer = Declarer { kind: CaseKind::Test, is_skipped: false, is_focused: false, certainty };
            return Some(declarer.with_members(&chain.links[1..]));
        }
        self.declarer_of_chain(chain)
    }

    fn add_helper<'a>(
        &self,
        statement: Node<'a>,
        name: Option<Node<'a>>,
        body: Option<Node<'a>>,
        walk: &mut Walk<'a, '_>,
    ) {
        let Some(name) = name else { return };
        let mut helper = walk.call(CaseKind::Helper, statement, None, body);
        helper.name = Title::plain(name.text());
        if self.holds_uncalled_tests(statement, name, walk) {
            helper.never_run = Some(NeverRun::Uncalled);
        }
        walk.add(helper, body);
    }

    /// Whether `statement` declares one function, which seems to hold tests, and which no code can name.
    fn holds_uncalled_tests(&self, statement: Node<'_>, name: Node<'_>, walk: &Walk<'_, '_>) -> bool {
        let is_one_function = statement.kind() == "function_declaration"
            || (statement.is_one_of(statement.kinds().binding_lists) && statement.children().count() == 1);
        let is_private = (self.is_module || walk.is_in_group())
            && walk.parent().is_some_and(|parent| parent.kind() != "export_statement");
        is_one_function
            && is_private
            && ["it(", "it.", "test(", "test."].iter().any(|opening| statement.text().contains(opening))
            && self.word_counts.of(name.text(), name.source()) == 1
    }
}

fn is_import(statement: Node<'_>) -> bool {
    let value = statement.first().map_or("", |variable| variable.field_text("value"));
    statement.kind() == "import_statement" || value.starts_with("require(")
}

fn uses_node_test(program: Node<'_>) -> bool {
    let mut imports =
        program.children().filter(|it| it.kind() == "import_statement" || it.is_one_of(it.kinds().binding_lists));
    imports.any(|import| import.text().contains("'node:test'") || import.text().contains("\"node:test\""))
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
