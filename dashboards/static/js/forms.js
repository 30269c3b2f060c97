// A form's fields as a command's arguments, and lists whose rows can be added and removed.
//
//   a checkbox               true or false; with a name that ends in [], a list of the ticked values
//   a file                   {name, data}; with data-upload, the paths to which the files were uploaded
//   [data-list] [data-row]   a list, with one object for each row
//   a number, date or choice that is left empty is left out
import { url } from "./addresses.js";

const MAX_FILE_BYTES = 20 * 2 ** 20;

export class Refusal extends Error {}

export async function request(method, path, body) {
  const { unreachable } = document.getElementById("toasts").dataset;
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(url(path), { method, body, headers }).catch(() => null);
  const value = await response?.json().catch(() => undefined);
  if (value === undefined) throw new Refusal(unreachable);
  if (!response.ok) throw new Refusal(value.message);
  return value;
}

export async function argumentsOf(scope) {
  const own = (element) => (element.parentElement.closest("[data-row]") ?? element.closest("form")) === scope;
  const values = {};
  for (const field of [...scope.querySelectorAll("[name]:enabled:not(button)")].filter(own)) {
    const value = await valueOf(field);
    if (field.name.endsWith("[]")) {
      const list = (values[field.name.slice(0, -2)] ??= []);
      if (field.type === "checkbox" ? field.checked : value) list.push(field.value);
    } else if (value !== undefined) values[field.name] = value;
  }
  for (const list of [...scope.querySelectorAll("[data-list]")].filter(own)) {
    values[list.dataset.list] = await Promise.all([...list.querySelectorAll("[data-row]")].map(argumentsOf));
  }
  return values;
}

async function valueOf(field) {
  if (field.type === "checkbox") return field.checked;
  if (field.type === "radio" && !field.checked) return undefined;
  if (field.type === "file") {
    if (!field.files.length) return undefined;
    return "upload" in field.dataset ? Promise.all([...field.files].map(upload)) : inline(field.files[0]);
  }
  if (!field.value && !["text", "textarea", "search"].includes(field.type)) return undefined;
  return field.type === "number" || "number" in field.dataset ? Number(field.value) : field.value;
}

function upload(file) {
  return request("PUT", `/upload/${encodeURIComponent(file.name)}`, file);
}

function inline(file) {
  if (file.size > MAX_FILE_BYTES) throw new Refusal(document.getElementById("toasts").dataset.tooLarge);
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => reject(new Refusal(reader.error.message));
    reader.readAsDataURL(file);
  });
}

// A list that someone has edited is theirs until they save it: updates leave it alone.
function markEdited(list) {
  list?.toggleAttribute("data-edited", true);
}

addEventListener("input", (event) => markEdited(event.target.closest("[data-list]")));

addEventListener("click", (event) => {
  const button = event.target.closest("[data-add-row], [data-remove-row], [data-copy]");
  if (!button) return;
  const { addRow } = button.dataset;
  if (addRow) {
    const list = button.form.querySelector(`[data-list="${addRow}"]`);
    list.append(button.form.querySelector(`[data-row-for="${addRow}"]`).content.cloneNode(true));
    list.lastElementChild.querySelector("[name]").focus();
    markEdited(list);
  } else if ("removeRow" in button.dataset) {
    markEdited(button.closest("[data-list]"));
    button.closest("[data-row]").remove();
  } else {
    const text = button.closest("div").querySelector("pre");
    getSelection().selectAllChildren(text);
    navigator.clipboard?.writeText(text.textContent);
  }
});
