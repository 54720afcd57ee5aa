use crate::harness::{CONFIG, Repo, SPEC, TEST, citing};
use crate::init::{Files, init, with};

const KIT: &str = "# Feature Specification: Login\n\n### User Story 1 - Sign in\n\n**Acceptance Scenarios**:\n\n\
                   1. **Given** a user, **When** they sign in, **Then** they are in\n\n\
                   ## Requirements\n\n- **FR-001**: A user MUST be able to sign in\n";
const KIRO: &str = "### Requirement 1\n\n#### Acceptance Criteria\n\n1. WHEN a THEN b\n2. WHEN c THEN d\n";
const STORY: &str = "# Story 1.2: Login\n\n## Status\n\nDone\n\n## Acceptance Criteria\n\n1. A user signs in\n2. A user signs out\n\n## Tasks\n";
const TASK: &str = "---\nid: TASK-3\nstatus: Done\n---\n\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [x] #1 A user signs in\n<!-- AC:END -->\n";
const LISTED: &str = "## Acceptance Criteria\n\n- A user signs in\n- A user signs out\n- A session ends\n";
const LABELLED: &str = "- AC-1: A cart starts empty\n- AC-2: A cart has a total\n";
const KIT_SPEC: &str = "specs/001-login/spec.md";

fn capability(titles: [&str; 2]) -> String {
    let requirement = |(number, title): (usize, &str)| {
        format!(
            "### Requirement: {title}\nIt SHALL work.\n\n#### Scenario: Case {number}\n- **WHEN** a\n- **THEN** b\n\n"
        )
    };
    "## Requirements\n\n".to_owned() + &titles.into_iter().enumerate().map(requirement).collect::<String>()
}

/// The pages in which `check` finds criteria.
fn pages(repo: &Repo) -> Vec<String> {
    let rows = repo.report("check").rows("criteria");
    let mut paths: Vec<String> = rows.iter().map(|row| row["path"].as_str().unwrap().to_owned()).collect();
    paths.dedup();
    paths
}

/// adoption/GATE-1
#[test]
fn each_method_is_known() {
    let cart = capability(["Totals", "Expiry"]);
    let rows: &[(Files<'_>, &str, &str)] = &[
        (&[(KIT_SPEC, KIT)], "speckit kinds: [scenario]", "Spec Kit: 1 feature, 1 requirement, 1 scenario; 0 are"),
        (&[(".kiro/specs/login/requirements.md", KIRO)], "kiro", "Kiro: 1 spec, 2 criteria"),
        (
            &[("openspec/specs/cart/spec.md", &cart)],
            "openspec kinds: [scenario]",
            "OpenSpec: 1 capability, 2 scenarios",
        ),
        (&[("docs/stories/1.2.login.md", STORY), (".bmad-core/core-config.yaml", "")], "bmad", "1 story, 2 criteria"),
        (&[("backlog/tasks/task-3 - Login.md", TASK), ("backlog/config.yml", "")], "backlog", "1 task, 1 criterion"),
        (
            &[(KIT_SPEC, KIT), (".kiro/specs/cart/requirements.md", KIRO)],
            "[speckit, kiro] kinds: [scenario]",
            "Kiro: 1",
        ),
    ];
    for (files, settings, words) in rows {
        let repo = with(files);
        assert_eq!(init(&repo), format!("method: {settings} preset: recommended"));
        repo.acgate("init").says(words);
    }
    assert_eq!(init(&with(&[(".specify/templates/spec-template.md", KIT)])), "method: speckit preset: recommended");
}

/// adoption/GATE-2
#[test]
fn kinds_follow_the_tests() {
    let rows: [(&[&str], &str); 3] =
        [(&["FR-001"], "requirement"), (&["US1-AS1"], "scenario"), (&["FR-001", "US1-AS1"], "requirement, scenario")];
    for (citations, kinds) in rows {
        let repo = with(&[(KIT_SPEC, KIT), ("specs/002-cart/spec.md", KIT), (TEST, &citing(citations))]);
        assert_eq!(init(&repo), format!("method: speckit kinds: [{kinds}] preset: recommended"));
    }
    let repo = with(&[(KIT_SPEC, "# Feature Specification: Login\n\n- **FR-001**: A user MUST sign in\n")]);
    assert!(init(&repo).contains("kinds: [requirement]"));
}

/// adoption/GATE-3
#[test]
fn moved_specs_get_globs() {
    let rows = [
        (KIRO, "docs/kiro/specs/login/requirements.md", "docs/kiro/specs/cart/requirements.md"),
        (KIT, "apps/web/specs/001-login/spec.md", "apps/web/specs/002-cart/spec.md"),
        (STORY, "planning/work/1.2.login.md", "planning/work/1.3.cart.md"),
        (STORY, "docs/work/epic-1/1.2.login.md", "docs/work/epic-2/1.3.cart.md"),
        (TASK, "pm/tasks/task-3 - Login.md", "pm/completed/task-4 - Cart.md"),
    ];
    for (text, first, next) in rows {
        let repo = with(&[(first, text), (&format!("examples/shop/{first}"), text)]);
        repo.write("docs/release.md", LISTED).write("src/guidelines/writing.md", text);
        assert!(init(&repo).starts_with("method: "), "{first}");
        let mut expected = [first, next];
        expected.sort_unstable();
        assert_eq!(pages(repo.write(next, text.replace("TASK-3", "TASK-4").replace("1.2", "1.3"))), expected);
    }
}

/// adoption/GATE-4
#[test]
fn labelled_requirements_get_a_pattern() {
    let path = "openspec/specs/cart/spec.md";
    let repo = with(&[(path, &capability(["CART-001 - Totals", "CART-002 - Expiry"]))]);
    init(&repo);
    repo.write("openspec/specs/login/spec.md", capability(["IN-001 - Locks", "Expiry"]));
    assert_eq!(repo.report("check").criterion("login/IN-001")["kind"], "requirement");

    assert!(!init(&with(&[(path, &capability(["HTTP2 uploads", "S3 storage"]))])).contains("id_pattern"));

    let repo = with(&[(KIT_SPEC, &format!("{KIT}- **FR-001-02**: It MUST lock\n- **SC-001**: Most manage\n"))]);
    init(&repo);
    repo.report("check").defines(&["001-login/US1-AS1", "001-login/FR-001", "001-login/FR-001-02"]);
}

/// adoption/GATE-5
#[test]
fn the_user_may_say_which() {
    let repo = with(&[(KIT_SPEC, KIT), ("work/login.md", LISTED)]);
    repo.acgate("init --method spekit").exits(2).says("did you mean `speckit`").says("stories");
    repo.acgate("init --method stories none/*.md").exits(2).says("no file matches `none/*.md`");
    assert!(!repo.path(CONFIG).exists());
    repo.acgate("init --method stories work/*.md").exits(0);
    assert_eq!(pages(&repo), ["work/login.md"]);
    repo.acgate("init --method kiro").exits(2).says("already sets `method`");
}

/// adoption/GATE-6
#[test]
fn settings_in_use_are_kept() {
    let repo = with(&[(KIT_SPEC, KIT)]);
    repo.settings("requirements: 'specs/*/spec.md'\nid_pattern: 'FR-[0-9]{3}'\npreset: recommended");
    repo.acgate("init").says("needs no change").says("`acgate init --method speckit`");
    repo.report("check").defines(&["001-login/FR-001"]);

    for settings in ["method: kiro", "requirements: 'docs/*.md'"] {
        repo.settings(settings).acgate("init").says("`acgate init --method speckit`").never_says("Write the first");
    }

    let repo = with(&[(SPEC, "- AC-1 - A user signs in\n\n### Requirement: AC-2 Expiry\n\n**ID:** AC-3\n")]);
    repo.settings("definitions: loose").report("check").defines(&["login/AC-1"]);
}

/// adoption/GATE-7
#[test]
fn prompts_guides_and_notes_are_no_specs() {
    let others = [
        ".agents/skills/plan/SKILL.md",
        ".cursor/rules/requirements.md",
        "_bmad/workflows/story.md",
        "docs/steering/spec.md",
        "docs/review-process.md",
        "examples/shop/specs/cart.md",
        "TODO.md",
        "AGENTS.md",
        "docs/sessions/login-spec.md",
        "specs/how-to-write-specs.md",
    ];
    for other in others {
        let repo = with(&[(other, "- AC-1: A prompt must be short\n- AC-2: A guide must be clear\n")]);
        repo.write("specs/checkout-process.md", LABELLED).write("specs/form.md", "- AC-1: [First]\n- AC-2: [Second]\n");
        init(&repo);
        assert_eq!(pages(&repo), ["specs/checkout-process.md"], "{other}");
        with(&[(other, LISTED)]).acgate("init").says("No criteria were found");
    }
}

/// adoption/GATE-8
#[test]
fn series_are_chosen_by_tests_and_pages() {
    let series = |stem: &str| format!("- {stem}-1: It is {stem} one\n- {stem}-2: It is {stem} two\n");
    let rows: [(&[&str], &str); 3] = [(&[], "PAY"), (&["PAY-1", "BOX-2"], "(?:BOX|PAY)"), (&["HTTP2", "K8"], "PAY")];
    for (citations, stems) in rows {
        let repo = with(&[("specs/a.md", &series("PAY")), ("specs/b.md", &(series("PAY") + &series("BOX")))]);
        repo.append("specs/a.md", "- K8: runs it\n").write(TEST, citing(citations));
        assert!(init(&repo).contains(&format!("id_pattern: '{stems}-[1-9][0-9]*'")), "{citations:?}");
    }
    let repo = with(&[("specs/a.md", &(series("FR") + &series("NFR") + &series("ADR"))), (TEST, &citing(&["FR-1"]))]);
    assert!(init(&repo).contains("id_pattern: '(?:FR|NFR)-[1-9][0-9]*'"));

    let with_tickets = series("FR") + "- PAY-17 brought this\n- PAY-40 will change it\n";
    let repo = with(&[("specs/a.md", &with_tickets), (TEST, &citing(&["FR-1", "PAY-17"]))]);
    assert!(init(&repo).contains("id_pattern: 'FR-[1-9][0-9]*'"));

    let repo = with(&[("docs/srs.md", "# REQ-d0001: It boils\n\n# REQ-d0002: It stops\n")]);
    init(&repo);
    repo.report("check").defines(&["srs/REQ-d0001", "srs/REQ-d0002"]);
}

/// adoption/GATE-9
#[test]
fn labels_and_status_tables() {
    let labelled = "# RQ1 Login\n\n**Requirement ID:** REQ-FUN-100\n\nIt shall lock.\n\n### Requirement: REQ-FUN-101 Expiry\n\n\
                    Requirement: REQ-FUN-205\n";
    let repo = with(&[("docs/requirements/RQ1.md", labelled)]);
    init(&repo);
    let report = repo.report("check");
    report.defines(&["RQ1/REQ-FUN-100", "RQ1/REQ-FUN-101"]);
    assert_eq!(report.criterion("RQ1/REQ-FUN-100")["text"], "It shall lock.");

    let page = "| ID | State |\n|--|--|\n| AC-1 | Done |\n\n## Acceptance Criteria\n\n- AC-1 - A user signs in\n";
    let repo = with(&[(SPEC, page)]);
    init(&repo);
    assert_eq!(repo.report("check").criterion("login/AC-1")["line"], 7);
}

/// adoption/GATE-10
#[test]
fn summaries_and_dated_keys() {
    let repo = with(&[
        ("specs/all.md", "- REQ-1: In\n- REQ-2: Out\n- REQ-3: Empty\n- REQ-4: Total\n"),
        ("specs/cart.md", "- REQ-3: A cart starts empty\n- REQ-4: A cart has a total\n"),
        ("specs/login.md", "- REQ-1: A user signs in\n- REQ-2: A user signs out\n"),
    ]);
    init(&repo);
    assert_eq!(pages(&repo), ["specs/cart.md", "specs/login.md"]);

    let repo = with(&[("specs/2026-01-08-W14-cart.md", LABELLED), (TEST, &citing(&["W14 AC-1"]))]);
    init(repo.write("specs/2026-02-03-W15-list.md", LABELLED.replace("cart", "list")));
    repo.report("check").covers(&["2026-01-08-W14-cart/AC-1"]);
}

/// adoption/GATE-11
#[test]
fn stories_win_where_they_read_more() {
    let story =
        |number: u32| format!("### US-00{number}: A story\n\n**Acceptance Criteria:**\n- It opens\n- It closes\n\n");
    let repo = with(&[("docs/prd.md", &(story(1) + &story(2))), (TEST, &citing(&["US-001"]))]);
    assert_eq!(init(&repo), "method: stories requirements: 'docs/prd.md' preset: recommended");
    repo.report("check").defines(&["docs/US-001.1", "docs/US-001.2", "docs/US-002.1", "docs/US-002.2"]);

    let labelled = format!("## Acceptance Criteria\n\n{LABELLED}");
    assert!(init(&with(&[("work/stories/01-4.2-cart.md", &labelled)])).starts_with("method: stories"));

    let french = LISTED.replace("Acceptance Criteria", "Critères d'acceptation");
    let repo = with(&[("docs/login.md", &french), ("docs/cart.md", LISTED), ("docs/CHANGELOG.md", &french)]);
    init(&repo);
    assert_eq!(pages(&repo), ["docs/cart.md", "docs/login.md"]);

    assert_eq!(init(&with(&[(SPEC, &format!("## Acceptance Criteria\n\n{LABELLED}"))])), "preset: recommended");
}

/// adoption/GATE-12
#[test]
fn when_unsure_it_writes_nothing() {
    let files = [("docs/prd.md", "- FR-1: It must sell\n- FR-2: It must ship\n"), ("docs/stories/login.md", LISTED)];
    let commands =
        [("'docs/prd.md'", "docs/prd.md"), ("--method stories 'docs/stories/*.md'", "docs/stories/login.md")];
    for (arguments, page) in commands {
        let repo = with(&files);
        let run = repo.write(TEST, citing(&["FR-1"])).acgate("init");
        run.exits(0).says("Wrote nothing").says(&format!("acgate init {arguments}"));
        assert!(!repo.path(CONFIG).exists());
        repo.acgate(&format!("init {}", arguments.replace('\'', ""))).exits(0);
        assert_eq!(pages(&repo), [page]);
    }
}

/// adoption/GATE-13
#[test]
fn reading_nothing_is_no_pass() {
    let repo = with(&[(KIT_SPEC, KIT)]);
    repo.commit().acgate("check").exits(2).says("acgate init");
    repo.write("specs/001-login/checklists/requirements.md", "- [x] The scope is clear\n").commit();
    for command in ["check", "ci", "check --base HEAD"] {
        repo.acgate(command).exits(1).says("acgate init").says(KIT_SPEC);
    }
    repo.remove(KIT_SPEC).acgate("check").exits(0);
}
