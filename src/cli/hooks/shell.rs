//! The commands in a hook's script, and whether a failure of each would stop git. It reads the script, and never runs it.

/// Words that stand before a command without being it.
const LEAD_INS: &[&str] = &["if", "elif", "then", "else", "do", "!", "{", "(", "exec", "env", "time"];

/// One simple command.
pub struct ShellCommand {
    /// The program and its arguments.
    pub words: Vec<String>,
    /// Where the last `cd` before it went.
    pub folder: String,
    /// Why the script passes even when this command would fail, if it does. It completes "the script …".
    pub flaw: Option<&'static str>,
}

/// The words between two of the shell's operators.
struct Clause {
    words: Vec<String>,
    /// The operator after it. The end of a line is `;`.
    operator: String,
}

impl Clause {
    /// Its words from the program on.
    fn command(&self) -> &[String] {
        let is_lead_in = |word: &&String| LEAD_INS.contains(&word.as_str()) || word.contains('=');
        &self.words[self.words.iter().take_while(is_lead_in).count()..]
    }

    fn program(&self) -> &str {
        self.command().first().map_or("", String::as_str)
    }

    fn has(&self, word: &str) -> bool {
        self.words.iter().any(|own| own == word)
    }

    fn opens_block(&self) -> bool {
        self.has("{") || self.has("if") || matches!(self.program(), "case" | "for" | "while" | "until")
    }

    fn closes_block(&self) -> bool {
        matches!(self.program(), "}" | "fi" | "esac" | "done")
    }

    /// `exec` with nothing but redirections goes on.
    fn ends_script(&self) -> bool {
        self.program() == "exit" || (self.has("exec") && !self.program().contains(['<', '>']))
    }
}

/// `stops_at_failure` is whether the script is run with `sh -e`.
pub fn commands(script: &str, mut stops_at_failure: bool) -> Vec<ShellCommand> {
    let shebang = script.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    stops_at_failure |= shebang.split_whitespace().any(|word| has_e_flag(word, '-'));

    let clauses = clauses(script);
    let mut commands = Vec::new();
    let mut folder = String::new();
    let mut depth: usize = 0;
    let mut has_ended = false;
    let mut is_conditional = false;
    for (position, clause) in clauses.iter().enumerate() {
        match clause.command() {
            [set, flags @ ..] if set == "set" => {
                stops_at_failure |= flags.iter().any(|flag| has_e_flag(flag, '-') || flag == "errexit");
                stops_at_failure &= !flags.iter().any(|flag| has_e_flag(flag, '+'));
            }
            // A folder that the script works out is taken to be the top level.
            [cd, target, ..] if cd == "cd" => {
                folder = if target.contains('$') { String::new() } else { target.clone() }
            }
            _ => {}
        }
        let flaw = if has_ended {
            Some("ends before it reaches acgate")
        } else if failure_counts(clause, &clauses[position + 1..], stops_at_failure) {
            None
        } else {
            Some("ignores acgate's exit status")
        };
        if !matches!(clause.program(), "" | "echo" | "printf" | ":" | "[" | "test") {
            commands.push(ShellCommand { words: clause.command().to_vec(), folder: folder.clone(), flaw });
        }
        depth = (depth + usize::from(clause.opens_block())).saturating_sub(usize::from(clause.closes_block()));
        has_ended |= depth == 0 && !is_conditional && clause.ends_script();
        is_conditional = clause.operator != ";";
    }
    commands
}

/// True of `-e` and `-eu`, when `sign` is `-`.
fn has_e_flag(word: &str, sign: char) -> bool {
    word.strip_prefix(sign).is_some_and(|letters| letters.contains('e') && !letters.starts_with(sign))
}

/// Whether the script fails when `clause` does, given the clauses after it.
fn failure_counts(clause: &Clause, later: &[Clause], stops_at_failure: bool) -> bool {
    /// How many clauses the handling of a failure may take.
    const REACH: usize = 8;
    let later = &later[..later.len().min(REACH)];
    let fails = |clause: &Clause| clause.program() == "false" || (clause.program() == "exit" && !clause.has("0"));
    if clause.has("exec") {
        return true;
    }
    if clause.has("if") {
        return later.iter().any(fails);
    }
    let Some(next) = later.iter().find(|clause| !clause.closes_block()) else { return clause.operator != "&" };
    let keeps_status = next.words.iter().any(|word| word.contains("$?")) || next.words == ["exit"];
    match clause.operator.as_str() {
        "||" if next.opens_block() || next.program().is_empty() => later.iter().any(fails),
        "||" => fails(next),
        // `sh -e` takes no notice of a failure before `&&`.
        "&&" => failure_counts(next, &later[1..], false),
        ";" => stops_at_failure || keeps_status,
        _ => false,
    }
}

fn clauses(script: &str) -> Vec<Clause> {
    let mut clauses = Vec::new();
    for line in script.replace("\r\n", "\n").replace("\\\n", " ").lines() {
        let spaced = line.replace(';', " ; ").replace("&&", " && ").replace("||", " || ");
        let mut words = Vec::new();
        for word in shlex::split(&spaced).unwrap_or_default().into_iter().chain([";".to_owned()]) {
            if !matches!(word.as_str(), ";" | "&&" | "||" | "|" | "&") {
                words.push(word);
            } else if !words.is_empty() {
                clauses.push(Clause { words: std::mem::take(&mut words), operator: word });
            }
        }
    }
    clauses
}
