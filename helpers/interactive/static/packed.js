// Reads the arrays that the Python side packs as text.

export const SIDE = 28;
export const PIXELS = SIDE * SIDE;

function bytesOf(base64) {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
}

export function unpackFloats({ unit, multiples }) {
  return Float64Array.from(new Int16Array(bytesOf(multiples).buffer), (count) => count * unit);
}

/** A split as {labels, copyImage(index, target)}. It arrives gzipped, with two pixels to a byte. */
export async function unpackSplit({ images, labels }) {
  // Not Blob.stream(), which fails in WebKit, in the worker of a page opened from a file.
  const stream = new Response(bytesOf(images)).body.pipeThrough(new DecompressionStream("gzip"));
  const pairs = new Uint8Array(await new Response(stream).arrayBuffer());
  const greys = new Float64Array(16).map((_, level) => level / 15);
  return {
    labels: bytesOf(labels),
    copyImage(index, target) {
      for (let i = 0, at = index * PIXELS / 2; i < PIXELS; i += 2, at++) {
        target[i] = greys[pairs[at] >> 4];
        target[i + 1] = greys[pairs[at] & 15];
      }
    },
  };
}
