// Returns what each command's form on the screen holds. With `mark`, it first changes every field.
(mark) => {
  const FIELDS = "[name]:enabled:not(button, [type=hidden], [type=file])";
  const SAMPLES = { number: "7", color: "#123456", "datetime-local": "2031-02-03T04:05" };
  const forms = [...document.querySelectorAll("#main form[data-command]")];

  function change(field) {
    if (field.type === "checkbox" || field.type === "radio") return field.click(); // of radios, the last stays
    if (field.options) field.value = [...field.options].findLast((each) => !each.selected)?.value ?? field.value;
    else field.value = field.name.includes("password") ? "hunter2" : (SAMPLES[field.type] ?? `${mark} <${field.name}> 题`);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function held(field) {
    const value = field.type === "checkbox" ? field.checked : field.value;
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
