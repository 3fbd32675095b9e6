"""The fixed parts of the HTML report: its style, its script, and a policy that lets nothing else run or load."""

from base64 import b64encode
from hashlib import sha256

_STYLE = """
:root { color-scheme: light dark; --faint: #59636e; --rule: #d5dae0; --panel: #f5f7f9; --tint: 86%; }
@media (prefers-color-scheme: dark) { :root { --faint: #a3adb8; --rule: #3b424a; --panel: #20252b; --tint: 27%; } }
body { font: 15px/1.6 system-ui, sans-serif; max-width: 74rem; margin: 1.5rem auto; padding: 0 1.25rem; }
h1 { font-size: 1.6rem; margin: 0; }
h2 { font-size: 1.15rem; margin: 1.4rem 0 0; }
h3 { font-size: 1rem; margin: 0; overflow-wrap: anywhere; }
small, .note { color: var(--faint); font-weight: normal; margin: 0 0 .5rem; }
small { margin-left: .5rem; }
.legend { display: flex; flex-wrap: wrap; gap: .3rem 1.1rem; list-style: none; margin: 0; padding: 0; }
mark, .chip { background: hsl(var(--hue) 75% var(--tint)); border-radius: 3px; color: inherit; padding: 1px 2px; }
.chip { font-size: .78rem; padding: 2px 6px; white-space: nowrap; }
.c0 { --hue: 212; } .c1 { --hue: 125; } .c2 { --hue: 275; } .c3 { --hue: 52; }
.c4 { --hue: 178; } .c5 { --hue: 0; } .c6 { --hue: 26; } .c7 { --hue: 320; }
mark.chosen { outline: 2px solid; }
.scroll { border: 1px solid var(--rule); border-radius: 6px; max-height: 24rem; overflow: auto; }
table { border-collapse: collapse; font-size: .9rem; width: 100%; }
th, td { padding: .25rem .6rem; text-align: left; vertical-align: baseline; }
th { background: var(--panel); position: sticky; top: 0; white-space: nowrap; }
td { border-top: 1px solid var(--rule); }
td:nth-child(-n+2) { min-width: 8rem; overflow-wrap: anywhere; }
button { background: none; border: 0; color: inherit; cursor: pointer; font: inherit; padding: 0; text-align: left; }
button:hover { text-decoration: underline; }
tr:has([aria-pressed=true]) { background: var(--panel); font-weight: bold; }
[aria-sort=ascending] button::after { content: " ▲"; }
[aria-sort=descending] button::after { content: " ▼"; }
.number { font-variant-numeric: tabular-nums; text-align: right; }
.ids { font-size: .8rem; }
.ids a { margin-right: .3rem; white-space: nowrap; }
.key { font: .75rem ui-monospace, monospace; white-space: nowrap; }
article { border-top: 1px solid var(--rule); margin-top: .6rem; padding-top: .6rem; }
article { contain-intrinsic-size: auto 12rem; content-visibility: auto; }
article p { margin: .2rem 0; overflow-wrap: anywhere; padding: 2px; white-space: pre-wrap; }
@media print { .scroll { max-height: none; } mark, .chip { print-color-adjust: exact; } }
"""

_SCRIPT = """
const all = (selector) => [...document.querySelectorAll(selector)];

function sortBy(heading) {
  const numeric = heading.classList.contains("number");
  const before = heading.getAttribute("aria-sort");
  const ascending = before ? before === "descending" : !numeric;
  for (const other of all("th")) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const { compare } = new Intl.Collator("en", { numeric: true });
  const rows = all("tbody tr").map((row) => [row.cells[heading.cellIndex].textContent, row]);
  rows.sort(([a], [b]) => !a - !b || (ascending ? compare(a, b) : compare(b, a)));
  const body = document.querySelector("tbody");
  body.replaceChildren();
  for (const [, row] of rows) body.append(row);
}

function choose(button) {
  const chosen = button.getAttribute("aria-pressed") === "false";
  for (const other of all("[aria-pressed=true]")) other.setAttribute("aria-pressed", false);
  for (const mark of all("mark.chosen")) mark.classList.remove("chosen");
  button.setAttribute("aria-pressed", chosen);
  const marks = chosen ? all(`mark[data-compound="${button.dataset.compound}"]`) : [];
  const articles = new Set(marks.map((mark) => mark.closest("article")));
  for (const mark of marks) mark.classList.add("chosen");
  for (const article of all("article")) article.hidden = chosen && !articles.has(article);
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("th button")) sortBy(target.parentElement);
  if (target.matches("td button")) choose(target);
});
"""


def _allowed(content: str) -> str:
    return f"'sha256-{b64encode(sha256(content.encode()).digest()).decode()}'"


_POLICY = f"default-src 'none'; style-src {_allowed(_STYLE)}; script-src {_allowed(_SCRIPT)}"

HEAD = f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Chemical names</title>
<style>{_STYLE}</style></head><body>
"""
FOOT = f"<script>{_SCRIPT}</script></body></html>\n"
