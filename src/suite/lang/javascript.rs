//! JavaScript and TypeScript: Jest, Vitest, Mocha, Jasmine, node:test, Playwright, Cypress, AVA, QUnit and Deno.

use rustc_hash::FxHashMap;

use crate::suite::outline::CaseKind;
use crate::suite::outline::body::{BodyVerdict, Vocabulary};
use crate::suite::outline::chain::{Chain, Link};
use crate::suite::outline::comments::Opener;
use crate::suite::outline::names::{NameList, is_word_char, split_word};
use crate::suite::outline::syntax::Node;
use crate::suite::outline::title::Title;
use crate::suite::outline::walk::{SyntaxRules, Walk};

const GROUPS: NameList = NameList("describe suite module");
const SKIPS: NameList = NameList("skip todo fixme fail fails failing ignore expectFailure");
/// These take a table or a condition, and return the function that declares the test.
const FACTORIES: NameList = NameList("each for prop skipIf runIf if todoIf");
const SETUPS: NameList = NameList("before beforeEach beforeAll setup suiteSetup");
const TEARDOWNS: NameList = NameList("after afterEach afterAll teardown suiteTeardown");
const NOT_DECLARATIONS: NameList = NameList("extend use step info slow setTimeout configure macro");
/// Calls in a group that cannot declare tests.
const INERT: NameList = NameList("expect assert console jest vi cy sinon chai this");

/// In levels of syntax: room for `.timeout(1).retries(2)` after a test.
const LONGEST_TAIL: usize = 12;

#[derive(Clone, Copy, PartialEq)]
struct Declarer {
    kind: CaseKind,
    is_skipped: bool,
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

#[derive(Default)]
pub struct JavaScript {
    aliases: FxHashMap<String, Declarer>,
}

impl SyntaxRules for JavaScript {
    const VOCABULARY: Vocabulary = Vocabulary {
        skips: NameList("this.skip t.todo pending"),
        skips_if: NameList(
            "t.skip ctx.skip context.skip skip test.skip test.fixme test.fail testInfo.skip testInfo.fixme",
        ),
        assumptions: NameList::NONE,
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
        constants: NameList::NONE,
        packages: &[],
        has_templates: false,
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
            "call_expression" => self.call(node, walk),
            "return_statement" if node.first().is_none() && walk.is_in(CaseKind::Group) && walk.is_unconditional() => {
                let is_first = walk.ancestors().next().and_then(Node::first).map(Node::start) == Some(node.start());
                if is_first {
                    walk.skip_scope(node.line());
                }
            }
            "import_specifier" => self.alias(node.field("alias"), node.field("name")),
            "variable_declarator" => self.alias(node.field("name"), node.field("value")),
            "function_declaration" | "generator_function_declaration" | "class_declaration" if !walk.is_in_code() => {
                helper(node, node, node.field("body"), walk);
            }
            "lexical_declaration" | "variable_declaration" if !walk.is_in_code() => {
                if let Some(variable) = node.first()
                    && let Some(closure) = variable.field("value").filter(|value| value.is_closure())
                {
                    helper(node, variable, closure.field("body"), walk);
                }
            }
            _ => {}
        }
    }
}

impl JavaScript {
    fn declarer(&self, name: &str) -> Option<Declarer> {
        let is_like = |word: &str| name.strip_prefix(word).is_some_and(|rest| rest.starts_with(char::is_uppercase));
        let (kind, is_guess) = match name {
            _ if self.aliases.contains_key(name) => return self.aliases.get(name).copied(),
            "it" | "test" | "specify" | "fit" | "xit" | "xtest" | "xspecify" => (CaseKind::Test, false),
            "describe" | "context" | "suite" | "fdescribe" | "xdescribe" | "xcontext" => (CaseKind::Group, false),
            _ if is_like("describe") || name.ends_with("Describe") => (CaseKind::Group, true),
            _ if is_like("it") || is_like("test") || name.ends_with("Test") || name.ends_with("It") => {
                (CaseKind::Test, true)
            }
            _ => return None,
        };
        let certainty = if is_guess { Certainty::Guess } else { Certainty::Known };
        Some(Declarer { kind, is_skipped: !is_guess && name.starts_with('x'), certainty })
    }

    /// What `cond ? it : it.skip` declares: whatever its live side does.
    fn either(&self, choice: Node<'_>) -> Option<Declarer> {
        let choice = if choice.kind() == "parenthesized_expression" { choice.first()? } else { choice };
        let side = |name| self.named(&Chain::of(choice.field(name)?));
        let (yes, no) = (side("consequence")?, side("alternative")?);
        Some(if yes.is_skipped { no } else { yes })
    }

    /// What a chain of names declares once it is called.
    fn named(&self, chain: &Chain<'_>) -> Option<Declarer> {
        let (first, rest) = chain.links.split_first().filter(|_| chain.root.is_none())?;
        Some(modified(self.declarer(first.name)?, rest))
    }

    fn alias(&mut self, name: Option<Node<'_>>, value: Option<Node<'_>>) {
        let (Some(name), Some(value)) = (name, value) else { return };
        let declarer = match value.kind() {
            "ternary_expression" => self.either(value),
            "identifier" | "member_expression" | "call_expression" if self.may_declare(value.text()) => {
                let chain = Chain::of(value);
                let makes_declarer = |link: &Link<'_>| match link.arguments {
                    Some(_) => link.name == "extend" || FACTORIES.has(link.name),
                    None => !NOT_DECLARATIONS.has(link.name),
                };
                self.named(&chain).filter(|_| chain.links.iter().all(makes_declarer))
            }
            _ => None,
        };
        // `const page = context.page` is no alias, so a live one must still look like a declaration when called.
        let checked = declarer.map(|it| match it.certainty {
            Certainty::Known if !it.is_skipped => Declarer { certainty: Certainty::Derived, ..it },
            _ => it,
        });
        let is_standard = self.declarer(name.text()).is_some_and(|known| known.certainty == Certainty::Known);
        self.aliases.extend(checked.filter(|it| it.is_skipped || !is_standard).map(|it| (name.text().to_owned(), it)));
    }

    fn may_declare(&self, code: &str) -> bool {
        self.declarer(split_word(code).0).is_some()
    }

    fn call<'a>(&self, node: Node<'a>, walk: &mut Walk<'a, '_>) {
        let (word, rest) = split_word(node.text());
        let is_member = rest.starts_with(".test(") || matches!(word, "Deno" | "QUnit");
        // Only the last few calls of a chain are looked at, since each look reads the whole of it.
        let is_deep_in_chain = walk.ancestors().nth(LONGEST_TAIL).is_some_and(|outer| outer.start() == node.start());
        if is_deep_in_chain || (walk.is_in(CaseKind::Test) && !is_member && !self.may_declare(word)) {
            return;
        }
        let chain = Chain::of(node);
        let Some(last) = chain.links.last().filter(|last| !FACTORIES.has(last.name)) else { return };
        let closure = last.arguments().iter().copied().find(|argument| argument.is_closure());
        let declarer = match chain.root {
            Some(root) => self.either(root).map(|declarer| modified(declarer, &chain.links)),
            None if is_member
                && chain.links.get(1).is_some_and(|link| NameList("test module skip todo").has(link.name)) =>
            {
                let certainty = if matches!(word, "Deno" | "QUnit") { Certainty::Known } else { Certainty::Derived };
                Some(modified(Declarer { kind: CaseKind::Test, is_skipped: false, certainty }, &chain.links[1..]))
            }
            None => self.named(&chain),
        };
        let is_hook = (SETUPS.has(last.name) || TEARDOWNS.has(last.name)) && !self.aliases.contains_key(last.name);
        if is_hook && !walk.is_in_code() {
            let mut found = walk.call(CaseKind::Helper, node, None, closure);
            found.name = Title::plain(last.name);
            let body = closure.and_then(|closure| closure.field("body"));
            if SETUPS.has(last.name) && walk.is_unconditional() {
                walk.add_setup(found, body)
            } else {
                walk.add(found, body)
            }
        } else if let Some(declarer) = declarer.filter(|_| !is_hook) {
            let is_declared = !NOT_DECLARATIONS.has(last.name)
                && !chain.links.iter().any(|link| link.name == "step")
                && declare(node, &chain, declarer, walk);
            if !is_declared
                && chain.links.len() == 1
                && !last.arguments().is_empty()
                && walk.is_in(CaseKind::Group)
                && is_statement(walk)
            {
                walk.borrow_tests();
            }
        } else if walk.is_in(CaseKind::Group) && !INERT.has(word) && is_statement(walk) && closure.is_none() {
            walk.borrow_tests();
        }
    }
}

fn is_statement(walk: &Walk<'_, '_>) -> bool {
    walk.ancestors().next().is_some_and(|outer| matches!(outer.kind(), "expression_statement" | "arrow_function"))
}

fn modified(mut declarer: Declarer, links: &[Link<'_>]) -> Declarer {
    for link in links {
        let condition = link.arguments().first();
        if GROUPS.has(link.name) {
            declarer.kind = CaseKind::Group;
        }
        declarer.is_skipped |= match link.name {
            "skipIf" | "todoIf" => condition.is_some_and(|condition| condition.is_true()),
            "runIf" | "if" => condition.is_some_and(|condition| condition.is_false()),
            name => SKIPS.has(name),
        };
    }
    declarer
}

/// Returns whether the call has the shape of a declaration.
fn declare<'a>(node: Node<'a>, chain: &Chain<'a>, declarer: Declarer, walk: &mut Walk<'a, '_>) -> bool {
    let arguments = chain.arguments();
    let members =
        || arguments.iter().filter(|argument| argument.kind() == "object").flat_map(|object| object.children());
    let option = |name: &str| members().filter_map(Node::keyword).find(|(key, _)| *key == name).map(|(_, value)| value);
    let first = arguments.first().copied();
    let title = first.filter(|first| !first.is_closure() && first.kind() != "object");
    let method = || members().find(|member| member.field("name").is_some_and(|name| name.text() == "fn"));
    let inline = arguments.iter().copied().rfind(|argument| argument.is_closure());
    let closure = inline.or_else(|| option("fn").filter(|value| value.is_closure())).or_else(method);
    let is_code = |argument: &Node<'_>| {
        !argument.is_string() && !matches!(argument.kind(), "object" | "number" | "undefined" | "null")
    };
    let has_body = closure.is_some() || arguments.iter().skip(1).any(is_code) || option("fn").is_some();
    let has_text_title = title.is_some_and(|title| title.is_string() || title.kind() == "binary_expression");

    // Playwright's `test.skip()` and `test.skip(condition, why)` are about the group that they are in.
    let is_annotation = declarer.kind == CaseKind::Test
        && chain.links.last().is_some_and(|last| NameList("skip fixme fail").has(last.name))
        && !title.is_some_and(|title| title.is_string())
        && !arguments.iter().skip(1).any(is_code);
    if is_annotation {
        if first.is_none_or(Node::is_true) && walk.is_unconditional() {
            walk.skip_scope(node.line());
        }
        return true;
    }
    let is_plain = chain.links.iter().rev().skip(1).all(|link| link.arguments.is_none() || FACTORIES.has(link.name));
    let is_spelt_out = title.is_some() && inline.is_some();
    let is_believable = match declarer.certainty {
        Certainty::Guess => is_spelt_out && !walk.is_in(CaseKind::Test) && is_statement(walk),
        Certainty::Known if declarer.is_skipped || !walk.is_in_code() => has_body || has_text_title,
        _ => is_spelt_out || (has_text_title && (declarer.is_skipped || (has_body && !walk.is_in(CaseKind::Test)))),
    };
    if !is_plain || !is_believable {
        return false;
    }

    let title = title.or_else(|| option("name"));
    let mut found = walk.call(declarer.kind, node, title, closure);
    if title.is_none() {
        found.name = closure.and_then(|it| it.field("name")).map_or_else(Title::any, |name| Title::plain(name.text()));
    }
    if let Some(each) = chain.links.iter().find(|link| NameList("each for prop").has(link.name)) {
        found.is_parameterised = true;
        found.name = found.name.with_holes(placeholder);
        match each.arguments() {
            [table] if table.is_string() => walk.keep_as_prose(*table),
            [table] if table.kind() == "array" && table.first().is_none() => found.verdict = BodyVerdict::NoCases,
            _ => {}
        }
    }
    let is_switched_off = members().filter_map(Node::keyword).any(|(key, value)| SKIPS.has(key) && value.is_set());
    found.skip_if(declarer.is_skipped || is_switched_off || !has_body);
    found.may_borrow = closure.is_none();
    // A table's test is passed its row, and a project's own kind of test may be passed anything.
    let is_given_tester = declarer.certainty == Certainty::Known && !found.is_parameterised;
    let parameter = closure.and_then(|it| it.field("parameter").or_else(|| it.field("parameters")?.first()));
    let tester = parameter.filter(|_| is_given_tester).map(|parameter| split_word(parameter.text()).0);
    walk.add_with(found, closure.and_then(|closure| closure.field("body")), tester.filter(|name| !name.is_empty()));
    true
}

fn helper<'a>(statement: Node<'a>, named: Node<'a>, body: Option<Node<'a>>, walk: &mut Walk<'a, '_>) {
    if let Some(name) = named.field("name") {
        let mut found = walk.call(CaseKind::Helper, statement, None, body);
        found.name = Title::plain(name.text());
        walk.add(found, body);
    }
}

/// Measures `%s` or `$row.field`.
fn placeholder(text: &str) -> Option<usize> {
    if let Some(rest) = text.strip_prefix('%') {
        return rest.starts_with(|c| "sdifjoOpc#$%".contains(c)).then_some(2);
    }
    let rest = text.strip_prefix('$')?;
    let path = rest.split(|c| !is_word_char(c) && c != '.' && c != '#').next()?.trim_end_matches('.');
    (!path.is_empty()).then_some(1 + path.len())
}
