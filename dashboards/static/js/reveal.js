// The reveal's motion: rows slide to their new places, and the board scrolls to the team in the spotlight.
const SLIDE = { duration: 900, delay: 500, easing: "ease-in-out", fill: "backwards" }; // first the cell is seen
const SPOTLIGHT_HEIGHT = 0.72; // how far down the screen that team sits
let tops = new Map();

function follow(behavior) {
  const reveal = document.getElementById("reveal");
  if (!reveal) return;
  const rows = [...document.querySelectorAll("#board tbody tr")];
  const before = tops;
  tops = new Map(rows.map((row) => [row.id, row.offsetTop]));
  const still = behavior === "instant" || matchMedia("(prefers-reduced-motion: reduce)").matches;
  for (const row of still ? [] : rows) {
    const fall = (before.get(row.id) ?? tops.get(row.id)) - tops.get(row.id);
    const zIndex = fall > 0 ? 1 : 0;
    if (fall) row.animate([{ translate: `0 ${fall}px`, zIndex }, { translate: "0 0", zIndex }], SLIDE);
  }
  const stage = document.getElementById("stage");
  const top = tops.get(`team-${reveal.dataset.team}`) ?? 0;
  if (reveal.dataset.stage !== "playing") stage.scrollTo({ top: top - SPOTLIGHT_HEIGHT * stage.clientHeight, behavior });
}

document.addEventListener("drawn", () => follow("smooth"));
addEventListener("resize", () => follow("instant"));
follow("instant");

addEventListener("click", (event) => {
  if (!event.target.closest("[data-full-screen]")) return;
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
});
