// Makes the links to notebooks and scripts save a file, where the browser would show its text.
{
  const texts = JSON.parse(document.getElementById("downloads")?.textContent ?? "{}");
  for (const [address, text] of Object.entries(texts)) {
    for (const link of document.querySelectorAll(`a[href="${address}"]`)) {
      link.download = address.split("/").at(-1);
      link.removeAttribute("target");
      // A page opened from a file may save only what it holds itself.
      if (location.protocol === "file:") {
        link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
      }
    }
  }
}
