// Conveniences on top of pages that work without them. No key here submits anything.

const COPIED_FOR_MS = 1500;
const POLL_EVERY_MS = 1000;
const TYPING_PAUSE_MS = 400;

/** @type {Record<string, Intl.DateTimeFormatOptions>} */
const TIME_FORMATS = {
  day: { month: "long", day: "numeric" },
  minute: { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" },
  second: { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" },
};

let edited = false;
let latestRefresh = 0;

/** @type {Record<string, () => void>} */
const SHORTCUTS = {
  j: () => step(1),
  k: () => step(-1),
  "/": () => find("#search")?.focus(),
  "?": showShortcuts,
};

/**
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function all(selector) {
  return [...document.querySelectorAll(selector)].filter((element) => element instanceof HTMLElement);
}

/**
 * @param {string} selector
 * @returns {HTMLElement | undefined}
 */
function find(selector) {
  return all(selector)[0];
}

/**
 * Moves to the next or previous item of a list or, on a page without one, follows the link to a neighbour.
 * @param {1 | -1} direction
 */
function step(direction) {
  const items = all("[data-item]");
  if (items.length === 0) {
    if (!fillingIn()) find(direction > 0 ? "a[data-next]" : "a[data-previous]")?.click();
    return;
  }
  const at = items.findIndex((item) => (item.closest("tr, li") ?? item).contains(document.activeElement));
  items[Math.min(Math.max(at + direction, 0), items.length - 1)].focus();
}

/** Says whether leaving the page would abandon a form. */
function fillingIn() {
  return edited || Boolean(document.activeElement?.closest("main form"));
}

function showShortcuts() {
  const dialog = find("#shortcuts");
  if (dialog instanceof HTMLDialogElement) dialog.showModal();
}

/** @param {EventTarget | null} target */
function takesText(target) {
  return target instanceof Element && target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.key === "Escape") all("details.menu[open]").forEach((menu) => menu.removeAttribute("open"));
  if (event.ctrlKey || event.metaKey || event.altKey || takesText(event.target)) return;
  if (!Object.hasOwn(SHORTCUTS, event.key)) return;
  event.preventDefault();
  SHORTCUTS[event.key]();
}

/** @param {HTMLElement} time */
function showInReadersZone(time) {
  const date = new Date(time.getAttribute("datetime") ?? "");
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  time.textContent = date.toLocaleString("en", { ...TIME_FORMATS[time.dataset.local ?? ""], year });
}

/** @param {HTMLElement} button */
async function copy(button) {
  await navigator.clipboard.writeText(button.dataset.copy || button.previousElementSibling?.textContent || "");
  const announcer = find("#announcer");
  announcer?.replaceChildren("Copied");
  button.classList.add("copied");
  setTimeout(() => {
    announcer?.replaceChildren();
    button.classList.remove("copied");
  }, COPIED_FOR_MS);
}

/** @param {HTMLElement} master a checkbox that ticks all those with the name in its data-ticks */
function tickAll(master) {
  if (!(master instanceof HTMLInputElement)) return;
  for (const box of all(`input[name="${master.dataset.ticks}"]`)) {
    if (box instanceof HTMLInputElement) box.checked = master.checked;
  }
}

/**
 * Brings the parts marked data-live up to date from an address. A part whose data-live has a value
 * is replaced only when that changes, so that its buttons keep the focus.
 * @param {string | URL} address
 */
async function refresh(address) {
  const turn = ++latestRefresh;
  const response = await fetch(address);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok || turn !== latestRefresh) return;
  for (const part of all("[data-live]")) {
    const next = fresh.getElementById(part.id);
    if (!next || (part.dataset.live && part.dataset.live === next.dataset.live)) continue;
    const open = [...part.querySelectorAll("details[open]")].map((fold) => fold.getAttribute("data-fold"));
    next.querySelectorAll("details").forEach((fold) => (fold.open = open.includes(fold.getAttribute("data-fold"))));
    next.querySelectorAll("time").forEach((time) => time.dataset.local && showInReadersZone(time));
    if (!next.isEqualNode(part)) part.replaceWith(next);
  }
}

/** A page that is slow to make is asked for less often. */
async function poll() {
  const address = find("[data-live-from]")?.dataset.liveFrom ?? location.href;
  let took = 0;
  while (find("[data-poll]")) {
    await new Promise((resolve) => setTimeout(resolve, Math.max(POLL_EVERY_MS, 3 * took)));
    const began = performance.now();
    if (!document.hidden) await refresh(address).catch(() => {}); // The next round tries again.
    took = performance.now() - began;
  }
}

/** @param {HTMLElement} form one whose data-recount is the address of its preview */
function recount(form) {
  const address = new URL(form.dataset.recount ?? "", location.href);
  for (const box of form.querySelectorAll("input:checked")) {
    if (box instanceof HTMLInputElement) address.searchParams.append(box.name, box.value);
  }
  refresh(address).catch(() => {}); // The server refuses a form whose count is out of date.
}

document.addEventListener("keydown", onKey);
/** @param {HTMLElement} form one whose own action only previews, in the part with the id "preview" */
function previewWhileTyping(form) {
  if (!(form instanceof HTMLFormElement)) return;
  let pause = 0;
  const preview = async () => {
    const turn = ++latestRefresh;
    const body = new URLSearchParams();
    new FormData(form).forEach((value, name) => name !== "once" && body.append(name, String(value)));
    const response = await fetch(form.action, { method: "POST", body });
    const next = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("preview");
    const shown = find("#preview");
    if (next && turn === latestRefresh && !next.isEqualNode(shown ?? null)) shown?.replaceWith(next);
  };
  form.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(() => preview().catch(() => {}), TYPING_PAUSE_MS); // The form's own button still previews.
  });
}

/** @param {HTMLElement} editor one with a margin and a textarea, whose data-mistake is the line to show first */
function numberLines(editor) {
  const margin = editor.querySelector(".line-numbers");
  const area = editor.querySelector("textarea");
  if (!margin || !area) return;
  const follow = () => (margin.scrollTop = area.scrollTop);
  const draw = () => {
    const lines = area.value.split("\n").length;
    margin.replaceChildren();
    for (let line = 1; line <= lines; line++) margin.appendChild(document.createElement("span")).append(String(line));
    follow();
  };
  area.addEventListener("input", draw);
  area.addEventListener("scroll", follow);
  draw();
  const mistake = margin.children[Number(editor.dataset.mistake) - 1];
  if (!(mistake instanceof HTMLElement)) return;
  mistake.classList.add("danger");
  area.scrollTop = mistake.offsetTop - area.clientHeight / 2;
}

all("[data-preview]").forEach(previewWhileTyping);
find("main")?.addEventListener("input", () => (edited = true));
all("[data-recount] input[type=checkbox]").forEach((box) => box.addEventListener("change", () => all("[data-recount]").forEach(recount)));
poll();
all("time[data-local]").forEach(showInReadersZone);
all("[data-needs-script]").forEach((element) => (element.hidden = false));
all(".numbered").forEach(numberLines);
all("[data-ticks]").forEach((master) => master.addEventListener("change", () => tickAll(master)));
find("[data-shortcuts]")?.addEventListener("click", showShortcuts);

// Browsers offer the clipboard only over HTTPS and on localhost.
if (window.isSecureContext) {
  for (const button of all("[data-copy]")) {
    button.hidden = false;
    button.addEventListener("click", () => copy(button));
  }
}
