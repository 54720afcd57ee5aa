use crate::harness::{Repo, TEST, citing};

const PAGE: &str = "docs/kettle.md";

fn kettle(page: &str) -> Repo {
    let repo = Repo::without_git();
    repo.settings("method: stories\nrequirements: docs/*.md").write(PAGE, page);
    repo
}

fn with_items(items: &str) -> Repo {
    kettle(&format!("# Kettle\n\n## Acceptance Criteria\n\n{items}\n## Notes\n\n- It is red\n"))
}

/// Each criterion as `ID text`, in the order of the page.
pub fn criteria(repo: &Repo) -> Vec<String> {
    let rows = repo.report("check").rows("criteria");
    rows.iter().map(|row| format!("{} {}", row["id"].as_str().unwrap(), row["text"].as_str().unwrap())).collect()
}

pub fn ids(repo: &Repo) -> Vec<String> {
    criteria(repo).iter().map(|criterion| criterion.split(' ').next().unwrap().to_owned()).collect()
}

/// Whether the project's criteria are due. They must agree.
#[track_caller]
pub fn is_due(repo: &Repo) -> bool {
    let rows = repo.report("check").rows("criteria");
    assert!(rows.iter().all(|row| row["due"] == rows[0]["due"]));
    rows[0]["due"] == true
}

/// stories/GATE-1
#[test]
fn an_item_is_numbered_by_its_place_in_any_form() {
    let forms = [
        "- Boils\n  - fast\n- Stops\n",
        "- [x] Boils\n- [ ] Stops\n",
        "1. Boils\n   1. fast\n   - [ ] quietly\n\n---\n\n2. Stops\n",
        "1. Boils\n1. Stops\n",
        "As agreed:\n\n1. **AC1: Boils**\n- fast\n2. **AC2: Stops**\n",
        "**AC1 — Boils**\n\n- **Given** water\n- **Then** it boils\n\n**AC2 — Stops**\n\n1. Dry it\n",
        "### AC 1: Boils\n\n- [ ] fast\n- [ ] quietly\n\n### AC #2: Stops\n",
        "### 1. Boils\n\n- fast\n\n### 2. Stops\n",
        "**1. Boils**\n\n- fast\n\n**2. Stops**\n",
        "### 1. Heat\n\n1. Boils\n\n### 2. Safety\n\n1. Stops\n",
        "- Heat:\n  - AC1: Boils\n  - AC2: Stops\n",
        "- AC-F1: Boils\n- AC-N1: Stops\n",
        "| AC | Text |\n|---|---|\n| AC1 | Boils |\n| AC-02 | Stops |\n",
        "| # | Text |\n|---|---|\n| 1 | Boils |\n| 2 | Stops |\n",
        "```gherkin\nFeature: Tea\n  Scenario: Boils\n    Given water\n  Scenario: Stops\n    Given none\n```\n",
        "**Scenario 1: Boils**\n\n```gherkin\nScenario: Boils\n```\n\n**Safety**\n\n- [ ] Stops\n",
    ];
    for items in forms {
        assert_eq!(criteria(&with_items(items)), ["AC-1 Boils", "AC-2 Stops"], "{items}");
    }
    for label in ["**Acceptance criteria:**", "Acceptance Criteria:", "## 3. ✅ Critères d'acceptation", "### 인수기준"]
    {
        assert_eq!(
            ids(&kettle(&format!("# Edit acceptance criteria\n\n- Why\n\n{label}\n- Boils\n"))),
            ["AC-1"],
            "{label}"
        );
    }
}

/// stories/GATE-2
#[test]
fn an_own_number_beats_the_position() {
    let cases: [(&str, &[&str]); 8] = [
        ("| # | Text |\n|---|---|\n| 4294967295 | Boils |\n| - | Stops |\n", &["AC-1", "AC-2"]),
        ("1. Boils\n3. Stops\n", &["AC-1", "AC-3"]),
        ("1. AC5: Boils\n2. AC4: Stops\n", &["AC-5", "AC-4"]),
        ("1. Boils\n1 bis. Hums\n2. Stops\n2a. Clicks\n3. Cools\n", &["AC-1", "AC-1bis", "AC-2", "AC-2a", "AC-3"]),
        ("- Hums\n- AC-1: Boils\n- AC1b: Stops\n", &["AC-2", "AC-1", "AC-1b"]),
        ("- AC-1.1: Boils\n- AC-2.1: Stops\n", &["AC-1.1", "AC-2.1"]),
        ("1. ACL2 rules apply\n2. AC1 holds at night\n", &["AC-1", "AC-2"]),
        ("- Boils\n- TBD\n- Stops\n", &["AC-1", "AC-2", "AC-3"]),
    ];
    for (items, expected) in cases {
        assert_eq!(ids(&with_items(items)), expected, "{items}");
    }
    with_items("- AC1: Boils\n- AC1: Stops\n").report("check").finds("duplicate-criterion", &["docs/kettle.md:6"]);
}

/// stories/GATE-3
#[test]
fn the_steps_of_a_scenario_are_one_criterion() {
    let steps = "- **Given** water\n- And power\n- **When** on\n- **Then** it boils\n- And hums\n\
                 - E-mail is sent\n- Given none, when on, then it stops\n- When dry, then it beeps\n";
    let expected = [
        "AC-1 Given water And power When on Then it boils And hums",
        "AC-2 E-mail is sent",
        "AC-3 Given none, when on, then it stops",
        "AC-4 When dry, then it beeps",
    ];
    assert_eq!(criteria(&with_items(steps)), expected);
    assert_eq!(ids(&with_items("- Given water, it boils\n- When dry, it stops\n")), ["AC-1", "AC-2"]);
    let with_list =
        "**Given** water\n**Then** it shows:\n- a light\n- the heat\n\n**And** hums\n\n**When offline:**\n- Beeps\n";
    assert_eq!(
        criteria(&with_items(with_list)),
        ["AC-1 Given water Then it shows: a light the heat And hums", "AC-2 Beeps"]
    );
    let numbered = "1. Given water\n\n**When** on\n**Then** it boils\n";
    assert_eq!(criteria(&with_items(numbered)), ["AC-1 Given water When on Then it boils"]);
}

/// stories/GATE-4
#[test]
fn several_stories_put_their_ids_first() {
    let page = |first: &str, second: &str| {
        let items = "**Acceptance Criteria:**\n- [ ] Boils\n\n**Acceptance Criteria — Edge cases:**\n- [ ] Stops\n";
        let preamble = "**Acceptance Criteria**: Given/When/Then\n**Order**: by value\n";
        kettle(&format!("# Tea\n\n{preamble}\n## Epic 1\n\n{first}\n\n**FR-1.2**\n\n{items}\n{second}\n\n{items}"))
    };
    assert_eq!(ids(&page("### US-004: Boil", "### US-005: Pour")), ["US-004.1", "US-004.2", "US-005.1", "US-005.2"]);
    assert_eq!(ids(&page("### Story 1.2 — Boil", "### 1.3 Pour")), ["AC-1.2.1", "AC-1.2.2", "AC-1.3.1", "AC-1.3.2"]);
    assert_eq!(ids(&page("### Story TEA-1", "### TEA-2: Pour")), ["TEA-1.1", "TEA-1.2", "TEA-2.1", "TEA-2.2"]);

    let repo = page("### US-004: Boil", "### Story 1.3");
    repo.write(TEST, citing(&["US-004.2", "AC-1.3.1"])).report("check").covers(&["kettle/US-004.2", "kettle/AC-1.3.1"]);
}

/// stories/GATE-5
#[test]
fn repeats_define_nothing() {
    let repeats = [
        "## Tasks\n\n- [ ] AC1: Wire it\n- [ ] Test it (AC: 1, 2)\n",
        "## Acceptance Criteria Validation\n\n- AC1: met\n",
        "## Review\n\n### Acceptance Criteria\n\n- AC1: met\n- AC3: met\n",
        "| AC | State |\n|---|---|\n| AC1 | met |\n| AC2 | met |\n",
    ];
    for repeat in repeats {
        let repo = kettle(&format!("# Kettle\n\n## Acceptance Criteria\n\n1. Boils\n2. Stops\n\n{repeat}"));
        repo.report("check").finds_only(&["uncovered-criterion"; 2]).defines(&["kettle/AC-1", "kettle/AC-2"]);
    }
    let feature = |name| format!("## {name}\n\n**Acceptance criteria**\n\n- {name} works\n\n");
    let shop = kettle(&format!("# Shop\n\n{}{}", feature("Cart"), feature("Reviews")));
    assert_eq!(criteria(&shop), ["AC-1 Cart works", "AC-2 Reviews works"]);
}

/// stories/GATE-6
#[test]
fn a_label_with_nothing_under_it_is_a_finding() {
    let repo = with_items("- Boils\n");
    repo.write("docs/notes.md", "# Notes\n\n- Acceptance criteria matter to us\n").write(TEST, citing(&["AC-1"]));
    repo.report("check").exits(0).finds_only(&[]);
    for nothing in ["", "1. [Add the criteria]\n", "TBD\n"] {
        repo.write("docs/pot.md", format!("# Pot\n\n## Acceptance Criteria\n\n{nothing}"));
        repo.report("check").exits(1).finds("unrecognized-criteria", &["docs/pot.md:3"]);
    }
    let one_empty = "### US-1\n\nAcceptance criteria:\n- Boils\n\n### US-2\n\nAcceptance criteria:\n";
    kettle(one_empty).report("check").defines(&["kettle/US-1.1"]).finds("malformed-criterion", &["docs/kettle.md:8"]);
}

/// stories/GATE-7
#[test]
fn a_number_in_the_name_is_a_key() {
    let repo = Repo::without_git();
    repo.settings("method: stories\nrequirements: [docs/*.md, features/*/story.md]");
    for path in
        ["docs/tea-12-kettle.md", "docs/story-4.2-pot.md", "docs/2026-05-08-S164-cup.md", "features/006-lid/story.md"]
    {
        repo.write(path, "## Acceptance Criteria\n\n- Works\n");
    }
    repo.write(TEST, citing(&["tea-12/AC-1", "4-2/AC-1", "S164/AC-1", "006/AC-1"]));
    let all = ["tea-12-kettle/AC-1", "story-4.2-pot/AC-1", "2026-05-08-S164-cup/AC-1", "006-lid/AC-1"];
    repo.report("check").exits(0).covers(&all);
}

/// stories/GATE-8
#[test]
fn marks_are_read_after_any_label() {
    let items = "1. ~~Boils~~\n2. ~~AC2: Hums~~\n3. ~~AC3~~: Glows\n4. **AC4 (planned):** Whistles\n5. Stops\n";
    let report = with_items(items).report("check");
    report.finds("uncovered-criterion", &["docs/kettle.md:9"]);
    assert_eq!(report.criterion("kettle/AC-3")["retired"], true);
    assert_eq!(report.criterion("kettle/AC-4")["text"], "Whistles");
}

/// stories/GATE-9
#[test]
fn a_page_is_read_as_people_save_it() {
    let clean = "## Acceptance Criteria\n\n- Boils\n  - fast\n- Stops\n";
    let variants = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace("  - ", "\t- "),
        clean.replace("- ", "* "),
        clean.replace("\n- ", "\n\n• "),
        clean.replace("\n- ", "\n-"),
        clean.replace("## Acceptance Criteria", "ACCEPTANCE CRITERIA\n---"),
    ];
    for page in variants {
        assert_eq!(criteria(&kettle(&page)), ["AC-1 Boils", "AC-2 Stops"], "{page:?}");
    }
}

/// stories/GATE-10
#[test]
fn a_licence_or_a_whole_story_is_no_reference() {
    let repo = kettle("### US-1.1\n\n- Given water, then it boils\n\n### US-1.2\n\n- Given none, then it stops\n");
    repo.write(TEST, citing(&["GPL-3.0, TLS1.2 and FR-1.4", "US-1.1", "US-1.2.1", "US-1.2.7"]));
    repo.report("check").covers(&["kettle/US-1.2.1"]).finds("unknown-criterion", &["tests/test_login.py:10"]);
}
