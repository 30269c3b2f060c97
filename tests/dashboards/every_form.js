// Returns what each command's form on the screen holds. With `mark`, it first changes every field.
(mark) => {
  const FIELDS = "[name]:enabled:not(button, [type=hidden])";
  const SAMPLES = { number: "7", color: "#123456", "datetime-local": "2031-02-03T04:05" };
  const FILE = "mine <1>.txt";
  const forms = [...document.querySelectorAll("#main form[data-command]")];

  function chosen(file) {
    const transfer = new DataTransfer();
    transfer.items.add(file);
    return transfer.files;
  }

  // No page can keep a file over a reload. Its form must then say which one to choose again.
  function fileOf(field) {
    const isAskedFor = field.form.querySelector(".draft-note")?.textContent.includes(FILE);
    return field.files[0]?.name ?? (isAskedFor ? FILE : "");
  }

  function change(field) {
    if (field.type === "checkbox") return field.checked === field.defaultChecked && field.click();
    if (field.type === "radio") return field.click(); // the last stays
    if (field.files) field.files = chosen(new File(["x"], FILE));
    else if (field.options) field.value = [...field.options].findLast((each) => !each.selected)?.value ?? field.value;
    else field.value = field.name.includes("password") ? "hunter2" : (SAMPLES[field.type] ?? `${mark} <${field.name}> 题`);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function held(field) {
    const value = field.type === "checkbox" ? field.checked : field.files ? fileOf(field) : field.value;
    const reads = (field.selectedOptions?.[0]?.text ?? field.dataset.text ?? "").replace(/^[A-Z] · /, "");
    return { name: field.name, value, reads };
  }

  for (const form of mark ? forms : []) {
    form.querySelector("[data-add-row]")?.click();
    form.querySelectorAll(FIELDS).forEach(change);
  }
  const counts = (field) => !field.name.includes("password") && (field.type !== "radio" || field.checked);
  return Object.fromEntries(
    forms.map((form) => [`${form.dataset.command} ${form.dataset.arguments}`, [...form.querySelectorAll(FIELDS)].filter(counts).map(held)]),
  );
}
