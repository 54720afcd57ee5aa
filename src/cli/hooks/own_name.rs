//! Whether a hook may choose what to do by its own file name, as Overcommit's and husky 4's do.
//! Renamed for a chain, such a hook does nothing and succeeds.

use std::fs;
use std::path::Path;

/// How a script asks for its own path, in sh, Perl, Ruby, Python, PHP and Node.js.
const OWN_PATH: &[&str] = &[
    "$0",
    "${0",
    "BASH_SOURCE",
    "BASH_ARGV0",
    "PROGRAM_NAME",
    "program_name",
    "argv0",
    "__FILE__",
    "$Script",
    "::Script",
    "argv[0]",
    "= sys.argv",
    "__file__",
    "ArgumentParser",
    "process.argv",
    "__filename",
    "import.meta",
    "require.main",
];

/// True also where there is no telling, as for a compiled program. git runs hooks in `top`.
pub fn may_be_read_by(hook: &Path, top: &Path) -> bool {
    // A broken link, or a folder, runs nothing.
    let Ok(bytes) = fs::read(hook) else { return false };
    let script = String::from_utf8_lossy(&bytes);
    if bytes.contains(&0) || code_lines(&script).any(names_own_file) {
        return true;
    }
    // A file that a shell script sources sees the script's name as its own.
    code_lines(&script).filter_map(sourced_path).any(|path| {
        let folders = [hook.parent().unwrap_or(top), top];
        match folders.iter().find_map(|folder| fs::read_to_string(folder.join(path)).ok()) {
            Some(text) => code_lines(&text).any(|line| names_own_file(line) || sourced_path(line).is_some()),
            None => true,
        }
    })
}

fn code_lines(script: &str) -> impl Iterator<Item = &str> {
    script.lines().map(str::trim).filter(|line| !line.starts_with('#'))
}

/// Asking only for its folder is harmless, since the renamed hook stays there.
fn names_own_file(line: &str) -> bool {
    // So is printing it in a message.
    if (line.starts_with("echo ") || line.starts_with("printf ")) && !line.contains(['|', ';', '&', '`', '(']) {
        return false;
    }
    let line = line.replace("${0%/*}", "").replace("sys.argv[1", "").replace("readlink -f", "").replace("realpath", "");
    OWN_PATH.iter().flat_map(|spelling| line.match_indices(spelling)).any(|(start, _)| {
        let before = line[..start].trim_end_matches([' ', '"', '(', '-', '$', '{']);
        !before.ends_with("dirname")
    })
}

/// The path that a line sources, past whatever computes its folder: `lib.sh` for `. "$(dirname "$0")/lib.sh"`.
fn sourced_path(line: &str) -> Option<&str> {
    let mut commands = line.split([';', '&', '|']).map(|command| command.trim().trim_start_matches("then "));
    let argument =
        commands.find_map(|command| command.strip_prefix(". ").or_else(|| command.strip_prefix("source ")))?;
    let path = match argument.rfind('$') {
        Some(start) => argument[start..].split_once('/').map_or("", |(_, rest)| rest),
        None => argument,
    };
    Some(path.trim_matches([' ', '"', '\'']))
}
