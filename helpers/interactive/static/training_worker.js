// Trains on a thread of its own, a short spell for each message, so that the page never waits.
import { unpackSplit } from "./packed.js";
import { seededRandom, train } from "./training.js";

const SPELL_MILLISECONDS = 60;

let splits, currentRun;

/** The first message holds the digits. One with settings starts a run, and one without goes on. */
async function answer({ digits, settings, seed }) {
  splits ??= Promise.all([digits.train, digits.validation].map(unpackSplit));
  const [training, validation] = await splits;
  if (digits) return;
  if (settings) currentRun = train(settings, { train: training, validation }, seededRandom(seed));
  const began = performance.now();
  const scores = [];
  let state;
  do {
    state = currentRun.next().value;
    if (state.score) scores.push(state.score);
  } while (!settings && !state.end && performance.now() - began < SPELL_MILLISECONDS);
  const { step, end, layers } = state;
  const seconds = settings ? 0 : (performance.now() - began) / 1000;
  self.postMessage({ seed, step, end, layers, scores, seconds });
}

// A rejected promise raises no error event on the page.
self.onmessage = ({ data }) =>
  answer(data).catch((error) => self.postMessage({ failure: String(error) }));
