// Controls that several figures use.
import { add, clamp } from "./figure.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function optionText({ format }, option) {
  return format?.(option) ?? option.toLocaleString("en", { maximumFractionDigits: 6 });
}

/** Adds a menu for each {label, options, format}. Returns get() and set() for all their values. */
export function menus(parent, controls, onChange) {
  const selects = Object.entries(controls).map(([name, control]) => {
    const field = add(parent, "div");
    add(field, "label", { for: name }, control.label);
    const select = add(field, "select", { id: name });
    for (const option of control.options) add(select, "option", {}, optionText(control, option));
    select.addEventListener("change", () => onChange(name));
    return { name, select, options: control.options };
  });
  return {
    get: () =>
      Object.fromEntries(
        selects.map(({ name, select, options }) => [name, options[select.selectedIndex]]),
      ),
    set(values) {
      for (const { name, select, options } of selects) {
        if (name in values) select.selectedIndex = options.indexOf(values[name]);
      }
    },
  };
}

export function addButton(parent, text, onClick, attributes = {}) {
  const button = add(parent, "button", attributes, text);
  button.addEventListener("click", () => onClick());
  return button;
}

export function onClick(root, selector, action) {
  root.querySelector(selector).addEventListener("click", () => action());
}

/** Marks one button of a group as chosen, or none. */
export function markChosen(buttons, index) {
  buttons.forEach((button, i) => button.setAttribute("aria-pressed", i === index));
}

/** Calls move([dx, dy]) for an arrow key anywhere in the figure, except in a control that uses it. */
export function onArrows(root, move) {
  root.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS) || event.altKey || event.metaKey) return;
    if (event.target.matches("select, [type=number]")) return;
    event.preventDefault();
    move(ARROWS[event.key]);
  });
}

/** Calls drag([x, y], isFirst) while a mouse, pen or finger is down, with x and y from 0 to 1. */
export function onDrag(element, drag) {
  let pointer = null;
  const report = ({ clientX, clientY }, isFirst) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    const shares = [(clientX - left) / width, (clientY - top) / height];
    drag(shares.map((share) => clamp(share, 0, 1)), isFirst);
  };
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || pointer !== null) return; // a right click, or a second finger
    pointer = event.pointerId;
    element.setPointerCapture(pointer);
    report(event, true);
  });
  element.addEventListener("pointermove", (event) => {
    if (event.pointerId === pointer) report(event, false);
  });
  // Chromium takes a quick stroke for a fling, and would spend the next tap on stopping it.
  element.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  element.addEventListener("lostpointercapture", (event) => {
    if (event.pointerId === pointer) pointer = null;
  });
}
