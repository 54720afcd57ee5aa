use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use rustix::pty::{self, OpenptFlags};

use crate::harness::{ACGATE, Repo};

const CLEAR_LINE: &str = "\r\x1b[2K";

/// The screen's end of a new terminal, and the program's.
pub fn terminal() -> (File, File) {
    let screen = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    pty::grantpt(&screen).and_then(|()| pty::unlockpt(&screen)).unwrap();
    let name = pty::ptsname(&screen, []).unwrap().into_string().unwrap();
    (screen.into(), File::options().read(true).write(true).open(name).unwrap())
}

/// A project whose `git` does not answer until there is a file `../go`, or a minute has passed.
fn with_slow_git() -> Repo {
    let (repo, path) = (Repo::login(), std::env::var("PATH").unwrap());
    let wait = "for _ in $(seq 600); do [ -e ../go ] || sleep 0.1; done";
    repo.write_script("../slow/git", &format!("#!/bin/sh\n{wait}\nPATH=${{PATH#*:}} exec git \"$@\"\n"));
    repo.env("PATH", format!("{}:{path}", repo.path("../slow").display())).env("TERM", "xterm")
}

/// progress/GATE-1, progress/GATE-2
#[test]
fn a_long_run_shows_progress_on_a_terminal_and_nowhere_else() {
    let repo = with_slow_git();
    let piped = repo.command(ACGATE, "check").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (screen, program) = terminal();
    let mut watched =
        repo.command(ACGATE, "check").stdout(program.try_clone().unwrap()).stderr(program).spawn().unwrap();
    let (mut screen, mut shown) = (BufReader::new(screen), Vec::new());
    screen.read_until(b':', &mut shown).unwrap();
    repo.write("../go", "");
    // A terminal whose program has ended gives an error, not an end of file.
    _ = screen.read_to_end(&mut shown);
    assert!(watched.wait().unwrap().success());

    let shown = String::from_utf8(shown).unwrap();
    let (progress, report) = shown.rsplit_once(CLEAR_LINE).unwrap_or_else(|| panic!("nothing cleared in {shown:?}"));
    assert!(progress.contains("acgate is working: 0 files read"), "{shown:?}");
    assert!(report.contains("2 covered") && !report.contains("working"), "{shown:?}");
    let piped = piped.wait_with_output().unwrap();
    assert_eq!(String::from_utf8_lossy(&piped.stderr), "");
    assert!(piped.stdout.starts_with(b"PASS: 2 criteria"));
}
