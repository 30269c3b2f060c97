// Commands that a page runs by itself, to record what its reader has seen. Failures are silent.
//
//   data-when-shown   a command to run, with data-arguments, when this element appears
//   data-when-left    the same, when the reader goes on to another screen
import { request } from "./forms.js";
import { rootOf } from "./messages.js";
import { routerOf } from "./routing.js";

let shown = new Set();
let leaving = [];

function tabOf(router) {
  return new URLSearchParams(router?.route ?? location.search).get("tab");
}

function calls(attribute) {
  return [...document.querySelectorAll(`.console [${attribute}]`)].map((each) => {
    const [command, values, router] = [each.getAttribute(attribute), each.dataset.arguments ?? "{}", routerOf(each)];
    return { key: command + values, command, values, root: rootOf(each), router, tab: tabOf(router) };
  });
}

function run({ root, command, values }) {
  request(root, command, JSON.parse(values)).catch(() => {});
}

function notice() {
  const present = calls("data-when-shown");
  present.filter(({ key }) => !shown.has(key)).forEach(run);
  shown = new Set(present.map(({ key }) => key));
  leaving.filter(({ router, tab }) => tab !== tabOf(router)).forEach(run);
  leaving = calls("data-when-left");
}

document.addEventListener("drawn", notice);
notice();
