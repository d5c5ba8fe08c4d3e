// The pad for Keras models: each one's answer, the image that it is given, and its feature maps.
import { BLANK, drawingPad, hasInk, probabilityChart } from "./drawing.js";
import { add, mount } from "./figure.js";
import { loadNetwork } from "./network.js";
import { normalised, paint } from "./pictures.js";

/** Adds a tile for each feature map of the network, and returns show(pixels' maps or null). */
function featureMaps(section, { name, predict }) {
  const { channels, width, height } = predict(BLANK).maps;
  section.hidden = false;
  section.querySelector("h4").textContent = `First layer of ${name}: ${channels} feature maps`;
  const tiles = Array.from({ length: channels }, () => add(section.querySelector("div"), "canvas"));
  return (maps) =>
    tiles.forEach((tile, channel) => {
      const map = maps?.values.filter((_, i) => i % channels === channel) ??
        new Float64Array(width * height);
      paint(tile, normalised(map), width);
    });
}

/** Returns show(pixels), which runs every network and fills in everything but the pad. */
function results(root, models) {
  const networks = models.map(({ name, steps }) => ({
    name,
    predict: loadNetwork(steps),
    showBars: probabilityChart(root),
  }));
  const cnn = networks.find(({ predict }) => predict(BLANK).maps);
  if (cnn) cnn.showMaps = featureMaps(root.querySelector(".maps"), cnn);
  return (pixels) => {
    paint(root.querySelector(".input"), pixels);
    for (const { name, predict, showBars, showMaps } of networks) {
      const prediction = hasInk(pixels) ? predict(pixels) : null;
      showBars(name, prediction?.probabilities);
      showMaps?.(prediction?.maps);
    }
  };
}

mount("pad", (root, { models, samples }) => drawingPad(root, samples, results(root, models)));
