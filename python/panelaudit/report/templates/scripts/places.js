// The address alone says what is on show, by names: #collection=…&task=…&panel=…&section=…
// The pickers only change the address, so that no reload or Back can part them from the figures.
const overview = document.getElementById("overview");
const tasks = all(".task");
const taskPicker = document.getElementById("task-picker");
const warning = document.getElementById("unknown-place");
const reportTitle = document.title;
const EVERY = Symbol("every panel");
const panelsOf = (task) => [...new Set(all(".for-panel, .panel-picker [data-panel]", task).map((part) => part.dataset.panel))];
const chosenPanels = new Map(tasks.map((task) => [task, panelsOf(task)[0]]));

function addressOf({ task, panel, section, everything }) {
  const names = new URLSearchParams(everything ? { show: "everything" } : {});
  if (task) {
    names.set("collection", task.dataset.collection);
    names.set("task", task.dataset.task);
    if (panel === EVERY) names.set("panels", "all");
    else if (panel !== undefined) names.set("panel", panel);
    if (section) names.set("section", section);
  }
  return `#${names}`;
}

// Without scripts, a link leads to an element's id.
function placeOfId(id) {
  const task = document.getElementById(id)?.closest(".task");
  return task ? { task, section: id.slice(task.id.length + 1) } : {};
}

function placeOfAddress() {
  const names = new URLSearchParams(location.hash.slice(1));
  const everything = names.get("show") === "everything";
  const wanted = (task, key) => !names.has(key) || names.get(key) === task.dataset[key];
  const isNamed = names.has("collection") || names.has("task");
  const task = isNamed ? tasks.find((each) => wanted(each, "collection") && wanted(each, "task")) : undefined;
  if (isNamed && !task) return { unknown: `task class “${[names.get("collection"), names.get("task")].filter(Boolean).join(" · ")}”` };
  if (!task) return { everything, ...placeOfId(location.hash.slice(1)) };
  const panel = names.get("panels") === "all" ? EVERY : names.get("panel") ?? undefined;
  if (typeof panel === "string" && !panelsOf(task).includes(panel)) return { task, unknown: `evidence for the panel “${panel}”` };
  return { task, panel, section: names.get("section"), everything };
}

const links = all("main a[href^='#task-']").map((link) => [link, placeOfId(link.hash.slice(1))]);

function show() {
  const place = placeOfAddress();
  const shown = place.task ?? overview ?? tasks[0];
  for (const part of [overview, ...tasks]) if (part) part.hidden = !place.everything && part !== shown;
  if (taskPicker) taskPicker.value = place.everything ? "all" : shown.id;
  document.title = place.everything || shown === overview ? reportTitle : `${shown.dataset.name} · Panel audit`;
  warning.hidden = !place.unknown;
  warning.textContent = `This report has no ${place.unknown}, so it shows something else than the link names.`;
  for (const task of tasks) {
    const panel = (task === place.task ? place.panel : undefined) ?? panelsOf(task)[0];
    chosenPanels.set(task, panel);
    for (const block of all(".for-panel", task)) block.hidden = panel !== EVERY && block.dataset.panel !== panel;
    for (const option of all(".panel-picker option", task)) option.selected = (option.dataset.panel ?? EVERY) === panel;
  }
  for (const [link, to] of links) {
    link.href = addressOf({ ...to, panel: link.dataset.panel ?? chosenPanels.get(to.task), everything: place.everything });
  }
  return place;
}

function go({ task, section, unknown, everything }) {
  const target = task && !unknown && (section || everything) && document.getElementById(section ? `${task.id}-${section}` : task.id);
  if (!target) return scrollTo(0, 0);
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView();
}

function sectionBeingRead(task) {
  const isAtEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 2;
  const named = placeOfAddress();
  const sections = all(":scope > section[id]", task);
  const top = (section) => section.getBoundingClientRect().top;
  // A short last section never reaches the bar, so one that a link led to counts while it is in sight.
  const led = isAtEnd && sections.find((section) => section.id === `${task.id}-${named.section}` && top(section) >= 0);
  return led || sections.findLast((section) => top(section) < 160);
}

// The address follows the reader, so that it can be copied at any place. Scrolling adds nothing to the history.
function follow() {
  const place = placeOfAddress();
  const task = tasks.findLast((each) => !each.hidden && each.getBoundingClientRect().top < 160);
  if (!task || place.unknown) return;
  const read = sectionBeingRead(task);
  if (!read && !place.section && (place.task ?? task) === task) return;
  const section = read && placeOfId(read.id).section;
  history.replaceState(null, "", addressOf({ task, panel: chosenPanels.get(task), section, everything: place.everything }));
}

function visit(address) {
  if (address !== location.hash) history.pushState(null, "", address);
  return show();
}

for (const [link] of links) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(visit(link.hash));
  });
}

taskPicker?.addEventListener("change", () => {
  const task = tasks.find((each) => each.id === taskPicker.value);
  visit(addressOf({ task, panel: task && panelsOf(task)[0], everything: taskPicker.value === "all" }));
});

for (const picker of all(".panel-picker")) {
  picker.addEventListener("change", () => {
    const task = picker.closest(".task");
    // The section under the bar stays where it is, though those above it change their height.
    const read = sectionBeingRead(task);
    const before = read?.getBoundingClientRect().top;
    const panel = picker.selectedOptions[0].dataset.panel ?? EVERY;
    visit(addressOf({ ...placeOfAddress(), task, panel, section: read && placeOfId(read.id).section }));
    if (read) scrollBy(0, read.getBoundingClientRect().top - before);
  });
}

let following;
addEventListener("scroll", () => {
  clearTimeout(following);
  following = setTimeout(follow, 150);
});
addEventListener("hashchange", () => go(show()));
go(show());
