// Turns what is on the pad into 28×28 pixels from 0 to 1. A stroke is a list of [x, y] points,
// measured in those pixels.

export const SIDE = 28;
export const PEN_WIDTH = 2.5;
const DIGIT_BOX = 20;

/** Draws strokes as MNIST's digits are: fitted to a 20×20 box, centre of mass in the middle. */
export function centred(strokes) {
  const xs = strokes.flat().map(([x]) => x);
  const ys = strokes.flat().map(([, y]) => y);
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  // Scaling the path, and not its picture, gives the same pen width at any size of drawing.
  const extent = Math.max(Math.max(...xs) - left, Math.max(...ys) - top, 1);
  const scale = (DIGIT_BOX - PEN_WIDTH) / extent;
  const place = (dx, dy) =>
    rasterise(
      strokes.map((stroke) =>
        stroke.map(([x, y]) => [(x - left) * scale + dx, (y - top) * scale + dy])
      ),
    );
  const [massX, massY] = centreOfMass(place(PEN_WIDTH, PEN_WIDTH));
  // MNIST centres on pixel 14, whose own middle is at 14.5.
  const shift = PEN_WIDTH + SIDE / 2 + 0.5;
  return place(shift - massX, shift - massY);
}

/** Draws strokes where they are, with soft edges. */
export function rasterise(strokes) {
  const pixels = new Float32Array(SIDE * SIDE);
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

/** Moves a picture by whole pixels, losing what crosses the edge. */
export function shifted(pixels, [dx, dy]) {
  return pixels.map((_, i) => {
    const [x, y] = [i % SIDE - dx, Math.floor(i / SIDE) - dy];
    return x >= 0 && x < SIDE && y >= 0 && y < SIDE ? pixels[y * SIDE + x] : 0;
  });
}

function distanceToSegment(x, y, [x0, y0], [x1, y1]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const projection = ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1);
  const along = Math.min(Math.max(projection, 0), 1);
  return Math.hypot(x - x0 - along * dx, y - y0 - along * dy);
}

function centreOfMass(pixels) {
  let [mass, x, y] = [0, 0, 0];
  for (const [i, ink] of pixels.entries()) {
    mass += ink;
    x += ink * (i % SIDE + 0.5);
    y += ink * (Math.floor(i / SIDE) + 0.5);
  }
  return [x / mass, y / mass];
}
