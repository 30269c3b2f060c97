// What anywidget loads for each of our widgets. The rest is in js/widgets.js, which a served page has already,
// and which JupyterLab gets from the kernel, once.
export default {
  // One widget's message carries the news of all.
  initialize({ model }) {
    model.on("msg:custom", ({ parts }) => parts && dispatchEvent(new CustomEvent("mojlib-parts", { detail: parts })));
  },

  async render({ model, el }) {
    const ask = asker(model);
    const script = document.querySelector('script[src$="/static/js/widgets.js"]');
    const { mount } = await (script ? import(script.src) : (globalThis.mojlibWidgets ?? install(await assets(ask))));
    return mount(model, el, ask);
  },
};

// A request to the widget's kernel. A refusal rejects it with its sentence.
function asker(model) {
  const waiting = new Map();
  model.on("msg:custom", ({ id, value, refusal }) => {
    const { resolve, reject } = waiting.get(id) ?? {};
    if (waiting.delete(id)) (refusal ? reject : resolve)(refusal ?? value);
  });
  return (request, given = {}) =>
    new Promise((resolve, reject) => {
      const id = String(Math.random());
      waiting.set(id, { resolve, reject });
      model.send({ request, id, arguments: given });
    });
}

// Until JupyterLab has made the widgets' subshell, a request waits behind any cell that runs. So it is repeated.
function assets(ask) {
  let timer;
  return new Promise((resolve, reject) => {
    const attempt = () => ask("assets").then(resolve, reject);
    timer = setInterval(attempt, 2000);
    attempt();
  }).finally(() => clearInterval(timer));
}

function install({ styles, scripts }) {
  if (globalThis.mojlibWidgets) return globalThis.mojlibWidgets;
  document.head.append(Object.assign(document.createElement("style"), { textContent: styles }));
  const addresses = {};
  const addressOf = (name) => {
    const source = () => scripts[name].replace(/from "\.\/([\w.]+)"/g, (whole, other) => `from "${addressOf(other)}"`);
    return (addresses[name] ??= URL.createObjectURL(new Blob([source()], { type: "text/javascript" })));
  };
  const all = Promise.all(Object.keys(scripts).map((name) => import(addressOf(name))));
  return (globalThis.mojlibWidgets = all.then(() => import(addressOf("widgets.js"))));
}
