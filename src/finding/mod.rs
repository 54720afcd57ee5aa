//! What acgate has to say about a project: a rule, a place and a fix.

mod index;
mod place;
mod rule;

use crate::text::Span;

pub use index::{CriterionIndex, InstanceIndex};
pub use place::Place;
pub use rule::{Rule, RuleInput, Severity};

/// One thing that is wrong, such as a criterion with no test.
#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    pub message: String,
    pub place: Place,
    /// Where on that line the ID stands. None when the finding is about the whole line.
    pub span: Option<Span>,
    pub instance: Option<String>,
    /// The same instance, in the version of the project that was being read. It tells two of one name apart.
    pub instance_index: Option<InstanceIndex>,
    pub id: Option<String>,
    /// What tells this finding from its rule's others when instance and ID do not. Never a line number.
    pub subject: String,
    /// The wording of the criterion in question.
    pub quote: Option<String>,
    /// The text of the line at `place`, or what stands in for it where the snapshot does not hold that line.
    pub source: Option<String>,
    pub notes: Vec<String>,
    pub fix: String,
    /// A cause that several findings share, so that text can show them as one.
    pub cause: Option<String>,
    /// Whether no base had it. Always true where there is no base.
    pub new: bool,
    /// Whether the base covered this criterion.
    pub is_regression: bool,
    /// Whether a person has approved it, so that it is shown and fails nothing.
    pub is_accepted: bool,
}

impl Finding {
    pub fn new(rule: Rule, place: Place, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            rule,
            severity: rule.default_severity(),
            message: message.into(),
            place,
            span: None,
            instance: None,
            instance_index: None,
            id: None,
            subject: String::new(),
            quote: None,
            source: None,
            notes: Vec::new(),
            fix: fix.into(),
            cause: None,
            new: true,
            is_regression: false,
            is_accepted: false,
        }
    }

    pub fn span(self, span: Option<Span>) -> Self {
        Self { span, ..self }
    }

    pub fn instance(self, index: InstanceIndex, name: &str) -> Self {
        Self { instance: Some(name.to_owned()), instance_index: Some(index), ..self }
    }

    pub fn id(self, id: &str) -> Self {
        Self { id: Some(id.to_owned()), ..self }
    }

    pub fn subject(self, subject: impl Into<String>) -> Self {
        Self { subject: subject.into(), ..self }
    }

    pub fn quote(self, wording: &str) -> Self {
        Self { quote: Some(wording.to_owned()), ..self }
    }

    pub fn source(self, line: impl Into<String>) -> Self {
        Self { source: Some(line.into()), ..self }
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Whether it is an error that nobody has accepted.
    pub fn is_open_error(&self) -> bool {
        self.severity == Severity::Error && !self.is_accepted
    }

    /// The message for formats that show no source line.
    pub fn headline(&self) -> String {
        match &self.quote {
            Some(quote) => format!("{}: {quote}", self.message),
            None => self.message.clone(),
        }
    }

    pub fn all_notes(&self) -> impl Iterator<Item = &str> {
        self.cause.iter().chain(&self.notes).map(String::as_str)
    }

    /// The headline and the notes, on one line.
    pub fn full_message(&self) -> String {
        let notes: Vec<&str> = self.all_notes().collect();
        if notes.is_empty() { self.headline() } else { format!("{} ({})", self.headline(), notes.join("; ")) }
    }

    /// For formats that have one field for everything.
    pub fn message_with_fix(&self) -> String {
        if self.is_accepted {
            return format!("Accepted: {}", self.full_message());
        }
        format!("{}. Fix: {}", self.full_message().trim_end_matches('.'), self.fix)
    }

    /// What makes two findings the same one in two versions of a project, wherever their lines have moved.
    pub fn identity(&self) -> Identity<'_> {
        let is_told_by_its_file = self.instance.is_none() && (self.id.is_none() || !self.subject.is_empty());
        Identity {
            rule: self.rule,
            instance: self.instance.as_deref(),
            id: self.id.as_deref(),
            path: if is_told_by_its_file { Some(&self.place.path) } else { None },
            subject: &self.subject,
        }
    }
}

/// The parts of a finding that stay the same from one version of a project to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity<'a> {
    pub rule: Rule,
    pub instance: Option<&'a str>,
    pub id: Option<&'a str>,
    pub path: Option<&'a str>,
    pub subject: &'a str,
}

/// Gives each finding the severity of its rule, and drops those whose rule is off.
pub fn at_severities(mut findings: Vec<Finding>, severity_of: impl Fn(Rule) -> Severity) -> Vec<Finding> {
    for finding in &mut findings {
        finding.severity = severity_of(finding.rule);
    }
    findings.retain(|finding| finding.severity != Severity::Off);
    findings
}

/// Puts findings in the order every format shows: errors last, then by rule and place.
pub fn sort(findings: &mut [Finding]) {
    findings.sort_by(|a, b| (a.severity, a.rule, &a.place).cmp(&(b.severity, b.rule, &b.place)));
}
