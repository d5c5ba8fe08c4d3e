// A line chart with fixed axes and a readout under it, drawn at the width that it is given.
import { add, onResize } from "./figure.js";

const HEIGHT = 240;
const MARGIN = { left: 62, right: 34, top: 10, bottom: 40 };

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
 * Adds a chart whose x runs from 1 to `length`, and returns update({shapes, headline, detail}).
 * A shape is {style} with a `line`, a `band` between two lines, or a `bracket` at the right edge.
 */
export function chart(root, axes) {
  const panel = add(root.querySelector(".panels"), "section");
  add(panel, "h4", {}, axes.title);
  const svg = add(panel, "svg", { height: HEIGHT, role: "img", "aria-label": axes.title });
  const readout = add(panel, "p", { class: "readout", role: "status" });
  let shapes = [];
  const redraw = () => drawChart(svg, panel.clientWidth, axes, shapes);
  onResize(panel, redraw);
  return (state) => {
    shapes = state.shapes;
    redraw();
    readout.replaceChildren();
    add(readout, "strong", {}, state.headline);
    add(readout, "span", {}, state.detail);
  };
}

/** Fills in the title, and the legend from {style: text}. */
export function describe(root, title, legend) {
  root.querySelector("h3").textContent = title;
  for (const [style, text] of Object.entries(legend)) {
    const entry = add(root.querySelector(".legend"), "li");
    const d = style.includes("band") ? "M0 1H26V11H0Z" : "M0 6H26";
    add(add(entry, "svg", { width: 26, height: 12 }), "path", { d, class: style });
    entry.append(text);
  }
}

function drawChart(svg, fullWidth, { length, xLabel, yLabel, yTicks, format }, shapes) {
  const width = fullWidth - MARGIN.left - MARGIN.right;
  const height = HEIGHT - MARGIN.top - MARGIN.bottom;
  if (width <= 0) return; // hidden, for now
  const x = (position) => width * (position - 1) / (length - 1);
  const y = (value) => height * (yTicks.at(-1) - value) / (yTicks.at(-1) - yTicks[0]);
  svg.replaceChildren();
  const plot = add(svg, "g", { transform: `translate(${MARGIN.left} ${MARGIN.top})` });

  for (const tick of yTicks) {
    add(plot, "path", { class: "grid", d: `M0 ${y(tick)}H${width}` });
    const label = add(plot, "text", { class: "y-tick", x: -6, y: y(tick) + 4 });
    const [text, exponent] = format(tick).split("^");
    label.append(text);
    if (exponent) add(label, "tspan", { dy: -5, "font-size": 10 }, exponent);
  }
  const xTicks = roundTicks(1, length, 5, 1).filter((tick) => x(tick) > 20 && tick <= length);
  for (const tick of [1, ...xTicks]) {
    add(plot, "path", { class: "axis", d: `M${x(tick)} ${height}v4` });
    add(plot, "text", { x: x(tick), y: height + 17 }, tick);
  }
  add(plot, "path", { class: "axis", d: `M0 0V${height}H${width}` });
  add(plot, "text", { x: width / 2, y: height + 35 }, xLabel);
  add(plot, "text", { transform: `translate(-50 ${height / 2}) rotate(-90)` }, yLabel);

  // A nested drawing clips the curves that leave the axes.
  const clipped = add(plot, "svg", { width, height });
  const points = (values) => values.map((value, i) => `${x(i + 1)},${y(value)}`);
  for (const { style, line, band, bracket, text } of shapes) {
    if (line) add(clipped, "polyline", { class: style, points: points(line).join(" ") });
    if (band) {
      const outline = [...points(band[0]), ...points(band[1]).reverse()];
      add(clipped, "polygon", { class: style, points: outline.join(" ") });
    }
    if (bracket) {
      const [from, to] = bracket.map((value) => Math.min(Math.max(y(value), 0), height));
      add(plot, "path", { class: style, d: `M${width + 2} ${from}h4V${to}h-4` });
      add(plot, "text", { x: width + 21, y: (from + to) / 2 + 3 }, text);
    }
  }
}
