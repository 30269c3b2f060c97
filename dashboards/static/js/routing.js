// A screen's whole state is a query string, its route. A page keeps that in the address bar. In JupyterLab,
// and outside a page's tabs, each widget keeps its own.
import { defaultOf, put } from "./fields.js";
import { rootOf } from "./messages.js";

export const routers = new WeakMap(); // by the element within which each one applies

// `send` tells whoever draws.
export class Router {
  route = "";
  keepsScroll = false;

  constructor(send) {
    this.send = send;
  }

  // `inPlace` is for a change that is no step of its own, such as a filter.
  go(address, inPlace = false) {
    if (address.startsWith("/")) return this.leave(address);
    this.keepsScroll = inPlace;
    this.remember(address.slice(1), inPlace);
    this.send({ route: this.route });
  }

  remember(route) {
    this.route = route;
  }

  // To another of the contest's pages. JupyterLab has none, but any widget can show their screens.
  leave(address) {
    if (document.documentElement.matches(".mojlib-page")) location.assign(address);
    else if (address.includes("?")) this.go(address.slice(address.indexOf("?")));
  }

  // Filters show what the route says, after Back too. A screen may name a more exact one, with data-address.
  agree(scope) {
    for (const field of scope.querySelectorAll("form[data-filter] [name]")) put(field, defaultOf(field));
    const address = scope.querySelector("[data-address]")?.dataset.address;
    if (address && address !== `?${this.route}`) this.go(address, true);
  }
}

export class AddressBar extends Router {
  constructor(send) {
    super(send);
    this.route = location.search.slice(1);
    addEventListener("popstate", () => this.go(location.search || "?", true));
  }

  remember(route, inPlace) {
    if (route !== location.search.slice(1)) history[inPlace ? "replaceState" : "pushState"](null, "", `?${route}`);
    this.route = location.search.slice(1);
  }
}

export function routerOf(element) {
  return routers.get(element.closest(".tabbed") ?? element.closest(".part") ?? rootOf(element));
}

addEventListener("click", (event) => {
  const root = rootOf(event.target);
  if (!root) return;
  const inRow = !event.target.closest("a, button") && event.target.closest("[data-selects] tr");
  const link = inRow ? inRow.querySelector("a[data-selected-by]") : event.target.closest('a[href^="?"], .embedded a[href^="/contest/"]');
  for (const menu of root.querySelectorAll("details.menu[open]")) menu.open = menu.contains(event.target) && !link;
  if (!link || (root.id && (event.ctrlKey || event.metaKey || event.shiftKey))) return;
  event.preventDefault();
  link.closest("dialog")?.close();
  routerOf(link)?.go(link.getAttribute("href"), "inPlace" in link.dataset);
});

// <form data-filter="page"> puts its fields in the route, and drops the parameters that it names.
addEventListener("input", (event) => {
  const form = event.target.closest("form[data-filter]");
  const router = form && routerOf(form);
  if (!router) return;
  const params = new URLSearchParams(router.route);
  const preset = form.closest(".part")?.dataset.preset?.split(" ") ?? []; // by a notebook, so "any" has to be said
  for (const name of form.dataset.filter.split(" ")) params.delete(name);
  for (const { name, type, checked, value } of form.elements) {
    if (value && (type !== "checkbox" || checked)) params.set(name, value);
    else if (preset.includes(name)) params.set(name, "");
    else params.delete(name);
  }
  router.go(`?${params}`, true);
});
