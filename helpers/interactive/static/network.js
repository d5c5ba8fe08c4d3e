// Runs the steps that export.py makes. A tensor is {height, width, channels, values}, stored
// as Keras stores it: row by row, with the channels of one pixel side by side.
import { affine, matrix, relu, softmax } from "./matrix.js";
import { SIDE, unpackFloats } from "./packed.js";

const POINTWISE = ["Rescaling", "ReLU"];

const OPERATIONS = {
  Conv2D: convolve,
  Dense: (input, step) => convolve(input, { ...step, size: [1, 1], strides: [1, 1] }),
  MaxPooling2D: maxPool,
  Flatten: ({ values }) => ({ height: 1, width: 1, channels: values.length, values }),
  ReLU: (input) => ({ ...input, values: relu(input.values.slice()) }),
  Rescaling: (input, { scale, offset }) => ({
    ...input,
    values: input.values.map((value, i) =>
      value * scale[i % scale.length] + offset[i % offset.length]
    ),
  }),
};

/**
 * Returns predict(pixels), which gives {probabilities, maps}. `maps` is the first convolution's
 * output after its normalisation and activation, if the network has a convolution.
 */
export function loadNetwork(packedSteps) {
  const steps = packedSteps.map((step) => {
    const arrays = ["kernel", "bias", "scale", "offset"].filter((key) => key in step);
    return { ...step, ...Object.fromEntries(arrays.map((key) => [key, unpackFloats(step[key])])) };
  });
  let mapsStep = steps.findIndex(({ op }) => op === "Conv2D");
  while (mapsStep >= 0 && POINTWISE.includes(steps[mapsStep + 1]?.op)) mapsStep++;

  return (pixels) => {
    let tensor = imageTensor(pixels);
    let maps;
    for (const [index, step] of steps.entries()) {
      tensor = OPERATIONS[step.op](tensor, step);
      if (index === mapsStep) maps = tensor;
    }
    return { probabilities: softmax(tensor.values), maps };
  };
}

export function imageTensor(pixels) {
  return { height: SIDE, width: SIDE, channels: 1, values: Float64Array.from(pixels) };
}

/** What each window covers, as one row of a matrix. Padding reads as zero. */
export function patchesOf(input, step) {
  const { channels } = input;
  const blank = new Float64Array(step.size[0] * step.size[1] * channels);
  const { height, width, values } = slide(input, step, blank, (output, to, from, tap) => {
    for (let i = 0; i < channels; i++) output[to + tap * channels + i] = input.values[from + i];
  });
  return matrix(height * width, blank.length, values);
}

export function convolve(input, step) {
  const { kernel, bias, size, strides, padding } = step;
  const patches = patchesOf(input, step);
  const { values } = affine(patches, matrix(patches.columns, bias.length, kernel), bias);
  const [width] = fitWindows(input.width, size[1], strides[1], padding);
  return { height: patches.rows / width, width, channels: bias.length, values };
}

function maxPool(input, step) {
  const lowest = new Float64Array(input.channels).fill(-Infinity);
  return slide(input, step, lowest, (output, to, from) => {
    for (let channel = 0; channel < input.channels; channel++) {
      output[to + channel] = Math.max(output[to + channel], input.values[from + channel]);
    }
  });
}

/** Starts each output pixel at `initial`, then visits every input pixel under its window. */
function slide(input, { size, strides, padding }, initial, visit) {
  const [height, top] = fitWindows(input.height, size[0], strides[0], padding);
  const [width, left] = fitWindows(input.width, size[1], strides[1], padding);
  const channels = initial.length;
  const values = new Float64Array(height * width * channels);
  for (let pixel = 0; pixel < height * width; pixel++) {
    values.set(initial, pixel * channels);
    for (let tap = 0; tap < size[0] * size[1]; tap++) {
      const y = Math.floor(pixel / width) * strides[0] - top + Math.floor(tap / size[1]);
      const x = (pixel % width) * strides[1] - left + tap % size[1];
      if (y < 0 || y >= input.height || x < 0 || x >= input.width) continue;
      visit(values, pixel * channels, (y * input.width + x) * input.channels, tap);
    }
  }
  return { height, width, channels, values };
}

/** How many windows fit along one side, and the padding before the first. */
export function fitWindows(length, size, stride, padding) {
  if (padding !== "same") return [Math.floor((length - size) / stride) + 1, 0];
  const count = Math.ceil(length / stride);
  // Keras puts an odd pixel of padding at the far end.
  return [count, Math.floor(Math.max((count - 1) * stride + size - length, 0) / 2)];
}
