// Both sides of playground.py's race: 784-100-10 with Adam, from the same weights and batches.
import { learner } from "../helpers/interactive/static/learning.js";
import { unpackSplit } from "../helpers/interactive/static/packed.js";
import { batchesOf, seededRandom, startingLayers } from "../helpers/interactive/static/training.js";

const RATE = 0.001;

// Each side returns a function that trains on every batch once, and gives the last loss.
function playground(layers, batches) {
  const learn = learner(layers, { optimiser: "Adam", dropout: 0 });
  return () => batches.map((batch) => learn(batch, RATE)).at(-1);
}

/** Fused operations on tensors that are made in advance, without the layers API's bookkeeping. */
function tensorflow(layers, batches) {
  const { tf } = globalThis;
  const tensor = ({ rows, columns, values }) =>
    tf.tensor(Float32Array.from(values), [rows, columns]);
  const [hidden, output] = layers.map(({ kernel, bias }) => ({
    b: tf.variable(tensor(kernel)),
    bias: tf.variable(tf.tensor(Float32Array.from(bias))),
  }));
  const pairs = batches.map((
    { images, labels },
  ) => [tensor(images), tf.oneHot(labels, 10).toFloat()]);
  const adam = tf.train.adam(RATE, 0.9, 0.999, 1e-7);
  const loss = (images, targets) => {
    const units = tf.fused.matMul({ a: images, ...hidden, activation: "relu" });
    return tf.losses.softmaxCrossEntropy(targets, tf.fused.matMul({ a: units, ...output }));
  };
  const learn = (pair) => tf.tidy(() => adam.minimize(() => loss(...pair), true).arraySync());
  return () => pairs.map(learn).at(-1);
}

export async function race({ digits, wasmFolder, turns }) {
  const { tf } = globalThis;
  tf.wasm.setWasmPaths(wasmFolder);
  tf.enableProdMode();
  if (!await tf.setBackend("wasm")) throw new Error("The WebAssembly back end did not start.");

  const split = await unpackSplit(digits.train);
  const batches = Array.from(batchesOf(split, [...split.labels.keys()]), (b) => structuredClone(b));
  const layers = () => startingLayers({ depth: 1, width: 100, start: "He" }, seededRandom(0));
  const sides = Object.entries({ "Playground": playground, "TensorFlow.js": tensorflow }).map(
    ([name, side]) => {
      const pass = side(layers(), batches);
      return { name, pass, loss: pass(), turns: [] }; // the first pass warms up
    },
  );
  for (let turn = 0; turn < turns; turn++) {
    for (const side of sides) {
      const start = performance.now();
      side.pass();
      side.turns.push((performance.now() - start) / batches.length);
    }
  }
  return {
    simd: await tf.env().getAsync("WASM_HAS_SIMD_SUPPORT"),
    threads: tf.wasm.getThreadsCount(),
    sides: Object.fromEntries(sides.map(({ name, loss, turns }) => [name, { loss, turns }])),
  };
}
