// Opens a figure over the page, whole. A tap on it zooms; Close, Escape or Back closes it.
{
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.className = "enlarged";
  dialog.ariaLabel = "The enlarged figure";
  dialog.innerHTML =
    `<div class="bar"><span>Tap the figure to zoom.</span><button>Close</button></div>
    <div class="view" tabindex="0"><img alt=""></div>`;
  const picture = dialog.querySelector("img");

  const zoom = ({ offsetX, offsetY }) => {
    const width = picture.width;
    picture.classList.toggle("zoomed");
    const growth = picture.width / width - 1; // what was tapped stays under the finger
    picture.parentElement.scrollTo(offsetX * growth, offsetY * growth);
  };

  dialog.addEventListener("click", (event) => {
    if (event.target === picture) zoom(event);
    else dialog.close();
  });
  // The page would take Escape for itself, and turn on an arrow key.
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  // The open figure is a step in the browser's history.
  addEventListener("popstate", () => dialog.close());
  dialog.addEventListener("close", () => history.state?.enlarged && history.back());

  for (const link of document.querySelectorAll("a.enlarge")) {
    link.title = "Enlarge";
    link.addEventListener("click", (event) => {
      event.preventDefault();
      const { src, alt } = link.querySelector("img");
      Object.assign(picture, { src, alt, className: "" });
      history.pushState({ enlarged: true }, "");
      dialog.showModal();
    });
  }
}
