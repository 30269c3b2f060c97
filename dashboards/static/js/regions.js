// Elements whose HTML is drawn in Python, by a kernel or by the daemon, and sent as patches.
import { clear, morph } from "./morph.js";

export class Regions {
  route; // of what is drawn
  #received;
  #lines = {}; // of each region as last sent, which the next patch refers to
  #undrawn = new Set(); // the regions whose lines are newer than the page
  #channel = new MessageChannel(); // timers would sleep in a tab that is hidden

  // A slow computer draws only the latest of the messages that wait.
  constructor(elements, whenDrawn, route) {
    this.elements = elements;
    this.route = this.#received = route;
    this.#channel.port2.onmessage = () => {
      if (!this.#undrawn.size && this.route === this.#received) return;
      const [moved, names] = [this.route !== this.#received, [...this.#undrawn]];
      this.route = this.#received;
      this.#undrawn.clear();
      for (const name of names) morph(this.elements[name], this.#lines[name].join("\n"), moved);
      whenDrawn({ moved, names });
      document.dispatchEvent(new CustomEvent("drawn"));
    };
  }

  receive({ route, regions }) {
    for (const [name, patch] of Object.entries(regions)) {
      this.#lines[name] = patch.flatMap((piece) => (Array.isArray(piece) ? this.#lines[name].slice(...piece) : piece.split("\n")));
      this.#undrawn.add(name);
    }
    this.#received = route;
    this.#channel.port1.postMessage(null);
  }

  close() {
    this.#channel.port2.close();
    this.#undrawn.clear();
    this.#received = this.route;
    Object.values(this.elements).forEach(clear);
  }
}
