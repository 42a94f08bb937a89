const [map, tip, why, filter, found] = ["map", "tip", "why", "filter", "found"].map((id) => document.getElementById(id));
const data = JSON.parse(document.getElementById("data").textContent);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** An element. Its children are nodes or plain text, so no name can become markup. */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// The address keeps the filter and the order, so that Back and a reload find them again.

const query = (name) => new URLSearchParams(location.search).get(name) ?? "";

function setQuery(name, value) {
  const address = new URL(location);
  value ? address.searchParams.set(name, value) : address.searchParams.delete(name);
  try {
    history.replaceState(history.state, "", address);
  } catch {
    // A viewer that embeds the page may forbid it.
  }
}

// The standings

const headings = all("#standings thead tr > *");
const standings = all("#standings tbody tr");

function sort(column, way) {
  const key = (row) => (row.cells[column].querySelector("a") ?? row.cells[column]).textContent;
  const figure = (row) => parseFloat(key(row)) || 0;
  const compare = (one, two) => (column === 1 ? key(one).localeCompare(key(two), [], { numeric: true }) : figure(one) - figure(two));
  standings[0].parentNode.append(...standings.toSorted((one, two) => way * compare(one, two)));
  headings.forEach((heading, index) => (heading.ariaSort = index !== column ? null : way > 0 ? "ascending" : "descending"));
}

for (const button of all("#standings button")) {
  button.onclick = () => {
    const { cellIndex: column, ariaSort } = button.parentNode;
    const way = { ascending: -1, descending: 1 }[ariaSort] ?? (column < 2 ? 1 : -1);
    sort(column, way);
    setQuery("sort", `${column}_${way}`);
  };
}

// The cards

function applyFilter() {
  const [cards, wanted] = [all("article"), filter.value.trim().toLowerCase()];
  const texts = (card, selector) => all(selector, card).map((part) => part.textContent.toLowerCase());
  // A whole name singles out its card, however many others have those letters.
  const named = cards.filter((card) => texts(card, ".name").includes(wanted));
  const shown = new Set(named.length ? named : cards.filter((card) => texts(card, ".searched").some((text) => text.includes(wanted))));
  cards.forEach((card) => card.classList.toggle("unmatched", !shown.has(card)));
  found.value = wanted && `${shown.size} of ${cards.length}`;
}

filter.hidden = false;
filter.oninput = () => {
  applyFilter();
  setQuery("find", filter.value);
};

// The heat map

const headingsOf = (cell) => [cell.parentNode.cells[0], map.rows[0].cells[cell.cellIndex]];
const numbersOf = (cell) => headingsOf(cell).map((heading) => heading.dataset.number);
const isMatchUp = (cell) => cell?.matches?.("td[aria-label]");

function point(cell) {
  all(".lit", map).forEach((heading) => heading.classList.remove("lit"));
  tip.hidden = !isMatchUp(cell);
  if (tip.hidden) return;
  headingsOf(cell).forEach((heading) => heading.classList.add("lit"));
  tip.textContent = `${headingsOf(cell).map((heading) => heading.title).join(" against ")}: ${cell.ariaLabel}`;
  const box = cell.getBoundingClientRect();
  tip.style.left = `${Math.max(0, Math.min(box.left, document.body.clientWidth - tip.offsetWidth))}px`;
  tip.style.top = `${box.bottom + scrollY + 8}px`;
}

/** The map is one stop for the Tab key, at the cell that was last in focus. */
function focusOn(cell) {
  all("td[tabindex]", map).forEach((other) => other !== cell && (other.tabIndex = -1));
  cell.tabIndex = 0;
  cell.focus({ preventScroll: true });
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  point(cell);
}

map.querySelector("td[aria-label]").tabIndex = 0;
map.onpointerover = map.onpointerleave = ({ target }) => point(target);
map.addEventListener("focusin", ({ target }) => point(target));
map.addEventListener("focusout", () => point(null));
map.onclick = ({ target }) => {
  if (!isMatchUp(target)) return;
  focusOn(target);
  choose(`#match-up-${numbersOf(target).join("-")}`);
};
map.onkeydown = (event) => {
  const { key, target: cell } = event;
  const way = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[key];
  if (!isMatchUp(cell) || event.altKey || !(way || key === "Enter" || key === " ")) return;
  event.preventDefault();
  if (!way) return cell.click();
  // Nobody meets itself, so there may be one empty cell to step over.
  const at = (steps) => map.rows[cell.parentNode.rowIndex + steps * way[0]]?.cells[cell.cellIndex + steps * way[1]];
  focusOn([at(1), at(2)].find(isMatchUp) ?? cell);
};

// One match-up

const row = (tag, ...cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, ...[cell].flat())));
const meter = (side, share, text) => make("div", { className: `meter side-${side}`, style: `--share: ${100 * share}%` }, text);

function moveTable({ names, moves }, sides) {
  const most = Math.max(1, ...moves.map(([, , , damage]) => damage));
  const rows = sides.flatMap((side, place) => [
    row("th", names[side], "Uses", "Damage"),
    ...moves
      .filter((move) => move[0] === side)
      .map(([, name, uses, damage]) => row("td", name, uses?.toFixed(1) ?? "", meter(place, damage / most, damage.toFixed(1)))),
  ]);
  return make("table", { className: "moves" }, ...rows);
}

function turnTable({ names, turns, gap }, sides) {
  const rows = turns.flatMap(([number, ...rest], index) => {
    const [, ...healthBefore] = turns[index - 1] ?? [];
    const isAfterGap = index === gap;
    const bars = sides.map((side, place) => {
      const [hp, most] = rest.slice(2 * side);
      const change = isAfterGap ? 0 : hp - healthBefore[2 * side];
      return meter(place, hp / most, change ? `${hp} (${change > 0 ? "+" : "−"}${Math.abs(change)})` : hp);
    });
    const turn = row("td", number || "", rest.slice(4).map((line) => make("p", {}, data.lines[line])), ...bars);
    return isAfterGap ? [row("td", "…", "Some turns are left out", "", ""), turn] : [turn];
  });
  return make("table", { className: "turns" }, row("th", "Turn", "", ...sides.map((side) => names[side])), ...rows);
}

function explain(one, two) {
  const heading = (part, number) => map.querySelector(`${part} th[data-number="${number}"]`);
  const cell = heading("tbody", one)?.parentNode.cells[heading("thead", two)?.cellIndex];
  const rate = cell?.ariaLabel ?? document.querySelector(`a[href="${location.hash}"]`)?.dataset.rate;
  const sides = one < two ? [0, 1] : [1, 0];
  const told = data.match_ups[sides.map((side) => [one, two][side]).join("-")];
  const [[name, word], [foe, foeWord]] = [data.names[one], data.names[two]];
  const parts = told
    ? [
        make("h3", {}, "What the moves do"),
        make("p", { className: "quiet" }, `In an average one of ${told.battles} battles, which lasts ${told.length} turns.`),
        moveTable(told, sides),
        make("h3", {}, "A typical battle"),
        make("p", {}, `Typically, ${told.ending}. This command repeats it:`),
        make("code", {}, told.command),
        turnTable(told, sides),
      ]
    : [
        make("p", {}, "This page has room only for the most lopsided match-ups. For this one's moves and battles, run:"),
        make("code", {}, `codemon sim ${word} ${foeWord} ${data.options}`),
      ];
  const close = make("button", { onclick: () => why.close() }, "Close");
  const title = make("div", { className: "bar" }, make("h2", { id: "why-title" }, `${name} against ${foe}`), close);
  why.replaceChildren(make("div", {}, title, make("p", {}, rate ? `${name} wins ${rate}.` : ""), ...parts));
}

/** The match-up that the address names, if it names one. */
function chosen() {
  const numbers = location.hash.match(/^#match-up-(\d+)-(\d+)$/)?.slice(1).map(Number);
  return numbers?.every((number) => data.names[number]) ? numbers : null;
}

/** Whether the last step in the history was to open a match-up, which closing it then takes back. */
let hasOpened = false;

function choose(hash) {
  hasOpened = true;
  location.hash = hash;
}

function showAddress() {
  const [column, way] = query("sort").split("_").map(Number);
  headings[column]?.querySelector("button") && way ? sort(column, way) : sort(0, 1);
  filter.value = query("find");
  applyFilter();
}

function showChosen() {
  if (!chosen()) return why.close();
  explain(...chosen());
  point(null);
  why.showModal();
  why.scrollTop = 0;
}

document.onclick = ({ target }) => {
  hasOpened ||= Boolean(target.closest("a[data-rate]"));
  if (target === why) why.close();
};
why.onclose = () => {
  if (chosen()) hasOpened ? history.back() : location.replace("#match-ups");
  hasOpened = false;
};
onhashchange = showChosen;
onpopstate = showAddress;
showAddress();
showChosen();
