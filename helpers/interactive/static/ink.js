// Turns what is on the pad into 28×28 pixels from 0 to 1. A stroke is a list of [x, y] points,
// measured in those pixels.
import { clamp } from "./figure.js";
import { PIXELS, SIDE } from "./packed.js";

export const PEN_WIDTH = 2.5;
const DIGIT_BOX = 20;
const MIDDLE = SIDE / 2 + 0.5; // MNIST centres on pixel 14, whose own middle is at 14.5

/** Draws strokes as MNIST's digits are: fitted to a 20×20 box, centre of mass in the middle. */
export function centred(strokes) {
  const { left, top, extent } = boxAround(strokes.flat());
  // Scaling the path, and not its picture, gives the same pen width at any size of drawing.
  const scale = (DIGIT_BOX - PEN_WIDTH) / Math.max(extent, 1);
  const place = (dx, dy) =>
    rasterise(
      strokes.map((stroke) =>
        stroke.map(([x, y]) => [(x - left) * scale + dx, (y - top) * scale + dy])
      ),
    );
  const [massX, massY] = centreOfMass(place(PEN_WIDTH, PEN_WIDTH));
  const shift = PEN_WIDTH + MIDDLE;
  return place(shift - massX, shift - massY);
}

/** The same for a picture, which is shrunk if it is too large, but never enlarged. */
export function centredPicture(pixels) {
  const shrink = Math.max((boxAround(inkPoints(pixels)).extent + 1) / DIGIT_BOX, 1);
  // Moving by whole pixels keeps a picture of the right size sharp.
  const [dx, dy] = centreOfMass(pixels).map((mass) => Math.round(mass - MIDDLE * shrink));
  return resampled(pixels, ([x, y]) => [x * shrink + dx, y * shrink + dy]);
}

/** The middle of each pixel that has ink. */
export function inkPoints(pixels) {
  return [...pixels.keys()].filter((i) => pixels[i] > 0).map(middleOf);
}

/** Draws strokes where they are, with soft edges. */
export function rasterise(strokes) {
  const pixels = new Float64Array(PIXELS);
  const reach = PEN_WIDTH / 2 + 0.5;
  const near = (a, b) => [
    Math.max(Math.floor(Math.min(a, b) - reach), 0),
    Math.min(Math.max(a, b) + reach, SIDE),
  ];
  for (const stroke of strokes) {
    for (const [index, end] of stroke.entries()) {
      const start = stroke[index - 1] ?? end;
      const [[left, right], [top, bottom]] = [near(start[0], end[0]), near(start[1], end[1])];
      for (let y = top; y < bottom; y++) {
        for (let x = left; x < right; x++) {
          const ink = Math.min(reach - distanceToSegment(x + 0.5, y + 0.5, start, end), 1);
          pixels[y * SIDE + x] = Math.max(pixels[y * SIDE + x], ink);
        }
      }
    }
  }
  return pixels;
}

export function shifted(pixels, [dx, dy]) {
  return resampled(pixels, ([x, y]) => [x - dx, y - dy]);
}

/** A picture whose every point is read from source(point), blending the four nearest pixels. */
function resampled(pixels, source) {
  const at = (x, y) => x >= 0 && x < SIDE && y >= 0 && y < SIDE ? pixels[y * SIDE + x] : 0;
  const blend = (position, read) => {
    const before = Math.floor(position - 0.5);
    const share = position - 0.5 - before;
    return (1 - share) * read(before) + share * read(before + 1);
  };
  return pixels.map((_, i) => {
    const [x, y] = source(middleOf(i));
    return blend(y, (row) => blend(x, (column) => at(column, row)));
  });
}

function middleOf(pixel) {
  return [pixel % SIDE + 0.5, Math.floor(pixel / SIDE) + 0.5];
}

function boxAround(points) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return { left, top, extent: Math.max(Math.max(...xs) - left, Math.max(...ys) - top) };
}

function distanceToSegment(x, y, [x0, y0], [x1, y1]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const projection = ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1);
  const along = clamp(projection, 0, 1);
  return Math.hypot(x - x0 - along * dx, y - y0 - along * dy);
}

function centreOfMass(pixels) {
  let [mass, x, y] = [0, 0, 0];
  for (const [i, ink] of pixels.entries()) {
    const [column, row] = middleOf(i);
    [mass, x, y] = [mass + ink, x + ink * column, y + ink * row];
  }
  return [x / mass, y / mass];
}
