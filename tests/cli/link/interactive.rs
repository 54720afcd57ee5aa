use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;

use super::{BARE_CART, SHOP, SHOP_TESTS, rivals, shop};
use crate::harness::{ACGATE, Repo};
use crate::progress::terminal;

/// The last words of every screen.
const KEYS: &str = "save and quit";

/// `link --interactive` on a terminal.
struct Person {
    screen: File,
    program: Child,
    /// What was drawn after the last key.
    sees: String,
}

impl Person {
    fn starts(repo: &Repo) -> Self {
        let (screen, end) = terminal();
        let mut command = repo.command(ACGATE, "link --interactive");
        command.stdin(end.try_clone().unwrap()).stdout(end.try_clone().unwrap()).stderr(end);
        let mut person = Self { screen, program: command.spawn().unwrap(), sees: String::new() };
        drop(command);
        person.look();
        person
    }

    /// Reads one screen, or all that is left.
    fn look(&mut self) {
        let (mut shown, mut byte) = (Vec::new(), [0]);
        while !shown.ends_with(KEYS.as_bytes()) && self.screen.read_exact(&mut byte).is_ok() {
            shown.push(byte[0]);
        }
        self.sees = String::from_utf8(shown).unwrap();
    }

    #[track_caller]
    fn presses(&mut self, key: &str, expected: &str) -> &mut Self {
        self.screen.write_all(key.as_bytes()).unwrap();
        self.look();
        assert!(self.sees.contains(expected), "expected {expected:?} after {key:?} in\n{}", self.sees);
        self
    }

    fn is_done(&mut self) {
        assert!(self.program.wait().unwrap().success());
    }
}

/// link/GATE-11
#[test]
fn one_key_accepts_skips_goes_back_or_quits() {
    let repo = shop();
    repo.append(SHOP, "\n\ndef test_total_of_none():\n    assert total('\x1b]0;title\x07') == 0\n");
    let mut person = Person::starts(&repo);
    assert!(person.sees.contains("The total is the sum of the prices") && person.sees.contains("total() == 5"));
    person.presses("\r", "cart/AC-2").presses("b", "1 of 3, 0 accepted");
    person.presses("2", r"assert total('\u{1b}]0;title").presses("\r", "2 of 3, 1 accepted");
    person.presses("q", "Linked tests to 1 criterion").is_done();
    assert_eq!(repo.read(SHOP).matches("cart/").count(), 1);
    assert!(repo.read(SHOP).contains("# cart/AC-1\ndef test_total_of_none"));

    Person::starts(&repo)
        .presses("s", "No test shares")
        .presses("\r", "2 of 2")
        .presses("s", "Nothing was changed")
        .is_done();
}

/// link/GATE-11
#[test]
fn an_accepted_file_spares_the_questions_about_its_criteria() {
    let repo = rivals();
    let mut person = Person::starts(repo.write("tests/test_bare.py", BARE_CART));
    assert!(person.sees.contains("tests/test_bare.py probably cites `cart`"), "{}", person.sees);
    person.presses("\r", "cart/AC-2").presses(" ", "✓1").presses("q", "Linked tests to 2 criteria").is_done();
    repo.report("check").covers(&["cart/AC-1", "cart/AC-2"]);
}

/// link/GATE-11
#[test]
fn a_search_finds_a_test_that_was_not_proposed() {
    let repo = shop();
    let mut person = Person::starts(&repo);
    person.presses("/", "Search: _").presses("t", "Search: t_").presses("e", "Search: te_");
    person
        .presses("a", "1 test_a_quantity_below_one_is_refused")
        .presses("\r", "1 accepted")
        .presses("q", "Linked tests to 1")
        .is_done();
    assert!(repo.read(SHOP).contains("# cart/AC-1\n@pytest.mark.parametrize"));
}

/// link/GATE-9
#[test]
fn a_file_that_changes_meanwhile_is_left_alone() {
    let repo = shop();
    let mut person = Person::starts(&repo);
    let changed = format!("import os\n{SHOP_TESTS}");
    repo.write(SHOP, &changed);
    person.presses("\r", "cart/AC-2").presses("q", "tests/test_shop.py: it changed").is_done();
    assert_eq!(repo.read(SHOP), changed);
}

/// link/GATE-11
#[test]
fn it_needs_a_terminal() {
    shop().acgate("link --interactive").exits(2).says("needs a terminal").says("--apply");
}
