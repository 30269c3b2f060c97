// Keeps the page's regions current. Screens are drawn in Python, by a kernel or by the daemon.
import { url } from "./addresses.js";
import { setServerTime } from "./clock.js";
import { keep, restore } from "./drafts.js";
import { defaultOf, put } from "./fields.js";
import { morph } from "./morph.js";
import { openFor } from "./storage.js";

const SILENCE_MS = 7000;
const FIRST_LOAD_MS = 30000;

const root = document.getElementById("console");
const plain = "plain" in root.dataset;
const lines = {}; // of each region as last sent, which the next patch refers to
const undrawn = new Set(); // the regions whose lines are newer than the page
let send = null;
let shownRoute = currentRoute();
let receivedRoute = shownRoute;
let keepScroll = false;
let watchdog = setTimeout(lose, FIRST_LOAD_MS);
let recovering = false;

function currentRoute() {
  return location.search.slice(1);
}

export function tell(message) {
  send?.(message);
}

export function join(sender) {
  send = sender;
  tell({ route: currentRoute() });
}

export function receive({ now, route, regions = {}, lost }) {
  if (lost) return lose();
  clearTimeout(watchdog);
  watchdog = setTimeout(lose, SILENCE_MS);
  setOnline(true);
  if (now) setServerTime(now);
  for (const [name, patch] of Object.entries(regions)) {
    lines[name] = patch.flatMap((piece) => (Array.isArray(piece) ? lines[name].slice(...piece) : piece.split("\n")));
    undrawn.add(name);
  }
  if (route === undefined) return;
  receivedRoute = route;
  drawing.port1.postMessage(null);
}

// A slow computer draws only the latest of the messages that wait. Timers would sleep in a tab that is hidden.
const drawing = new MessageChannel();
drawing.port2.onmessage = () => {
  if (!undrawn.size) return;
  const moved = receivedRoute !== shownRoute;
  shownRoute = root.dataset.route = receivedRoute;
  for (const name of undrawn) morph(document.getElementById(name), lines[name].join("\n"), moved);
  if (moved && !keepScroll) document.getElementById("main").scrollTo(0, 0);
  if (undrawn.has("result")) document.getElementById("result-dialog").showModal();
  undrawn.clear();
  if (shownRoute === currentRoute()) agreeWithRoute();
  document.dispatchEvent(new CustomEvent("drawn"));
};

// Filters show what the address says, after Back too. A screen may name a more exact address, with data-address.
function agreeWithRoute() {
  for (const field of root.querySelectorAll("form[data-filter] [name]")) put(field, defaultOf(field));
  const address = root.querySelector("[data-address]")?.dataset.address;
  if (address) navigate(address, true);
}

// `inPlace` is for a change that is no step of its own, such as a filter.
export function navigate(query, inPlace = false) {
  keepScroll = inPlace;
  if (query !== location.search) history[inPlace ? "replaceState" : "pushState"](null, "", query);
  tell({ route: currentRoute() });
}

function setOnline(online) {
  root.classList.toggle("online", online);
  document.getElementById("offline").hidden = online;
}

// A plain page opens a new socket. A panel needs a new kernel, so it reloads.
async function lose() {
  setOnline(false);
  if (recovering) return;
  recovering = true;
  let answer = null;
  while (!answer?.ok) {
    await new Promise((resolve) => setTimeout(resolve, 700 + 600 * Math.random()));
    answer = await fetch(url("/api/overview"), { signal: AbortSignal.timeout(5000) }).catch(() => null);
  }
  const { login } = await answer.json();
  recovering = false;
  if (login !== root.dataset.login) location.reload();
  else if (root.classList.contains("online")) return;
  else if (plain) openSocket();
  else location.reload();
}

let socket = null;

function openSocket() {
  if (socket) {
    socket.onclose = null;
    socket.close();
  }
  socket = new WebSocket(url(`/live/${root.dataset.page}`).replace("http", "ws"));
  socket.onopen = () => join((message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message)));
  socket.onmessage = (event) => receive(JSON.parse(event.data));
  socket.onclose = lose;
}

addEventListener("popstate", () => tell({ route: currentRoute() }));
addEventListener("pageshow", (event) => event.persisted && location.reload());

root.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="?"]');
  for (const menu of root.querySelectorAll("details.menu[open]")) menu.open = menu.contains(event.target) && !link;
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  link.closest("dialog")?.close();
  navigate(link.getAttribute("href"), "inPlace" in link.dataset);
});

// <form data-filter="page"> puts its fields in the query string, and drops the parameters that it names.
root.addEventListener("input", (event) => {
  const form = event.target.closest("form[data-filter]");
  if (!form) return;
  const params = new URLSearchParams(location.search);
  for (const name of form.dataset.filter.split(" ")) params.delete(name);
  for (const { name, type, checked, value } of form.elements) {
    if (value && (type !== "checkbox" || checked)) params.set(name, value);
    else params.delete(name);
  }
  navigate(`?${params}`, true);
});

if (root.dataset.login) openFor(root.dataset.login);
const early = root.querySelector("form[data-command] :is(input, textarea):focus"); // typed in before this was loaded
if (early && early.value !== early.defaultValue) keep(early);
restore(root);
setServerTime(Number(root.dataset.now));
if (plain) openSocket();
