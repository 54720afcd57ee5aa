//! What `link` proposes. `link/` has the tests of what it writes.

mod apply;
#[cfg(unix)]
mod interactive;

use serde_json::Value;

use crate::harness::{DIRECTIVE, Repo, Run, citing, place_of};

const CART: &str = "specs/cart/requirements.md";
const SHOP: &str = "tests/test_shop.py";
const SHOP_TESTS: &str = "\
from shop import Cart


def test_total_adds_prices():
    assert Cart([2, 3]).total() == 5


@pytest.mark.parametrize('quantity', [0, -1])
def test_a_quantity_below_one_is_refused(quantity):
    assert not Cart().add('tea', quantity)


@pytest.mark.skip
def test_expired_coupon():
    assert Cart([2]).apply(coupon='expired') == 2
";

/// Three criteria, and tests that cite none.
fn shop() -> Repo {
    let repo = Repo::new();
    let criteria = "- AC-1: The total is the sum of the prices.\n- AC-2: A quantity below one is refused.\n\
                    - AC-3: An expired coupon takes nothing off.\n";
    repo.write(CART, criteria).write(SHOP, SHOP_TESTS).settings("require: tested").commit();
    repo
}

fn candidates(run: &Run, name: &str) -> Vec<Value> {
    run.criterion(name)["candidates"].as_array().unwrap().clone()
}

fn places(run: &Run, name: &str) -> Vec<String> {
    candidates(run, name).iter().map(place_of).collect()
}

/// link/GATE-1
#[test]
fn it_proposes_live_tests_and_changes_nothing() {
    let repo = shop();
    repo.settings("instances: {cart: {phase: design}}").commit();
    let run = repo.report("link");
    let best = &candidates(run.exits(0), "cart/AC-1")[0];
    assert_eq!((place_of(best), &best["end_line"]), (format!("{SHOP}:4"), &5.into()));
    assert_eq!((&best["title"], &best["sure"]), (&"test_total_adds_prices".into(), &false.into()));
    assert!(best["reasons"][0].as_str().unwrap().contains("total"), "{run}");
    assert_eq!(places(&run, "cart/AC-3"), [""; 0], "the only test about coupons is skipped");
    repo.acgate("link").exits(0).says("1. tests/test_shop.py:4  test_total_adds_prices").says("link --interactive");
    assert_eq!(repo.git("status --porcelain"), "");
    repo.report("check").covers(&[]);
}

/// link/GATE-1
#[test]
fn only_the_active_uncovered_criteria_of_the_named_instances_get_a_proposal() {
    let repo = shop();
    repo.append(CART, "- AC-4 (retired): The total has a price.\n").append(SHOP, &citing(&["cart/AC-1"]));
    repo.write("specs/login/requirements.md", "- AC-7: A user signs in.\n");
    repo.report("link").defines(&["cart/AC-2", "cart/AC-3", "login/AC-7"]);
    repo.report("link login").defines(&["login/AC-7"]);
    repo.acgate("link logn").exits(2).says("did you mean `login`");
}

/// link/GATE-1
#[test]
fn words_meet_across_spellings_and_scripts() {
    let repo = Repo::new();
    repo.write(CART, "- AC-1: Expired coupons are rejected.\n- AC-2: 在庫がない商品は追加できない\n");
    let tests = "it('sums', () => { expect(sum()).toBe(1) })\nit('x', () => { expect(rejectExpiringCoupon()).toBe(1) })\n\
                 it('在庫切れの商品', () => { expect(add()).toBe(0) })\n";
    let run = repo.write("cart.test.js", tests).report("link");
    assert_eq!([places(&run, "cart/AC-1"), places(&run, "cart/AC-2")], [["cart.test.js:2"], ["cart.test.js:3"]]);
}

/// link/GATE-2
#[test]
fn common_words_make_no_candidate() {
    let repo = Repo::new();
    repo.write(CART, "- AC-1: The user gets a receipt.\n");
    let tests: String = (0..8).map(|n| format!("def test_user_case_{n}():\n    assert user({n})\n")).collect();
    assert_eq!(places(&repo.write(SHOP, tests).report("link"), "cart/AC-1"), [""; 0]);
    repo.acgate("link").exits(0).says("No test looks like one for these").says("cart/AC-1");
}

/// link/GATE-3
#[test]
fn the_specs_pages_and_history_choose_between_equal_tests() {
    let test = "def test_total():\n    assert total() == 5\n";
    let first = |repo: &Repo| candidates(&repo.report("link"), "cart/AC-1")[0].clone();
    let repo = Repo::new();
    repo.write("tests/test_a.py", test).commit();
    repo.write(CART, "- AC-1: The total is right.\n").write("tests/test_b.py", test).commit();
    assert_eq!(first(&repo)["path"], "tests/test_b.py");
    assert_eq!(first(&repo)["reasons"][1], "1 commit changed both the file and the spec");

    repo.git("clone -q --depth 1 --no-local . ../shallow");
    let shallow = repo.at("../shallow");
    assert_eq!(first(&shallow)["path"], "tests/test_a.py");
    assert_eq!(first(shallow.remove(".git"))["path"], "tests/test_a.py");
    shallow.write("specs/cart/tasks.md", "- [x] Test it in `tests/test_b.py`\n");
    assert_eq!(first(&shallow)["path"], "tests/test_b.py");
    assert_eq!(first(&shallow)["reasons"][1], "specs/cart/tasks.md:1 names the file");
}

/// link/GATE-4
#[test]
fn yes_writes_only_a_test_that_is_titled_as_its_criterion() {
    let repo = shop();
    repo.acgate("link --yes").exits(0).says("+ # cart/AC-2").says("read `git diff`");
    repo.report("check").covers(&["cart/AC-2"]);
    repo.acgate("link --yes").exits(0).says("No proposal is sure");

    let twin_test = "def test_a_quantity_below_one_is_refused():\n    assert not order(0)\n";
    let twin_criterion = "- AC-9: A quantity below one is refused\n";
    for (path, twin) in [("tests/test_orders.py", twin_test), ("specs/orders/requirements.md", twin_criterion)] {
        let repo = shop();
        repo.write(path, twin).commit().acgate("link --yes").exits(0);
        assert_eq!(repo.git("status --porcelain"), "");
    }
}

const BARE_CART: &str = "class TestCart:\n    # AC-1\n    def test_sum_of_prices(self):\n        assert total()\n";
const BARE_LOGIN: &str =
    "class TestSignIn:\n    # AC-1\n    def test_locked_account(self):\n        assert refused()\n";

/// Two instances that define AC-1.
fn rivals() -> Repo {
    let repo = shop();
    repo.write("specs/login/requirements.md", "- AC-1: A locked account is refused.\n").commit();
    repo
}

/// link/GATE-5
#[test]
fn wording_alone_proposes_an_instance_and_a_second_signal_makes_it_sure() {
    let repo = rivals();
    let file = repo.write(SHOP, BARE_CART).report("link").rows("files").remove(0);
    assert_eq!(
        (place_of(&file), &file["instance"], &file["sure"]),
        (format!("{SHOP}:1"), &"cart".into(), &false.into())
    );

    repo.write("specs/login/tasks.md", SHOP).acgate("link --yes").says("No proposal is sure");
    repo.remove("specs/login/tasks.md").write("specs/cart/tasks.md", SHOP).acgate("link --yes").exits(0);
    assert!(repo.read(SHOP).contains(&format!("    # {DIRECTIVE} cart\n    # AC-1\n")));
    repo.report("check").covers(&["cart/AC-1"]);
}

/// link/GATE-5
#[test]
fn a_file_that_tests_two_instances_gets_a_proposal_for_each_part() {
    let repo = rivals();
    repo.write(SHOP, format!("{BARE_CART}{}{BARE_LOGIN}", "\n".repeat(12)));
    repo.write("specs/cart/tasks.md", SHOP).write("specs/login/tasks.md", SHOP);
    let parts = repo.report("link cart").rows("files");
    assert_eq!(
        parts.iter().map(|part| (part["line"].clone(), part["instance"].clone())).collect::<Vec<_>>(),
        [(1.into(), "cart".into()), (18.into(), "login".into())]
    );
    repo.acgate("link --yes").exits(0);
    repo.report("check").covers(&["cart/AC-1", "login/AC-1"]);
}

/// link/GATE-5
#[test]
fn a_file_is_not_sure_where_a_reference_below_is_another_instances() {
    let repo = rivals();
    repo.append("specs/login/requirements.md", "- AC-7: A session ends.\n").write("specs/cart/tasks.md", SHOP);
    repo.write(SHOP, format!("{BARE_CART}\n# AC-7\ndef test_ends():\n    assert ends()\n"));
    repo.acgate("link --yes").exits(0).says("No proposal is sure");
}

/// link/GATE-12
#[test]
fn why_shows_candidates_and_the_gate_does_not() {
    let repo = shop();
    repo.acgate("why cart/AC-1").exits(0).says("tests/test_shop.py:4  test_total_adds_prices");
    repo.acgate("check").exits(1).never_says("test_total_adds_prices");
}
