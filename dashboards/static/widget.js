// The browser's half of the Panel widget: it joins the page to the kernel.
export default {
  async render({ model }) {
    const { join, receive } = await import(document.querySelector('script[src$="/static/js/console.js"]').src);
    document.querySelector("body > #main")?.removeAttribute("id"); // Voilà's empty shell
    model.on("msg:custom", receive);
    join((message) => model.send(message));
  },
};
