// One of the contest's own pages. A plain one is kept current over a socket, and a panel by its widgets, once they are there.
import { url } from "./addresses.js";
import { setServerTime } from "./clock.js";
import { hear, lose } from "./connection.js";
import { keep, restore } from "./drafts.js";
import { handedOver, leaveScreen, standIn } from "./handover.js";
import { page } from "./messages.js";
import { Regions } from "./regions.js";
import { AddressBar, routers } from "./routing.js";
import { openFor } from "./storage.js";

const GIVE_UP_LOADING_MS = 180_000;

const plain = "plain" in page.dataset;
let socket = null;
let recovering = false;

export function navigate(address) {
  routers.get(page).go(address);
}

function closeSocket() {
  if (socket) Object.assign(socket, { onclose: null, onmessage: null }).close();
  socket = null;
}

function followSocket(main) {
  const send = (message) => {
    if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
    if (message.route !== undefined && message.route !== regions.route && !router.keepsScroll) leaveScreen();
  };
  const router = Object.assign(new AddressBar(send), { show: send });
  const elements = { header: page.querySelector("#header"), main, result: page.querySelector("#result") };
  const whenDrawn = ({ moved, names }) => {
    if (!socket) return;
    page.dataset.route = regions.route;
    if (moved && !router.keepsScroll) page.querySelector("#main").scrollTo(0, 0);
    if (names.includes("result")) page.querySelector("#result-dialog").showModal();
    if (regions.route === router.route) router.agree(page);
  };
  const regions = new Regions(elements, whenDrawn, router.route);
  routers.set(page, router).set(main, router);

  return function open() {
    closeSocket();
    socket = new WebSocket(url(`/live/${page.dataset.page}`).replace("http", "ws"));
    socket.onopen = () => send({ route: router.route });
    socket.onclose = () => lose(page);
    socket.onmessage = (event) => {
      const message = JSON.parse(event.data);
      hear(page, message);
      if (message.regions) regions.receive(message);
    };
  };
}

// A plain page opens a new socket. A panel needs a new kernel, so it reloads.
const reconnect = plain ? followSocket(page.querySelector("#main")) : () => location.reload();

// On a busy machine a panel that is loading may be silent for long, and a reload would only start it over.
async function isLoading() {
  if (plain || "route" in page.dataset || performance.now() > GIVE_UP_LOADING_MS) return false;
  const { kernelId } = JSON.parse(document.getElementById("jupyter-config-data").textContent);
  return (await fetch(url(`/panel/api/kernels/${kernelId}`)).catch(() => null))?.ok;
}

page.addEventListener("lost", async () => {
  if (recovering) return;
  recovering = true;
  let answer = null;
  while (!answer?.ok || (await isLoading())) {
    await new Promise((resolve) => setTimeout(resolve, 700 + 600 * Math.random()));
    answer = await fetch(url("/api/overview"), { signal: AbortSignal.timeout(5000) }).catch(() => null);
  }
  const { login } = await answer.json();
  recovering = false;
  if (login !== page.dataset.login) location.reload();
  else if (!page.classList.contains("online")) reconnect();
});

addEventListener("pageshow", (event) => event.persisted && location.reload());
setTimeout(() => page.querySelector("#main .loading")?.checkVisibility() && lose(page), GIVE_UP_LOADING_MS);

if (page.dataset.login) openFor(page.dataset.login);
const early = page.querySelector("form[data-command] :is(input, textarea):focus"); // typed in before this was loaded
if (early && early.value !== early.defaultValue) keep(early);
restore(page);
setServerTime(Number(page.dataset.now));
if (plain) reconnect();
if (standIn) followSocket(standIn)();
handedOver.then(() => {
  closeSocket();
  delete page.dataset.route;
});
