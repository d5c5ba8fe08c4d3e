// Closes a phone's contents drawer after a tap on a link, which may lead within the same page.
for (const drawer of document.querySelectorAll("dialog[id$='-sidebar-modal']")) {
  drawer.addEventListener("click", (event) => {
    if (event.target.closest("a[href]")) drawer.close();
  });
}
