// Changes a region into new HTML while touching as little as possible, so that scrolling, selection, focus
// and whatever is being typed all survive. Elements are matched by id, and otherwise in order.

const latest = new Map(); // what each region should show once the pointer lets go
// A long table marks its rows data-lone, if they hold no table. Those that are as they were are not parsed again.
const LONE_ROW = /<tr id="([^"&]+)" data-lone>.*?<\/tr>/gs;
const sources = new Map(); // of each region's lone rows, by id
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
  morphChildren(region, template.content, moved);
  for (const row of region.querySelectorAll("tr[data-same]")) row.outerHTML = now.get(row.id); // its table is new
}

function morphChildren(parent, target, moved) {
  const wanted = [...target.childNodes];
  const pointed = !moved && parent.matches("[data-steady]") && parent.querySelector(":scope > tr:hover");
  if (pointed) holdRowsDownTo(pointed, wanted);

  const byId = new Map();
  const unnamed = new Map();
  for (const node of [...parent.childNodes].reverse()) {
    if (idOf(node)) byId.set(idOf(node), node);
    else if (unnamed.has(node.nodeName)) unnamed.get(node.nodeName).push(node);
    else unnamed.set(node.nodeName, [node]);
  }
  const nodes = wanted.map((next) => {
    const old = idOf(next) ? byId.get(idOf(next)) : unnamed.get(next.nodeName)?.pop();
    if (old?.nodeName !== next.nodeName) return next;
    morphNode(old, next, moved);
    return old;
  });

  const kept = new Set(nodes);
  for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove();
  let place = parent.firstChild;
  for (const node of nodes) {
    if (node === place) place = place.nextSibling;
    else parent.insertBefore(node, place);
  }
}

function idOf(node) {
  return node instanceof Element ? node.getAttribute("id") : null;
}

function morphNode(old, next, moved) {
  if (old === next || (old.isEqualNode(next) && !(old instanceof HTMLTemplateElement))) return;
  if (!(old instanceof Element)) {
    old.nodeValue = next.nodeValue;
    return;
  }
  if (next.hasAttribute("data-same")) return;
  if (old.matches("[data-edited]") && !moved) return;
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

export function redraw() {
  for (const [region, html] of latest) morph(region, html);
  document.dispatchEvent(new CustomEvent("drawn"));
}

addEventListener("pointerout", (event) => {
  if (!heldRow || heldRow.parentElement?.contains(event.relatedTarget)) return;
  heldRow = null;
  requestAnimationFrame(redraw);
});
