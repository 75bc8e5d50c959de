// Pages and searches long lists, and folds long cases.
const LONG_CASE = { characters: 450, lines: 5 };
// A search ignores case, accents and the style of quotes, since a phone types curly ones by itself.
const folded = (text) =>
  text.replace(/['‘’‚‛‹›′´`"“”„‟«»″]/g, "'").normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

// The users' own text: what is marked so, or else a row's name without our note under it.
function ownText(item) {
  const marked = all(".own", item);
  const parts = marked.length ? marked : [...item.querySelector("th").childNodes].filter((node) => node.nodeName !== "SMALL");
  return folded(parts.map((part) => part.textContent).join(" "));
}

function setFolded(item, isFolded) {
  const toggle = item.querySelector(".unfold");
  if (!toggle) return;
  item.classList.toggle("folded", isFolded);
  toggle.textContent = isFolded ? "Show the whole case" : "Fold";
  toggle.ariaExpanded = !isFolded;
}

for (const item of all(".cases > li")) {
  const isLong = ({ textContent: text }) => text.length > LONG_CASE.characters || text.split("\n").length > LONG_CASE.lines;
  if (!all(".texts .own", item).some(isLong)) continue;
  item.firstElementChild.after(button("", () => setFolded(item, !item.classList.contains("folded")), "unfold plain"));
  setFolded(item, true);
}

function addPaging(list) {
  const items = [...list.querySelector(".items").children];
  const page = Number(list.dataset.page);
  const isLong = list.classList.contains("long");
  if (items.length <= (isLong ? 1 : page + 2)) return;
  const placeholder = isLong ? "Search the cases" : "Search the names";
  const search = make("input", { type: "search", placeholder, ariaLabel: placeholder });
  const status = make("span", { role: "status" });
  const extend = (to) => () => {
    const next = list.querySelector(".beyond");
    limit = to();
    refresh();
    next.tabIndex = -1;
    next.focus({ preventScroll: true });
  };
  const more = [button("Show more", extend(() => limit * 2 + 20)), button("Show all", extend(() => Infinity))];
  const foot = make("p", { className: "paging" });
  foot.append(status, ...more);
  if (isLong) list.prepend(make("p", { className: "note screen-only", textContent: list.dataset.searched }));
  const matches = make("span", { className: "matches" });
  const head = make("p", { className: "search" });
  head.append(search, matches);
  if (isLong || items.length > 20) list.prepend(head);
  list.append(foot);
  let limit = page;
  let texts;

  function refresh() {
    const words = folded(search.value).split(/\s+/).filter(Boolean);
    if (words.length) texts ??= items.map(ownText);
    let found = 0;
    items.forEach((item, number) => {
      item.hidden = !words.every((word) => texts[number].includes(word));
      item.classList.toggle("beyond", !item.hidden && ++found > limit);
    });
    const [shown, matching, total] = [Math.min(limit, found), found, items.length].map((n) => n.toLocaleString("en"));
    status.textContent = words.length ? `${shown} of ${matching} that match “${search.value}”, among ${total}` : `${shown} of ${total}`;
    matches.textContent = words.length ? `${matching} of ${total} match` : "";
    // Paper has every row of a table, so there it tells only of a search.
    status.dataset.printed = isLong ? status.textContent : words.length ? `${matching} of ${total} match “${search.value}”` : "";
    for (const each of more) each.hidden = found <= limit;
  }

  search.addEventListener("input", () => {
    limit = page;
    refresh();
    // A match may lie in the folded part.
    for (const item of items) setFolded(item, !search.value.trim());
  });
  refresh();
}
all(".list").forEach(addPaging);
