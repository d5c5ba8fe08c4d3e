// The arithmetic of a layer. A matrix is {rows, columns, values}, stored row by row. Values are
// always a Float64Array: a loop that meets two kinds of array runs much more slowly.

export function matrix(rows, columns, values = new Float64Array(rows * columns)) {
  return { rows, columns, values };
}

export function rowOf({ columns, values }, row) {
  return values.subarray(row * columns, (row + 1) * columns);
}

export function transposed({ rows, columns, values }) {
  const result = matrix(columns, rows);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      result.values[column * rows + row] = values[row * columns + column];
    }
  }
  return result;
}

/** inputs × kernel + bias, with one example in each row. */
export function affine(inputs, kernel, bias) {
  const outputs = matrix(inputs.rows, bias.length);
  for (let row = 0; row < inputs.rows; row++) outputs.values.set(bias, row * bias.length);
  return addProduct(outputs, inputs, kernel);
}

/**
 * Adds left × right to `result`, and returns it. Zeros in `left` cost almost nothing, and they are
 * most of a digit and about half of what leaves a ReLU.
 */
export function addProduct(result, left, right, { transposeLeft = false } = {}) {
  const [rowStep, termStep] = transposeLeft ? [1, left.columns] : [left.columns, 1];
  const { rows: terms, columns } = right;
  const factors = new Float64Array(terms + 4);
  const starts = new Int32Array(terms + 4);
  const values = left.values;
  for (let row = 0; row < result.rows; row++) {
    let count = 0;
    for (let term = 0, at = row * rowStep; term < terms; term++, at += termStep) {
      factors[count] = values[at];
      starts[count] = term * columns;
      // An `if` here is often mispredicted, and Number() in place of + is very slow in Firefox.
      count += +(values[at] !== 0);
    }
    while (count % 4) factors[count++] = 0;
    addRows(result.values, row * columns, right.values, columns, factors, starts, count);
  }
  return result;
}

/** Adds multiples of some rows to one row. Four at a time saves most of the reads and writes. */
function addRows(target, to, source, columns, factors, starts, count) {
  for (let i = 0; i < count; i += 4) {
    const a = factors[i], b = factors[i + 1], c = factors[i + 2], d = factors[i + 3];
    const p = starts[i], q = starts[i + 1], r = starts[i + 2], s = starts[i + 3];
    for (let j = 0; j < columns; j++) {
      // `| 0` spares each index a check for overflow.
      target[(to + j) | 0] += a * source[(p + j) | 0] + b * source[(q + j) | 0] +
        c * source[(r + j) | 0] + d * source[(s + j) | 0];
    }
  }
}

export function relu(values) {
  for (let i = 0; i < values.length; i++) values[i] *= +(values[i] > 0);
  return values;
}

export function indexOfLargest(values) {
  return values.reduce((best, value, i) => value > values[best] ? i : best, 0);
}

export function logSoftmax(logits) {
  const largest = logits[indexOfLargest(logits)];
  const logTotal = Math.log(logits.reduce((sum, logit) => sum + Math.exp(logit - largest), 0));
  return logits.map((logit) => logit - largest - logTotal);
}

export function softmax(logits) {
  return Array.from(logSoftmax(logits), Math.exp);
}
