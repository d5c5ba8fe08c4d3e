// What a reader can set in the playground, and its ready-made experiments.

const percent = (share) => share ? `${100 * share}%` : "None";

export const SCORES_PER_RUN = 25; // which divides every choice of steps

export const CONTROLS = {
  depth: { label: "Hidden layers", options: [0, 1, 2, 3, 5, 10] },
  width: { label: "Units per layer", options: [10, 20, 50, 100, 200] },
  start: {
    label: "Starting weights",
    options: ["All zero", "Gaussian 0.01", "Gaussian 0.1", "Gaussian 1", "Xavier", "He"],
  },
  images: { label: "Training images", options: [100, 300, 1000, 3000, 10000] },
  wrong: { label: "Wrong labels", options: [0, 0.1, 0.2, 0.3, 0.5], format: percent },
  optimiser: { label: "Optimiser", options: ["SGD", "Momentum", "Adam"] },
  rate: {
    label: "Learning rate",
    options: [0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100],
  },
  decay: { label: "Rate decay", options: ["None", "Exponential", "Cosine"] },
  dropout: { label: "Dropout", options: [0, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9], format: percent },
  steps: { label: "Steps", options: [200, 500, 1000, 2000, 5000] },
};

export const DEFAULTS = {
  depth: 1,
  width: 100,
  start: "He",
  images: 10000,
  wrong: 0,
  optimiser: "Adam",
  rate: 0.003,
  decay: "None",
  dropout: 0,
  steps: 1000,
};

/** Without a hidden layer, there are no units to count or to drop. */
export function isUsed(name, { depth }) {
  return depth > 0 || !["width", "dropout"].includes(name);
}

// The keys are headings of book/playground.ipynb. A trial's button sets what the trial lists, and
// leaves the other menus as the reader has them.
export const PRESETS = {
  "Weights that are too small": {
    button: "Small weights",
    question: "Can a network with five hidden layers learn, if its weights start very small?",
    settings: { depth: 5, width: 50, optimiser: "SGD", rate: 0.1, steps: 500 },
    trials: { "He": { start: "He" }, "Gaussian 0.01": { start: "Gaussian 0.01" } },
  },
  "A rate that is too high": {
    button: "High rate",
    question: "A higher learning rate takes larger steps. When does that stop helping?",
    settings: { depth: 2, width: 50, optimiser: "SGD", steps: 500 },
    trials: { "Rate 0.01": { rate: 0.01 }, "Rate 0.3": { rate: 0.3 }, "Rate 30": { rate: 30 } },
  },
  "Overfitting and its cure": {
    button: "Overfitting",
    question: "There are few images, and some have wrong labels. What does the network learn?",
    settings: { wrong: 0.3, optimiser: "SGD", decay: "Cosine" },
    trials: {
      "No cure": { images: 1000, rate: 0.3, dropout: 0 },
      "Dropout": { images: 1000, rate: 0.3, dropout: 0.7 },
      "Low rate": { images: 1000, rate: 0.03, dropout: 0 },
      "More images": { images: 10000, rate: 0.3, dropout: 0 },
    },
  },
};

export function trialSettings({ settings, trials }, trial) {
  return { ...DEFAULTS, ...settings, ...trials[trial] };
}
