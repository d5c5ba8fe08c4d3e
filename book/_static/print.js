// Prints in the light theme, with hints and solutions open, then puts the page back as it was.
addEventListener("beforeprint", () => {
  const settings = document.documentElement.dataset;
  const theme = settings.theme;
  const folded = document.querySelectorAll("article details:not([class], [open])");
  settings.theme = "light";
  for (const details of folded) details.open = true;

  addEventListener("afterprint", () => {
    settings.theme = theme;
    for (const details of folded) details.open = false;
  }, { once: true });
});
