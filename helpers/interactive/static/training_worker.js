// Trains on a thread of its own, a short spell for each message, so that the page never waits.
import { PIXELS, unpackSplit } from "./packed.js";
import { seededRandom, train } from "./training.js";

const SPELL_MILLISECONDS = 60;
const UNITS_SHOWN = 10;

let splits, currentRun;

/** The weights of the first layer's first units, as one picture each. */
function unitPictures([{ kernel }]) {
  return Array.from(
    { length: UNITS_SHOWN },
    (_, unit) => new Float64Array(PIXELS).map((_, i) => kernel.values[i * kernel.columns + unit]),
  );
}

// The first message holds the digits. One with settings starts a run, and one without goes on.
self.onmessage = async ({ data: { digits, settings, seed } }) => {
  splits ??= Promise.all([digits.train, digits.validation].map(unpackSplit));
  const [training, validation] = await splits;
  if (digits) return;
  if (settings) currentRun = train(settings, { train: training, validation }, seededRandom(seed));
  const deadline = performance.now() + (settings ? 0 : SPELL_MILLISECONDS);
  const scores = [];
  let state;
  do {
    state = currentRun.next().value;
    if (state.score) scores.push(state.score);
  } while (!state.end && performance.now() < deadline);
  const { step, end, layers } = state;
  self.postMessage({ seed, step, end, scores, pictures: unitPictures(layers) });
};
