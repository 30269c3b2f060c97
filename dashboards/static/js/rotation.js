// An element with data-next leads on to that address after data-after-seconds.
import { navigate } from "./console.js";

let route = location.search;
let shownAt = performance.now();

setInterval(() => {
  const slide = document.querySelector(".online [data-next][data-after-seconds]");
  if (!slide || route !== location.search) [route, shownAt] = [location.search, performance.now()];
  else if (performance.now() - shownAt >= slide.dataset.afterSeconds * 1000) {
    shownAt = performance.now();
    navigate(slide.dataset.next, true);
  }
}, 250);
