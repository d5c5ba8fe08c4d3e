// Activations and gradients across the layers, at each standard deviation. Sizes arrive as log10.
import { chart, legend, numbered, roundTicks } from "./chart.js";
import { mount } from "./figure.js";
import { slider } from "./slider.js";

// A signal "holds" if it crosses the whole network within this many powers of ten.
const HOLDS_WITHIN = 2;

/** The readout for log sizes given in the order in which the signal passes them. */
function judge(name, logSizes, [from, to]) {
  const change = logSizes.at(-1) - logSizes[0];
  const factor = (10 ** (change / (logSizes.length - 1))).toFixed(2);
  let verdict = "holds";
  if (Math.abs(change) > HOLDS_WITHIN) verdict = change < 0 ? "vanishes" : "explodes";
  const times = readable(Math.abs(change));
  const comparison = `${times} times ${change < 0 ? "weaker" : "stronger"} than`;
  return {
    headline: `The ${name} ${verdict}: ×${factor} per layer`,
    detail: `The ${to} layer is ${times === "1" ? "as strong as" : comparison} the ${from}.`,
  };
}

function readable(logSize) {
  if (logSize < 4) return Number((10 ** logSize).toPrecision(2)).toLocaleString("en");
  return `about 10${String(Math.round(logSize)).replace(/./g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit])}`;
}

function distanceText(std, heStd) {
  const ratio = std / heStd;
  if (ratio >= 2) return `${Number(ratio.toPrecision(2))} times`;
  return `${Math.round(100 * Math.abs(ratio - 1))}% ${ratio < 1 ? "below" : "above"}`;
}

mount("weight_scale", (root, { stds, activations, gradients, marks }) => {
  legend(root, {
    "line first": "activations",
    "line second": "gradients",
    "line other": "other standard deviations",
  });
  const all = [...activations.flat(), ...gradients.flat()];
  const axes = {
    xLabel: "Layer",
    yLabel: "RMS size (log axis)",
    yTicks: roundTicks(Math.min(...all), Math.max(...all), 10, 1),
    format: (power) => power === 0 ? "1" : `10^${power}`.replace("-", "−"),
  };
  const panel = (title, rows) => chart(root, { ...axes, title, xRange: [1, rows[0].length] });
  const forward = panel("Activations, flowing forward →", activations);
  const backward = panel("Gradients, flowing backward ←", gradients);
  const fan = (rows, index, colour) => [
    ...rows.map((line) => ({ style: "line other", points: numbered(line) })),
    { style: `line ${colour}`, points: numbered(rows[index]) },
  ];

  const values = stds.map((std) => String(Number(std.toPrecision(3))));
  const ends = [0, stds.length - 1].filter((index) => marks.every((mark) => mark.index !== index));
  const he = marks.find(({ text }) => text === "He")?.index;
  const fromHe = (index) => index === he ? "He's" : `${distanceText(stds[index], stds[he])} He's`;
  slider(root, {
    title: "How the starting weights shape the signal",
    label: "Standard deviation of the weights",
    values: he === undefined ? values : values.map((text, index) => `${text} (${fromHe(index)})`),
    marks: [...marks, ...ends.map((index) => ({ text: values[index], index }))],
    start: he ?? Math.floor(stds.length / 4),
    show(index) {
      forward({
        shapes: fan(activations, index, "first"),
        ...judge("signal", activations[index], ["first", "last"]),
      });
      backward({
        shapes: fan(gradients, index, "second"),
        ...judge("gradient", gradients[index].toReversed(), ["last", "first"]),
      });
    },
  });
});
