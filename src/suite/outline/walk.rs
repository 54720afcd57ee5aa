//! One pass over a syntax tree, which notes comments and strings and shows the rest to the language.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::CaseKind;
use super::body::{BodyVerdict, Vocabulary};
use super::comments::{Opener, Style};
use super::draft::{Declaration, RawOutline};
use super::reason::NotLive;
use super::syntax::{self, DEEPEST, Node, ParseLimit};
use super::title::Title;

/// Longer code is walked, not searched for landmarks once for each of its levels.
const LONGEST_SEARCHED: usize = 2_000;

/// What a language's tests look like.
pub trait SyntaxRules: Default + 'static {
    const VOCABULARY: Vocabulary;
    /// Code in a test that has none of these holds no comment, multi-line token or subtest, and is not walked.
    const LANDMARKS: &[&str];

    /// Matches the first line of a test, to find those that are commented out.
    fn opener() -> &'static Opener;

    /// What to parse in place of `text`, to get round a fault of the grammar. It must keep every offset.
    fn disguise(text: &str) -> Cow<'_, str> {
        text.into()
    }

    /// Sees named nodes in source order, but not those in strings or in a test's code that has no landmark.
    fn visit<'a>(&mut self, node: Node<'a>, walk: &mut Walk<'a, '_>);
}

pub struct Walk<'a, 'text> {
    pub draft: RawOutline<'text>,
    vocabulary: Vocabulary,
    ancestors: Vec<Node<'a>>,
    open: Vec<OpenCase<'a>>,
    /// Where the strings start that are titles or docstrings, and so never data.
    prose: FxHashSet<u32>,
}

/// An item that the walk is inside.
struct OpenCase<'a> {
    index: usize,
    body: Option<Node<'a>>,
    subtests: Vec<u32>,
    has_live_subtest: bool,
}

pub fn read<'text, D: SyntaxRules>(
    text: &'text str,
    grammar: &tree_sitter::Language,
) -> Result<RawOutline<'text>, ParseLimit> {
    let tree = syntax::parse(&D::disguise(text), grammar)?;
    let mut dialect = D::default();
    let mut walk = Walk {
        draft: RawOutline::new(text, |line| D::opener().is_match(line)),
        vocabulary: D::VOCABULARY,
        ancestors: Vec::new(),
        open: Vec::new(),
        prose: FxHashSet::default(),
    };
    let mut cursor = tree.walk();
    loop {
        if cursor.node().is_named() {
            let node = Node::new(cursor.node(), text);
            if walk.enter(node, &mut dialect) && cursor.goto_first_child() {
                walk.ancestors.push(node);
                if walk.ancestors.len() > DEEPEST {
                    return Err(ParseLimit::Nesting { line: node.line() });
                }
                continue;
            }
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                walk.close_before(u32::MAX);
                return Ok(walk.draft);
            }
            walk.ancestors.pop();
        }
    }
}

impl<'a> Walk<'a, '_> {
    /// The innermost item around the node being visited.
    pub fn scope(&self) -> Option<&Declaration> {
        self.open.last().map(|open| &self.draft.found[open.index])
    }

    pub fn is_in(&self, kind: CaseKind) -> bool {
        self.scope().is_some_and(|scope| scope.kind == kind)
    }

    /// Whether the node is in a function's body, where no runner looks for declarations.
    pub fn is_in_code(&self) -> bool {
        self.scope().is_some_and(|scope| scope.kind != CaseKind::Group)
    }

    /// The nodes around the one being visited, innermost first.
    pub fn ancestors(&self) -> impl Iterator<Item = Node<'a>> {
        self.ancestors.iter().rev().copied()
    }

    /// Whether the node is a statement of its group or file, under no condition.
    pub fn is_unconditional(&self) -> bool {
        let body = self.open.last().and_then(|open| open.body).or(self.ancestors.first().copied());
        let start = body.map_or(0, Node::start);
        self.ancestors[1.min(self.ancestors.len())..]
            .iter()
            .rev()
            .take_while(|node| node.start() >= start)
            .all(|node| node.is_sequence())
    }

    /// A declaration, whose head is all that comes before `body`.
    pub fn declaration(&self, kind: CaseKind, node: Node<'a>, name: Node<'a>, body: Option<Node<'a>>) -> Declaration {
        let before = node.tokens().take_while(|token| body.is_none_or(|body| token.start() < body.start()));
        let head_end = before.filter(|token| token.kind() != "end").last().map_or(node.end(), Node::end);
        let title = Title::plain(name.text().trim_matches('`'));
        Declaration::new(kind, title, name.line(), self.statement_start(node)..head_end, node.end())
    }

    /// A call that takes a title and a body.
    pub fn call(
        &mut self,
        kind: CaseKind,
        node: Node<'a>,
        title: Option<Node<'a>>,
        body: Option<Node<'a>>,
    ) -> Declaration {
        self.prose.extend(title.map(Node::start));
        let head = self.statement_start(node)..body.map_or(node.end(), Node::start);
        Declaration::new(kind, title.map(Title::of).unwrap_or_default(), node.line(), head, node.end())
    }

    /// Adds the item that the node being visited is. A test not yet known to be hollow is judged by `body`.
    pub fn add(&mut self, found: Declaration, body: Option<Node<'a>>) {
        self.add_with(found, body, None);
    }

    /// The same, for a test whose runner passes it the parameter `tester`.
    pub fn add_with(&mut self, mut found: Declaration, body: Option<Node<'a>>, tester: Option<&'a str>) {
        found.skip_if(found.kind != CaseKind::Helper && self.is_switched_off(found.end));
        if let Some(body) = body.filter(|_| found.kind == CaseKind::Test && found.verdict == BodyVerdict::Live) {
            found.verdict = self.vocabulary.judge_with(body, tester);
        }
        self.open.push(OpenCase { index: self.draft.found.len(), body, subtests: Vec::new(), has_live_subtest: false });
        self.draft.found.push(found);
    }

    /// Adds a hook that runs before each test, so that a skip in it is the group's.
    pub fn add_setup(&mut self, found: Declaration, body: Option<Node<'a>>) {
        if body.is_some_and(|body| self.vocabulary.judge(body) == BodyVerdict::Skipped) {
            self.skip_scope(found.line);
        }
        self.add(found, body);
    }

    /// Skips the group around the node, or else the file.
    pub fn skip_scope(&mut self, line: u32) {
        match self.open.last().map(|open| &mut self.draft.found[open.index]) {
            Some(scope) if scope.kind == CaseKind::Group => scope.verdict = BodyVerdict::Skipped,
            Some(_) => {}
            None => self.draft.skipped_at = self.draft.skipped_at.or(Some(line)),
        }
    }

    /// Notes that the group around the node gets tests from elsewhere.
    pub fn borrow_tests(&mut self) {
        if let Some(open) = self.open.last() {
            self.draft.found[open.index].may_borrow = true;
        }
    }

    /// Skips one row of a parameterised test.
    pub fn skip_case(&mut self, row: Node<'a>) {
        self.draft.excluded.push((row.span(), NotLive::SkippedCase { line: row.line() }));
    }

    pub fn add_docstring(&mut self, string: Node<'a>) {
        self.keep_as_prose(string);
        self.draft.add_comment(string.span(), string.line(), Style::Docstring);
    }

    pub fn keep_as_prose(&mut self, string: Node<'a>) {
        self.prose.insert(string.start());
    }

    /// Whether what ends at `end` is under an `if (false)` within its group or file.
    fn is_switched_off(&self, end: u32) -> bool {
        let start = self.scope().map_or(0, |scope| scope.head.start);
        self.ancestors().take_while(|outer| outer.start() >= start).any(|outer| {
            outer.kind() == "if_statement"
                && outer.field("condition").is_some_and(Node::is_false)
                && outer.field("consequence").is_some_and(|branch| end <= branch.end())
        })
    }

    /// Takes in what stands between a leading comment and the node, such as `await` or `export const`.
    fn statement_start(&self, node: Node<'a>) -> u32 {
        let is_prefix = |outer: &Node<'_>| {
            matches!(
                outer.kind(),
                "annotated_expression"
                    | "await_expression"
                    | "decorated_definition"
                    | "export_statement"
                    | "expression_statement"
                    | "return_statement"
                    | "unary_expression"
            )
        };
        self.ancestors().take_while(is_prefix).last().unwrap_or(node).start()
    }

    /// Returns whether anything can be found below `node`.
    fn enter<D: SyntaxRules>(&mut self, node: Node<'a>, dialect: &mut D) -> bool {
        self.close_before(node.start());
        if node.is_comment() {
            let style = Style::of(node.text(), node.field("inner").is_some());
            self.draft.add_comment(node.span(), node.line(), style);
            return false;
        }
        let is_string = node.is_string();
        if (is_string || is_verbatim(node.kind())) && node.is_multiline() {
            self.draft.tokens.push(node.span());
            if is_string && holds_lines(node.text()) && !self.prose.contains(&node.start()) {
                self.draft.excluded.push((node.span(), NotLive::Data { line: node.line() }));
            }
        }
        if is_string {
            return false;
        }
        if node.kind() == "ERROR" {
            self.draft.explained.push((node.span(), NotLive::SyntaxError { line: node.line() }));
        }
        let count = self.draft.found.len();
        dialect.visit(node, self);
        if let [.., outer, _] = &mut self.open[..]
            && self.draft.found.get(count).is_some_and(|found| found.kind != CaseKind::Helper)
        {
            outer.subtests.push(node.start());
        }
        let code = node.text();
        !self.is_in(CaseKind::Test)
            || code.len() > LONGEST_SEARCHED
            || D::LANDMARKS.iter().any(|mark| code.contains(mark))
    }

    fn close_before(&mut self, offset: u32) {
        while let Some(open) = self.open.pop_if(|open| self.draft.found[open.index].end <= offset) {
            let found = &mut self.draft.found[open.index];
            if found.kind == CaseKind::Test
                && found.verdict == BodyVerdict::Live
                && !(open.subtests.is_empty() || open.has_live_subtest)
                && open.body.is_some_and(|body| !self.vocabulary.works_beside(body, &open.subtests))
            {
                found.verdict = BodyVerdict::HollowSubtests;
            }
            if let Some(outer) = self.open.last_mut() {
                outer.has_live_subtest |=
                    found.verdict == BodyVerdict::Live && (found.kind == CaseKind::Test || open.has_live_subtest);
            }
        }
    }
}

/// Nodes other than strings in which a comment would be text.
fn is_verbatim(kind: &str) -> bool {
    matches!(kind, "jsx_element" | "regex" | "string_array" | "symbol_array" | "subshell" | "uninterpreted")
}

/// A message that is only wrapped, with a backslash at each line's end, is still one line.
fn holds_lines(string: &str) -> bool {
    string.contains("\\n") || string.match_indices('\n').any(|(at, _)| !string[..at].ends_with('\\'))
}
