// Activations and gradients across the layers, at each weight scale. Sizes arrive as log10.
import { chart, describe, roundTicks } from "./chart.js";
import { mount } from "./figure.js";
import { slider } from "./slider.js";

// A signal "holds" if it crosses the whole network within this many powers of ten.
const HOLDS_WITHIN = 1;

/** The readout for log sizes given in the order in which the signal passes them. */
function judge(name, logSizes) {
  const change = logSizes.at(-1) - logSizes[0];
  const factor = (10 ** (change / (logSizes.length - 1))).toFixed(2);
  let verdict = "holds";
  if (Math.abs(change) > HOLDS_WITHIN) verdict = change < 0 ? "vanishes" : "explodes";
  return {
    headline: `The ${name} ${verdict}: ×${factor} per layer`,
    detail: `Across the network it is multiplied by ${readable(change)}.`,
  };
}

function readable(logSize) {
  const rounded = Number((10 ** logSize).toPrecision(2));
  if (Math.abs(logSize) < 4) return rounded.toLocaleString("en");
  const exponent = String(Math.round(logSize)).replace(/./g, (c) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[c] ?? "⁻");
  return `about 10${exponent}`;
}

mount("weight_scale", (root, { stds, activations, gradients, marks }) => {
  describe(root, "How the weight scale shapes the signal", {
    "line first": "activations",
    "line second": "gradients",
    "line other": "other scales",
  });
  const all = [...activations.flat(), ...gradients.flat()];
  const axes = {
    xLabel: "Layer",
    yLabel: "RMS size (log scale)",
    yTicks: roundTicks(Math.min(...all), Math.max(...all), 10, 1),
    format: (power) => power === 0 ? "1" : `10^${power}`.replace("-", "−"),
  };
  const panel = (title, rows) => chart(root, { ...axes, title, length: rows[0].length });
  const forward = panel("Activations, flowing forward →", activations);
  const backward = panel("Gradients, flowing backward ←", gradients);
  const fan = (rows, index, colour) => [
    ...rows.map((line) => ({ style: "line other", line })),
    { style: `line ${colour}`, line: rows[index] },
  ];

  const values = stds.map((std) => String(Number(std.toPrecision(3))));
  const ends = [0, stds.length - 1].filter((index) => marks.every((mark) => mark.index !== index));
  slider(root, {
    label: "Weight standard deviation",
    values,
    marks: [...marks, ...ends.map((index) => ({ text: values[index], index }))],
    start: Math.floor(stds.length / 4),
    show(index) {
      forward({
        shapes: fan(activations, index, "first"),
        ...judge("signal", activations[index]),
      });
      backward({
        shapes: fan(gradients, index, "second"),
        ...judge("gradient", gradients[index].toReversed()),
      });
    },
  });
});
