// Closes a phone's contents drawer after a tap on a link, which may lead within the same page.
for (const drawer of document.querySelectorAll("dialog[id$='-sidebar-modal']")) {
  drawer.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link) return;
    // The theme would put the focus back on the drawer's button, not on the chosen section.
    const section = document.getElementById(link.hash.slice(1));
    section?.setAttribute("tabindex", "-1");
    drawer.addEventListener("close", () => section?.focus({ preventScroll: true }), { once: true });
    drawer.close();
  });
}
