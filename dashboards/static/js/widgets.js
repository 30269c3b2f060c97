// The browser's half of dashboards/widgets/. A widget's kernel draws for it only while it is in the document.
//
// On a served page all widgets share the page's root, and commands go straight to the daemon. In JupyterLab the
// outermost widget has a root of its own, and commands go through the kernel.
import { toast } from "./commands.js";
import { hear } from "./connection.js";
import { kernels } from "./forms.js";
import { offerWidgets, standIn } from "./handover.js";
import { page, rootOf } from "./messages.js";
import { clear, morph } from "./morph.js";
import { Regions } from "./regions.js";
import { AddressBar, Router, routerOf, routers } from "./routing.js";

const OLD_TAB_MS = 250; // at most this long it stays, so that nothing blank is seen before the next is drawn
const FILLING = ":scope > :is(.review, .side-by-side, .flow, .jury, .checks), .slide :scope > :is(.picture, .empty)";

let hasPageTabs = false;
const shownViews = new Map(); // by id

addEventListener("mojlib-parts", ({ detail }) => {
  for (const message of detail) for (const id of message.views) shownViews.get(id)?.receive(message);
});

function div(className, properties = {}) {
  return Object.assign(document.createElement("div"), { className }, properties);
}

class PartView extends HTMLElement {
  #id = String(Math.random());
  #hasWhole = false; // patches mean nothing without it
  #lastRoute = "";
  regions = null;

  bind(model, ask) {
    Object.assign(this, { model, ask, content: div(model.get("_kind")) });
    this.router = new Router((message) => model.send(message));
  }

  async connectedCallback() {
    this.ownRoot ??= rootOf(this) ? null : await this.makeRoot();
    if (!this.isConnected || this.regions) return;
    this.root = this.ownRoot ?? rootOf(this);
    const host = this.ownRoot?.querySelector("#main") ?? this;
    host.append(this.content);
    this.content.ariaBusy = "true";
    this.#hasWhole = false;
    this.regions = new Regions(this.prepare(), (how) => this.drawn(how));
    this.router.show = (shown) => this.showResult(shown);
    routers.set(this.content, this.router);
    if (this.ownRoot) routers.set(this.ownRoot, this.router);
    const route = this.router instanceof AddressBar ? this.router.route : undefined;
    shownViews.set(this.#id, this);
    this.model.send({ shown: this.#id, page: page?.dataset.page ?? "", route });
  }

  disconnectedCallback() {
    if (!this.regions || this.isConnected) return;
    this.regions.close();
    this.regions = null;
    shownViews.delete(this.#id);
    if (this.model.widget_manager) this.model.send({ hidden: this.#id });
  }

  async makeRoot() {
    this.innerHTML = await this.ask("frame");
    kernels.set(this.firstElementChild, this.ask);
    return this.firstElementChild;
  }

  // The elements of its regions.
  prepare() {
    return { main: this.content };
  }

  receive(message) {
    if (message.now) hear(this.root, message);
    this.#hasWhole ||= message.whole;
    if (message.regions && this.#hasWhole) this.regions.receive(message);
  }

  drawn() {
    const { content, regions, router } = this;
    content.ariaBusy = null;
    content.dataset.preset = (this.model.get("_preset") ?? []).join(" ");
    content.classList.toggle("fills", Boolean(content.querySelector(FILLING)));
    page?.querySelector("#main > .loading")?.remove();
    if (document.activeElement === document.body && this.root.matches(".embedded:hover")) this.root.focus({ preventScroll: true });
    // Unless it has been asked for another since, the route is the kernel's, where Python may have changed it.
    if (!(router instanceof AddressBar) && router.route === this.#lastRoute) router.route = regions.route;
    this.#lastRoute = regions.route;
    if (regions.route === routerOf(content).route) routerOf(content).agree(content);
    this.dispatchEvent(new Event("part-drawn", { bubbles: true }));
  }

  async showResult(shown) {
    morph(this.root.querySelector("#result"), await this.ask("result", shown));
    this.root.querySelector("#result-dialog").showModal();
    document.dispatchEvent(new CustomEvent("drawn"));
  }
}

class TabsView extends PartView {
  #bodies = new Map(); // by model: each tab's view is made when it is first opened
  #open = null;
  #leaving = [];

  bind(model, ask) {
    super.bind(model, ask);
    this.frame = this.content.appendChild(div("part"));
    this.addEventListener("part-drawn", ({ target }) => this.settle(target));
    model.on("change:_body", () => this.regions && this.openTab());
    model.on("msg:custom", ({ address }) => this.regions && address && this.router.remember(address, false));
  }

  // The first on a page takes the page's header and address bar.
  prepare() {
    if (page && !hasPageTabs) {
      hasPageTabs = true;
      routers.set(page, (this.router = Object.assign(routers.get(page) ?? new AddressBar(), { send: this.router.send })));
    }
    const isOutermost = this.ownRoot || routers.get(page) === this.router;
    this.header ??= isOutermost ? this.root.querySelector("#header") : this.insertBefore(div("", { id: "header" }), this.content);
    if (isOutermost && this.content.matches(".wall")) this.root.classList.add("page-wall");
    if (this.model.get("_body").model) this.openTab();
    return { header: this.header, main: this.frame };
  }

  async openTab() {
    const id = this.model.get("_body").model;
    const manager = this.model.widget_manager;
    if (!this.#bodies.has(id)) this.#bodies.set(id, manager.get_model(id).then((body) => manager.create_view(body)));
    const { luminoWidget: body } = await this.#bodies.get(id);
    if (id !== this.model.get("_body").model || body === this.#open || !this.isConnected) return;
    this.dropOldTab();
    if (this.#open) this.#leaving.push(this.#open);
    this.#open = body;
    body.constructor.attach(body, this.content);
    if (this.model.get("_body").parts) setTimeout(() => this.dropOldTab(), OLD_TAB_MS);
    else this.settle(body.node);
  }

  dropOldTab() {
    for (const body of this.#leaving.splice(0)) body.constructor.detach(body);
  }

  // data-route says that all of the tab shows that route.
  settle(drawn) {
    if (this.#open?.node.contains(drawn)) this.dropOldTab();
    const views = [this, ...(this.#open?.node.querySelectorAll("mojlib-part, mojlib-tabs") ?? [])];
    const { route, keepsScroll } = this.router;
    const current = views.filter((view) => view.regions?.route === route);
    if (!current.includes(this) || current.length <= this.model.get("_body").parts || this.root.dataset.route === route) return;
    this.root.dataset.route = route;
    if (standIn?.isConnected) {
      clear(standIn);
      standIn.remove();
    }
    if (!keepsScroll) this.root.querySelector("#main").scrollTo(0, 0);
  }
}

customElements.define("mojlib-part", PartView);
customElements.define("mojlib-tabs", TabsView);

export async function mount(model, el, ask) {
  if (page) document.querySelector("body > #main")?.removeAttribute("id"); // Voilà's empty shell
  if (standIn) await offerWidgets();
  const isTabs = model.get("_kind").includes("tabbed");
  const view = document.createElement(isTabs ? "mojlib-tabs" : "mojlib-part");
  view.bind(model, ask);
  el.classList.add("mojlib-widget", isTabs ? "holds-tabs" : "holds-part");
  el.append(view);
  return () => view.remove();
}

// In JupyterLab a download, too, comes through the kernel.
addEventListener("click", async (event) => {
  const link = event.target.closest('.console.embedded a[href^="/api/"]');
  if (!link) return;
  event.preventDefault();
  const [root, { pathname, searchParams }] = [rootOf(link), new URL(link.href)];
  try {
    const file = await kernels.get(root)("download", { name: pathname.slice("/api/".length), arguments: Object.fromEntries(searchParams) });
    Object.assign(document.createElement("a"), { href: `data:application/octet-stream;base64,${file.data}`, download: file.name }).click();
  } catch (refusal) {
    toast(root, refusal, "bad");
  }
});
