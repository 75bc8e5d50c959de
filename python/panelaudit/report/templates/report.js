// The page is whole without this script. It adds choosing, searching and saving, and works out no figure.
"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
document.documentElement.classList.add("scripted");

function pick(picker, value) {
  if (!picker) return;
  picker.value = value;
  picker.dispatchEvent(new Event("change"));
}

function showChosen(picker, blocks, nameOf) {
  picker.addEventListener("change", () => {
    for (const block of blocks) block.hidden = picker.value !== "all" && picker.value !== nameOf(block);
  });
  pick(picker, picker.value);
}

const taskPicker = document.getElementById("task-picker");
if (taskPicker) showChosen(taskPicker, all(".task"), (task) => task.id);

for (const task of all(".task")) {
  const picker = task.querySelector(".panel-picker");
  if (picker) showChosen(picker, all(".for-panel", task), (block) => block.dataset.panel);
  for (const link of all("[data-pick]", task)) link.addEventListener("click", () => pick(picker, link.dataset.pick));
}

// A link into a task class that is not on show brings it up.
function followLink() {
  const target = document.getElementById(location.hash.slice(1));
  const task = target?.closest(".task");
  if (!task?.hidden) return;
  pick(taskPicker, task.id);
  target.scrollIntoView();
}
addEventListener("hashchange", followLink);
followLink();

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function textOf(item) {
  const walker = document.createTreeWalker(item, NodeFilter.SHOW_TEXT);
  let text = "";
  while (walker.nextNode()) if (walker.currentNode.parentNode.tagName !== "DT") text += ` ${walker.currentNode.data}`;
  return folded(text);
}

function addPaging(list) {
  const items = [...list.querySelector(".items").children];
  const page = Number(list.dataset.page);
  if (items.length <= (list.classList.contains("long") ? 1 : page + 2)) return;
  const search = make("input", { type: "search", placeholder: "Search", ariaLabel: "Search this list" });
  const status = make("span", { role: "status" });
  const more = make("button", { type: "button", textContent: "Show more" });
  const foot = make("p", { className: "paging" });
  foot.append(status, more);
  if (list.classList.contains("long") || items.length > 20) list.prepend(search);
  list.append(foot);
  let limit = page;
  let texts;

  function show() {
    const words = folded(search.value).split(/\s+/).filter(Boolean);
    if (words.length) texts ??= items.map(textOf);
    let found = 0;
    items.forEach((item, number) => {
      item.hidden = !words.every((word) => texts[number].includes(word));
      item.classList.toggle("beyond", !item.hidden && ++found > limit);
    });
    const [shown, matching, total] = [Math.min(limit, found), found, items.length].map((n) => n.toLocaleString("en"));
    status.textContent = words.length
      ? `${shown} of ${matching} that match “${search.value}”, among ${total}`
      : `${shown} of ${total}`;
    more.hidden = found <= limit;
  }

  search.addEventListener("input", () => {
    limit = page;
    show();
  });
  more.addEventListener("click", () => {
    const next = list.querySelector(".beyond");
    limit = limit * 2 + 20;
    show();
    next.tabIndex = -1;
    next.focus({ preventScroll: true });
  });
  show();
}
all(".list").forEach(addPaging);

for (const figure of all("figure[data-file]")) {
  const button = make("button", { type: "button", className: "save", textContent: "Save SVG" });
  button.ariaLabel = `Save SVG: ${figure.querySelector("svg > title").textContent}`;
  button.addEventListener("click", () => {
    const svg = new XMLSerializer().serializeToString(figure.querySelector("svg"));
    const href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    make("a", { href, download: figure.dataset.file }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  });
  figure.firstElementChild.after(button);
}

// A heatmap too large for numbers names the cell under the pointer.
for (const cells of all("svg .cells[data-values]")) {
  const svg = cells.ownerSVGElement;
  const readout = make("p", { className: "readout", textContent: "Point at a cell for its value." });
  svg.parentNode.before(readout);
  const nearest = (labels, distance) => labels.reduce((best, label, n) => (distance(label) < distance(labels[best]) ? n : best), 0);
  function read(event) {
    const [rows, columns] = [all(".rows text", svg), all(".columns text", svg)];
    const middle = (label) => {
      const box = label.getBoundingClientRect();
      return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    };
    const row = nearest(rows, (label) => Math.abs(middle(label).y - event.clientY));
    const column = nearest(columns, (label) => Math.abs(middle(label).x - event.clientX));
    const value = cells.dataset.values.split(";")[Math.max(row, column)].split(" ")[Math.min(row, column)];
    if (row !== column) readout.textContent = `${rows[row].textContent} and ${columns[column].textContent}: ${value}`;
  }
  cells.addEventListener("pointermove", read);
  cells.addEventListener("pointerdown", read);
}
