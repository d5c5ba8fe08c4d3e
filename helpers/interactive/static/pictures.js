// Small pictures, with one canvas pixel for each value.
import { addButton } from "./controls.js";
import { add } from "./figure.js";
import { SIDE } from "./packed.js";

const [BLACK, BLUE, ORANGE] = [[0, 0, 0], [0, 114, 178], [213, 94, 0]];

function paintColours(canvas, values, width, colourOf) {
  const image = new ImageData(width, values.length / width);
  values.forEach((value, i) => image.data.set(colourOf(value), 4 * i));
  Object.assign(canvas, { width, height: image.height });
  canvas.getContext("2d").putImageData(image, 0, 0);
}

/** Paints values from 0 to 1 as black ink. */
export function paint(canvas, values, width = SIDE) {
  paintColours(canvas, values, width, (value) => [...BLACK, 255 * value]);
}

/** Red, green, blue and opacity for a value from −1 (blue) to 1 (orange). */
export function signedColour(value) {
  return [...(value < 0 ? BLUE : ORANGE), 255 * Math.abs(value)];
}

export function paintSigned(canvas, values, width = SIDE) {
  paintColours(canvas, values, width, signedColour);
}

/** The values divided by the largest size among them. */
export function normalised(values) {
  const peak = values.reduce((largest, value) => Math.max(largest, Math.abs(value)), 1e-12);
  return values.map((value) => value / peak);
}

/** Adds a button for each sample, which calls choose(pixels). Returns the pixels to open with. */
export function sampleButtons(root, samples, choose) {
  const pictures = samples.map(({ digit, pixels: bytes }) => {
    const pixels = Float64Array.from(bytes, (byte) => byte / 255);
    const label = { "aria-label": `Sample ${digit}` };
    const button = addButton(root.querySelector(".samples"), "", () => choose(pixels), label);
    paint(add(button, "canvas"), pixels);
    return pixels;
  });
  // A 3 has edges in every direction.
  return pictures[samples.findIndex(({ digit }) => digit === 3)] ?? pictures[0];
}
