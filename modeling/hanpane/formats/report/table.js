// The table of compounds, on both pages: sorting, showing a part at a time, and enlarging a structure.
"use strict";

const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const valueOf = (selector) => $(selector)?.value ?? "";
const plain = (text) => text.normalize("NFKC").replace(/[‐-―−]/g, "-").replace(/\s+/g, " ").trim();
const searchable = (text) => plain(text).toLowerCase();

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

class Table {
  static BATCH = 100;

  constructor() {
    this.rows = $$("#table > tbody > tr");
    this.matching = this.rows;
    this.body = $("#table > tbody");
    this.words = new Map();
    this.withStructure = $("#with-structure");
    if (!this.body) return;
    $("#more").onclick = () => this.extend(Table.BATCH);
    this.end = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && this.extend(Table.BATCH));
    for (const button of $$("#table thead button")) button.onclick = () => this.sortBy(button.parentElement);
    this.body.addEventListener("keydown", (event) => this.move(event));
    addEventListener("beforeprint", () => this.extend(Infinity));
  }

  nameOf(row) {
    return $(".name", row).textContent;
  }

  matches(row, query) {
    if (this.withStructure?.checked && !row.dataset.smiles) return false;
    if (query && !this.words.has(row)) {
      const words = [$(".compound", row).textContent, $(".written [title]", row)?.title, row.dataset.smiles];
      this.words.set(row, searchable(words.join(" ")));
    }
    return !query || this.words.get(row).includes(query);
  }

  sortBy(heading) {
    const before = heading.getAttribute("aria-sort");
    const ascending = before ? before === "descending" : !heading.matches(".mentions, .documents");
    $("#table [aria-sort]")?.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
    this.show(this.matching);
  }

  show(rows) {
    if (!this.body) return;
    this.matching = rows;
    this.ordered = this.sorted(rows);
    this.body.replaceChildren();
    this.extend(Table.BATCH);
    $("#no-rows").hidden = rows.length > 0;
    $("#compounds").scrollTop = 0;
    if ($("#compounds").getBoundingClientRect().top < 0) scrollTo(0, 0);
  }

  sorted(rows) {
    const heading = $("#table [aria-sort]");
    if (!heading) return rows;
    const sign = heading.getAttribute("aria-sort") === "ascending" ? 1 : -1;
    const compare = heading.matches(".number") ? (a, b) => a - b : new Intl.Collator("en", { numeric: true }).compare;
    const column = heading.cellIndex;
    const keyOf = heading.matches(".compound") ? this.nameOf : (row) => row.children[column].textContent;
    const keyed = rows.map((row) => [keyOf(row), row]);
    return keyed.sort(([a], [b]) => !a - !b || sign * compare(a, b)).map(([, row]) => row);
  }

  // Laying out thousands of rows would take seconds, so they join the page as the reader nears them.
  extend(count) {
    const shown = this.body.childElementCount;
    for (const row of this.ordered.slice(shown, shown + count)) this.body.append(row);
    const more = $("#more");
    const left = this.ordered.length - this.body.childElementCount;
    Object.assign(more, { hidden: !left, textContent: `Show more (${counted(left, "row")} left)` });
    this.end.unobserve(more);
    this.end.observe(more);
  }

  move(event) {
    const direction = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
    if (!direction || !event.target.matches("button.name")) return;
    event.preventDefault();
    const row = event.target.closest("tr");
    if (!row.nextElementSibling) this.extend(Table.BATCH);
    if (row[direction]) $(".name", row[direction]).focus();
  }
}

const table = new Table();

document.addEventListener("click", ({ target }) => {
  const drawing = target.closest("button.drawing");
  if (!drawing) return;
  const compound = drawing.closest("[data-smiles]");
  $("#enlarged h2").textContent = table.nameOf(compound);
  $("#enlarged .key").textContent = compound.dataset.smiles;
  const svg = $("svg", drawing).cloneNode(true);
  svg.style.width = `${2.5 * svg.viewBox.baseVal.width}px`;
  $("#enlarged .drawing").replaceChildren(svg);
  $("#enlarged").showModal();
});
$("#filters")?.addEventListener("submit", (event) => event.preventDefault());
