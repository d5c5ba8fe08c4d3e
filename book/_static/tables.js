// Shows a table as a list of its rows wherever its columns have too little room.
{
  const PHONE_WIDTH = 500;
  const SENTENCE_LENGTH = 50;

  const arrange = (table, width) => {
    const cells = [...table.querySelectorAll("td")];
    const hasSentences = cells.some((cell) => cell.textContent.length > SENTENCE_LENGTH);
    table.classList.remove("stacked");
    const cramped = table.offsetWidth > width + 1 || (hasSentences && width < PHONE_WIDTH);
    table.classList.toggle("stacked", cramped);
  };

  for (const table of document.querySelectorAll("article table:has(thead)")) {
    const headings = table.tHead.rows[0].cells;
    for (const cell of table.querySelectorAll("td")) {
      cell.dataset.heading = headings[cell.cellIndex]?.textContent.trim() ?? "";
    }
    const frame = table.parentElement;
    const update = () => arrange(table, frame.clientWidth);
    update();
    // Changing the layout inside the observer would be reported as an error.
    new ResizeObserver(() => requestAnimationFrame(update)).observe(frame);
  }
}
