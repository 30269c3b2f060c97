// Login slips. With no address in the settings they give the one typed above them.
// That starts as this page's, unless only this computer can use it.
import { url } from "./addresses.js";

const LOOPBACK = /^(localhost|127\..*|0\.0\.0\.0|\[::1\])$/;

function fillSlips() {
  const field = document.querySelector("[data-slip-address]");
  for (const address of document.querySelectorAll(".slip [data-origin]")) address.textContent = field.value.trim();
}

document.addEventListener("drawn", () => {
  const field = document.querySelector("[data-slip-address]");
  if (!field) return;
  if (!LOOPBACK.test(location.hostname)) field.defaultValue = url("");
  fillSlips();
});
addEventListener("input", ({ target }) => target.matches("[data-slip-address]") && fillSlips());

addEventListener("click", (event) => event.target.closest("[data-print]") && print());
