// Opens a figure at its full size, over the page. A tap or Escape closes it.
{
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.className = "enlarged";
  dialog.ariaLabel = "The figure at full size";
  dialog.innerHTML = "<button>Close</button><img alt=''>";
  dialog.addEventListener("click", () => dialog.close());
  // The page would take Escape for itself, and turn on an arrow key.
  dialog.addEventListener("keydown", (event) => event.stopPropagation());

  for (const link of document.querySelectorAll("a.enlarge")) {
    link.title = "Open at full size";
    link.addEventListener("click", (event) => {
      event.preventDefault();
      const { src, alt } = link.querySelector("img");
      Object.assign(dialog.querySelector("img"), { src, alt });
      dialog.showModal();
      dialog.scrollTo(0, 0);
    });
  }
}
