// The drawing pad: takes strokes, and shows what each network makes of them.
import { add, mount } from "./figure.js";
import { centred, PEN_WIDTH, rasterise, shifted, SIDE } from "./ink.js";
import { loadNetwork } from "./network.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const BLANK = new Float32Array(SIDE * SIDE);

/** Paints values from 0 to 1 as black ink, one canvas pixel each. */
function paint(canvas, values, width = SIDE) {
  const image = new ImageData(width, values.length / width);
  values.forEach((value, i) => image.data[4 * i + 3] = 255 * value);
  Object.assign(canvas, { width, height: image.height });
  canvas.getContext("2d").putImageData(image, 0, 0);
}

function paintStrokes(canvas, strokes) {
  canvas.width = canvas.height = 20 * SIDE;
  const pen = canvas.getContext("2d");
  pen.scale(20, 20);
  Object.assign(pen, { lineWidth: PEN_WIDTH, lineCap: "round", lineJoin: "round" });
  for (const stroke of strokes) {
    pen.moveTo(stroke[0][0] + 0.01, stroke[0][1]); // a line of no length would leave no dot
    for (const point of stroke) pen.lineTo(...point);
  }
  pen.stroke();
}

/** Adds one network's ten bars, and returns show(probabilities), which clears them on null. */
function probabilityChart(parent, name) {
  const panel = add(parent, "section", { class: "model" });
  add(panel, "h4", {}, name);
  const verdict = add(panel, "p", { class: "verdict", role: "status" });
  const bars = add(panel, "div", { class: "bars" });
  const columns = Array.from({ length: 10 }, (_, digit) => {
    const column = add(bars, "div", { role: "meter", "aria-label": digit, "aria-valuemax": 1 });
    return { column, figure: add(column, "span"), bar: add(column, "i") };
  });
  const axis = add(panel, "div", { class: "digits", "aria-hidden": true });
  columns.forEach((_, digit) => add(axis, "span", {}, digit));
  add(panel, "p", { class: "note axis-label" }, "Probability (%) of each digit");

  return (probabilities) => {
    const best = probabilities?.indexOf(Math.max(...probabilities));
    verdict.replaceChildren(probabilities ? "Reads " : "Nothing to read yet");
    if (probabilities) {
      add(verdict, "strong", {}, best);
      verdict.append(` with probability ${(100 * probabilities[best]).toFixed(1)}%`);
    }
    for (const [digit, { column, figure, bar }] of columns.entries()) {
      const probability = probabilities?.[digit] ?? 0;
      column.setAttribute("aria-valuenow", probability);
      column.classList.toggle("best", digit === best);
      figure.textContent = probabilities ? Math.round(100 * probability) : "";
      bar.style.setProperty("--probability", probability);
    }
  };
}

/** Adds a tile for each feature map of the network, and returns show(pixels' maps or null). */
function featureMaps(section, { name, predict }) {
  const { channels, width, height } = predict(BLANK).maps;
  section.hidden = false;
  section.querySelector("h4").textContent = `First layer of ${name}: ${channels} feature maps`;
  const tiles = Array.from({ length: channels }, () => add(section.querySelector("div"), "canvas"));
  return (maps) =>
    tiles.forEach((tile, channel) => {
      const map = maps?.values.filter((_, i) => i % channels === channel) ??
        new Float32Array(width * height);
      const peak = Math.max(...map, 1e-6);
      paint(tile, map.map((value) => value / peak), width);
    });
}

/** Returns show(pixels), which runs every network and fills in everything but the pad. */
function results(root, models) {
  const networks = models.map(({ name, steps }) => ({
    name,
    predict: loadNetwork(steps),
    showBars: probabilityChart(root.querySelector(".models"), name),
  }));
  const cnn = networks.find(({ predict }) => predict(BLANK).maps);
  if (cnn) cnn.showMaps = featureMaps(root.querySelector(".maps"), cnn);
  return (pixels) => {
    paint(root.querySelector(".input"), pixels);
    const hasInk = pixels.some((value) => value > 0);
    for (const { predict, showBars, showMaps } of networks) {
      const prediction = hasInk ? predict(pixels) : null;
      showBars(prediction?.probabilities);
      showMaps?.(prediction?.maps);
    }
  };
}

mount("pad", (root, { models, samples }) => {
  const pad = root.querySelector(".pad");
  const centring = root.querySelector("[role=switch]");
  const show = results(root, models);
  // The pad holds either strokes or a sample, which the arrow keys may have moved.
  let strokes = [];
  let sample = null;
  let pointer = null;

  function refresh() {
    root.querySelector(".hint").hidden = Boolean(sample) || strokes.length > 0;
    if (sample) {
      const moved = shifted(sample.pixels, sample.offset);
      paint(pad, moved);
      show(centring.checked ? sample.pixels : moved); // MNIST's own digits come centred
    } else {
      paintStrokes(pad, strokes);
      show(centring.checked && strokes.length ? centred(strokes) : rasterise(strokes));
    }
  }

  function reset(newSample = null) {
    [strokes, sample, pointer] = [[], newSample, null];
    refresh();
  }

  function extendStroke({ clientX, clientY }) {
    const { left, top, width } = pad.getBoundingClientRect();
    const onPad = (distance) => Math.min(Math.max(SIDE * distance / width, 0), SIDE);
    strokes.at(-1).push([onPad(clientX - left), onPad(clientY - top)]);
    refresh();
  }

  pad.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || pointer !== null) return; // a right click, or a second finger
    [sample, pointer] = [null, event.pointerId];
    pad.setPointerCapture(pointer);
    strokes.push([]);
    extendStroke(event);
  });
  pad.addEventListener("pointermove", (event) => {
    if (event.pointerId === pointer) extendStroke(event);
  });
  pad.addEventListener("lostpointercapture", (event) => {
    if (event.pointerId === pointer) pointer = null;
  });
  // On the whole figure, so that the keys work straight after choosing a sample.
  root.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [dx, dy] = ARROWS[event.key];
    const move = ([x, y]) => [x + dx, y + dy];
    strokes = strokes.map((stroke) => stroke.map(move));
    if (sample) sample.offset = move(sample.offset);
    refresh();
  });
  centring.addEventListener("change", refresh);
  root.querySelector(".clear").addEventListener("click", () => reset());

  for (const { digit, pixels: bytes } of samples) {
    const pixels = Float32Array.from(bytes, (byte) => byte / 255);
    const button = add(root.querySelector(".samples"), "button", {
      "aria-label": `Sample ${digit}`,
    });
    paint(add(button, "canvas"), pixels);
    button.addEventListener("click", () => reset({ pixels, offset: [0, 0] }));
  }
  refresh();
});
