//! What acgate has to say about a project: a rule, a place and a fix.

mod rule;

use std::fmt;
use std::sync::Arc;

pub use rule::{Rule, Severity};

/// A line of a file, relative to the project root.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub path: Arc<str>,
    pub line: u32,
}

impl Place {
    pub fn new(path: &Arc<str>, line: u32) -> Self {
        Self { path: Arc::clone(path), line }
    }

    /// False in text that came from elsewhere, whose name is in angle brackets.
    pub fn is_in_file(&self) -> bool {
        !(self.path.starts_with('<') && self.path.ends_with('>'))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.path, self.line)
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    pub message: String,
    pub place: Place,
    pub instance: Option<String>,
    pub id: Option<String>,
    /// What tells this finding from its rule's others when instance and ID do not. Never a line number.
    pub subject: String,
    /// The wording of the criterion in question.
    pub quote: Option<String>,
    /// The line at `place`, where the snapshot being checked does not hold it.
    pub source: Option<String>,
    pub notes: Vec<String>,
    pub fix: String,
    /// A cause that several findings share, so that text can show them as one.
    pub cause: Option<String>,
    pub new: bool,
    /// Whether the base covered this criterion.
    pub is_regression: bool,
}

impl Finding {
    pub fn new(rule: Rule, place: Place, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            rule,
            severity: rule.default_severity(),
            message: message.into(),
            place,
            instance: None,
            id: None,
            subject: String::new(),
            quote: None,
            source: None,
            notes: Vec::new(),
            fix: fix.into(),
            cause: None,
            new: true,
            is_regression: false,
        }
    }

    pub fn instance(self, name: &str) -> Self {
        Self { instance: Some(name.to_owned()), ..self }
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
        format!("{}. Fix: {}", self.full_message().trim_end_matches('.'), self.fix)
    }

    /// What makes two findings the same one in two versions of a project, wherever their lines have moved.
    pub fn identity(&self) -> Identity<'_> {
        let in_file = self.instance.is_none() && (self.id.is_none() || !self.subject.is_empty());
        Identity {
            rule: self.rule,
            instance: self.instance.as_deref(),
            id: self.id.as_deref(),
            path: in_file.then_some(&*self.place.path),
            subject: &self.subject,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity<'a> {
    pub rule: Rule,
    pub instance: Option<&'a str>,
    pub id: Option<&'a str>,
    pub path: Option<&'a str>,
    pub subject: &'a str,
}

/// Puts findings in the order every format shows: errors last, then by rule and place.
pub fn sort(findings: &mut [Finding]) {
    findings.sort_by(|a, b| (a.severity, a.rule, &a.place).cmp(&(b.severity, b.rule, &b.place)));
}
