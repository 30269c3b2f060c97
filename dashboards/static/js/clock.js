// Countdowns follow the server's clock, never this computer's.
const samples = [];

export function setServerTime(seconds) {
  samples.push(seconds * 1000 - performance.now());
  samples.splice(0, samples.length - 5);
  draw();
}

function format(seconds) {
  const two = (value) => String(value).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  const head = minutes >= 60 ? `${Math.floor(minutes / 60)}:${two(minutes % 60)}` : minutes;
  return `${head}:${two(seconds % 60)}`;
}

function draw() {
  if (!samples.length) return;
  const now = (performance.now() + Math.max(...samples)) / 1000; // the sample that was delayed least
  for (const element of document.querySelectorAll("time[data-until], time[data-since]")) {
    const { until, since } = element.dataset;
    const seconds = Math.max(0, until ? Math.ceil(until - now) : Math.floor(now - since));
    const text = format(seconds);
    if (element.textContent !== text) element.textContent = text;
    element.classList.toggle("soon", Boolean(until) && seconds <= 60);
  }
}

setInterval(draw, 250);
document.addEventListener("drawn", draw);
