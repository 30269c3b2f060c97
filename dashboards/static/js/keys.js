// An element with data-key is clicked by that key, unless someone is typing or a dialog is open.
// PageUp and PageDown scroll the element with data-paged, unless another pane has the focus.
// Where several widgets have the key, the one that was last clicked or focused takes it.
import { page, rootOf } from "./messages.js";

const TYPING = "textarea, select, input:not([type=radio], [type=checkbox]), [contenteditable]";
const TAKES_ENTER = "a, button, summary, input";
const PAGES = { PageUp: -0.9, PageDown: 0.9 };
const PAUSE_MS = 2000;

let typing = null; // the field that took the last key, and when
let chosenPart = null;

function find(root, selector) {
  return (root.contains(chosenPart) && chosenPart.querySelector(selector)) || root.querySelector(selector);
}

// When a field is taken away in the middle of a sentence, the rest of the sentence is not a row of shortcuts.
function isStray({ target, key, timeStamp }) {
  const stray = Boolean(typing) && !typing.field.isConnected && timeStamp - typing.at < PAUSE_MS;
  if (target.matches(TYPING)) typing = key === "Enter" && !target.matches("textarea") ? null : { field: target, at: timeStamp };
  else typing = stray ? { ...typing, at: timeStamp } : null;
  return stray && !target.matches(TYPING);
}

function turnPage(event, root) {
  const pane = find(root, "[data-paged]");
  if (!pane || pane.scrollHeight <= pane.clientHeight || event.target.matches("textarea, select, [tabindex='0']")) return;
  event.preventDefault();
  pane.scrollBy(0, PAGES[event.key] * pane.clientHeight);
}

function press(event, root) {
  if (event.repeat || event.target.matches(TYPING) || (event.key === "Enter" && event.target.matches(TAKES_ENTER))) return;
  const key = event.key.length === 1 ? event.key.toLowerCase().replace(" ", "Space") : event.key;
  const target = find(root, `[data-key~="${CSS.escape(key)}"]`);
  if (!target) return;
  event.preventDefault();
  target.click();
  if (target.matches("input")) target.focus();
}

addEventListener("pointerdown", () => (typing = null));
for (const type of ["pointerdown", "focusin"]) addEventListener(type, ({ target }) => (chosenPart = target.closest?.(".part") ?? chosenPart));

addEventListener(
  "keydown",
  (event) => {
    const root = rootOf(event.target) ?? page; // in JupyterLab, keys are ours only within a widget
    if (!root) return;
    // A held Enter would run from a vote straight through its confirmation.
    if (event.repeat && event.key === "Enter" && !event.target.matches("textarea")) event.preventDefault();
    if (!event.key || event.ctrlKey || event.metaKey || event.altKey) return;
    if (isStray(event)) return event.preventDefault();
    if (document.querySelector("dialog[open]")) return;
    press(event, root);
    if (event.key in PAGES && !event.defaultPrevented) turnPage(event, root);
  },
  { capture: true },
);
