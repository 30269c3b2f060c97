// One field's state as plain data, and back. A choice is kept by its value and never by its position,
// together with how it read, so that its owner can be told when it changes or goes.

export function isChoice(field) {
  return field.type === "radio" || field.type === "select-one";
}

export function choicesOf(field) {
  return field.type === "radio" ? [...field.form.elements].filter((each) => each.name === field.name) : [...field.options];
}

export function textOf(choice) {
  return choice.dataset.text ?? choice.text ?? choice.value;
}

export function stateOf(field) {
  if (field.type === "checkbox") return { value: field.checked };
  if (field.type === "file") return { value: [...field.files].map((file) => file.name).join(", ") };
  if (!isChoice(field)) return { value: field.value };
  const choice = choicesOf(field).find((each) => each.checked || each.selected);
  return { value: choice?.value ?? "", text: choice ? textOf(choice) : "", language: document.documentElement.lang };
}

// What the server drew.
export function defaultOf(field) {
  if (field.type === "checkbox") return field.defaultChecked;
  if (!isChoice(field)) return field.defaultValue;
  const drawn = choicesOf(field).find((each) => each.defaultChecked || each.defaultSelected);
  return (drawn ?? field.options?.[0])?.value;
}

// A choice that is not on offer leaves nothing chosen. A field that is right is left alone, and so is its cursor.
export function put(field, value) {
  if (field.type === "checkbox") field.checked = value;
  else if (field.type === "radio") field.checked = field.value === value;
  else if (field.value !== value || field.selectedIndex === -1) field.value = value;
}

export function putFiles(field, files) {
  if (files.length === field.files.length && files.every((file, index) => file === field.files[index])) return;
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  field.files = transfer.files;
}
