// Runs the steps that export.py makes. A tensor is {height, width, channels, values}, stored
// as Keras stores it: row by row, with the channels of one pixel side by side.

const POINTWISE = ["Rescaling", "ReLU"];

const OPERATIONS = {
  Conv2D: convolve,
  Dense: (input, step) => convolve(input, { ...step, size: [1, 1], strides: [1, 1] }),
  MaxPooling2D: maxPool,
  Flatten: ({ values }) => ({ height: 1, width: 1, channels: values.length, values }),
  ReLU: (input) => ({ ...input, values: input.values.map((value) => Math.max(value, 0)) }),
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
    return { ...step, ...Object.fromEntries(arrays.map((key) => [key, unpack(step[key])])) };
  });
  let mapsStep = steps.findIndex(({ op }) => op === "Conv2D");
  while (mapsStep >= 0 && POINTWISE.includes(steps[mapsStep + 1]?.op)) mapsStep++;

  return (pixels) => {
    let tensor = { height: 28, width: 28, channels: 1, values: Float32Array.from(pixels) };
    let maps;
    for (const [index, step] of steps.entries()) {
      tensor = OPERATIONS[step.op](tensor, step);
      if (index === mapsStep) maps = tensor;
    }
    return { probabilities: softmax([...tensor.values]), maps };
  };
}

function unpack(base64) {
  return new Float32Array(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)).buffer);
}

function softmax(logits) {
  const largest = Math.max(...logits);
  const powers = logits.map((logit) => Math.exp(logit - largest));
  const total = powers.reduce((sum, power) => sum + power);
  return powers.map((power) => power / total);
}

function convolve(input, step) {
  const { kernel, bias } = step;
  const filters = bias.length;
  return slide(input, step, bias, (output, to, from, tap) => {
    for (let channel = 0; channel < input.channels; channel++) {
      const value = input.values[from + channel];
      if (value === 0) continue; // most of a digit, and most of what leaves a ReLU
      const row = (tap * input.channels + channel) * filters;
      for (let filter = 0; filter < filters; filter++) {
        output[to + filter] += value * kernel[row + filter];
      }
    }
  });
}

function maxPool(input, step) {
  const lowest = new Float32Array(input.channels).fill(-Infinity);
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
  const values = new Float32Array(height * width * channels);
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
function fitWindows(length, size, stride, padding) {
  if (padding !== "same") return [Math.floor((length - size) / stride) + 1, 0];
  const count = Math.ceil(length / stride);
  // Keras puts an odd pixel of padding at the far end.
  return [count, Math.floor(Math.max((count - 1) * stride + size - length, 0) / 2)];
}
