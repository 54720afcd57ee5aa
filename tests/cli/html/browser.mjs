// Drives the two pages that browser.rs writes: node browser.mjs SHOP.html MARKUP.html

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

// Unlike `import`, `require` looks in NODE_PATH.
const { chromium } = createRequire(import.meta.url)("playwright-core");

const [shop, markup] = process.argv.slice(2).map((path) => pathToFileURL(path).href);
const ALL_IDS = ["AC-9", "AC-1", "AC-2", "AC-3", "AC-4", "AC-5"];
const browser = await chromium.launch({ executablePath: process.env.ACGATE_BROWSER });
let passed = 0;

/** Runs `steps` on a fresh page, which must fetch nothing, open no dialog, and break neither its script nor its policy. */
async function check(address, options, steps) {
  const page = await browser.newPage(options);
  const faults = [];
  page.on("request", (request) => request.url() === address || faults.push(request.url()));
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  await page.goto(address);
  await steps(page);
  assert.deepEqual(faults, []);
  await page.close();
  passed += 1;
}

const shownIds = (page) => page.locator(".criterion:visible h4 a").allTextContents();
const shownViews = (page) => page.locator(".view:visible h2").allTextContents();

async function searchFor(page, words) {
  await page.keyboard.press("Escape");
  await page.keyboard.type(words);
  return shownIds(page);
}

async function searches(page) {
  assert.deepEqual(await shownIds(page), ALL_IDS);
  await page.keyboard.press("/");
  assert.deepEqual(await searchFor(page, "OUT user"), ["AC-2"]);
  assert.equal(await page.getByRole("status").textContent(), "Showing 1 of 6 criteria");
  assert.deepEqual(await page.locator("nav .count").allTextContents(), ["1", "0", "0"]);
  assert.deepEqual(await searchFor(page, "login/AC-1"), ["AC-1"]);
  assert.deepEqual(await searchFor(page, "run(1)"), ["AC-2"]);
  assert.deepEqual(await searchFor(page, "nowhere"), []);
  assert.deepEqual(await searchFor(page, ""), ALL_IDS);
}

async function filtersByState(page) {
  await page.keyboard.press("/");
  await page.keyboard.press("Tab");
  for (const ids of [["AC-1", "AC-2"], ["AC-5"], ["AC-3"], ["AC-9"], ["AC-4"], ALL_IDS]) {
    await page.keyboard.press("ArrowRight");
    assert.deepEqual(await shownIds(page), ids);
  }
  await page.getByLabel("covered", { exact: true }).check();
  await page.getByRole("searchbox").fill("user out");
  assert.deepEqual(await shownIds(page), ["AC-2"]);
}

async function unfoldsForASearchAndFoldsAgain(page) {
  await page.locator("summary", { hasText: "cart" }).press("Enter");
  assert.deepEqual(await shownIds(page), ALL_IDS.slice(1));
  await page.keyboard.press("/");
  assert.deepEqual(await searchFor(page, "empty"), ["AC-9"]);
  assert.deepEqual(await searchFor(page, ""), ALL_IDS.slice(1));
}

async function followsALinkPastTheFilter(page) {
  await page.getByRole("link", { name: "Test files" }).press("Enter");
  await page.locator("#files").waitFor();
  assert.deepEqual(await shownViews(page), ["Test files"]);
  await page.getByRole("link", { name: "login/AC-2" }).press("Enter");
  await page.locator("#criteria").waitFor();
  assert.equal(await page.locator(":focus").textContent(), "AC-2");

  await page.getByRole("searchbox").fill("empty");
  await page.goto(`${shop}#c2`);
  await page.locator("#c2").waitFor();
  assert.deepEqual(await shownIds(page), ALL_IDS);
}

async function readsWithoutScripts(page) {
  assert.deepEqual(await shownViews(page), ["Criteria", "Findings", "Test files"]);
  assert.deepEqual(await shownIds(page), ALL_IDS);
  assert.ok(await page.getByText("assert run(1) == 1").isVisible());
  assert.ok(await page.locator("#filter").isHidden());
}

async function fitsAPhoneInBothSchemes(page) {
  for (const view of ["criteria", "findings", "files"]) {
    await page.locator(`nav a[href="#${view}"]`).click();
    await page.locator(`#${view}`).waitFor();
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth), view);
  }
  const redOfBackground = () => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]);
  assert.ok((await page.evaluate(redOfBackground)) > 200);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.ok((await page.evaluate(redOfBackground)) < 50);
}

async function keepsMarkupAsText(page) {
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.locator("header q").textContent(), "</script></style><img src=x onerror=alert(1)>");
}

try {
  await check(shop, {}, searches);
  await check(shop, {}, filtersByState);
  await check(shop, {}, unfoldsForASearchAndFoldsAgain);
  await check(shop, {}, followsALinkPastTheFilter);
  await check(shop, { javaScriptEnabled: false }, readsWithoutScripts);
  await check(markup, { viewport: { width: 320, height: 640 } }, fitsAPhoneInBothSchemes);
  await check(markup, {}, keepsMarkupAsText);
  console.log(`${passed} checks passed`);
} finally {
  await browser.close();
}
