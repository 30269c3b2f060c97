// Login slips. With no address in the settings they give this page's, unless only this computer can use it.
import { url } from "./addresses.js";

const LOOPBACK = /^(localhost|127\..*|0\.0\.0\.0|\[::1\])$/;

document.addEventListener("drawn", () => {
  if (LOOPBACK.test(location.hostname)) return;
  for (const address of document.querySelectorAll(".slip [data-origin]")) address.textContent = url("");
});

addEventListener("click", (event) => event.target.closest("[data-print]") && print());
