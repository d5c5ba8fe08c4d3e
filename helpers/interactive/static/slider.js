// A slider over a list of settings, some of which are marked with a button.
import { addButton, markChosen } from "./controls.js";
import { onResize } from "./figure.js";

/** `values` are the settings as text; `marks` are {text, index}; show(index) draws one. */
export function slider(root, { title, label, values, marks, start, show }) {
  const input = root.querySelector("input[type=range]");
  const track = root.querySelector(".track");
  root.querySelector("h3").textContent = title;
  root.querySelector("label").textContent = label;
  input.max = values.length - 1;

  const ordered = marks.toSorted((a, b) => a.index - b.index);
  const buttons = ordered.map(({ text, index }) => {
    const button = addButton(track, text, () => select(index), { class: "mark" });
    button.style.setProperty("--position", index / input.max);
    return button;
  });

  function select(index) {
    input.value = index;
    input.setAttribute("aria-valuetext", values[index]);
    root.querySelector(".value").textContent = values[index];
    markChosen(buttons, ordered.findIndex((mark) => mark.index === index));
    show(index);
  }

  input.addEventListener("input", () => select(input.valueAsNumber));
  onResize(track, () => spreadMarks(track, buttons));
  select(start);
}

/** Puts each mark in the first lane with room: below the track, above it, further below... */
function spreadMarks(track, buttons) {
  const laneEnds = [];
  for (const button of buttons) {
    const { left, right } = button.getBoundingClientRect();
    const free = laneEnds.findIndex((end) => end + 4 < left);
    const lane = free < 0 ? laneEnds.length : free;
    laneEnds[lane] = right;
    button.classList.toggle("above", lane % 2 === 1);
    button.style.setProperty("--depth", Math.floor(lane / 2));
  }
  track.style.setProperty("--lanes-below", Math.ceil(laneEnds.length / 2));
  track.style.setProperty("--lanes-above", Math.floor(laneEnds.length / 2));
}
