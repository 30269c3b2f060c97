// Commands that a page runs by itself, to record what its reader has seen. Failures are silent.
//
//   data-when-shown   a command to run, with data-arguments, when this element appears
//   data-when-left    the same, when the reader goes on to another screen
import { request } from "./forms.js";

let shown = new Set();
let leaving = [];
let tab = currentTab();

function currentTab() {
  return new URLSearchParams(location.search).get("tab");
}

function calls(attribute) {
  const call = (each) => JSON.stringify([each.getAttribute(attribute), each.dataset.arguments]);
  return [...document.querySelectorAll(`[${attribute}]`)].map(call);
}

function run(call) {
  const [command, values] = JSON.parse(call);
  request("POST", `/api/${command}`, values ?? "{}").catch(() => {});
}

function notice() {
  const present = calls("data-when-shown");
  present.filter((call) => !shown.has(call)).forEach(run);
  shown = new Set(present);
  if (tab !== currentTab()) leaving.forEach(run);
  tab = currentTab();
  leaving = calls("data-when-left");
}

document.addEventListener("drawn", notice);
notice();
