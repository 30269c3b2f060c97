// Changes a region into new HTML while touching as little as possible, so that scrolling, selection, focus
// and whatever is being typed all survive. Elements are matched by what they stand for, and otherwise in order.
import { holdCursor, restore } from "./drafts.js";

const latest = new Map(); // what each region should show once the pointer lets go
// A long table marks its rows data-lone, if they hold no table. Those that are as they were are not parsed again.
const LONE_ROW = /<tr id="([^"&]+)"[^>]*\sdata-lone>.*?<\/tr>/gs;
const sources = new Map(); // of each region's lone rows, by id
const CONTROLS = new Set(["FORM", "BUTTON", "INPUT", "TEXTAREA", "SELECT", "OPTION"]);
const CHOICES = "option, [type=radio], [type=checkbox]";
let heldRow = null;

export function morph(region, html, moved = false) {
  latest.set(region, html);
  const template = document.createElement("template");
  const before = (!moved && sources.get(region)) || new Map();
  const now = new Map();
  template.innerHTML = html.replace(LONE_ROW, (source, id) => {
    now.set(id, source);
    return before.get(id) === source ? `<tr id="${id}" data-same></tr>` : source;
  });
  sources.set(region, now);
  const returnCursor = holdCursor(region);
  morphChildren(region, template.content, moved);
  for (const row of region.querySelectorAll("tr[data-same]")) row.outerHTML = now.get(row.id); // its table is new
  restore(region);
  returnCursor();
}

function morphChildren(parent, target, moved) {
  const wanted = [...target.childNodes];
  const pointed = !moved && parent.matches("[data-steady]") && parent.querySelector(":scope > tr:hover");
  if (pointed) holdRowsDownTo(pointed, wanted);

  const unused = new Map();
  for (const node of [...parent.childNodes].filter((each) => !isAdded(each)).reverse()) {
    const key = keyOf(node);
    if (unused.has(key)) unused.get(key).push(node);
    else unused.set(key, [node]);
  }
  const nodes = wanted.map((next) => {
    const old = unused.get(keyOf(next))?.pop();
    if (old) morphNode(old, next, moved);
    return old ?? next;
  });
  for (const node of [...unused.values()].flat()) node.remove();

  // To move an element would take the cursor out of it, so the others move round the one that has it.
  const focused = parent.contains(document.activeElement) && nodes.find((node) => node.contains(document.activeElement));
  let place = parent.firstChild;
  for (const node of nodes) {
    while (isAdded(place)) place = place.nextSibling;
    if (node === place || node === focused) place = node.nextSibling;
    else parent.insertBefore(node, place);
  }
}

function isAdded(node) {
  return node instanceof Element && node.hasAttribute("data-added");
}

function idOf(node) {
  return node instanceof Element ? node.getAttribute("id") : null;
}

// A form, button, field or choice is never turned into another one, under someone's hand.
function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  if (!CONTROLS.has(node.nodeName)) return `${node.nodeName} ${idOf(node) ?? ""}`;
  const names = ["id", "name", "data-command", "data-arguments", ...(node.matches(CHOICES) ? ["value"] : [])];
  return JSON.stringify([node.nodeName, ...names.map((name) => node.getAttribute(name))]);
}

function morphNode(old, next, moved) {
  if (old === next || (old.isEqualNode(next) && !(old instanceof HTMLTemplateElement))) return;
  if (!(old instanceof Element)) {
    old.nodeValue = next.nodeValue;
    return;
  }
  if (next.hasAttribute("data-same")) return;
  if (old.matches("[data-edited]")) return;
  const isUsers = (name) => name === "open" || name === "aria-busy";
  for (const name of old.getAttributeNames()) if (!next.hasAttribute(name) && !isUsers(name)) old.removeAttribute(name);
  for (const { name, value } of next.attributes) {
    if (old.getAttribute(name) !== value && !isUsers(name)) old.setAttribute(name, value);
  }
  if (old instanceof HTMLTemplateElement) old.innerHTML = next.innerHTML;
  else if (!old.matches("time[data-until], time[data-since]")) morphChildren(old, next, moved);
}

// The rows down to the one under the pointer keep their places: those that should go only fade, and new ones
// wait below.
function holdRowsDownTo(pointed, wanted) {
  const rows = [...pointed.parentElement.children];
  const held = rows.slice(0, rows.indexOf(pointed) + 1).map((row) => {
    const index = wanted.findIndex((node) => idOf(node) === row.id);
    if (index >= 0) return wanted.splice(index, 1)[0];
    row.classList.add("gone");
    return row;
  });
  wanted.unshift(...held);
  heldRow = pointed;
}

export function clear(region) {
  latest.delete(region);
  sources.delete(region);
  region.replaceChildren();
}

export function redraw() {
  for (const [region, html] of latest) morph(region, html);
  document.dispatchEvent(new CustomEvent("drawn"));
}

addEventListener("pointerout", (event) => {
  if (!heldRow || heldRow.parentElement?.contains(event.relatedTarget)) return;
  heldRow = null;
  requestAnimationFrame(redraw);
});
