// Training and validation curves, and the gap between them, at each dropout rate.
import { chart, legend, METRICS, numbered, roundTicks } from "./chart.js";
import { mount } from "./figure.js";
import { slider } from "./slider.js";

const GAP_METRICS = {
  loss: { ...METRICS.loss, perfect: 0, worse: +1, gap: (size) => size.toFixed(3) },
  accuracy: {
    ...METRICS.accuracy,
    perfect: 1,
    worse: -1,
    gap: (size) => `${(100 * size).toFixed(1)} points`,
  },
};

/**
 * Ticks for all rates at once. The first epochs, or one rate that barely learns, would squash the
 * rest, so those may leave the chart. The end of a validation curve never does.
 */
function sharedTicks({ perfect, worse }, training, validation) {
  const shortfall = (value) => Math.abs(value - perfect);
  const settled = ({ mean }) => mean.slice(Math.floor(mean.length / 4)).map(shortfall);
  const worst = training.map((curve, i) => Math.max(...settled(curve), ...settled(validation[i])));
  const typical = worst.toSorted((a, b) => a - b)[Math.floor((worst.length - 1) / 2)];
  const ends = validation.map(({ mean }) => shortfall(mean.at(-1)));
  const reach = Math.max(Math.min(Math.max(...worst), 2 * typical), ...ends);
  const limit = Math.max(perfect + worse * 1.05 * reach, 0);
  return roundTicks(Math.min(perfect, limit), Math.max(perfect, limit), 8);
}

function compare(metric, yTicks, training, validation) {
  const ends = [training.mean.at(-1), validation.mean.at(-1)];
  const gap = ends[1] - ends[0];
  let side = gap * metric.worse > 0 ? "worse" : "better";
  if (parseFloat(metric.gap(Math.abs(gap))) === 0) side = "level";
  const hidden = ends[0] < yTicks[0] || ends[0] > yTicks.at(-1) ? " (off the chart)" : "";
  return {
    shapes: [
      { style: "band gap", band: [training.mean, validation.mean].map(numbered) },
      { style: "band first", band: [training.low, training.high].map(numbered) },
      { style: "band second", band: [validation.low, validation.high].map(numbered) },
      { style: "line first dashed", points: numbered(training.mean) },
      { style: "line second", points: numbered(validation.mean) },
      { style: "bracket", bracket: ends, text: "gap" },
    ],
    headline: `${metric.title} gap ${metric.gap(Math.abs(gap))}: validation is ${side}`,
    detail: `Last epoch: training ${metric.value(ends[0])}${hidden}, ` +
      `validation ${metric.value(ends[1])}.`,
  };
}

mount("dropout", (root, data) => {
  const seeds = [...new Set(data.seeds)].join(" or ");
  legend(root, {
    "line first dashed": "training (dropout on)",
    "line second": "validation",
    "band gap": "gap",
    ...(seeds === "1" ? {} : { "band second": `range over ${seeds} seeds` }),
  });
  const panels = Object.entries(GAP_METRICS).map(([name, metric]) => {
    const [training, validation] = [data[name], data[`val_${name}`]];
    const yTicks = sharedTicks(metric, training, validation);
    const xRange = [1, training[0].mean.length];
    const update = chart(root, { ...metric, xLabel: "Epoch", xRange, yTicks });
    return (index) => update(compare(metric, yTicks, training[index], validation[index]));
  });
  const values = data.rates.map((rate) => String(Number(rate.toPrecision(3))));
  slider(root, {
    title: "How dropout changes the gap between training and validation",
    label: "Dropout rate",
    values,
    marks: values.map((text, index) => ({ text, index })),
    start: 0,
    show: (index) => panels.forEach((update) => update(index)),
  });
});
