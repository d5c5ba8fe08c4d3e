// One run of the playground: from its settings to a network, its batches and its scores.
import { evaluate, learner } from "./learning.js";
import { matrix, rowOf } from "./matrix.js";
import { PIXELS } from "./packed.js";
import { SCORES_PER_RUN } from "./playground_settings.js";

const BATCH_SIZE = 100;
const TRAINING_IMAGES_SCORED = 1000;
const DIVERGED_AT = 1000; // times the loss at the start

// The standard deviation of the weights of a layer with so many inputs and outputs.
const STARTS = {
  "All zero": () => 0,
  "Gaussian 0.01": () => 0.01,
  "Gaussian 0.1": () => 0.1,
  "Gaussian 1": () => 1,
  Xavier: (inputs, outputs) => Math.sqrt(2 / (inputs + outputs)),
  He: (inputs) => Math.sqrt(2 / inputs),
};

// The share of the learning rate that is left when this share of the run is done.
const DECAYS = {
  None: () => 1,
  Exponential: (done) => 0.01 ** done,
  Cosine: (done) => (1 + Math.cos(Math.PI * done)) / 2,
};

/** Repeatable numbers between 0 and 1: a counter, scrambled by multiplying and shifting. */
export function seededRandom(seed) {
  const scramble = (bits) => {
    for (let round = 0; round < 3; round++) bits = Math.imul(bits ^ (bits >>> 16), 0x45d9f3b);
    return (bits ^ (bits >>> 16)) >>> 0;
  };
  let counter = scramble(seed + 1);
  return () => (scramble(counter = (counter + 1) | 0) + 0.5) / 2 ** 32;
}

/**
 * Yields {step, layers} before training and after each step, with the step's `batch` and `loss`.
 * Some also hold a `score`, and the last has an `end`: "finished" or "diverged".
 */
export function* train(settings, data, random) {
  const layers = startingLayers(settings, random);
  const learn = learner(layers, settings, random);
  const training = trainingSet(data.train, settings);
  const score = (step) => ({
    step,
    training: scoreOf(layers, training, TRAINING_IMAGES_SCORED),
    validation: scoreOf(layers, data.validation),
  });
  const start = score(0);
  yield { step: 0, layers, score: start };

  const batches = shuffledBatches(training, random);
  const isTame = (loss) => loss < DIVERGED_AT * start.training.loss; // false for NaN
  for (let step = 1; step <= settings.steps; step++) {
    const batch = batches.next().value;
    const loss = learn(batch, settings.rate * DECAYS[settings.decay]((step - 1) / settings.steps));
    const state = { step, layers, batch, loss };
    if (step % (settings.steps / SCORES_PER_RUN) === 0) state.score = score(step);
    if (![loss, state.score?.validation.loss ?? 0].every(isTame)) {
      return yield { ...state, score: undefined, end: "diverged" };
    }
    yield step === settings.steps ? { ...state, end: "finished" } : state;
  }
}

export function startingLayers({ depth, width, start }, random) {
  const gaussian = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
  const sizes = [PIXELS, ...Array(depth).fill(width), 10];
  return sizes.slice(1).map((outputs, index) => {
    const inputs = sizes[index];
    const std = STARTS[start](inputs, outputs);
    const weights = new Float64Array(inputs * outputs).map(() => std * gaussian());
    return { kernel: matrix(inputs, outputs, weights), bias: new Float64Array(outputs) };
  });
}

/** The images are in random order, so spoiling labels by position is fair, and alike in all runs. */
function trainingSet(split, { images, wrong }) {
  const spoil = (label, i) => (label + 1 + Math.floor(i / 10) % 9) % 10;
  const labels = split.labels.slice(0, images);
  return {
    ...split,
    labels: labels.map((label, i) => i % 10 < 10 * wrong ? spoil(label, i) : label),
  };
}

/** One pass over these examples. Each batch overwrites the one before. */
export function* batchesOf(split, order) {
  const images = matrix(BATCH_SIZE, PIXELS);
  for (let first = 0; first < order.length; first += BATCH_SIZE) {
    const indices = order.slice(first, first + BATCH_SIZE);
    indices.forEach((index, row) => split.copyImage(index, rowOf(images, row)));
    yield { images, labels: indices.map((index) => split.labels[index]) };
  }
}

function* shuffledBatches(split, random) {
  const order = [...split.labels.keys()];
  while (true) {
    for (let i = order.length - 1; i > 0; i--) {
      const other = Math.floor(random() * (i + 1));
      [order[i], order[other]] = [order[other], order[i]];
    }
    yield* batchesOf(split, order);
  }
}

function scoreOf(layers, split, limit = Infinity) {
  const order = [...split.labels.keys()].slice(0, limit);
  const scores = Array.from(batchesOf(split, order), (batch) => evaluate(layers, batch));
  const mean = (name) => scores.reduce((sum, score) => sum + score[name], 0) / scores.length;
  return { loss: mean("loss"), accuracy: mean("accuracy") };
}
