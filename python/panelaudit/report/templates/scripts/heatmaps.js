// Reads out one pair, chosen by name, by pointer or by arrow keys, and marks its cell in each heatmap.
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

for (const heatmaps of all(".heatmaps")) {
  const { columns, pairs } = JSON.parse(heatmaps.dataset.figures);
  const pickers = all(".finder select", heatmaps);
  const readout = heatmaps.querySelector(".readout");
  const seats = () => pickers.map((picker) => picker.selectedIndex);
  const maps = all("figure .scroll", heatmaps).map((frame) => ({
    frame,
    cells: frame.querySelector(".cells"),
    cursor: frame.appendChild(make("span", { className: "cursor", hidden: true })),
  }));

  function read(...wanted) {
    wanted.forEach((seat, n) => (pickers[n].selectedIndex = Math.max(0, Math.min(pairs.length - 1, seat))));
    const [row, column] = seats();
    const figures = pairs[Math.max(row, column)][Math.min(row, column)];
    readout.textContent = figures
      ? `${pickers[0].value} and ${pickers[1].value}: ${figures.map((figure, n) => `${columns[n]} ${figure}`).join("; ")}`
      : `${pickers[0].value}, with itself.`;
  }

  function mark(...wanted) {
    read(...wanted);
    const [row, column] = seats();
    for (const { frame, cells, cursor } of maps) {
      const [grid, around] = [cells.getBoundingClientRect(), frame.getBoundingClientRect()];
      const side = grid.width / pairs.length;
      cursor.hidden = false;
      cursor.style.width = cursor.style.height = `${side}px`;
      cursor.style.left = `${grid.left - around.left + frame.scrollLeft + column * side}px`;
      cursor.style.top = `${grid.top - around.top + row * side}px`;
    }
  }

  for (const picker of pickers) picker.addEventListener("change", () => mark(...seats()));
  addEventListener("resize", () => maps.forEach(({ cursor }) => (cursor.hidden = true)));
  for (const { frame, cells, cursor } of maps) {
    Object.assign(frame, { tabIndex: 0, role: "group", ariaLabel: "Heatmap. The arrow keys move from pair to pair." });
    frame.addEventListener("keydown", (event) => {
      if (!STEPS[event.key] || event.altKey) return;
      event.preventDefault();
      mark(...seats().map((seat, n) => seat + STEPS[event.key][n]));
      cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
    });
    const point = (event) => {
      const grid = cells.getBoundingClientRect();
      const shares = [(event.clientY - grid.top) / grid.height, (event.clientX - grid.left) / grid.width];
      if (shares.every((share) => share >= 0 && share < 1)) mark(...shares.map((share) => Math.floor(share * pairs.length)));
    };
    frame.addEventListener("pointermove", point);
    frame.addEventListener("pointerdown", point);
  }
  read(0, 1);
}
