// Whether a console is in touch with the daemon. Its root gets a "lost" event when it is not.
import { setServerTime } from "./clock.js";

const SILENCE_MS = 7000;
const watchdogs = new WeakMap();

export function hear(root, { now, online = true }) {
  setServerTime(now);
  clearTimeout(watchdogs.get(root));
  if (!online) return lose(root);
  watchdogs.set(root, setTimeout(lose, SILENCE_MS, root));
  setOnline(root, true);
}

export function lose(root) {
  setOnline(root, false);
  root.dispatchEvent(new Event("lost"));
}

function setOnline(root, online) {
  root.classList.toggle("online", online);
  root.querySelector("#offline").hidden = online;
}
