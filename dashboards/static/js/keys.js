// An element with data-key is clicked by that key, unless someone is typing or a dialog is open.
const TYPING = "textarea, select, input:not([type=radio], [type=checkbox])";

addEventListener(
  "keydown",
  (event) => {
    // A held Enter would run from a vote straight through its confirmation.
    if (event.repeat && event.key === "Enter" && !event.target.matches("textarea")) event.preventDefault();
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches(TYPING) || document.querySelector("dialog[open]")) return;
    const key = event.key.length === 1 ? event.key.toLowerCase().replace(" ", "Space") : event.key;
    const target = document.querySelector(`[data-key~="${CSS.escape(key)}"]`);
    if (!target) return;
    event.preventDefault();
    target.click();
    if (target.matches("input")) target.focus();
  },
  { capture: true },
);
