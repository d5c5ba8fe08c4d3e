// One 3×3 filter on one digit: the patch under it, their products, and the map of the sums.
import { menus, onArrows, onClick, onDrag } from "./controls.js";
import { add, clamp, mount } from "./figure.js";
import { indexOfLargest, rowOf } from "./matrix.js";
import { convolve, fitWindows, imageTensor, patchesOf } from "./network.js";
import { SIDE } from "./packed.js";
import { normalised, paint, paintSigned, sampleButtons, signedColour } from "./pictures.js";

const SIZE = 3;
const FRAME = SIDE + 2; // the digit, with room for padding on each side
const SLIDE_MILLISECONDS = 12_000; // for the whole map
const UNFILLED_STRENGTH = 0.2;
const EDITED = "Your own";
const FILTERS = {
  "Vertical edges": [-1, 0, 1, -1, 0, 1, -1, 0, 1],
  "Horizontal edges": [-1, -1, -1, 0, 0, 0, 1, 1, 1],
  "Diagonal line": [-1, -1, 2, -1, 2, -1, 2, -1, -1],
  "Outline": [0, -1, 0, -1, 4, -1, 0, -1, 0],
  "Blur": [1, 1, 1, 1, 1, 1, 1, 1, 1],
  "Copy": [0, 0, 0, 0, 1, 0, 0, 0, 0],
};
const CONVOLUTION_MENUS = {
  filter: { label: "Filter", options: [...Object.keys(FILTERS), EDITED] },
  stride: { label: "Stride", options: [1, 2, 3] },
  padding: {
    label: "Padding",
    options: ["valid", "same"],
    format: (name) => name === "valid" ? "None (valid)" : "Zeros (same)",
  },
};

const hundredths = (value) => Math.round(100 * value) / 100;
// Pixels and weights have two decimal places, so four show every product and sum exactly.
const numberText = (value) => String(Number(value.toFixed(4))).replace("-", "−");

/** Everything about the layer that does not depend on where the filter is. */
function applyFilter(pixels, weights, { stride, padding }) {
  // Rounded as they are shown, so that a reader can check the products.
  const input = imageTensor(pixels.map(hundredths));
  const step = { size: [SIZE, SIZE], strides: [stride, stride], padding };
  const { values: sums } = convolve(input, { ...step, kernel: weights, bias: [0] });
  const [side, before] = fitWindows(SIDE, SIZE, stride, padding);
  const patches = patchesOf(input, step);
  return { pixels, weights, stride, padding, side, before, patches, sums };
}

function place(element, x, y, size) {
  Object.entries({ x, y, size }).forEach(([name, at]) =>
    element.style.setProperty(`--${name}`, at)
  );
}

/** Light enough for black text at any value from −1 to 1. */
function tint(cell, value) {
  const [red, green, blue, opacity] = signedColour(0.6 * value);
  cell.style.setProperty("--tint", `rgb(${red} ${green} ${blue} / ${opacity / 255})`);
}

function showLayer(root, { pixels, weights, stride, padding, side, before }) {
  const [source, map] = root.querySelectorAll(".stage section");
  source.querySelector("h4").textContent = `Digit, ${SIDE}×${SIDE}`;
  map.querySelector("h4").textContent = `Feature map, ${side}×${side}`;
  source.style.setProperty("--cells", FRAME);
  paint(source.querySelector("canvas"), pixels);
  place(source.querySelector("canvas"), 1, 1, SIDE);
  place(source.querySelector(".padding"), 1 - before, 1 - before, (side - 1) * stride + SIZE);
  // The map's edges line up with the digit's.
  map.style.setProperty("--cells", side * FRAME / SIDE);
  place(map.querySelector("canvas"), side / SIDE, side / SIDE, side);
  normalised(weights).forEach((weight, i) =>
    tint(root.querySelector(".weights").children[i], weight)
  );
  root.querySelector("code").textContent =
    `Conv2D(1, ${SIZE}, strides=${stride}, padding="${padding}", use_bias=False)`;
}

function showPosition(root, { weights, stride, side, before, patches, sums }, position, filled) {
  const [column, row] = [position % side, Math.floor(position / side)];
  const corner = (index) => 1 - before + index * stride;
  place(root.querySelector(".source .window"), corner(column), corner(row), SIZE);
  place(root.querySelector(".map .window"), column + side / SIDE, row + side / SIDE, 1);
  const strengths = normalised(sums);
  const shown = strengths.map((value, i) => i < filled ? value : UNFILLED_STRENGTH * value);
  paintSigned(root.querySelector(".map canvas"), shown, side);

  const shares = normalised(weights);
  rowOf(patches, position).forEach((pixel, i) => {
    const [patch, product] = [".patch", ".products"].map((s) => root.querySelector(s).children[i]);
    patch.textContent = numberText(pixel);
    patch.style.setProperty("--tint", `rgb(0 0 0 / ${pixel})`);
    patch.classList.toggle("dark", pixel > 0.54);
    product.textContent = numberText(pixel * weights[i]);
    product.classList.toggle("long", product.textContent.length > 5);
    tint(product, pixel * shares[i]);
  });
  root.querySelector(".sum").textContent = numberText(sums[position]);
  tint(root.querySelector(".sum"), strengths[position]);
  root.querySelector(".place").textContent = `Row ${row}, column ${column} of the feature map`;
}

/** Adds the filter's nine boxes. Calls onEdit(weights) when the reader has left them all valid. */
function weightBoxes(root, onEdit) {
  const boxes = Array.from(
    { length: SIZE * SIZE },
    (_, i) =>
      add(root.querySelector(".weights"), "input", {
        type: "number",
        min: -9,
        max: 9,
        step: "any",
        required: "",
        "aria-label": `Weight in row ${Math.floor(i / SIZE)}, column ${i % SIZE}`,
      }),
  );
  // Not `step: 0.01`, which would also be the step of the arrow keys.
  const isValid = ({ validity, valueAsNumber: weight }) =>
    validity.valid && weight === hundredths(weight);
  const check = () => root.querySelector(".problem").hidden = boxes.every(isValid);
  for (const box of boxes) box.addEventListener("click", () => box.select());
  root.querySelector(".weights").addEventListener("input", () => {
    if (check()) onEdit(boxes.map((box) => box.valueAsNumber));
  });
  return (weights) => {
    boxes.forEach((box, i) => box.value = weights[i]);
    check();
  };
}

mount("convolution", (root, { samples }) => {
  const filters = { ...FILTERS, [EDITED]: Array(SIZE * SIZE).fill(0) };
  let layer, position, filled;
  let timer = null;

  const settings = menus(root.querySelector(".menus"), CONVOLUTION_MENUS, (name) => {
    if (name === "filter") showWeights(filters[settings.get().filter]);
    rebuild(layer.pixels);
  });
  const showWeights = weightBoxes(root, (weights) => {
    filters[EDITED] = weights;
    settings.set({ filter: EDITED });
    rebuild(layer.pixels);
  });
  for (const cells of root.querySelectorAll(".patch, .products")) {
    for (let i = 0; i < SIZE * SIZE; i++) add(cells, "span");
  }

  function rebuild(pixels) {
    const oldSide = layer?.side;
    const weights = Float64Array.from(filters[settings.get().filter]);
    layer = applyFilter(pixels, weights, settings.get());
    showLayer(root, layer);
    if (layer.side !== oldSide) {
      setSliding(false);
      // Begin where there is something to see: at the strongest sum of the upper half.
      const upperHalf = layer.sums.slice(0, layer.sums.length / 2);
      [position, filled] = [indexOfLargest(upperHalf.map(Math.abs)), 0];
    }
    moveTo(position);
  }

  function moveTo(next) {
    [position, filled] = [next, Math.max(filled, next + 1)];
    showPosition(root, layer, position, filled);
  }

  function moveToCell(...cell) {
    const [column, row] = cell.map((index) => clamp(Math.round(index), 0, layer.side - 1));
    setSliding(false);
    moveTo(row * layer.side + column);
  }

  function stepOn() {
    const next = (position + 1) % layer.sums.length;
    if (next === 0) filled = 0;
    moveTo(next);
    if (next === layer.sums.length - 1) setSliding(false);
  }

  function setSliding(isOn) {
    clearInterval(timer);
    timer = isOn ? setInterval(stepOn, SLIDE_MILLISECONDS / layer.sums.length) : null;
    if (isOn) filled = position + 1;
    root.querySelector(".slide").textContent = isOn ? "Pause" : "Slide";
    root.querySelector(".total").ariaLive = isOn ? "off" : "polite";
  }

  onClick(root, ".slide", () => setSliding(timer === null));
  onClick(root, ".step", () => {
    setSliding(false);
    stepOn();
  });
  onClick(root, ".fill", () => {
    filled = layer.sums.length;
    moveTo(position);
    setSliding(false);
  });
  onArrows(root, ([dx, dy]) => {
    moveToCell(position % layer.side + dx, Math.floor(position / layer.side) + dy);
  });
  onDrag(root.querySelector(".source .frame"), (point) => {
    moveToCell(...point.map((at) => (FRAME * at - 1 + layer.before - SIZE / 2) / layer.stride));
  });
  onDrag(root.querySelector(".map .frame"), (point) => {
    moveToCell(...point.map((at) => (FRAME * at - 1) * layer.side / SIDE - 0.5));
  });

  showWeights(filters[settings.get().filter]);
  rebuild(sampleButtons(root, samples, rebuild));
});
