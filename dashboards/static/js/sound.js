// [data-alarm] and [data-chime] list keys. A key that this tab has not seen before makes that sound.
// Browsers allow sound only after a click or a key, so the header shows whether it is on.
const TUNES = { alarm: [880, 660, 880, 660, 880, 660], chime: [660, 990] };
const NOTE_SECONDS = 0.16;

const heard = new Set(JSON.parse(sessionStorage.getItem("heard") ?? "[]"));
let audio = null;

function play(tune) {
  document.dispatchEvent(new CustomEvent("sounded", { bubbles: true, detail: tune }));
  TUNES[tune].forEach((frequency, index) => {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const note = new OscillatorNode(audio, { frequency, type: "triangle" });
    note.connect(new GainNode(audio, { gain: 0.4 })).connect(audio.destination);
    note.start(start);
    note.stop(start + NOTE_SECONDS * 0.9);
  });
}

function soundWhatIsNew() {
  if (audio?.state !== "running") return;
  for (const root of document.querySelectorAll(".console[data-login]")) root.classList.add("sound-on");
  for (const tune of Object.keys(TUNES)) {
    const keys = [...document.querySelectorAll(`.console [data-${tune}]`)].flatMap((each) => each.dataset[tune].split(" "));
    const fresh = keys.filter(Boolean).map((key) => `${tune} ${key}`).filter((key) => !heard.has(key));
    if (!fresh.length) continue;
    for (const key of fresh) heard.add(key);
    sessionStorage.setItem("heard", JSON.stringify([...heard]));
    play(tune);
  }
}

async function wake() {
  audio ??= new AudioContext();
  await audio.resume();
  soundWhatIsNew();
}

addEventListener("keyup", wake);
addEventListener("click", async (event) => {
  const testing = event.target.closest("[data-test-sound]");
  await wake();
  if (testing) play("chime");
});
document.addEventListener("drawn", soundWhatIsNew);
if (navigator.userActivation?.hasBeenActive) wake();
