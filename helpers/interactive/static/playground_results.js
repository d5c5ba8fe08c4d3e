// What the playground shows of its runs: curves, a table, and the first layer's weights.
import { chart, legend, METRICS, roundTicks, swatch } from "./chart.js";
import { optionText } from "./controls.js";
import { add } from "./figure.js";
import { normalised, paintSigned } from "./pictures.js";
import { CONTROLS } from "./playground_settings.js";

export const COLOURS = 6;
const SPLITS = ["training", "validation"];
const USUAL_RANGES = { loss: [0, 2.5], accuracy: [0, 1] }; // guessing has a loss of 2.3

/** Room for where every run has got to; zoomed in, for the later part of each run and no more. */
function ticksFor(name, runs, isZoomed) {
  const values = runs.filter(({ end }) => end !== "diverged").flatMap(({ scores }) =>
    scores.slice(isZoomed ? Math.ceil(scores.length / 4) : -1)
      .flatMap((score) => SPLITS.map((split) => score[split][name]))
  );
  if (!isZoomed || !values.length) values.push(...USUAL_RANGES[name]);
  return roundTicks(Math.min(...values), Math.max(...values), 6, 0.001);
}

function runShapes(name, { scores, colour, step, end }, isCurrent, yTicks) {
  const style = `run${colour}${isCurrent ? "" : " earlier"}`;
  const shapes = SPLITS.map((split) => {
    const points = scores.map((score) => [score.step, score[split][name]]);
    if (end === "diverged" && name === "loss") points.push([step, yTicks.at(-1)]);
    return { style: `line ${style}${split === "training" ? " dashed" : ""}`, points };
  });
  const tip = shapes[1].points.at(-1);
  if (end === "diverged") return [...shapes, { style, dot: tip, text: "diverged" }];
  return isCurrent && tip
    ? [...shapes, { style, dot: tip, text: step ? "" : "untrained" }]
    : shapes;
}

function curvesPanel(root, name) {
  const metric = METRICS[name];
  const update = chart(root, { ...metric, xLabel: "Step", height: 210, isQuiet: true });
  return (runs) => {
    const current = runs.at(-1);
    const yTicks = ticksFor(name, runs, root.querySelector(".zoom").checked);
    const latest = current.end !== "diverged" && current.scores.at(-1);
    const value = (split) => latest ? metric.value(latest[split][name]) : "–";
    update({
      xRange: [0, Math.max(...runs.map(({ settings }) => settings.steps))],
      yTicks,
      shapes: runs.flatMap((run) => runShapes(name, run, run === current, yTicks)),
      headline: `Training ${value("training")}, validation ${value("validation")}`,
    });
  };
}

/** Names each run by the settings in which the runs differ. */
function showTable(body, runs) {
  const differing = Object.entries(CONTROLS).filter(([name]) =>
    runs.some(({ settings }) => settings[name] !== runs[0].settings[name])
  );
  body.replaceChildren();
  for (const run of runs) {
    const row = add(body, "tr");
    const title = add(row, "td");
    swatch(title, `line run${run.colour}`);
    const facts = differing.map(([name, control]) =>
      `${control.label}: ${optionText(control, run.settings[name])}`
    );
    if (!run.end && run !== runs.at(-1)) facts.push(`stopped at step ${run.step}`);
    title.append(facts.join("; ") || (run === runs.at(-1) ? "This run" : "The same settings"));
    if (run.end === "diverged") add(row, "td", { colspan: 2 }, `Diverged at step ${run.step}`);
    else {
      for (const split of SPLITS) {
        const accuracy = run.scores.at(-1)?.[split].accuracy;
        add(row, "td", {}, accuracy === undefined ? "–" : METRICS.accuracy.value(accuracy));
      }
    }
  }
}

function showUnits(root, { settings, pictures, firstPictures }) {
  const tiles = root.querySelector(".tiles");
  const onlyChange = root.querySelector(".change").checked;
  root.querySelector(".weights-heading h4").textContent = settings.depth
    ? `Weights of ${pictures.length} units of the first layer`
    : "Weights of the outputs, from 0 to 9";
  pictures.forEach((weights, unit) => {
    const shown = onlyChange ? weights.map((w, i) => w - firstPictures[unit][i]) : weights;
    paintSigned(tiles.children[unit] ?? add(tiles, "canvas"), normalised(shown));
  });
}

/** Returns show(runs). The last run is the current one. */
export function runResults(root) {
  legend(root, { "line dashed": "training", "line": "validation" });
  const panels = Object.keys(METRICS).map((name) => curvesPanel(root, name));
  return (runs) => {
    panels.forEach((update) => update(runs));
    showTable(root.querySelector(".runs tbody"), runs);
    if (runs.at(-1).pictures) showUnits(root, runs.at(-1));
  };
}
