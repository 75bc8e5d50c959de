// Turns what the server sends into elements. Users' texts are only ever set as text.
const LOOKS_LIKE_CODE = /```|^(\t| {2,})\S.*[;:{}()=]\s*$/m;

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function titled([title, text]) {
  const body = make("p", { className: `text ${LOOKS_LIKE_CODE.test(text) ? "code" : ""}`, dir: "auto" }, text);
  return make("section", {}, make("h3", {}, title), text ? body : make("p", { className: "small" }, "It is empty."));
}

export function itemOf(card) {
  const parts = card.criterion ? [make("h2", {}, `Criterion: ${card.criterion}`)] : [];
  if (!card.before.length && !card.outputs.length) {
    parts.push(make("h2", {}, `Item ${card.question_id}`), make("p", {}, "Your sheet has no text for this item. Look it up by this id."));
  }
  return [...parts, ...card.before.map(titled), make("div", { className: "outputs" }, ...card.outputs.map(titled))];
}

// Returns the key of each choice, or nothing if there are too many. A label that is a digit has that key, since
// people press the score that they mean. The other labels take the digits that are left.
export function keysOf(choices) {
  const texts = choices.map(([, text]) => text);
  const own = texts.map((text) => (text === "10" ? (texts.includes("0") ? "x" : "0") : text.match(/^\d$/)?.[0]));
  const free = [..."1234567890"].filter((key) => !own.includes(key));
  const keys = own.map((key) => key ?? free.shift());
  return keys.every(Boolean) ? keys : [];
}

// A label that is typed in full comes first, and then those that start with what is typed.
export function matching(choices, typed) {
  const words = typed.trim().toLowerCase();
  const rank = ([, text]) => (text.toLowerCase() === words ? 0 : text.toLowerCase().startsWith(words) ? 1 : 2);
  return choices.filter(([, text]) => text.toLowerCase().includes(words)).sort((a, b) => rank(a) - rank(b));
}

export function standingsOf(standings) {
  return standings.flatMap(({ title, advice, figures }) => [
    ...(title ? [make("h3", {}, title)] : []),
    make("p", { className: "advice" }, advice),
    ...figures.map((figure) => make("p", {}, figure)),
  ]);
}
