// An element with data-next leads on to that address after data-after-seconds.
import { routerOf } from "./routing.js";

let route;
let shownAt = performance.now();

setInterval(() => {
  const slide = document.querySelector(".online [data-next][data-after-seconds]");
  const router = slide && routerOf(slide);
  if (!router || route !== router.route) [route, shownAt] = [router?.route, performance.now()];
  else if (performance.now() - shownAt >= slide.dataset.afterSeconds * 1000) {
    shownAt = performance.now();
    router.go(slide.dataset.next, true);
  }
}, 250);
