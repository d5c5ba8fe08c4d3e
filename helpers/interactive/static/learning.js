// Backpropagation for dense layers with ReLU, and Keras's optimisers with their default constants.
// A layer is {kernel, bias}; a batch is {images, labels}, with one image in each row of a matrix.
import {
  addProduct,
  affine,
  indexOfLargest,
  logSoftmax,
  matrix,
  relu,
  rowOf,
  softmax,
  transposed,
} from "./matrix.js";

const MOMENTUM = 0.9;
const ADAM = { beta1: 0.9, beta2: 0.999, epsilon: 1e-7 };

// Each takes an array of weights, and returns update(gradient, rate).
const OPTIMISERS = {
  SGD: (weights) => (gradient, rate) => {
    for (let i = 0; i < weights.length; i++) weights[i] -= rate * gradient[i];
  },
  Momentum(weights) {
    const velocity = new Float64Array(weights.length);
    return (gradient, rate) => {
      for (let i = 0; i < weights.length; i++) {
        velocity[i] = MOMENTUM * velocity[i] - rate * gradient[i];
        weights[i] += velocity[i];
      }
    };
  },
  Adam(weights) {
    const [mean, square] = [new Float64Array(weights.length), new Float64Array(weights.length)];
    let steps = 0;
    return (gradient, rate) => {
      const { beta1, beta2, epsilon } = ADAM;
      steps++;
      const size = rate * Math.sqrt(1 - beta2 ** steps) / (1 - beta1 ** steps);
      for (let i = 0; i < weights.length; i++) {
        const slope = gradient[i];
        const m = mean[i] += (1 - beta1) * (slope - mean[i]);
        const v = square[i] += (1 - beta2) * (slope * slope - square[i]);
        weights[i] -= size * m / (Math.sqrt(v) + epsilon);
      }
    };
  },
};

/** The batch's mean loss and accuracy, without dropout. */
export function evaluate(layers, { images, labels }) {
  const { loss, accuracy } = crossEntropy(forward(layers, images).at(-1), labels);
  return { loss, accuracy };
}

/** The probability of each digit, for one image. */
export function probabilitiesOf(layers, pixels) {
  return softmax(forward(layers, matrix(1, pixels.length, pixels)).at(-1).values);
}

/** Returns learn(batch, rate), which changes the layers by one step and gives the loss before it. */
export function learner(layers, { optimiser, dropout }, random) {
  const boost = 1 / (1 - dropout);
  const drop = (values) => {
    for (let i = 0; i < values.length; i++) values[i] *= random() < dropout ? 0 : boost;
  };
  const updates = layers.map((layer) => layerUpdate(layer, OPTIMISERS[optimiser]));

  return ({ images, labels }, rate) => {
    const signals = forward(layers, images, dropout ? drop : null);
    let { loss, gradient } = crossEntropy(signals.at(-1), labels);
    for (let index = layers.length - 1; index >= 0; index--) {
      const inputs = signals[index];
      const earlier = index > 0 && passBack(gradient, layers[index].kernel, inputs, boost);
      updates[index](inputs, gradient, rate);
      gradient = earlier;
    }
    return loss;
  };
}

/** Every layer's inputs, and then the logits. */
function forward(layers, images, drop) {
  const signals = [images];
  for (const [index, { kernel, bias }] of layers.entries()) {
    const outputs = affine(signals[index], kernel, bias);
    if (index < layers.length - 1) {
      relu(outputs.values);
      drop?.(outputs.values);
    }
    signals.push(outputs);
  }
  return signals;
}

/** The mean loss, the accuracy, and the loss's gradient with respect to the logits. */
function crossEntropy(logits, labels) {
  const gradient = matrix(logits.rows, logits.columns);
  let [loss, correct] = [0, 0];
  for (const [row, label] of labels.entries()) {
    const logs = logSoftmax(rowOf(logits, row));
    loss -= logs[label];
    correct += indexOfLargest(logs) === label;
    const slopes = logs.map((log, digit) => (Math.exp(log) - (digit === label)) / labels.length);
    rowOf(gradient, row).set(slopes);
  }
  return { loss: loss / labels.length, accuracy: correct / labels.length, gradient };
}

/** The gradient one layer earlier. A unit that ReLU or dropout switched off passes none back. */
function passBack(gradient, kernel, inputs, boost) {
  const earlier = addProduct(matrix(inputs.rows, inputs.columns), gradient, transposed(kernel));
  const { values } = earlier;
  for (let i = 0; i < values.length; i++) values[i] *= boost * +(inputs.values[i] > 0);
  return earlier;
}

/** Returns update(inputs, gradient of the outputs, rate) for one layer. */
function layerUpdate({ kernel, bias }, optimiser) {
  const [updateKernel, updateBias] = [optimiser(kernel.values), optimiser(bias)];
  const kernelGradient = matrix(kernel.rows, kernel.columns);
  return (inputs, gradient, rate) => {
    kernelGradient.values.fill(0);
    addProduct(kernelGradient, inputs, gradient, { transposeLeft: true });
    updateKernel(kernelGradient.values, rate);
    const ones = matrix(1, gradient.rows, new Float64Array(gradient.rows).fill(1));
    updateBias(addProduct(matrix(1, bias.length), ones, gradient).values, rate);
  };
}
