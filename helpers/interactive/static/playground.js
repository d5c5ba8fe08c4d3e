// The playground's controls. Each experiment keeps its own runs, until the reader clears them.
import { addButton, markChosen, menus, onClick } from "./controls.js";
import { drawingPad, hasInk, probabilityChart } from "./drawing.js";
import { mount, setText } from "./figure.js";
import { probabilitiesOf } from "./learning.js";
import { kerasProgram } from "./playground_keras.js";
import { runResults } from "./playground_results.js";
import { CONTROLS, PRESETS, trialSettings } from "./playground_settings.js";
import { showState } from "./playground_state.js";
import { trainer } from "./playground_trainer.js";

const FREE_PLAY = {
  button: "Free play",
  question: "Press Run. Then change a setting and run again, to compare the two.",
  trials: {},
};

const hasTrained = ({ step }) => step > 0;

/** Returns show(runs, isRunning), which gives the pad the latest network that has trained. */
function ownDigit(section, samples) {
  const showBars = probabilityChart(section);
  let reader;
  const refresh = drawingPad(section, samples, (pixels) => {
    if (!reader) return;
    const probabilities = hasInk(pixels) ? probabilitiesOf(reader.layers, pixels) : null;
    showBars(`Run ${reader.number}`, probabilities);
  });
  section.addEventListener("toggle", refresh);
  return (runs, isRunning) => {
    reader = runs.findLast((run) => hasTrained(run) && run.end !== "diverged");
    section.querySelector(".columns").hidden = !reader;
    section.querySelector(".untrained").hidden = Boolean(reader);
    // A screen reader would announce the answer after every spell of training.
    section.querySelector(".verdict").ariaLive = isRunning ? "off" : "polite";
    if (section.open) refresh();
  };
}

/** Returns show(settings). */
function programToCopy(section) {
  const [code, outcome] = [section.querySelector("pre"), section.querySelector(".copied")];
  onClick(section, ".copy", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      outcome.textContent = "Copied.";
    } catch {
      outcome.textContent = "This viewer does not allow that. Select the program and copy it.";
    }
  });
  return (settings) => {
    const program = kerasProgram(settings);
    if (program !== code.textContent) outcome.textContent = "";
    setText(code, program);
  };
}

function showFailure(root, text) {
  root.querySelector(".failure").textContent = text;
  for (const part of root.querySelectorAll(".actions, .progress")) part.hidden = true;
}

/** On a phone, the open menus would push the charts off the screen. */
function foldMenusOnPhone(root) {
  root.querySelector(".settings").open = !matchMedia("(max-width: 600px)").matches;
}

/** Calls choose(title) when the page's address, or a link whose title it is, names a preset. */
function followLinks(root, choose, mayFollowAddress) {
  const followAddress = () => {
    const anchor = (title) => `#${title.toLowerCase().replaceAll(" ", "-")}`;
    const title = Object.keys(PRESETS).find((key) => anchor(key) === location.hash.toLowerCase());
    if (title && mayFollowAddress()) choose(title);
  };
  followAddress();
  addEventListener("hashchange", followAddress);
  addEventListener("click", (event) => {
    const title = event.target.closest?.("a[title]")?.title;
    if (!Object.hasOwn(PRESETS, title) || !root.host.isConnected) return;
    event.preventDefault();
    event.stopPropagation();
    choose(title);
    foldMenusOnPhone(root);
    root.querySelector(".question").scrollIntoView();
    root.querySelector(".trials button").focus({ preventScroll: true });
  }, { capture: true });
}

mount("playground", (root, data) => {
  const presets = [FREE_PLAY, ...Object.values(PRESETS)];
  const runsOf = new Map(presets.map((preset) => [preset, []]));
  let chosen;

  const showResults = runResults(root);
  const showOwnDigit = ownDigit(root.querySelector(".own-digit"), data.samples);
  const showProgram = programToCopy(root.querySelector(".program"));
  const training = trainer(data, show, (text) => showFailure(root, text));
  const settings = menus(root.querySelector(".menus"), CONTROLS, () => newRun());
  const presetButtons = presets.map((preset) =>
    addButton(root.querySelector(".presets"), preset.button, () => choosePreset(preset))
  );

  function show(isRunning) {
    const runs = runsOf.get(chosen);
    showState(root, runs.at(-1), isRunning);
    showResults(runs, chosen.trials);
    showOwnDigit(runs, isRunning);
    showProgram(runs.at(-1).settings);
  }

  function newRun({ start = false, kept = runsOf.get(chosen).filter(hasTrained) } = {}) {
    runsOf.set(chosen, kept);
    training.addRun(kept, settings.get(), start);
  }

  function choosePreset(preset) {
    chosen = preset;
    markChosen(presetButtons, presets.indexOf(preset));
    root.querySelector(".question").textContent = preset.question;
    const [row, trials] = [root.querySelector(".trials"), Object.keys(preset.trials)];
    row.replaceChildren();
    row.hidden = !trials.length;
    for (const trial of trials) {
      addButton(row, trial, () => {
        settings.set(preset.trials[trial]);
        newRun({ start: true });
      });
    }
    settings.set(trialSettings(preset, trials[0]));
    newRun();
  }

  onClick(root, ".run", () => {
    if (runsOf.get(chosen).at(-1).end) newRun({ start: true });
    else training.toggle();
  });
  onClick(root, ".reset", newRun);
  onClick(root, ".clear-chart", () => newRun({ kept: [] }));
  onClick(root, ".zoom", training.refresh);
  onClick(root, ".change", training.refresh);
  choosePreset(FREE_PLAY);
  foldMenusOnPhone(root);
  // Moving about the page changes its address too, and must not interrupt the reader.
  const isUnused = () => ![...runsOf.values()].flat().some(hasTrained);
  followLinks(root, (title) => choosePreset(PRESETS[title]), isUnused);
});
