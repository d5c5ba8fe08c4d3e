// What every figure needs: finding its place in the page, and making elements.

/** Calls build(root, data) for each figure of this name that has not started yet. */
export function mount(name, build) {
  for (const host of document.querySelectorAll(`.mnist-figure[data-figure="${name}"]`)) {
    const template = host.querySelector("template");
    // A notebook that is not trusted has its templates removed.
    if (host.shadowRoot || !template) continue;
    // A shadow root keeps out the page's styles, and its maths typesetter.
    const root = host.attachShadow({ mode: "open" });
    root.append(template.content.cloneNode(true));
    // A click on the figure's text must not take the keyboard away from it.
    root.querySelector(".card").tabIndex = -1;
    // The book turns the page on arrow keys, unless it can see that a control has the focus.
    host.addEventListener("keydown", (event) => {
      if (event.key.startsWith("Arrow")) event.stopPropagation();
    });
    build(root, JSON.parse(host.dataset.json));
  }
}

/** Appends an HTML element, or an SVG one inside a drawing. Text is never parsed as markup. */
export function add(parent, tag, attributes = {}, text = "") {
  const namespace = tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI;
  const element = document.createElementNS(namespace, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

/** Leaves the same text alone, or a screen reader would repeat it and a selection would be lost. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function clamp(value, lowest, highest) {
  return Math.min(Math.max(value, lowest), highest);
}

/** Calls redraw when the element's width changes, which includes its first being shown. */
export function onResize(element, redraw) {
  let width = 0;
  new ResizeObserver(() => {
    if (element.clientWidth === width) return;
    width = element.clientWidth;
    // Changing the layout inside the observer would be reported as an error.
    requestAnimationFrame(redraw);
  }).observe(element);
}
