// What a person typed or chose in a command's form is a draft, until it is sent or discarded. After every drawing,
// each field shows its draft if it has one, and otherwise what the server drew. Passwords are never kept.
//
// A draft belongs to an account and to a form's identity: its command and fixed arguments, wherever it is drawn.
//
//   data-draft    on a form: an identity to use instead
//   data-sticky   on a field: it stays as it is after sending
//   data-preset   on a select: a choice that a link has just made, which replaces the draft's
//   data-recall   on a select: while the field named here is filled in, it offers what was last sent with that field
import { choicesOf, defaultOf, isChoice, put, putFiles, stateOf, textOf } from "./fields.js";
import { message, rootOf } from "./messages.js";
import { load, save } from "./storage.js";

const FORMS = "form[data-command]";
const UNKEPT = "button, [type=hidden], [type=password], [name*=password], [name*=secret], [name*=token]";
const RECALLED = "recalled";

const chosenFiles = new Map(); // no page may store a file, so these last until it is reloaded
const presets = new WeakMap(); // the one that each select has taken
const cameBack = new WeakMap(); // of each form that has been seen: whether it appeared with a draft in it

// All that is needed to reach a draft, which stays good after its form has left the page.
export function placeOf(form) {
  const { draft, command, arguments: fixed = "" } = form.dataset;
  return [rootOf(form).dataset.login, draft ?? `${command} ${fixed}`];
}

function keyOf(field) {
  const [list, row] = [field.closest("[data-list]"), field.closest("[data-row]")];
  const member = field.type === "checkbox" && field.name.endsWith("[]") ? field.value : "";
  return [list?.dataset.list, row?.id, field.name, member].filter(Boolean).join(" ");
}

function fieldsOf(scope) {
  return [...scope.querySelectorAll("[name]")].filter((field) => field.form && !field.matches(UNKEPT));
}

// Only a list that can gain rows has one. Such a list is kept whole, and any other field by field.
function blankRowOf(list) {
  return list?.closest("form").querySelector(`[data-row-for="${list.dataset.list}"]`)?.content.firstElementChild;
}

function write(form, key, state) {
  const { [key]: _, ...others } = load(...placeOf(form));
  save(...placeOf(form), state ? { ...others, [key]: state } : others);
}

function keepField(field) {
  const state = stateOf(field);
  if (field.type === "file") chosenFiles.set(`${placeOf(field.form)} ${keyOf(field)}`, [...field.files]);
  write(field.form, keyOf(field), isChoice(field) || state.value !== defaultOf(field) ? state : null);
}

// A list that someone has edited is theirs until they save it: updates leave it alone.
function keepList(list) {
  const rows = [...list.querySelectorAll("[data-row]")].map((row) => fieldsOf(row).map((field) => [field.name, stateOf(field)]));
  list.toggleAttribute("data-edited", true);
  write(list.closest("form"), list.dataset.list, { rows: rows.map(Object.fromEntries) });
}

export function keep(element) {
  const list = element.closest("[data-list]");
  if (blankRowOf(list)) keepList(list);
  else if (element.name && !element.matches(UNKEPT)) keepField(element);
  restoreForm(element.closest("form"));
}

function restoreList(list, rows) {
  list.replaceChildren(...rows.map(() => document.importNode(blankRowOf(list), true)));
  list.toggleAttribute("data-edited", true);
  rows.forEach((states, index) => {
    for (const field of fieldsOf(list.children[index]).filter((each) => each.name in states)) {
      const { value, text } = states[field.name];
      if (field.options && !choicesOf(field).some((each) => each.value === value)) field.add(new Option(text, value));
      put(field, value);
    }
  });
}

function takePreset(select) {
  const { preset } = select.dataset;
  if (preset && preset !== presets.get(select) && choicesOf(select).some((each) => each.value === preset)) {
    put(select, preset);
    keepField(select);
  }
  presets.set(select, preset);
}

function recalled(field) {
  if (!field.dataset.recall || !field.form.elements[field.dataset.recall].value) return undefined;
  const value = load(placeOf(field.form)[0], RECALLED)[field.name];
  return choicesOf(field).some((each) => each.value === value) ? value : undefined;
}

// Each of these returns what its owner has to be told, if anything.
function restoreFiles(field, state) {
  const files = (state && chosenFiles.get(`${placeOf(field.form)} ${keyOf(field)}`)) ?? [];
  putFiles(field, files);
  const button = field.nextElementSibling?.matches("[data-clear-file]") && field.nextElementSibling;
  if (button && !files.length) button.remove();
  if (!button && files.length) field.after(addedButton("data-clear-file", message(rootOf(field), "clearFile")));
  return state && !files.length && message(rootOf(field), "fileLost", { name: state.value });
}

function restoreValue(field, state) {
  put(field, state?.value ?? recalled(field) ?? defaultOf(field));
  if (!isChoice(field)) return "";
  const choice = state && choicesOf(field).find((each) => each.value === state.value);
  const gone = state && !choice ? message(rootOf(field), "choiceGone", { old: state.text }) : "";
  field.setCustomValidity(gone);
  const changed = choice && state.language === document.documentElement.lang && state.text !== textOf(choice);
  return changed ? message(rootOf(field), "choiceChanged", { old: state.text, new: textOf(choice) }) : gone;
}

function restoreForm(form) {
  form.querySelectorAll("select").forEach(takePreset);
  const draft = load(...placeOf(form));
  for (const list of form.querySelectorAll("[data-list]:not([data-edited])")) {
    if (draft[list.dataset.list]) restoreList(list, draft[list.dataset.list].rows);
  }
  const fields = fieldsOf(form).filter((field) => !field.closest("[data-edited]"));
  const warnings = new Set();
  for (const field of fields.sort((a, b) => ("recall" in a.dataset) - ("recall" in b.dataset))) { // those depend on others
    warnings.add((field.type === "file" ? restoreFiles : restoreValue)(field, draft[keyOf(field)]));
  }
  const isUnsent = (field) => !("sticky" in field.dataset) && (draft[keyOf(field)]?.value ?? defaultOf(field)) !== defaultOf(field);
  const unsent = [...fields.filter(isUnsent), ...form.querySelectorAll("[data-edited]")];
  if (!cameBack.has(form)) unsent.forEach(unfold);
  cameBack.set(form, unsent.length > 0 && cameBack.get(form) !== false);
  showNote(form, [...warnings].filter(Boolean).join(" "));
}

function unfold(element) {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

// [data-added] marks what no template drew. Updates leave it alone.
function added(tag, properties) {
  const element = Object.assign(document.createElement(tag), properties);
  element.toggleAttribute("data-added");
  return element;
}

function addedButton(action, textContent) {
  const button = added("button", { type: "button", className: "quiet", textContent });
  button.toggleAttribute(action);
  return button;
}

// A draft that comes back says so, or it could pass for what is stored.
function showNote(form, warning) {
  const text = warning || (cameBack.get(form) ? message(rootOf(form), "draft") : "");
  const old = form.querySelector(".draft-note");
  if ((old?.firstChild.data ?? "") === text) return;
  old?.remove();
  if (!text) return;
  const note = added("p", { className: `draft-note note ${warning ? "warn" : ""}`, role: "status" });
  note.append(text, ...(cameBack.get(form) ? [addedButton("data-discard", message(rootOf(form), "discard"))] : []));
  form.append(note);
}

export function restore(scope) {
  scope.querySelectorAll(FORMS).forEach(restoreForm);
}

// Call this before drawing, and what it returns afterwards. If the field in use was drawn anew, the cursor follows it.
export function holdCursor(scope) {
  const field = document.activeElement;
  if (!scope.contains(field) || !field.form?.matches(FORMS) || !field.name) return () => {};
  const addressOf = (each) => `${placeOf(each.form)} ${keyOf(each)} ${each.type === "radio" ? each.value : ""}`;
  const [address, { selectionStart, selectionEnd }] = [addressOf(field), field];
  return () => {
    if (field.isConnected) return;
    const twin = [...scope.querySelectorAll(FORMS)].flatMap(fieldsOf).find((each) => addressOf(each) === address);
    twin?.focus({ preventScroll: true });
    if (Number.isInteger(selectionStart)) twin?.setSelectionRange(selectionStart, selectionEnd);
  };
}

// Call this as a form is sent, and what it returns once that has worked. What was typed in between is kept.
export function sending(form) {
  const [login, identity] = placeOf(form);
  const sent = load(login, identity);
  const sticky = [...form.querySelectorAll("[data-sticky]")].map((field) => [keyOf(field), stateOf(field)]);
  const toRecall = [...form.querySelectorAll("[data-recall]")].filter((field) => form.elements[field.dataset.recall].value);
  const latest = Object.fromEntries(toRecall.map((field) => [field.name, field.value]));
  return () => {
    const since = Object.entries(load(login, identity)).filter(([key, state]) => state !== sent[key]);
    save(login, identity, Object.fromEntries([...sticky, ...since]));
    save(login, RECALLED, { ...load(login, RECALLED), ...latest });
  };
}

export function discard(form) {
  save(...placeOf(form), {});
}

export function clearFile(field) {
  field.value = "";
  keep(field);
}

addEventListener("input", ({ target }) => target.form?.matches(FORMS) && keep(target));

addEventListener("click", ({ target }) => target.matches("[data-clear-file]") && clearFile(target.previousElementSibling));
