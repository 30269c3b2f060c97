// Buttons and forms that run a command. They go straight to the daemon, which checks every one.
//
//   data-command, data-arguments   what to run; a form adds its fields
//   data-with                      for a button inside a form: the one field to send along, as it is typed
//   data-confirm                   a question to ask first; {name} is that field's value
//   data-explain                   ask first, in the words of the view explain_<command>, which takes the same arguments
//   data-done                      a message for afterwards; {result} and {name} come from the result, or else the fields
//   data-then                      where to go afterwards, filled in the same way, or "reload"
//   data-show                      a template in results/ that shows the result in a dialog
//   data-keep                      leave the form as it was filled in
//   data-repeats                   a double click is two clicks; on any other button its second half does nothing
//
// A form's submit button may override any of these.
import { discard, sending } from "./drafts.js";
import { textOf } from "./fields.js";
import { argumentsOf, Refusal, request } from "./forms.js";
import { fill, message, page, rootOf } from "./messages.js";
import { redraw } from "./morph.js";
import { routerOf } from "./routing.js";
import { forgetAll } from "./storage.js";

export function toast(root, text, kind = "") {
  const note = Object.assign(document.createElement("p"), { className: `toast ${kind}`, textContent: text });
  note.onclick = () => note.remove();
  const shelf = root.querySelector("#toasts");
  shelf.replaceChildren(note);
  (root.querySelector("#result-dialog[open]") ?? root).append(shelf);
  setTimeout(() => note.remove(), kind === "bad" ? 15000 : 4000);
}

// How the form's choices read, by their fields' names.
function chosenIn(form) {
  const choices = [...(form?.querySelectorAll("option:checked, [type=radio]:checked") ?? [])];
  return Object.fromEntries(choices.map((choice) => [(choice.closest("select") ?? choice).name, textOf(choice)]));
}

function confirmed(root, question) {
  const dialog = root.querySelector("#confirm");
  dialog.querySelector(".question").textContent = question;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

async function run(element, submitter) {
  if (element.hasAttribute("aria-busy")) return;
  const { command, arguments: fixed = "{}", done, then, show, keep, explain } = { ...element.dataset, ...submitter?.dataset };
  const form = element instanceof HTMLFormElement ? element : null;
  const [root, router] = [rootOf(element), routerOf(element)];
  element.setAttribute("aria-busy", "true");
  try {
    const dropDraft = form && keep === undefined && sending(form);
    const values = { ...JSON.parse(fixed), ...(form && (await argumentsOf(form))) };
    if (element.dataset.with) values[element.dataset.with] = element.form.elements[element.dataset.with].value;
    const shown = { ...values, ...chosenIn(form) };
    const wording = () => submitter?.dataset.confirm ?? element.dataset.confirm ?? "";
    const question = async () =>
      explain === undefined
        ? fill(wording(), (name) => chosenIn(form)[name] ?? values[name])
        : request(root, `explain_${command}`, values);
    const asked = await question();
    if (asked && !(await confirmed(root, asked))) return;
    // The page went on changing behind the question. The answer holds only for what was asked.
    if (asked && !(element.isConnected && (await question()) === asked && (form?.checkValidity() ?? true))) {
      throw new Refusal(message(root, "overtaken"));
    }
    const result = await request(root, command, values);
    const fromResult = (name) => (name === "result" ? result : result?.[name]);
    element.closest("dialog")?.close();
    if (command === "log_out") forgetAll();
    if (dropDraft) {
      dropDraft();
      letGo(form);
    }
    root.querySelector("#toasts .bad")?.remove();
    if (done) toast(root, fill(done, (name) => fromResult(name) ?? shown[name]));
    if (show) router.show({ show, result });
    if (then === "reload" && root === page) location.reload();
    else if (then && then !== "reload") router.go(fill(then, fromResult));
    else router.go(`?${router.route}`, true);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    toast(root, error.message, "bad");
  } finally {
    element.removeAttribute("aria-busy");
  }
}

// The form goes back to showing what is stored.
function letGo(form) {
  for (const list of form.querySelectorAll("[data-edited]")) list.removeAttribute("data-edited");
  form.reset();
  redraw();
  if (form.contains(document.activeElement)) document.activeElement.blur();
}

addEventListener("submit", (event) => {
  if (!event.target.matches("[data-command], [data-filter]")) return;
  event.preventDefault();
  if (event.target.matches("[data-command]")) run(event.target, event.submitter);
});

// The server may answer between the halves of a double click, and the second would then act on a fresh form.
addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("button[data-command], form[data-command] button:not([type=button]), .console dialog button");
    if (event.detail < 2 || !button || "repeats" in button.dataset) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

addEventListener("click", ({ target }) => {
  if (!target.matches("[data-discard]")) return;
  discard(target.form);
  letGo(target.form);
});

addEventListener("click", (event) => {
  const button = event.target.closest("button[data-command]");
  if (button && !(button.form && button.type === "submit") && !button.closest(".gone")) run(button);
});
