// Going through the mentions: the filters, the chosen compound, stepping, and the panel on the current mention.

const mentions = JSON.parse($("#mentions").textContent).map(([row, text, type, score, evidence], number) => {
  return { number, row: table.rows[row], text, type, score, evidence, marks: [] };
});
for (const article of articles) {
  for (const mark of article.querySelectorAll("mark")) {
    Object.assign(mentions[mark.dataset.mention], { article }).marks.push(mark);
  }
}
const SHORTEST_TEXT_QUERY = 3;
const review = { passing: mentions, steps: mentions, alsoShown: [], filtered: false, chosen: null, current: null };
const shortcuts = { n: () => step(1), p: () => step(-1), "/": () => $("#query").focus(), Escape: showAll };

function applyFilters() {
  const [typed, type, evidence, lowest, highest] = ["#query", "#type", "#evidence", "#lowest", "#highest"].map(valueOf);
  const query = searchable(typed);
  const narrowed = Boolean(type || evidence || lowest || highest || table.withStructure?.checked);
  const isInRange = (score) => score !== null && score >= (lowest || 0) && score <= (highest || 1);
  const only = articles[valueOf("#document")];
  const named = new Set(table.rows.filter((row) => table.matches(row, query)));
  review.filtered = narrowed || Boolean(query || only);
  review.passing = mentions.filter(
    (mention) =>
      named.has(mention.row) &&
      (!only || mention.article === only) &&
      (!type || mention.type === type) &&
      (!evidence || mention.evidence === evidence) &&
      (!(lowest || highest) || isInRange(mention.score)),
  );
  // The words may be a name that was missed, so the documents that hold them show too.
  const pattern = query.length >= SHORTEST_TEXT_QUERY && !narrowed && patternOf(typed.trim());
  const holds = (article) => textOf(article).search(pattern) >= 0 || $(".source", article).textContent.search(pattern) >= 0;
  review.alsoShown = only ? [only] : pattern ? articles.filter(holds) : [];
  paint("found", pattern ? rangesOf(pattern) : []);
  table.show(recounted(review.passing));
  choose(null);
}

// The rows of these mentions, with their counts brought into line.
function recounted(some) {
  const tallies = new Map();
  for (const { row, article } of some) {
    if (!tallies.has(row)) tallies.set(row, []);
    tallies.get(row).push(article);
  }
  for (const [row, places] of tallies) {
    const documents = row.lastElementChild;
    for (const [cell, count] of [[documents, new Set(places).size], [documents.previousElementSibling, places.length]]) {
      if (cell.textContent !== String(count)) cell.textContent = count;
    }
  }
  return [...tallies.keys()];
}

// Show only this row's mentions, or with null all that pass the filters.
function choose(row, mention) {
  if (review.chosen) $(".name", review.chosen).ariaPressed = false;
  if (row) $(".name", row).ariaPressed = true;
  review.chosen = row;
  const before = new Set(review.steps);
  review.steps = row ? review.passing.filter((other) => other.row === row) : review.passing;
  const steps = new Set(review.steps);
  for (const other of mentions) {
    if (steps.has(other) !== before.has(other)) other.marks.forEach((mark) => mark.classList.toggle("faint"));
  }
  const shown = new Set([...review.steps.map(({ article }) => article), ...(row ? [] : review.alsoShown)]);
  const everything = !row && !review.filtered;
  for (const article of articles) article.toggleAttribute("hidden", !everything && !shown.has(article));
  $("#no-texts").hidden = everything || shown.size > 0;
  $("#show-all").hidden = everything;
  $("#previous").disabled = $("#next").disabled = !steps.size;
  const subject = row ? `${table.nameOf(row)}:` : `Showing ${counted(table.matching.length, "compound")}:`;
  const counts = `${counted(steps.size, "mention")}, ${counted(everything ? articles.length : shown.size, "document")}`;
  $("#status").textContent = everything ? "Showing everything" : `${subject} ${counts}`;
  $("#texts").scrollTop = 0;
  visit(mention ?? (row && review.steps[0]));
}

function listDocuments() {
  for (const [number, article] of articles.entries()) {
    const label = [$(".source", article), $("h3", article)].map((part) => part?.textContent.slice(0, 60) ?? "");
    $("#document").append(new Option(label.join(" "), number));
  }
}

function clearFilters() {
  $("#filters").reset();
  applyFilters();
}

function showAll() {
  const { current, chosen, filtered } = review;
  if (!chosen && !filtered) return visit(null);
  const hadFocus = document.activeElement;
  if (filtered) clearFilters();
  else choose(null);
  visit(current);
  if (hadFocus !== document.body) (hadFocus.checkVisibility() ? hadFocus : $("#next")).focus({ preventScroll: true });
}

function step(direction) {
  const { steps, current } = review;
  if (!steps.length) return;
  const next = steps.find(({ number }) => number > (current?.number ?? -1)) ?? steps[0];
  const previous = steps.findLast(({ number }) => number < (current?.number ?? 0)) ?? steps.at(-1);
  showView("reader");
  visit(direction > 0 ? next : previous);
}

function visit(mention, scrolling = "center") {
  for (const mark of review.current?.marks ?? []) mark.classList.remove("current");
  review.current = mention;
  $("#inspector").hidden = !mention;
  if (!mention) return;
  const { row, text, type, score, evidence, marks, article } = mention;
  for (const mark of marks) mark.classList.add("current");
  const place = review.steps.indexOf(mention) + 1;
  const facts = [
    place && `${place.toLocaleString("en")} of ${review.steps.length.toLocaleString("en")}`,
    type,
    score !== null && `confidence ${score.toFixed(2)}`,
    evidence && `evidence: ${evidence}`,
  ];
  const source = element("span", { className: "where" }, ` · ${$(".source", article).textContent}`);
  $("#mention").replaceChildren(element("q", {}, text), ` ${facts.filter(Boolean).join(" · ")}`, source);
  $("#identity").replaceChildren(...identityOf(row));
  $("#identity").dataset.smiles = row.dataset.smiles ?? "";
  $("#choose").disabled = row === review.chosen;
  document.dispatchEvent(new Event("visit"));
  bringIntoView(mention, scrolling);
}

function identityOf(row) {
  const copies = (selector) => $$(selector, row).map((part) => part.cloneNode(true));
  const name = element("b", { className: "name" }, table.nameOf(row));
  const smiles = element("div", { className: "key smiles" }, row.dataset.smiles ?? "");
  return [...copies(".drawing"), element("div", {}, name, " ", ...copies(".formula, .ids, .key"), smiles)];
}

// Text that is far from the screen has only a guessed height, so the mark can move as its neighbours are laid out.
function bringIntoView(mention, block, frames = 3) {
  if (review.current !== mention) return;
  mention.marks[0].scrollIntoView({ block, inline: "nearest" });
  if (frames) requestAnimationFrame(() => bringIntoView(mention, block, frames - 1));
}

// A narrow screen shows the table or the documents, and each keeps its place.
const places = {};
function showView(view) {
  const { dataset } = $("main");
  if (dataset.view === view) return;
  places[dataset.view] = scrollY;
  dataset.view = view;
  for (const button of $$("#views button")) button.ariaPressed = button.dataset.view === view;
  scrollTo(0, places[view] ?? 0);
}

$("#filters").oninput = applyFilters;
$("#document")?.addEventListener("focus", listDocuments, { once: true });
$("#show-all").onclick = showAll;
$("#next").onclick = shortcuts.n;
$("#previous").onclick = shortcuts.p;
$("#close").onclick = () => {
  visit(null);
  $("#texts").focus({ preventScroll: true });
};
$("#choose").onclick = () => {
  const { current } = review;
  if (!review.passing.includes(current)) clearFilters();
  choose(current.row, current);
  $("#next").focus({ preventScroll: true });
};
for (const button of $$("#views button")) button.onclick = () => showView(button.dataset.view);
for (const link of $$(".skip")) {
  link.onclick = (event) => {
    event.preventDefault();
    const isTable = link.hash === "#compounds";
    showView(isTable ? "compounds" : "reader");
    $(isTable ? "#table .name" : "#texts")?.focus();
  };
}

table.body?.addEventListener("click", ({ target }) => {
  const row = target.closest("tr");
  if (!row || target.closest("a, .drawing") || (!target.closest(".name") && !getSelection().isCollapsed)) return;
  if (row === review.chosen) return choose(null);
  showView("reader");
  choose(row);
  ($("#compounds").checkVisibility() ? $(".name", row) : $("#next")).focus({ preventScroll: true });
});
$("#texts").addEventListener("click", ({ target }) => {
  if (target.matches("mark") && getSelection().isCollapsed) visit(mentions[target.dataset.mention], "nearest");
});
document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("#filters :is(input:not([type=checkbox]), select)") && event.key !== "Escape";
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || $("dialog[open], :popover-open") || !shortcuts[event.key]) return;
  event.preventDefault();
  shortcuts[event.key]();
});

$("#table th.mentions")?.setAttribute("aria-sort", "descending");
applyFilters();
