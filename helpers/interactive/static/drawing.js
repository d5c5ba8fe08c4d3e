// A pad that takes strokes, and the bars that show what a network makes of them.
import { onArrows, onClick, onDrag } from "./controls.js";
import { add } from "./figure.js";
import { centred, centredPicture, inkPoints, PEN_WIDTH, rasterise, shifted } from "./ink.js";
import { indexOfLargest } from "./matrix.js";
import { PIXELS, SIDE } from "./packed.js";
import { paint, sampleButtons } from "./pictures.js";

export const BLANK = new Float64Array(PIXELS);

export function hasInk(pixels) {
  return pixels.some((value) => value > 0);
}

function paintPad(canvas, picture, strokes) {
  const underneath = document.createElement("canvas");
  paint(underneath, picture);
  canvas.width = canvas.height = 20 * SIDE;
  const pen = canvas.getContext("2d");
  pen.scale(20, 20);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(underneath, 0, 0);
  Object.assign(pen, { lineWidth: PEN_WIDTH, lineCap: "round", lineJoin: "round" });
  for (const stroke of strokes) {
    pen.moveTo(stroke[0][0] + 0.01, stroke[0][1]); // a line of no length would leave no dot
    for (const point of stroke) pen.lineTo(...point);
  }
  pen.stroke();
}

/** Adds one network's ten bars. Returns show(name, probabilities), which clears them on null. */
export function probabilityChart(root) {
  const panel = add(root.querySelector(".models"), "section", { class: "model" });
  const verdict = add(panel, "p", { class: "verdict", role: "status" });
  const plot = add(panel, "figure");
  const bars = add(plot, "div", { class: "bars" });
  const columns = Array.from({ length: 10 }, (_, digit) => {
    const column = add(bars, "div", { role: "meter", "aria-label": digit, "aria-valuemax": 1 });
    return { column, figure: add(column, "span"), bar: add(column, "i") };
  });
  const axis = add(plot, "div", { class: "digits", "aria-hidden": true });
  columns.forEach((_, digit) => add(axis, "span", {}, digit));
  const caption = add(plot, "figcaption", { class: "note" });

  return (name, probabilities) => {
    const best = probabilities && indexOfLargest(probabilities);
    caption.textContent = `${name}: probability (%) of each digit`;
    verdict.replaceChildren();
    add(verdict, "b", {}, name);
    const answer = add(verdict, "span", {}, probabilities ? " reads " : " has nothing to read yet");
    if (probabilities) {
      add(answer, "strong", {}, best);
      answer.append(` with probability ${(100 * probabilities[best]).toFixed(1)}%`);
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

/** The image that the networks are given. */
function networkInput({ sample, offset, strokes }, isCentring) {
  const drawn = rasterise(strokes);
  const seen = shifted(sample ?? BLANK, offset).map((ink, i) => Math.max(ink, drawn[i]));
  if (!isCentring) return seen;
  if (!strokes.length) return sample ?? BLANK; // MNIST's own digits come centred
  return sample ? centredPicture(seen) : centred(strokes);
}

/** The ink after a move. It stops at the edge, so the networks read only what can be seen. */
function moved(ink, [dx, dy]) {
  const move = ([x, y]) => [x + dx, y + dy];
  const points = [...inkPoints(shifted(ink.sample ?? BLANK, ink.offset)), ...ink.strokes.flat()];
  if (points.flatMap(move).some((position) => position < 0 || position > SIDE)) return ink;
  return { ...ink, offset: move(ink.offset), strokes: ink.strokes.map((line) => line.map(move)) };
}

/** Starts the pad of drawing.html, which calls show(pixels). Returns a way to call it again. */
export function drawingPad(root, samples, show) {
  const pad = root.querySelector(".pad");
  const hint = root.querySelector(".hint");
  const centring = root.querySelector(".centring");
  let ink; // strokes, on top of a sample if there is one

  function refresh() {
    pad.parentElement.classList.toggle("example", ink.isExample);
    hint.textContent = ink.isExample ? "Draw here to replace this example" : "Draw a digit here";
    hint.hidden = !ink.isExample && Boolean(ink.sample || ink.strokes.length);
    paintPad(pad, shifted(ink.sample ?? BLANK, ink.offset), ink.strokes);
    show(networkInput(ink, centring.checked));
  }

  function reset(sample = null, isExample = false) {
    ink = { sample, isExample, offset: [0, 0], strokes: [] };
    refresh();
  }

  onDrag(pad, (point, isFirst) => {
    if (ink.isExample) reset(); // the reader did not choose it, and wants to draw their own
    if (isFirst || !ink.strokes.length) ink.strokes.push([]);
    ink.strokes.at(-1).push(point.map((share) => SIDE * share));
    refresh();
  });
  onArrows(root, (direction) => {
    ink = moved(ink, direction);
    refresh();
  });
  centring.addEventListener("change", refresh);
  onClick(root, ".clear", reset);
  reset(sampleButtons(root, samples, reset), true);
  return refresh;
}
