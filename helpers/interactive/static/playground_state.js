// What the playground says of the current run.
import { METRICS } from "./chart.js";
import { setText } from "./figure.js";
import { CONTROLS, isUsed } from "./playground_settings.js";

const GUESSING = 0.15; // a validation accuracy under this is hardly above one in ten
const LONG_RUN_SECONDS = 8;

function stateText({ step, end, scores, settings }, isRunning) {
  if (end === "diverged") {
    const canLowerRate = settings.rate > CONTROLS.rate.options[0];
    const cure = canLowerRate ? "a lower learning rate" : "smaller starting weights";
    return `Diverged: the loss exploded. Try ${cure}.`;
  }
  if (end) {
    const { accuracy } = scores.at(-1).validation;
    const remark = accuracy > GUESSING ? "" : ", no better than guessing";
    return `Finished: validation accuracy ${METRICS.accuracy.value(accuracy)}${remark}.`;
  }
  if (isRunning) return "Training…";
  return step ? "Paused." : "Ready to run.";
}

function countText({ step, end, seconds, settings: { steps } }) {
  const count = `Step ${step.toLocaleString("en")} of ${steps.toLocaleString("en")}`;
  const total = seconds * steps / step;
  if (end || seconds < 1 || total < LONG_RUN_SECONDS) return count; // the first steps are slow
  const left = Math.ceil(total - seconds);
  return `${count}, about ${left < 100 ? `${left} s` : `${Math.round(left / 60)} min`} left`;
}

export function showState(root, run, isRunning) {
  const state = root.querySelector(".state");
  setText(state, stateText(run, isRunning));
  state.classList.toggle("failed", run.end === "diverged");
  setText(root.querySelector(".count"), countText(run));
  setText(root.querySelector(".run"), isRunning ? "Pause" : run.end ? "Run again" : "Run");
  for (const menu of root.querySelectorAll("select")) {
    menu.disabled = !isUsed(menu.id, run.settings);
  }
}
