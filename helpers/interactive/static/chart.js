// A line chart with a readout under it, drawn at the width that it is given.
import { add, clamp, onResize } from "./figure.js";

const MARGIN = { left: 62, right: 34, top: 10, bottom: 40 };
const LABEL_HEIGHT = 18;

const shortNumber = (value) => value < 1e4 ? String(value) : value.toExponential();

// `format` writes a tick, and `value` a number in the readout.
export const METRICS = {
  loss: {
    title: "Loss",
    yLabel: "Cross-entropy",
    format: shortNumber,
    value: (loss) => loss < 100 ? loss.toFixed(3) : shortNumber(Number(loss.toPrecision(3))),
  },
  accuracy: {
    title: "Accuracy",
    yLabel: "Correct (%)",
    format: (share) => String(Number((100 * share).toFixed(4))),
    value: (share) => `${(100 * share).toFixed(1)}%`,
  },
};

/** Values as points, at x = 1, 2, 3... */
export function numbered(values) {
  return values.map((value, i) => [i + 1, value]);
}

/** Multiples of a round whole or decimal step that cover low to high in about `count` steps. */
export function roundTicks(low, high, count, smallestStep = 1e-6) {
  const rough = Math.max((high - low) / count, smallestStep);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough);
  const first = Math.floor(low / step);
  const length = Math.max(Math.ceil(high / step) - first, 1) + 1;
  return Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(10)));
}

/**
 * Adds a chart, and returns update({shapes, headline, detail}), which may also change the axes.
 * A shape is {style} with a line's `points`, a `band` between two such lines, a `dot`, a `badge`
 * around its text, or a `bracket` at the right edge. A screen reader announces each readout,
 * unless the chart `isQuiet`.
 */
export function chart(root, { title, isQuiet = false, ...axes }) {
  const panel = add(root.querySelector(".panels"), "section");
  add(panel, "h4", {}, title);
  const svg = add(panel, "svg", { role: "img", "aria-label": title });
  const readout = add(panel, "p", { class: "readout", ...(isQuiet ? {} : { role: "status" }) });
  let drawing = null;
  const redraw = () => drawing && drawChart(svg, drawing);
  onResize(panel, redraw);
  return ({ headline, detail, ...state }) => {
    drawing = { ...axes, ...state };
    redraw();
    readout.replaceChildren();
    add(readout, "strong", {}, headline);
    add(readout, "span", {}, detail);
  };
}

/** Adds a small sample of a line or a band. */
export function swatch(parent, style) {
  const d = style.includes("band") ? "M0 1H26V11H0Z" : "M0 6H26";
  add(add(parent, "svg", { width: 26, height: 12 }), "path", { d, class: style });
}

/** Fills in the legend from {style: text}. */
export function legend(root, entries) {
  for (const [style, text] of Object.entries(entries)) {
    const entry = add(root.querySelector(".legend"), "li");
    swatch(entry, style);
    entry.append(text);
  }
}

function drawChart(svg, { xRange, xLabel, yLabel, yTicks, format, shapes }) {
  const { width: fullWidth, height: fullHeight } = svg.getBoundingClientRect();
  const width = fullWidth - MARGIN.left - MARGIN.right;
  const height = fullHeight - MARGIN.top - MARGIN.bottom;
  if (width <= 0) return; // hidden, for now
  const [first, last] = xRange;
  const x = (position) => width * (position - first) / (last - first);
  const y = (value) => height * (yTicks.at(-1) - value) / (yTicks.at(-1) - yTicks[0]);
  // Printing changes the width and runs no script, so the drawing must be able to shrink.
  svg.setAttribute("viewBox", `0 0 ${fullWidth} ${fullHeight}`);
  svg.replaceChildren();
  const plot = add(svg, "g", { transform: `translate(${MARGIN.left} ${MARGIN.top})` });

  const ticksPerLabel = Math.ceil(LABEL_HEIGHT * (yTicks.length - 1) / height);
  for (const tick of yTicks) {
    add(plot, "path", { class: "grid", d: `M0 ${y(tick)}H${width}` });
    if (Math.round(tick / (yTicks[1] - yTicks[0])) % ticksPerLabel) continue;
    const label = add(plot, "text", { class: "y-tick", x: -6, y: y(tick) + 4 });
    const [text, exponent] = format(tick).split("^");
    label.append(text);
    if (exponent) add(label, "tspan", { dy: -5, "font-size": 10 }, exponent);
  }
  const xTicks = roundTicks(first, last, 5, 1).filter((tick) => x(tick) > 20 && tick <= last);
  for (const tick of [first, ...xTicks]) {
    add(plot, "path", { class: "axis", d: `M${x(tick)} ${height}v4` });
    add(plot, "text", { x: x(tick), y: height + 17 }, tick);
  }
  add(plot, "path", { class: "axis", d: `M0 0V${height}H${width}` });
  add(plot, "text", { x: width / 2, y: height + 35 }, xLabel);
  add(plot, "text", { transform: `translate(-50 ${height / 2}) rotate(-90)` }, yLabel);

  // A nested drawing clips the curves that leave the axes.
  const clipped = add(plot, "svg", { width, height });
  const path = (points) => points.map(([at, value]) => `${x(at)},${y(value)}`).join(" ");
  for (const { style, points, band, dot, badge, bracket, text } of shapes) {
    if (points) add(clipped, "polyline", { class: style, points: path(points) });
    if (band) {
      add(clipped, "polygon", {
        class: style,
        points: path([...band[0], ...band[1].toReversed()]),
      });
    }
    if (dot) {
      const [cx, cy] = [x(dot[0]), clamp(y(dot[1]), 0, height)];
      add(plot, "circle", { class: `dot ${style}`, cx, cy, r: 4 });
      const corner = { x: Math.min(cx + 7, width - 30), y: Math.min(cy + 5, height - 4) };
      if (text) add(plot, "text", { class: `dot ${style}`, ...corner }, text);
    }
    if (badge && y(badge[1]) >= 0 && y(badge[1]) <= height) {
      const transform = `translate(${x(badge[0])} ${y(badge[1])})`;
      const group = add(plot, "g", { class: `badge ${style}`, transform });
      add(group, "circle", { r: 7.5 });
      add(group, "text", { y: 4 }, text);
    }
    if (bracket) {
      const [from, to] = bracket.map((value) => clamp(y(value), 0, height));
      add(plot, "path", { class: style, d: `M${width + 2} ${from}h4V${to}h-4` });
      add(plot, "text", { x: width + 21, y: (from + to) / 2 + 3 }, text);
    }
  }
}
