// What the tests ask of a page.
/* exported wayTo, optionIndex, overflows, violations */
/* global axe */

/** @param {Element} control */
function nameOf(control) {
  const label = control.matches("input, select, textarea") ? control.closest("label") : null;
  const text = control.getAttribute("aria-label") ?? (label?.querySelector("span") ?? label ?? control).textContent;
  return (text ?? "").replace(/\s+/g, " ").trim();
}

/**
 * Says which key leads from the focus towards the control of a name.
 * @param {string} name
 * @returns {"missing" | "here" | "arrow" | "back" | "forward"}
 */
function wayTo(name) {
  const controls = [...document.querySelectorAll("a[href], button, input, select, textarea, summary")].filter((c) => c.checkVisibility());
  const target = controls.find((c) => nameOf(c) === name) ?? controls.find((c) => nameOf(c).includes(name));
  const focus = document.activeElement ?? document.body;
  if (!target) return "missing";
  if (target === focus) return "here";
  if (target.matches("[type=radio]") && target.getAttribute("name") === focus.getAttribute("name")) return "arrow";
  return focus.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING ? "forward" : "back";
}

/** @param {string} text */
function optionIndex(text) {
  return [...(document.activeElement?.querySelectorAll("option") ?? [])].findIndex((option) => option.text.includes(text));
}

/**
 * @template T
 * @param {() => T | Promise<T>} look
 */
async function withFoldsOpen(look) {
  const closed = [...document.querySelectorAll("main details:not([open])")];
  closed.forEach((fold) => fold.setAttribute("open", ""));
  const seen = await look();
  closed.forEach((fold) => fold.removeAttribute("open"));
  return seen;
}

function overflows() {
  return withFoldsOpen(() => {
    const { scrollWidth, clientWidth } = document.documentElement;
    if (scrollWidth <= clientWidth) return [];
    const spilling = [...document.querySelectorAll("body *")].filter((e) => e.scrollWidth > e.clientWidth + 1 && getComputedStyle(e).overflowX === "visible");
    return [`the page is ${scrollWidth} pixels wide, from ${spilling.at(-1)?.outerHTML.slice(0, 200)}`];
  });
}

async function violations() {
  // The dark page differs only in its colours.
  const runOnly = matchMedia("(prefers-color-scheme: dark)").matches ? ["color-contrast", "link-in-text-block"] : undefined;
  /** @type {import("axe-core").AxeResults} */
  // @ts-expect-error The test loads axe-core first.
  const results = await withFoldsOpen(() => axe.run({ ...(runOnly && { runOnly }), preload: false, selectors: false, resultTypes: ["violations"] }));
  return results.violations
    .filter((violation) => violation.impact === "serious" || violation.impact === "critical")
    .map(({ id, nodes }) => `${id}, ${nodes.length} times, first at ${nodes[0].html.slice(0, 200)}: ${nodes[0].failureSummary}`);
}
