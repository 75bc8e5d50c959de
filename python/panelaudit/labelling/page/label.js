// The page moves on only once the server has said that the label is on its disk.
import { itemOf, keysOf, make, matching, standingsOf } from "./draw.js";

const POLL_MS = 2000;
const TIMEOUT_MS = 15000;
const $ = (id) => document.getElementById(id);
let name = sessionStorage.getItem("name");
let view = null;
let card = null;
let nActions = 0; // A poll that began before the latest action is out of date.
let isBusy = false;
let isUnsaved = false;
let wasToldToStop = false;
let isFinished = false;
let matches = [];
let chosen = 0;

async function ask(action, fields = {}) {
  let response, answer;
  try {
    const body = JSON.stringify({ name, ...fields });
    const headers = { "Content-Type": "application/json" };
    response = await fetch(action, { method: "POST", headers, body, signal: AbortSignal.timeout(TIMEOUT_MS) });
    answer = await response.json();
  } catch {
    throw new Error("The server does not answer. Someone may have finished the labelling, and the earlier labels are safe. To go on, run panel-audit label again, and open its new address.");
  }
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function warn(text) {
  $("alert").hidden = !text;
  if ($("alert").textContent !== text) $("alert").textContent = text;
}

// Returns whether the action went through. Keys that are pressed meanwhile do nothing, since they are for an item
// that nobody has seen.
async function act(action, fields, failure) {
  if (isBusy) return false;
  isBusy = true;
  nActions += 1;
  try {
    show(await ask(action, fields), true);
    isUnsaved = false;
    warn("");
    return true;
  } catch (error) {
    isUnsaved = true;
    warn(`${failure} ${error.message}`);
    return false;
  } finally {
    isBusy = false;
  }
}

async function poll() {
  const before = nActions;
  if (view && !isBusy && !isFinished && !$("desk").hidden) {
    try {
      const latest = await ask("view");
      if (before === nActions) {
        show(latest, !card);
        if (!isUnsaved) warn("");
      }
    } catch (error) {
      if (!isUnsaved && !isFinished) warn(error.message);
    }
  }
  setTimeout(poll, POLL_MS);
}

function label(answer) {
  if (card) act("label", { item: card.question_id, answer, note: $("note").value }, "This label was not saved. Give it again.");
}

async function undo() {
  const last = view.last;
  if (last && (await act("undo", { item: last.item }, "The label was not taken back."))) {
    $("note").value = last.note;
    $("noting").hidden = !last.note;
  }
}

function show(latest, movesOn) {
  view = latest;
  document.title = `Label ${view.title}`;
  $("title").textContent = view.title;
  const others = view.n_all > view.n_own ? `, and ${view.n_all} with the others’` : "";
  const count = `${view.n_own} saved${others}`;
  if ($("count").textContent !== count) $("count").textContent = count;
  $("undo").disabled = !view.last;
  $("undo").lastElementChild.textContent = view.last ? `Undo “${view.last.text.slice(0, 30)}”` : "Undo";
  const lag = view.trouble
    ? `These figures could not be worked out again: ${view.trouble}`
    : view.n_changes_since ? "These figures are worked out again after each batch of labels." : "";
  $("progress").replaceChildren(...standingsOf(view.standings), make("p", { className: "small" }, lag));
  if (movesOn && (card || view.card || !$("item").hasChildNodes())) showCard(view.card);
  if (view.may_stop && !wasToldToStop) offerToFinish("You can stop now");
  wasToldToStop = view.may_stop;
}

function showCard(next) {
  card = next;
  const keys = card ? keysOf(card.choices) : [];
  const isTyped = Boolean(card) && !keys.length;
  $("item").replaceChildren(...(card ? itemOf(card) : [make("h2", {}, "No item is free at the moment."), make("p", {}, "If one comes free, it appears here.")]));
  $("choices").replaceChildren(
    ...keys.map((key, place) => {
      const [gold, text] = card.choices[place];
      return make("button", { type: "button", ariaKeyShortcuts: key, onclick: () => label(gold) }, ...(key === text ? [] : [make("kbd", {}, key), " "]), make("bdi", {}, text));
    }),
  );
  $("typed").hidden = !isTyped;
  // A letter goes into the box while that has the focus.
  $("add-note").firstElementChild.textContent = isTyped ? "Esc, n" : "n";
  $("undo").firstElementChild.textContent = isTyped ? "Esc, u" : "u";
  $("unsure").disabled = $("add-note").disabled = !card;
  $("answer").value = $("note").value = "";
  $("noting").hidden = true;
  if (isTyped) {
    const what = card.choices.length ? "Search the labels" : card.scale ? `A score from ${card.scale.join(" to ")}` : "The right answer";
    $("prompt").textContent = `${what}, then press Enter.`;
    $("answer").inputMode = card.scale ? "decimal" : "text";
  }
  search();
  scrollTo(0, 0);
  focusAnswer();
}

function focusAnswer() {
  if (!$("stopping").open) ($("typed").hidden ? $("item") : $("answer")).focus({ preventScroll: true });
}

function search(step = 0) {
  matches = card && !$("typed").hidden ? matching(card.choices, $("answer").value) : [];
  // Nothing is chosen in an empty box, so that a stray Enter gives no label.
  const first = $("answer").value.trim() ? 0 : -1;
  chosen = step ? Math.max(0, Math.min(matches.length - 1, chosen + step)) : first;
  $("matches").hidden = !matches.length;
  $("matches").replaceChildren(
    ...matches.map(([gold, text], place) => make("div", { role: "option", ariaSelected: String(place === chosen), dir: "auto", onclick: () => label(gold) }, text)),
  );
  $("matches").children[chosen]?.scrollIntoView({ block: "nearest" });
}

function addNote() {
  $("noting").hidden = false;
  $("note").focus();
}

function offerToFinish(title) {
  $("stopping-title").textContent = title;
  $("reasons").replaceChildren(...standingsOf(view.standings));
  if (!$("stopping").open && !isFinished) $("stopping").showModal();
}

async function finish() {
  $("stopping").close();
  isFinished = true;
  isFinished = await act("finish", {}, "The labelling was not finished.");
  if (isFinished) showOnly("done");
}

function showOnly(id) {
  for (const part of ["welcome", "desk", "done"]) $(part).hidden = part !== id;
  $("finish").hidden = $("rename").hidden = id !== "desk";
  if (id === "welcome") $("name").focus();
}

async function start() {
  const isIn = await act("view", {}, "");
  $("rename").textContent = `As ${name}`;
  showOnly(isIn ? "desk" : "welcome");
  if (isIn) {
    sessionStorage.setItem("name", name);
    focusAnswer();
  }
}

function onSubmit(id, handle) {
  $(id).addEventListener("submit", (event) => {
    event.preventDefault();
    handle();
  });
}

onSubmit("welcome", () => {
  name = $("name").value.trim();
  start();
});
onSubmit("typed", () => {
  if (!card?.choices.length) label($("answer").value);
  else if (matches[chosen]) label(matches[chosen][0]);
});
$("answer").addEventListener("input", () => search());
$("unsure").onclick = () => label(null);
$("add-note").onclick = addNote;
$("undo").onclick = undo;
$("rename").onclick = () => showOnly("welcome");
$("finish").onclick = () => offerToFinish("Finish the labelling?");
$("confirm").onclick = finish;
$("go-on").onclick = () => $("stopping").close();
$("stopping").addEventListener("close", focusAnswer);

addEventListener("keydown", (event) => {
  if ($("desk").hidden || $("stopping").open || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  let handle;
  if (event.target === $("note")) {
    handle = ["Enter", "Escape"].includes(event.key) && focusAnswer;
  } else if (event.target === $("answer") && event.key === "?" && !$("answer").value) {
    handle = () => label(null);
  } else if (event.target === $("answer")) {
    handle = event.key === "Escape" ? () => $("item").focus() : step && matches.length && (() => search(step));
  } else {
    const choice = card?.choices[keysOf(card.choices).indexOf(event.key)];
    handle = choice ? () => label(choice[0]) : { "?": () => label(null), n: addNote, u: undo }[event.key];
  }
  // A key that is held down must not label item after item.
  const isHeld = event.repeat && !step && (handle || event.key === "Enter");
  if (handle || isHeld) event.preventDefault();
  if (handle && !isHeld) handle();
});

if (name) start();
else showOnly("welcome");
poll();
