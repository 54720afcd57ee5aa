//! Evidence that itself says that the work is not done, such as "not implemented yet".

use std::sync::LazyLock;

use regex::Regex;

/// What is done to the product, and what is done to check it. "Not tested" may go on to say what was done instead.
const BUILT: &str = "implemented|built|done|finished|started|completed?|ready|developed|wired up|working";
const CHECKED: &str = "tested|verified|checked|tried|confirmed|reviewed|validated";

/// Whether `evidence` says that the work, or the check of it, is still to be done. What it quotes is not its own word.
pub fn says_unfinished(evidence: &str) -> bool {
    static ANYWHERE: LazyLock<Regex> = LazyLock::new(|| {
        // Not the other verbs: a check may well be about accounts that are "not yet verified".
        let verb = "(?:been |fully )*(?:implemented|built|developed|tested)";
        compile(&format!(r"\b(?:not yet {verb}|not {verb} yet|yet to be {verb})\b"))
    });
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        let subject = r"(?:(?:the |this )?(?:\w+ ){0,2}(?:is|are|was|has|have) )?(?:still |currently )?";
        let to_come = "implement|build|do|finish|test|verify|check|add";
        let forms = [
            format!("{subject}(?:(?:not|never) (?:yet |been |fully )*(?:{BUILT})|unimplemented|unfinished)"),
            format!("{subject}not (?:yet (?:been )?(?:{CHECKED})|(?:been )?(?:{CHECKED}) yet)"),
            format!("{subject}(?:work in progress|in progress|deferred|postponed|planned)(?:$| (?:to|until|for|in) )"),
            format!(r"(?:\w+ )?(?:will|to|needs to|still to) be (?:{BUILT}|{CHECKED}|added|covered|addressed)"),
            format!("(?:i |we )?(?:will|still need to|need to) (?:{to_come})"),
            "coming soon|needs (?:work|testing|verification|implementation)".to_owned(),
        ];
        compile(&format!(r"^(?:{})\b", forms.join("|")))
    });
    static ALONE: LazyLock<Regex> = LazyLock::new(|| {
        compile(&format!("^(?:(?:not|never) (?:been )?(?:{CHECKED})|unverified|unchecked|skipped|no tests? yet)$"))
    });
    let own_words: Vec<&str> = evidence.split(['"', '“', '”', '`']).step_by(2).collect();
    let text = own_words.join(" ").to_lowercase().replace("n't", " not").replace("n’t", " not");
    let first_clause = text.split(['.', ',', ';', ':', '(', '—', '–']).map(plain_words).find(|words| !words.is_empty());
    let whole = plain_words(&text);
    ANYWHERE.is_match(&whole) || ALONE.is_match(&whole) || first_clause.is_some_and(|words| OPENING.is_match(&words))
}

fn compile(pattern: &str) -> Regex {
    Regex::new(&format!("(?-u){pattern}")).expect("valid")
}

/// The words of `text`, with one space between them.
fn plain_words(text: &str) -> String {
    let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join(" ")
}
