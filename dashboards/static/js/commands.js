// Buttons and forms that run a command. They go straight to the daemon, which checks every one.
//
//   data-command, data-arguments   what to run; a form adds its fields
//   data-with                      for a button inside a form: the one field to send along, as it is typed
//   data-confirm                   a question to ask first; {name} is that field's value
//   data-done                      a message for afterwards; {result} and {name} come from the result
//   data-then                      where to go afterwards, filled in the same way, or "reload"
//   data-show                      a template in results/ that shows the result in a dialog
//   data-keep                      leave the form as it was filled in
//
// A form's submit button may override any of these.
import { navigate, tell } from "./console.js";
import { argumentsOf, Refusal, request } from "./forms.js";
import { redraw } from "./morph.js";

export function toast(text, kind = "") {
  const note = Object.assign(document.createElement("p"), { className: `toast ${kind}`, textContent: text });
  note.onclick = () => note.remove();
  const shelf = document.getElementById("toasts");
  shelf.replaceChildren(note);
  (document.querySelector("#result-dialog[open]") ?? document.getElementById("console")).append(shelf);
  setTimeout(() => note.remove(), kind === "bad" ? 15000 : 4000);
}

function fill(text, lookUp) {
  return text.replace(/\{(\w+)\}/g, (whole, name) => lookUp(name) ?? whole);
}

function confirmed(question) {
  const dialog = document.getElementById("confirm");
  dialog.querySelector(".question").textContent = question;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

async function run(element, submitter) {
  if (element.hasAttribute("aria-busy")) return;
  const { command, arguments: fixed = "{}", confirm, done, then, show, keep } = { ...element.dataset, ...submitter?.dataset };
  const form = element instanceof HTMLFormElement ? element : null;
  element.setAttribute("aria-busy", "true");
  try {
    const values = { ...JSON.parse(fixed), ...(form && (await argumentsOf(form))) };
    if (element.dataset.with) values[element.dataset.with] = element.form.elements[element.dataset.with].value;
    const shown = (name) => form?.querySelector(`[name="${name}"]:checked`)?.dataset.text ?? values[name];
    if (confirm && !(await confirmed(fill(confirm, shown)))) return;
    const result = await request("POST", `/api/${command}`, JSON.stringify(values));
    const fromResult = (name) => (name === "result" ? result : result?.[name]);
    element.closest("dialog")?.close();
    if (form && keep === undefined) letGo(form);
    if (done) toast(fill(done, fromResult));
    if (show) tell({ show, result });
    if (then === "reload") location.reload();
    else if (then?.startsWith("/")) location.assign(then);
    else navigate(then ? fill(then, fromResult) : location.search, !then);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    toast(error.message, "bad");
  } finally {
    element.removeAttribute("aria-busy");
  }
}

// The form goes back to showing what is stored.
function letGo(form) {
  for (const list of form.querySelectorAll("[data-edited]")) list.removeAttribute("data-edited");
  redraw();
  form.reset();
  if (form.contains(document.activeElement)) document.activeElement.blur();
}

addEventListener("submit", (event) => {
  if (!event.target.matches("[data-command], [data-filter]")) return;
  event.preventDefault();
  if (event.target.matches("[data-command]")) run(event.target, event.submitter);
});

addEventListener("click", (event) => {
  const button = event.target.closest("button[data-command]");
  if (button && !(button.form && button.type === "submit") && !button.closest(".gone")) run(button);
});
