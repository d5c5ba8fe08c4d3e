// What the playground shows of its runs: curves, a table, and the first layer's weights.
import { chart, legend, METRICS, roundTicks, swatch } from "./chart.js";
import { optionText } from "./controls.js";
import { add } from "./figure.js";
import { PIXELS } from "./packed.js";
import { normalised, paintSigned } from "./pictures.js";
import { CONTROLS, isUsed, SCORES_PER_RUN } from "./playground_settings.js";

const COLOURS = 6;
const UNITS_SHOWN = 10;
const SPLITS = ["training", "validation"];
const USUAL_RANGES = { loss: [0, 2.5], accuracy: [0, 1] }; // guessing has a loss of 2.3

const colourOf = ({ number }) => `run${(number - 1) % COLOURS}`;

/** Room for where every run has got to; zoomed in, for the later part of each run and no more. */
function ticksFor(name, runs, isZoomed) {
  const values = runs.filter(({ end }) => end !== "diverged").flatMap(({ scores }) =>
    scores.slice(isZoomed ? Math.ceil(scores.length / 4) : -1)
      .flatMap((score) => SPLITS.map((split) => score[split][name]))
  );
  if (!isZoomed || !values.length) values.push(...USUAL_RANGES[name]);
  return roundTicks(Math.min(...values), Math.max(...values), 6, 0.001);
}

function runShapes(name, run, isCurrent, yTicks) {
  const { scores, step, end } = run;
  const style = `${colourOf(run)}${isCurrent ? "" : " earlier"}`;
  const shapes = SPLITS.map((split) => {
    const points = scores.map((score) => [score.step, score[split][name]]);
    if (end === "diverged" && name === "loss") points.push([step, yTicks.at(-1)]);
    return { style: `line ${style}${split === "training" ? " dashed" : ""}`, points };
  });
  const tip = shapes[1].points.at(-1);
  if (end === "diverged") return [...shapes, { style, dot: tip, text: `${run.number} diverged` }];
  return isCurrent && tip
    ? [...shapes, { style, dot: tip, text: step ? "" : "untrained" }]
    : shapes;
}

/** The run's number on both of its lines. Runs often end alike, so each has its own place. */
function runBadges(name, run) {
  if (run.scores.length < 2) return [];
  const place = SCORES_PER_RUN - 1 - 3 * ((run.number - 1) % 7);
  const score = run.scores[place] ?? run.scores.at(-1);
  const [style, text] = [colourOf(run), run.number];
  return SPLITS.map((split) => ({ style, text, badge: [score.step, score[split][name]] }));
}

function curvesPanel(root, name) {
  const metric = METRICS[name];
  const update = chart(root, { ...metric, xLabel: "Step", isQuiet: true });
  return (runs) => {
    const current = runs.at(-1);
    const yTicks = ticksFor(name, runs, root.querySelector(".zoom").checked);
    const latest = current.end !== "diverged" && current.scores.at(-1);
    const value = (split) => latest ? metric.value(latest[split][name]) : "–";
    update({
      xRange: [0, Math.max(...runs.map(({ settings }) => settings.steps))],
      yTicks,
      shapes: [
        ...runs.flatMap((run) => runShapes(name, run, run === current, yTicks)),
        ...runs.flatMap((run) => runBadges(name, run)),
      ],
      headline: `Training ${value("training")}, validation ${value("validation")}`,
    });
  };
}

/** The button that gives these settings, and the other settings in which the runs differ. */
function runFacts({ settings }, runs, trials) {
  const matches = (changes) => Object.keys(changes).every((key) => changes[key] === settings[key]);
  const [button, implied = {}] = Object.entries(trials).find(([, set]) => matches(set)) ?? [];
  const differs = (name) =>
    runs.some((other) => isUsed(name, other.settings) && other.settings[name] !== settings[name]);
  const facts = Object.entries(CONTROLS)
    .filter(([name]) => isUsed(name, settings) && differs(name) && !(name in implied))
    .map(([name, control]) => `${control.label}: ${optionText(control, settings[name])}`);
  return button ? [button, ...facts] : facts;
}

function showTable(body, runs, trials) {
  body.replaceChildren();
  for (const run of runs) {
    const row = add(body, "tr");
    const title = add(row, "td");
    swatch(title, `line ${colourOf(run)}`);
    add(title, "b", {}, run.number);
    const facts = runFacts(run, runs, trials);
    if (!run.end && run !== runs.at(-1)) facts.push(`stopped at step ${run.step}`);
    title.append(` ${facts.join("; ")}`);
    if (run.end === "diverged") add(row, "td", { colspan: 2 }, `Diverged at step ${run.step}`);
    else {
      for (const split of SPLITS) {
        const accuracy = run.scores.at(-1)?.[split].accuracy;
        add(row, "td", {}, accuracy === undefined ? "–" : METRICS.accuracy.value(accuracy));
      }
    }
  }
}

function showUnits(root, { settings, layers: [{ kernel }], firstKernel }) {
  const tiles = root.querySelector(".tiles");
  const onlyChange = root.querySelector(".change").checked;
  root.querySelector(".weights-heading h4").textContent = settings.depth
    ? `Weights of ${UNITS_SHOWN} units of the first layer`
    : "Weights of the outputs, from 0 to 9";
  for (let unit = 0; unit < UNITS_SHOWN; unit++) {
    const weights = new Float64Array(PIXELS).map((_, pixel) => {
      const at = pixel * kernel.columns + unit;
      return kernel.values[at] - (onlyChange ? firstKernel.values[at] : 0);
    });
    paintSigned(tiles.children[unit] ?? add(tiles, "canvas"), normalised(weights));
  }
}

/** Returns show(runs, trials). The last run is the current one. */
export function runResults(root) {
  legend(root, { "line dashed": "training", "line": "validation" });
  const panels = ["accuracy", "loss"].map((name) => curvesPanel(root, name));
  return (runs, trials) => {
    panels.forEach((update) => update(runs));
    showTable(root.querySelector(".runs tbody"), runs, trials);
    if (runs.at(-1).layers) showUnits(root, runs.at(-1));
  };
}
