// Adds tabs, search and a filter to a page that is complete without them. It builds no markup.

/**
 * A criterion, a finding or a test.
 * @typedef {object} Item
 * @property {HTMLElement} element
 * @property {string[]} states Those of the criteria that it is about.
 * @property {string} [text] What a search looks in. It is read at the first search.
 */

/**
 * An instance, a rule or a test file.
 * @typedef {object} Group
 * @property {HTMLDetailsElement} element
 * @property {Item[]} items
 * @property {boolean} wasOpen Whether it was open before the filter was set.
 */

/**
 * One of the three tabs.
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {HTMLElement} tab
 * @property {Group[]} groups
 * @property {string} status What to say of the filter while this view is shown.
 */

/** With more matches than this, their groups stay folded. */
const MOST_UNFOLDED = 300;

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));

const search = /** @type {HTMLInputElement} */ (all("#search")[0]);
const radios = /** @type {HTMLInputElement[]} */ (all(".states input"));
const [filter, matches] = all("#filter, #matches");
const views = all(".view").map(readView);
let isFiltered = false;

/** @type {(element: HTMLElement) => View} */
function readView(element) {
  const groups = all(".group", element).map((group) => ({
    element: /** @type {HTMLDetailsElement} */ (group),
    items: all(".item", group).map((item) => ({ element: item, states: item.dataset.state?.split(" ") ?? [] })),
    wasOpen: false,
  }));
  return { element, tab: all(`nav a[href="#${element.id}"]`)[0], groups, status: "" };
}

/** @type {(item: Item, group: Group, words: string[]) => boolean} */
function hasWords(item, group, words) {
  if (words.length === 0) {
    return true;
  }
  // A criterion's text starts with its ID, so `cart/AC-2` finds it.
  const text = item.text ?? `${group.element.dataset.name}/${item.element.textContent}`.toLowerCase();
  item.text = text;
  return words.every((word) => text.includes(word));
}

/** @type {(view: View, words: string[], state: string) => void} */
function filterView(view, words, state) {
  let total = 0;
  let shown = 0;
  for (const group of view.groups) {
    const shownBefore = shown;
    for (const item of group.items) {
      const isShown = (state === "" || item.states.includes(state)) && hasWords(item, group, words);
      item.element.toggleAttribute("hidden", !isShown);
      shown += Number(isShown);
    }
    total += group.items.length;
    group.element.hidden = isFiltered && shown === shownBefore;
  }
  for (const group of view.groups) {
    group.element.open = group.wasOpen || (isFiltered && !group.element.hidden && shown <= MOST_UNFOLDED);
  }
  all(".count", view.tab)[0].textContent = String(countForTab(view, shown));
  view.status = isFiltered ? `Showing ${shown} of ${total} ${view.element.dataset.items}` : "";
}

/**
 * The last tab counts files, and not the tests in them.
 * @type {(view: View, shownItems: number) => number}
 */
function countForTab(view, shownItems) {
  return view.element.id === "files" ? view.groups.filter((group) => !group.element.hidden).length : shownItems;
}

function applyFilter() {
  if (!isFiltered) {
    for (const group of views.flatMap((view) => view.groups)) {
      group.wasOpen = group.element.open;
    }
  }
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const state = radios.find((radio) => radio.checked)?.value ?? "";
  isFiltered = words.length > 0 || state !== "";
  for (const view of views) {
    filterView(view, words, state);
  }
  showStatus();
}

function clearFilter() {
  search.value = "";
  radios[0].checked = true;
  applyFilter();
}

function showStatus() {
  matches.textContent = views.find((view) => view.tab.ariaCurrent === "page")?.status ?? "";
}

/** Shows what the address names: a view, or a criterion in its view. */
function followAddress() {
  const target = document.getElementById(location.hash.slice(1));
  const current = views.find((view) => view.element.contains(target)) ?? views[0];
  for (const view of views) {
    view.element.classList.toggle("behind", view !== current);
    view.tab.ariaCurrent = view === current ? "page" : null;
  }
  if (target?.matches(".item")) {
    if (target.hidden) {
      clearFilter();
    }
    target.closest("details")?.setAttribute("open", "");
    target.scrollIntoView();
    all("a", target)[0].focus({ preventScroll: true });
  }
  showStatus();
}

/** @type {(event: KeyboardEvent) => void} */
function onKey(event) {
  if (event.key === "/" && event.target !== search && !event.metaKey && !event.ctrlKey) {
    event.preventDefault();
    search.focus();
    search.select();
  } else if (event.key === "Escape" && !event.isComposing) {
    clearFilter();
  }
}

document.body.classList.add("tabbed");
filter.hidden = false;
filter.addEventListener("input", applyFilter);
document.addEventListener("keydown", onKey);
window.addEventListener("hashchange", followAddress);
followAddress();
