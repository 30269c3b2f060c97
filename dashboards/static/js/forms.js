// A form's fields as a command's arguments, and lists whose rows can be added and removed.
//
//   a checkbox               true or false; with a name that ends in [], a list of the ticked values
//   a text area              with a name that ends in [], a list of its lines
//   a file                   {name, data}; with data-upload, the paths to which the files were uploaded
//   [data-list] [data-row]   a list, with one object for each row
//   a number, date or choice that is left empty is left out
import { url } from "./addresses.js";
import { clearFile, keep } from "./drafts.js";
import { message, rootOf } from "./messages.js";

const MAX_FILE_BYTES = 20 * 2 ** 20;

export class Refusal extends Error {}

export const kernels = new WeakMap(); // in JupyterLab: how each root asks its kernel

// Runs a command or reads a view.
export async function request(root, name, values) {
  if (!kernels.has(root)) return send(root, "POST", `/api/${name}`, JSON.stringify(values));
  const silence = new Promise((resolve, reject) => root.addEventListener("lost", () => reject(message(root, "unreachable")), { once: true }));
  const answer = kernels.get(root)("call", { name, arguments: values });
  return Promise.race(root.matches(".online") ? [answer, silence] : [answer]).catch((sentence) => Promise.reject(new Refusal(sentence)));
}

async function send(root, method, path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(url(path), { method, body, headers }).catch(() => null);
  const value = await response?.json().catch(() => undefined);
  if (value === undefined) throw new Refusal(message(root, "unreachable"));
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
      if (field.type === "textarea") list.push(...value.split("\n").filter((line) => line.trim()));
      else if (field.type === "checkbox" ? field.checked : value) list.push(field.value);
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
    const [root, files] = [rootOf(field), [...field.files]];
    const sending = "upload" in field.dataset ? Promise.all(files.map((file) => upload(root, file))) : inline(root, files[0]);
    return sending.catch((error) => explain(error, field));
  }
  if (!field.value && !["text", "textarea", "search"].includes(field.type)) return undefined;
  return field.type === "number" || "number" in field.dataset ? Number(field.value) : field.value;
}

// A browser will not read a file that has changed since it was chosen, and only its owner can choose it again.
function explain(error, field) {
  if (!(error instanceof DOMException)) throw error;
  const name = [...field.files].map((file) => file.name).join(", ");
  clearFile(field);
  throw new Refusal(message(rootOf(field), "fileChanged", { name }));
}

async function upload(root, file) {
  if (kernels.has(root)) throw new Refusal(message(root, "noUploads"));
  await file.slice(0, 1).arrayBuffer(); // or a changed file would look like a lost connection
  return send(root, "PUT", `/upload/${encodeURIComponent(file.name)}`, file);
}

async function inline(root, file) {
  if (file.size > MAX_FILE_BYTES) throw new Refusal(message(root, "tooLarge"));
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

addEventListener("click", (event) => {
  const button = event.target.closest(".console :is([data-add-row], [data-remove-row], [data-copy])");
  if (!button) return;
  const { addRow } = button.dataset;
  if (addRow) {
    const list = button.form.querySelector(`[data-list="${addRow}"]`);
    list.append(button.form.querySelector(`[data-row-for="${addRow}"]`).content.cloneNode(true));
    list.lastElementChild.querySelector("[name]").focus();
    keep(list);
  } else if ("removeRow" in button.dataset) {
    const list = button.closest("[data-list]");
    button.closest("[data-row]").remove();
    keep(list);
  } else {
    const text = button.closest("div").querySelector("pre");
    getSelection().selectAllChildren(text);
    navigator.clipboard?.writeText(text.textContent);
  }
});
