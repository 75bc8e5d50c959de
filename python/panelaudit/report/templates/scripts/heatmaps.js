// Reads out one pair, chosen by name, by a click or by arrow keys, and marks its cell in each heatmap.
// The pair under the mouse is shown below the map, where a tapped one is too, and changes no choice.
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
    tip: frame.insertAdjacentElement("afterend", make("p", { className: "tip" })),
  }));

  function read(...wanted) {
    wanted.forEach((seat, n) => (pickers[n].selectedIndex = Math.max(0, Math.min(pairs.length - 1, seat))));
    readout.textContent = described(...seats());
  }

  function described(row, column) {
    const [first, second] = [row, column].map((seat) => pickers[0].options[seat].value);
    const figures = pairs[Math.max(row, column)][Math.min(row, column)];
    if (!figures) return `${first}, with itself.`;
    return `${first} and ${second}: ${figures.map((figure, n) => `${columns[n]} ${figure}`).join("; ")}`;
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
  for (const { frame, cells, cursor, tip } of maps) {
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
      if (!shares.every((share) => share >= 0 && share < 1)) return;
      const pair = shares.map((share) => Math.floor(share * pairs.length));
      tip.textContent = described(...pair);
      if (event.type === "click") mark(...pair);
    };
    frame.addEventListener("pointermove", point);
    frame.addEventListener("click", point);
  }
  read(0, 1);
}
