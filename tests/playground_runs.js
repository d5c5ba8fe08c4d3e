// Runs the playground's training without a page. Reads {digits, runs} as JSON, and prints results.
import { unpackSplit } from "../helpers/interactive/static/packed.js";
import { kerasProgram } from "../helpers/interactive/static/playground_keras.js";
import {
  CONTROLS,
  DEFAULTS,
  PRESETS,
  trialSettings,
} from "../helpers/interactive/static/playground_settings.js";
import { seededRandom, train } from "../helpers/interactive/static/training.js";

const { digits, runs } = await new Response(Deno.stdin.readable).json();
const data = {
  train: await unpackSplit(digits.train),
  validation: await unpackSplit(digits.validation),
};

/** With `record`, stops after that many steps, and gives all that Keras needs to repeat them. */
function run({ preset, trial, changes, seed, record }) {
  const settings = { ...(preset ? trialSettings(PRESETS[preset], trial) : DEFAULTS), ...changes };
  const result = { settings, program: kerasProgram(settings), scores: [], steps: [] };
  const random = seededRandom(seed);
  const draws = [];
  const recorded = () => draws[draws.push(random()) - 1];
  for (const state of train(settings, data, record ? recorded : random)) {
    const { step, layers, batch, loss, score, end } = state;
    Object.assign(result, { step, end });
    if (score) result.scores.push(score);
    if (!record) continue;
    result.weights ??= layers.flatMap(({ kernel, bias }) => [[...kernel.values], [...bias]]);
    if (batch) {
      // Dropout is the last thing in a step to draw random numbers.
      const units = batch.labels.length * settings.width * settings.depth;
      const kept = settings.dropout ? draws.slice(-units).map((x) => +(x >= settings.dropout)) : [];
      result.steps.push({ images: [...batch.images.values], labels: batch.labels, kept, loss });
    }
    if (step === record) break;
  }
  return result;
}

console.log(JSON.stringify({ controls: CONTROLS, presets: PRESETS, results: runs.map(run) }));
