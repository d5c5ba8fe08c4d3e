// The playground's controls: they start, pause and keep runs, which a worker trains.
import { addButton, markChosen, menus, onClick } from "./controls.js";
import { mount } from "./figure.js";
import { COLOURS, runResults } from "./playground_results.js";
import { CONTROLS, DEFAULTS, PRESETS, trialSettings } from "./playground_settings.js";

const FREE_PLAY = {
  button: "Free play",
  question: "Press Run. Then change a setting and run again, to compare the two.",
  trials: {},
};
const GUESSING = 0.15; // a validation accuracy under this is hardly above one in ten

function stateText({ step, end, scores }, isRunning) {
  if (end === "diverged") return "Diverged: the loss exploded. Try a lower learning rate.";
  if (end) {
    const hasLearnt = scores.at(-1).validation.accuracy > GUESSING;
    return hasLearnt ? "Finished." : "Finished, but no better than guessing.";
  }
  if (isRunning) return "Training…";
  return step ? "Paused." : "Ready to run.";
}

function showState(root, run, isRunning) {
  const state = root.querySelector(".state");
  const text = stateText(run, isRunning);
  if (state.textContent !== text) state.textContent = text; // or a screen reader would repeat it
  state.classList.toggle("failed", run.end === "diverged");
  const [step, steps] = [run.step, run.settings.steps].map((count) => count.toLocaleString("en"));
  root.querySelector(".count").textContent = `Step ${step} of ${steps}`;
  root.querySelector(".run").textContent = isRunning ? "Pause" : run.end ? "Run again" : "Run";
  for (const menu of root.querySelectorAll("#width, #dropout")) menu.disabled = !run.settings.depth;
}

function startWorker(root, { worker: source, digits }) {
  const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  worker.addEventListener("error", () => {
    const reason = "This viewer did not let the training start. Open the page in a web browser.";
    root.querySelector(".question").textContent = reason;
  });
  worker.postMessage({ digits });
  return worker;
}

/** Keeps the runs, and calls show(runs, isRunning) at every change. The last run is current. */
function runKeeper(worker, show) {
  let [runs, isRunning, isWaiting, seed] = [[], false, false, -1];

  function proceed() {
    if (isRunning && !isWaiting) {
      isWaiting = true;
      worker.postMessage({ seed });
    }
    show(runs, isRunning);
  }

  worker.addEventListener("message", ({ data: { scores, ...news } }) => {
    if (news.seed !== seed) return; // from a run that has been replaced
    const run = Object.assign(runs.at(-1), news);
    run.scores.push(...scores);
    run.firstPictures ??= run.pictures;
    [isWaiting, isRunning] = [false, isRunning && !run.end];
    proceed();
  });

  return {
    refresh: proceed,
    /** Makes an untrained network current. Runs that have trained stay, unless `clear` is set. */
    prepare(settings, { clear = false, start = false } = {}) {
      runs = clear ? [] : runs.filter(({ step }) => step > 0).slice(1 - COLOURS);
      const colour = ((runs.at(-1)?.colour ?? -1) + 1) % COLOURS;
      runs.push({ settings, colour, step: 0, scores: [] });
      [isRunning, isWaiting] = [start, true];
      worker.postMessage({ settings, seed: ++seed });
      proceed();
    },
    toggle() {
      if (runs.at(-1).end) return this.prepare(runs.at(-1).settings, { start: true });
      isRunning = !isRunning;
      proceed();
    },
    isUnused: () => runs.every(({ step }) => step === 0),
  };
}

/** Calls choose(title) when the page's address, or a link whose title it is, names a preset. */
function followLinks(host, choose, mayFollowAddress) {
  const followAddress = () => {
    const anchor = (title) => `#${title.toLowerCase().replaceAll(" ", "-")}`;
    const title = Object.keys(PRESETS).find((key) => anchor(key) === location.hash.toLowerCase());
    if (title && mayFollowAddress()) choose(title);
  };
  followAddress();
  addEventListener("hashchange", followAddress);
  addEventListener("click", (event) => {
    const title = event.target.closest?.("a[title]")?.title;
    if (!Object.hasOwn(PRESETS, title) || !host.isConnected) return;
    event.preventDefault();
    event.stopPropagation();
    choose(title);
    host.scrollIntoView();
    host.shadowRoot.querySelector(".trials button").focus({ preventScroll: true });
  }, { capture: true });
}

mount("playground", (root, data) => {
  const showResults = runResults(root);
  const keeper = runKeeper(startWorker(root, data), (runs, isRunning) => {
    showState(root, runs.at(-1), isRunning);
    showResults(runs);
  });
  const prepare = (options) => keeper.prepare(settings.get(), options);
  const settings = menus(root.querySelector(".menus"), CONTROLS, () => prepare());
  const presets = [FREE_PLAY, ...Object.values(PRESETS)];
  const presetButtons = presets.map((preset) =>
    addButton(root.querySelector(".presets"), preset.button, () => choosePreset(preset))
  );

  function choosePreset(preset) {
    markChosen(presetButtons, presets.indexOf(preset));
    root.querySelector(".question").textContent = preset.question;
    const [row, trials] = [root.querySelector(".trials"), Object.keys(preset.trials)];
    row.replaceChildren();
    row.hidden = !trials.length;
    for (const trial of trials) {
      addButton(row, trial, () => {
        settings.set(trialSettings(preset, trial));
        prepare({ start: true });
      });
    }
    settings.set(trials.length ? trialSettings(preset, trials[0]) : DEFAULTS);
    prepare({ clear: true });
  }

  onClick(root, ".run", () => keeper.toggle());
  onClick(root, ".reset", prepare);
  onClick(root, ".clear", () => prepare({ clear: true }));
  onClick(root, ".zoom", keeper.refresh);
  onClick(root, ".change", keeper.refresh);
  choosePreset(FREE_PLAY);
  // Moving about the page changes its address too, and must not wipe out the reader's runs.
  followLinks(root.host, (title) => choosePreset(PRESETS[title]), keeper.isUnused);
});
