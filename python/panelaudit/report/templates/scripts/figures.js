// Saves a figure as the file that `report --figures` writes.
for (const figure of all("figure[data-file]")) {
  const svg = figure.querySelector("svg");
  const save = button("Save SVG", () => {
    const href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }));
    make("a", { href, download: figure.dataset.file }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }, "save plain");
  save.ariaLabel = `Save SVG: ${svg.querySelector("title").textContent}`;
  figure.firstElementChild.after(save);
}
