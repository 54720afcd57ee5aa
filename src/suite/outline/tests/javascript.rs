use super::{check, check_cases};

#[test]
fn real_code_is_live_in_any_shape() {
    check(
        "tsx",
        r"
it('AC-Live', () => { expect(lock()).toBe(true); });
test('AC-Live', async function () { await lock(); }, 5000);
it('AC-Live', () => lock());
it('AC-Live', locks);
it('AC-Live', fakeAsync(() => { lock(); }));
it('AC-Live', () => { console.log(lock()); });
it('AC-Live', () => { expect('a@b').toBeValidEmail(); });
it('AC-Live', () => { expect(`${state}`).toBe('locked'); });
it('AC-Live', () => { return lock(); });
it.concurrent('AC-Live', { timeout: 5, tag: '@AC-Live' }, () => { render(<A />); });
test.concurrent.each([['AC-Live']])('%s', (id) => { lock(id); });
test.each`
  id
  ${'AC-Live'}
`('$id', ({ id }) => { lock(id); });
for (const n of [1, 2]) it(`AC-Live ${n}`, () => { lock(n); });
Deno.test('AC-Live', () => { lock(); });
Deno.test({ name: 'AC-Live', fn() { lock(); } });
QUnit.test('AC-Live', (assert) => { assert.ok(lock()); });
test('a', async () => { await test.step('AC-Live', async () => { await lock(); }); });
function shared() { it('AC-Live', () => { lock(); }); }
",
    );
}

#[test]
fn skips_without_a_condition() {
    check(
        "ts",
        r"
it.skip('AC-Skipped', () => { lock(); });
it.skip.each([1])('AC-Skipped', () => { lock(); });
it.skipIf(true)('AC-Skipped', () => { lock(); });
xit('AC-Skipped', () => { lock(); });
it.todo('AC-Skipped');
it('AC-Skipped');
test.fixme('AC-Skipped', () => { lock(); });
test.fail('AC-Skipped', () => { lock(); });
it.failing('AC-Skipped', () => { lock(); });
it.fails('AC-Skipped', () => { lock(); });
test('AC-Skipped', { skip: true }, () => { lock(); });
test('AC-Skipped', { todo: 'later' }, () => { lock(); });
Deno.test({ name: 'AC-Skipped', ignore: true, fn: () => { lock(); } });
it('AC-Skipped', function () { this.skip(); lock(); });
test('AC-Skipped', (t) => { t.skip('later'); lock(); });
test('AC-Skipped', (t) => { return t.skip(); });
test('AC-Skipped', () => { test.skip(true, 'later'); lock(); });
it.each([])('AC-NoCases', () => { lock(); });
xdescribe('AC-SkippedGroup', () => { describe('a', () => { it('AC-SkippedByGroup', () => { lock(); }); }); });
test.describe('a', () => { test('AC-SkippedByGroup', () => { lock(); }); test.skip(); });
describe('a', () => { before(function () { this.skip(); }); it('AC-SkippedByGroup', () => { lock(); }); });
",
    );
    check("js", "test.fixme();\ntest('AC-SkippedByFile', () => { lock(); });");
}

#[test]
fn skips_with_a_condition_are_live() {
    check(
        "ts",
        r"
test.skip(isMobile, 'no keyboard');
test.skip(({ browserName }) => browserName === 'webkit', 'no keyboard');
if (isCI) test.skip();
if (isCI) { test.skip(); }
test.beforeEach(() => { test.skip(isMobile); });
it.skipIf(isCI)('AC-Live', () => { lock(); });
test('AC-Live', { skip: isCI }, () => { lock(); });
test('AC-Live', { skip: isCI && 'slow' }, () => { lock(); });
test('AC-Live', () => { test.skip(isCI, 'slow'); lock(); });
it('AC-Live', function () { if (isCI) this.skip(); lock(); });
(isCI ? it.skip : it)('AC-Live', () => { lock(); });
",
    );
}

#[test]
fn bodies_that_do_nothing() {
    check(
        "js",
        r"
it('AC-Empty', () => {});
it('AC-Empty', (done) => { /* later */ console.log('later'); done(); });
it('AC-Empty', () => { return; lock(); });
it('AC-Empty', () => { throw new Error('not written'); });
it('AC-Empty', () => undefined);
test('AC-Empty', async () => { await test.step('a', async () => {}); });
it('AC-Vacuous', () => { expect(true).toBe(true); });
it('AC-Vacuous', () => expect(1 + 1).not.toEqual([3, { a: -1 }]));
it('AC-Vacuous', () => { assert.ok(true, 'yes'); expect(true).to.be.true; });
",
    );
}

#[test]
fn aliases_and_extended_tests() {
    check(
        "ts",
        r"
import { test as base, test as setup } from '@playwright/test';
const signedIn = base.extend({});
const later = it.skip;
const onLinux = isLinux ? describe : describe.skip;
signedIn('AC-Live', () => { lock(); });
signedIn.skip('AC-Skipped', () => { lock(); });
setup('AC-Live', () => { lock(); });
later('AC-Skipped', () => { lock(); });
onLinux('AC-Live', () => { it('a', () => { lock(); }); });
adminTest('AC-Live', () => { lock(); });
testData('AC-Outside');
pattern.test('AC-Outside');
",
    );
}

#[test]
fn subtests_stand_for_themselves() {
    check(
        "js",
        r"
test('AC-Live', async (t) => {
  await t.test('AC-Live', () => { lock(); });
  // AC-Empty
  await t.test('a', () => {});
});
test('AC-NoLiveTest', async (t) => { await t.test('AC-Skipped', { skip: true }, () => { lock(); }); });
test('AC-Live', async (t) => { lock(); await t.test('AC-Empty', () => {}); });
it('a', () => { test('AC-Live', 'a local helper'); });
",
    );
}

#[test]
fn groups_helpers_and_data() {
    check(
        "ts",
        r"
const ids = ['AC-Outside'];
// AC-Helper
export const make = () => { return 'AC-Helper'; };
describe('AC-NoLiveTest', () => { beforeEach(() => { seed('AC-Helper'); }); it.todo('a'); });
describe('AC-NoLiveTest', () => {});
describe('AC-Live', () => { behavesLikeALock(); });
describe('AC-Live', () => {
  const id = 'AC-Outside';
  it('a', () => { parse(`
    AC-Data: sample
  `, 'AC-Live'); });
});
",
    );
}

#[test]
fn titles_are_unescaped_and_have_holes() {
    let text = r"describe(Lock.name, () => {
  it('it\'s \u00e9' + ` ${n} times`, f);
  it.each([1])('adds %i to $a.b.', f);
  it('100%s', f);
});";
    check_cases("ts", text, &["Group *", "Test * > it's é * times", "Test * > adds * to *. []", "Test * > 100%s"]);
}

#[test]
fn names_that_only_look_like_the_frameworks() {
    check(
        "js",
        r"
describe('AC-Live', () => { test(app); });
describe('AC-Live', () => { testRender('AC-Outside', render); });
test.describe('AC-NoLiveTest', () => { test.use({ locale }); test.describe.configure({ mode }); });
xmlTest('AC-Live', () => { lock(); });
it('AC-Live', () => { runTest('AC-Live', () => {}); });
it('AC-Live', () => { lock(); }).timeout(1).retries(2);
test.describe.skip(() => { test('AC-SkippedByGroup', () => { lock(); }); });
",
    );
}
