// Lists what does not fit on the page, with its menus and folds open.
// Text may be cut short only where a title gives the rest. A part may scroll sideways, but no button may need that,
// and on a laptop no table but the board.
() => {
  const SLACK = 1.5;
  const CONTROLS = "button, .button, input, select, textarea, img, svg, math";
  const FRAMES = ".card, .figure, .test, .note, button, .button, td, th";
  const scrolls = (overflow) => overflow === "auto" || overflow === "scroll";
  const outside = (box, frame, from, to) => box[from] < frame[from] - SLACK || box[to] > frame[to] + SLACK;
  const tag = (element) => [element.localName, ...element.classList].join(".");
  const nameOf = (node) => `${tag(node.parentElement)} “${(node.textContent.trim() || node.name || "").slice(0, 30)}”`;

  function mayScroll(part, node) {
    if (part.id === "main" || node.matches?.("button, .button")) return false;
    return innerWidth < 1366 || !part.querySelector(":scope > .table:not(.board)");
  }

  function coversItsRow(cell, style) {
    const card = cell.closest(".card");
    return style.position === "sticky" && card?.scrollWidth > card?.clientWidth && cell.offsetWidth > card.clientWidth / 2;
  }

  function faultsOfPage() {
    const faults = [];
    const layers = new Map(); // only what scrolls or floats together can overlap by mistake

    function place(node, box, { frames, layer }) {
      if (box.width < 1) return;
      if (!layers.has(layer)) layers.set(layer, []);
      layers.get(layer).push({ node, box });
      for (const { element, rect, style } of frames) {
        const [wide, tall] = [outside(box, rect, "left", "right"), outside(box, rect, "top", "bottom")];
        if (scrolls(style.overflowX) && mayScroll(element, node)) return;
        if (style.textOverflow === "ellipsis" && element.closest("[title]")?.title.includes(node.textContent.trim())) return;
        if (wide || (tall && !scrolls(style.overflowY))) return faults.push(`${nameOf(node)} is outside ${tag(element)}`);
        if (scrolls(style.overflowY)) box = { left: box.left, right: box.right, top: rect.top, bottom: rect.top };
      }
    }

    function visitText(node, within) {
      const range = new Range();
      range.selectNode(node);
      const lines = [...range.getClientRects()];
      if (lines.length > 3 && lines.every((line) => line.width < 3 * line.height)) faults.push(`${nameOf(node)} is squeezed`);
      for (const { x, y, width, height } of lines) place(node, new DOMRect(x, y + height / 5, width, height * 0.6), within);
    }

    function visit(element, { frames, layer }) {
      const style = getComputedStyle(element);
      if (style.display === "none" || style.contentVisibility === "auto") return; // a long board's later rows
      const rect = element.getBoundingClientRect();
      if (element.matches("td.action") && coversItsRow(element, style)) faults.push(`${nameOf(element)} covers its row`);
      if (style.position === "fixed") frames = frames.slice(-1);
      if (["fixed", "absolute", "sticky"].includes(style.position)) layer = element;
      const [isControl, clips] = [element.matches(CONTROLS), style.overflow !== "visible"];
      if (isControl || clips || element.matches(".card")) place(element, rect, { frames, layer });
      if (isControl && !element.matches("button, .button")) return;
      if (clips || element.matches(FRAMES)) [frames, layer] = [[{ element, rect, style }, ...frames], clips ? element : layer];
      for (const child of element.childNodes) {
        if (child.nodeType === Node.ELEMENT_NODE) visit(child, { frames, layer });
        else if (child.nodeType === Node.TEXT_NODE && child.data.trim()) visitText(child, { frames, layer });
      }
    }

    const screen = { element: document.body, rect: new DOMRect(0, 0, innerWidth, innerHeight), style: {} };
    visit(document.querySelector(".console"), { frames: [screen], layer: document.body });
    for (const placed of layers.values()) {
      placed.sort((one, other) => one.box.top - other.box.top);
      placed.forEach(({ node, box }, index) => {
        for (let next = index + 1; placed[next]?.box.top < box.bottom - SLACK; next++) {
          const other = placed[next];
          const shared = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
          if (shared > SLACK && !node.contains(other.node) && !other.node.contains(node)) {
            faults.push(`${nameOf(node)} overlaps ${nameOf(other.node)}`);
          }
        }
      });
    }
    return faults;
  }

  for (const row of document.querySelectorAll(".long tbody tr:nth-child(-n + 12)")) row.style.contentVisibility = "visible";
  for (const folded of document.querySelectorAll("details")) folded.open = true;
  return { width: innerWidth, faults: [...new Set(faultsOfPage())] };
};
