use crate::harness::Repo;

pub const CART: &str = "openspec/specs/cart/spec.md";
const DELTA: &str = "openspec/changes/rework/specs/cart/spec.md";
const TASKS: &str = "openspec/changes/rework/tasks.md";
const TEST: &str = "test/cart.test.js";

/// A requirement and its scenarios. The nth scenario is 4n - 1 lines below the requirement's heading.
pub fn requirement(name: &str, titles: &[&str]) -> String {
    let mut block = format!("### Requirement: {name}\nThe shop SHALL do it.\n\n");
    for title in titles {
        block += &format!("#### Scenario: {title}\n- **WHEN** a buyer asks\n- **THEN** it is done\n\n");
    }
    block
}

/// A project whose one capability, `cart`, has these requirements.
pub fn shop(requirements: &str) -> Repo {
    let repo = Repo::new();
    repo.settings("method: openspec").write(CART, format!("## Requirements\n\n{requirements}"));
    repo
}

/// Live JavaScript tests, one on each line.
pub fn titled(titles: &[&str]) -> String {
    titles.iter().map(|title| format!("it({title:?}, () => {{ expect(run()).toBe(1); }});\n")).collect()
}

/// openspec/GATE-1
#[test]
fn each_scenario_of_a_capability_is_a_criterion() {
    let sample = "```md\n#### Scenario: Only a sample\n```\n\n#### Edge case\n- **WHEN** it rains\n";
    let repo = shop(&(requirement("Total", &["Empty cart", "`--all` sums the user's items"]) + sample));
    let added = format!("## ADDED Requirements\n\n{}", requirement("Old", &["Long gone"]));
    repo.write("openspec/specs/shop/api/spec.md", requirement("Listing", &["Пустой список"]))
        .write("openspec/changes/archive/2026-01-02-old/specs/cart/spec.md", &added)
        .write("openspec/changes/next/proposal.md", &added);
    let run = repo.report("check");
    run.defines(&["cart/empty-cart", "cart/all-sums-the-user-s-items", "cart/edge-case", "shop-api/пустой-список"]);
    let criterion = run.exits(1).criterion("cart/empty-cart");
    assert_eq!((&criterion["kind"], &criterion["line"]), (&"scenario".into(), &6.into()));
    repo.write(TEST, titled(&["api/пустой-список"])).report("check").covers(&["shop-api/пустой-список"]);
}

/// openspec/GATE-2
#[test]
fn a_requirement_with_an_id_is_a_criterion() {
    let repo = shop(&(requirement("CART-001 - Total", &["Empty cart"]) + &requirement("HTTP2 push", &["Pushes"])));
    repo.settings("method: openspec\nid_pattern: CART-[0-9]+\nkinds: [requirement]").write(TEST, titled(&["CART-001"]));
    let run = repo.report("check");
    run.exits(0).defines(&["cart/CART-001", "cart/empty-cart", "cart/pushes"]).covers(&["cart/CART-001"]);
    assert_eq!(run.criterion("cart/CART-001")["kind"], "requirement");
}

/// openspec/GATE-3
#[test]
fn namesakes_take_the_names_of_their_requirements() {
    let total = requirement("Total", &["Empty cart", "One item"]);
    let run = shop(&format!("{total}{}{total}", requirement("Checkout", &["Empty Cart"]))).report("check");
    run.defines(&["cart/total.empty-cart", "cart/one-item", "cart/checkout.empty-cart"]);
    run.finds("duplicate-criterion", &[]);
}

/// openspec/GATE-4
#[test]
fn an_added_scenario_is_due_once_its_change_is_done() {
    let repo = shop(&requirement("Total", &["Empty cart"]));
    let added = format!("## ADDED Requirements\n\n{}", requirement("Coupons", &["Valid coupon"]));
    repo.write(TEST, titled(&["Scenario: Empty cart"])).write(DELTA, &added);
    repo.write("openspec/changes/other/specs/cart/spec.md", &added);
    repo.write("openspec/changes/other/specs/gifts/spec.md", &added);
    repo.report("check").exits(0).defines(&["cart/empty-cart", "cart/valid-coupon", "gifts/valid-coupon"]);
    repo.write(TASKS, "- [x] 1.1 Read\n- [ ] 1.2 Apply\n").report("check").exits(0);
    let run = repo.write(TASKS, "- [x] 1.1 Read\n- [x] 1.2 Apply\n").acgate("check");
    run.exits(1).says("cart/valid-coupon is uncovered").says(TASKS).never_says("gifts/");
}

/// Before and after a change that does all four things, and the delta between them.
fn rework() -> [String; 3] {
    let total = requirement("Total", &["Empty cart"]);
    let new_total = requirement("Total", &["Empty cart", "One item"]).replace("it is done", "it is zero");
    let coupons = requirement("Coupons", &["Valid coupon"]);
    let before = [total, requirement("Fax", &["Sends a fax"]), requirement("Pay", &["Empty cart"])].concat();
    let after = format!("## Requirements\n\n{new_total}{}{coupons}", requirement("Checkout", &["Empty cart"]));
    let delta = format!(
        "## ADDED Requirements\n\n{coupons}## MODIFIED Requirements\n\n{new_total}\
         ## REMOVED Requirements\n\n### Requirement: Fax\n**Reason**: unused\n\n\
         ## RENAMED Requirements\n\n- FROM: `### Requirement: Pay`\n- TO: `### Requirement: Checkout`\n"
    );
    [before, after, delta]
}

/// openspec/GATE-5
#[test]
fn a_change_takes_effect_at_its_first_ticked_task() {
    let [before, _, delta] = rework();
    let repo = shop(&before);
    repo.write(DELTA, delta).write(TASKS, "- [ ] 1.1 Read\n- [ ] 1.2 Apply\n");
    let unmoved = ["cart/total.empty-cart", "cart/one-item", "cart/sends-a-fax", "cart/valid-coupon"];
    let run = repo.write(TEST, titled(&["cart/total.empty-cart"])).commit().report("check");
    run.defines(&[&unmoved[..], &["cart/pay.empty-cart"]].concat());
    assert_eq!(run.criterion("cart/sends-a-fax")["retired"], false);

    let run = repo.write(TASKS, "- [x] 1.1 Read\n- [ ] 1.2 Apply\n").report("check --base HEAD");
    run.defines(&[&unmoved[..], &["cart/checkout.empty-cart"]].concat());
    assert_eq!(run.criterion("cart/sends-a-fax")["retired"], true);
    assert_eq!(run.finding("stale-coverage")["id"], "total.empty-cart");
    run.finds("gate-weakened", &[&format!("{CART}:13")]).finds("renumbered-criterion", &[]);
}

/// openspec/GATE-6
#[test]
fn archiving_raises_nothing() {
    let [before, after, delta] = rework();
    let repo = shop(&before);
    let tests = ["cart/total.empty-cart", "cart/checkout.empty-cart", "Scenario: One item", "cart/valid-coupon"];
    repo.write(DELTA, delta).write(TASKS, "- [x] 1.1 Apply\n").write(TEST, titled(&tests));
    let gifts = requirement("Wrapping", &["Wraps a gift"]);
    repo.write("openspec/changes/rework/specs/gifts/spec.md", format!("## ADDED Requirements\n\n{gifts}"));
    repo.write("test/gifts.test.js", titled(&["wraps a gift"])).commit().report("check").exits(0).finds_only(&[]);

    repo.write("openspec/changes/archive/.gitkeep", "");
    repo.git("mv openspec/changes/rework openspec/changes/archive/2026-01-02-rework");
    repo.write(CART, after).write("openspec/specs/gifts/spec.md", format!("## Requirements\n\n{gifts}"));
    let run = repo.report("check --base HEAD");
    assert_eq!(run.exits(0).finds_only(&[]).rows("criteria").len(), 5);
}

/// openspec/GATE-7
#[test]
fn a_scenario_that_cannot_be_read_is_reported() {
    let repo = shop("### Requirement: Total\n\n#### Scenario: a < b\n\n#### Scenario: a > b\n\n**Scenario: Bold**\n");
    let template = "### Requirement: <!-- name -->\n\n#### Scenario: <!-- name -->\n\n```\n#### Scenario: Hidden\n";
    let run = repo.write(DELTA, format!("## ADDED Requirements\n\n{template}")).report("check");
    run.finds("duplicate-criterion", &[&format!("{CART}:7")]);
    run.finds("malformed-criterion", &[&format!("{CART}:9"), &format!("{DELTA}:5")]);
    run.finds("unreadable-requirements", &[&format!("{DELTA}:7")]);
    shop("The shop SHALL sum prices.\n").report("check").finding("unrecognized-criteria");
}

/// openspec/GATE-8
#[test]
fn a_spec_reads_alike_however_it_is_saved() {
    let clean = requirement("Total", &["Empty cart"]);
    let closed = clean.replace("Empty cart", "Empty cart ####").replace("- **", "* **");
    for text in [clean.replace('\n', "\r\n"), format!("\u{feff}{clean}"), closed] {
        let repo = shop("");
        repo.write(CART, text).write(TEST, "// Scenario: Empty cart\r\n".to_owned() + &titled(&["sums"]));
        repo.report("check").exits(0).finds_only(&[]).covers(&["cart/empty-cart"]);
    }
}

/// openspec/GATE-9
#[test]
fn a_scenarios_id_works_wherever_an_id_does() {
    let repo = shop(&requirement("Total", &["Empty cart", "Prints well", "One item is summed"]));
    repo.write("openspec/specs/cart/testing.md", "```ac-attest\nprints-well: printed on A4 and read\n```\n");
    repo.write(TEST, titled(&["Scenario: Empty cart", "one item is summed"]));
    assert_eq!(repo.report("check").exits(0).criterion("cart/prints-well")["attested"], true);
    repo.acgate("why empty-cart").says("test/cart.test.js:1");

    let checklist = repo.acgate("checklist cart").exits(0).stdout.clone();
    repo.write("list.md", &checklist).acgate("review list.md").exits(0);
    repo.write("list.md", checklist.replace("test.js:1", "test.js:2")).acgate("review list.md").exits(1);
}
