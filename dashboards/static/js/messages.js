// What the scripts say to people. The words are in templates/parts/messages.html, in the reader's language.

// The console that is the whole of one of the contest's pages. JupyterLab has none.
export const page = document.querySelector(".mojlib-page #console");

// The console that holds an element. It names the account, and carries the words.
export function rootOf(element) {
  return element.closest(".console[data-login]");
}

export function fill(text, lookUp) {
  return text.replace(/\{(\w+)\}/g, (whole, name) => lookUp(name) ?? whole);
}

export function message(root, name, values = {}) {
  return fill(JSON.parse(root.dataset.messages)[name], (key) => values[key]);
}
