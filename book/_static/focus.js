// The theme blurs a header button when it is pressed, to close its tooltip. Someone who uses the
// keyboard would lose their place, so the button ignores that while it shows a focus ring.
for (const button of document.querySelectorAll(".bd-header-article button")) {
  button.blur = () => {
    if (!button.matches(":focus-visible")) HTMLElement.prototype.blur.call(button);
  };
}
