// The curator's corrections: making them, showing them, keeping them in the browser, and saving them as a dictionary.

const COLUMNS = ["name", "synonyms", "id", "smiles", "same_as", "action"];
const NO_IDENTITY = "-1";
const STORAGE_KEY = `hanpane-corrections-${$("main").dataset.corpus}`;
const form = $("#editor form");
// Each correction is a row of the dictionary, filed under its name's key.
let corrections = new Map();
let isSaved = true;
let selected = "";

// As in a dictionary, letter case counts only in a very short name: "CO" is not "Co".
const isCased = (name) => plain(name).length <= 3;
const keyOf = (name) => (isCased(name) ? plain(name) : searchable(name));

let mentionsByKey;
function mentionsOf(key) {
  if (!mentionsByKey) {
    mentionsByKey = new Map();
    for (const mention of mentions) {
      const own = keyOf(mention.text);
      if (!mentionsByKey.has(own)) mentionsByKey.set(own, []);
      mentionsByKey.get(own).push(mention);
    }
  }
  return mentionsByKey.get(key) ?? [];
}

// A dictionary does not look for a small number, but it does correct one that is a mention.
const isNumber = (name) => /^\d{1,3}$/.test(name);

const rangesByName = new Map();
function rangesOfName(name) {
  if (isNumber(name)) return [];
  if (!rangesByName.has(name)) {
    rangesByName.set(name, [...rangesOf(patternOf(name, { anyCase: !isCased(name), wholeWords: true }))]);
  }
  return rangesByName.get(name);
}

function kindOf({ id, smiles, same_as, action }) {
  if (action) return "wrong";
  if (id === NO_IDENTITY) return "unknown";
  return id || smiles || same_as ? "identity" : "found";
}

function described(correction) {
  const identity = [correction.same_as, correction.smiles, correction.id].filter(Boolean).join(", ");
  const meanings = { wrong: "is ignored", unknown: "has no identity", found: "is added", identity: `is ${identity}` };
  return `“${correction.name}” ${meanings[kindOf(correction)]}`;
}

function load() {
  try {
    const stored = JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? { rows: [], isSaved };
    corrections = new Map(stored.rows.map((row) => [keyOf(row.name), row]));
    isSaved = stored.isSaved;
  } catch {
    $("#not-kept").hidden = false;
  }
  showCorrections();
}

function keep(saved, message) {
  isSaved = saved;
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify({ rows: [...corrections.values()], isSaved }));
  } catch {
    $("#not-kept").hidden = false;
  }
  showCorrections();
  notify(message);
}

function notify(message) {
  $("#notice").replaceChildren(element("span", {}, message));
}

// A dictionary parts names at a bar, and needs a letter or a digit to find one by.
const isUsable = (name, { action }) => !name.includes("|") && Boolean(action || /[\p{L}\p{N}]/u.test(name));

function correct(names, fields) {
  const unusable = names.find((name) => !isUsable(name, fields));
  if (unusable) return notify(`A dictionary cannot hold “${unusable}”: a name needs a letter or a digit, and no “|”.`);
  if (isNumber(names[0]) && !mentionsOf(keyOf(names[0])).length) {
    return notify(`“${names[0]}” alone would match any number. Add it with a word, as in “compound ${names[0]}”.`);
  }
  for (const name of names) corrections.set(keyOf(name), { name, ...fields });
  const places = counted(rangesOfName(names[0]).length || mentionsOf(keyOf(names[0])).length, "place");
  keep(false, `${described({ name: names[0], ...fields })}; it stands in ${places}.`);
}

function undo(name) {
  corrections.delete(keyOf(name));
  keep(false, `“${name}” is as it was.`);
}

let shownNotes = [];
function showCorrections() {
  for (const mark of $$("mark[data-corrected]")) delete mark.dataset.corrected;
  for (const note of shownNotes) note.remove();
  shownNotes = [];
  for (const [key, correction] of corrections) {
    const affected = mentionsOf(key);
    for (const mark of affected.flatMap(({ marks }) => marks)) mark.dataset.corrected = kindOf(correction);
    for (const row of new Set(affected.map(({ row }) => row))) {
      shownNotes.push($(".compound", row).appendChild(element("div", { className: "correction" }, described(correction))));
    }
  }
  const all = [...corrections.values()];
  paint("added", all.filter(({ action }) => !action).flatMap(({ name }) => rangesOfName(name)));
  $("#corrections ul").replaceChildren(...all.map(listItem));
  $("#no-corrections").hidden = all.length > 0;
  $("#save").disabled = !all.length;
  const state = isSaved ? "saved" : "not saved";
  $("#open-corrections").textContent = all.length ? `${counted(all.length, "correction")}, ${state}` : "Corrections";
  showCurrentCorrection();
}

function listItem(correction) {
  const { name } = correction;
  const change = element("button", { ariaLabel: `Change ${name}`, onclick: () => edit(name, "identity") }, "Change");
  const remove = element("button", { ariaLabel: `Undo ${name}` }, "Undo");
  remove.onclick = () => {
    undo(name);
    $("#corrections form button").focus();
  };
  return element("li", {}, element("span", {}, described(correction)), change, remove);
}

const currentCorrection = () => review.current && corrections.get(keyOf(review.current.text));

function showCurrentCorrection() {
  const correction = currentCorrection();
  $("#wrong").textContent = correction?.action ? "Undo wrong name" : "Wrong name";
  $("#mention .correction")?.remove();
  if (correction) $("#mention").append(element("span", { className: "correction" }, described(correction)));
}

function toggleWrong() {
  if (currentCorrection()?.action) undo(review.current.text);
  else if (review.current?.text) correct([review.current.text], { action: "ignore" });
}

let otherSpellings = [];
function edit(name, kind, row) {
  const before = corrections.get(keyOf(name));
  const spellings = mentions.filter((mention) => mention.row === row).map(({ text }) => [keyOf(text), text]);
  otherSpellings = [...new Map(spellings)].filter(([key]) => key && key !== keyOf(name)).map(([, text]) => text);
  form.reset();
  form.written.value = name;
  form.written.readOnly = kind !== "found";
  form.kind.value = before && !before.action ? kindOf(before) : kind;
  form.same_as.value = before?.same_as ?? "";
  form.smiles.value = before?.smiles ?? "";
  form.own.value = form.kind.value === "identity" ? (before?.id ?? "") : "";
  $("#editor-title").textContent = kind === "found" ? "Add a missed name" : "Correct a name";
  $("#others").hidden = !otherSpellings.length;
  $("#others span").textContent = `and likewise ${otherSpellings.join("; ")}`;
  $("#problem").hidden = true;
  $("#editor").showModal();
  (kind === "found" ? form.written : form.same_as).focus();
}

form.onsubmit = (event) => {
  const [name, same_as, smiles, id] = [form.written, form.same_as, form.smiles, form.own].map(({ value }) => value.trim());
  const kind = form.kind.value;
  const problem = kind === "identity" && problemWith(same_as, smiles, id);
  if (problem) {
    Object.assign($("#problem"), { hidden: false, textContent: problem });
    return event.preventDefault();
  }
  const fields = { found: {}, identity: { same_as, smiles, id }, unknown: { id: NO_IDENTITY }, wrong: { action: "ignore" } };
  correct([name, ...(form.others.checked ? otherSpellings : [])], fields[kind]);
  setSelected("");
};

function problemWith(same_as, smiles, id) {
  if (same_as && smiles) return "Give another name or a SMILES, not both.";
  if (!same_as && !smiles && !id) return "Say which compound it is, or choose that it has no identity.";
}

function csvCell(value = "") {
  // The apostrophe stops a spreadsheet from running the cell as a formula. A dictionary's reader takes it off.
  return value && `"${value.replace(/^(?=[=+\-@])/, "'").replaceAll('"', '""')}"`;
}

function save() {
  const rows = [...corrections.values()].map((correction) => COLUMNS.map((column) => csvCell(correction[column])));
  const lines = [COLUMNS, ...rows].map((cells) => `${cells.join(",")}\r\n`);
  // Without the byte order mark, Excel garbles Greek letters.
  const file = new Blob(["\ufeff", ...lines], { type: "text/csv" });
  element("a", { href: URL.createObjectURL(file), download: "corrections.csv" }).click();
  keep(true, "Now tag again with --dictionary corrections.csv");
}

function setSelected(words) {
  selected = words;
  $("#add").textContent = words ? `Add “${words}”` : "Add a missed name";
  $("#add").classList.toggle("primary", Boolean(words));
}

// A tap on the button can clear the selection first, so only a change within the documents counts.
document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  if ($("#texts").contains(selection.anchorNode)) setSelected(selection.toString().replace(/\s+/g, " ").trim());
});
document.addEventListener("visit", showCurrentCorrection);
$("#wrong").onclick = shortcuts.w = toggleWrong;
$("#change").onclick = shortcuts.c = () => review.current?.text && edit(review.current.text, "identity", review.current.row);
$("#add").onclick = shortcuts.a = () => edit(selected, "found");
$("#identity-fields").oninput = () => (form.kind.value = "identity");
$("#cancel").onclick = () => $("#editor").close();
$("#open-corrections").onclick = () => $("#corrections").showModal();
$("#save").onclick = save;
// Another tab may show the same documents.
addEventListener("storage", ({ key }) => key === STORAGE_KEY && load());
addEventListener("beforeunload", (event) => !isSaved && !$("#not-kept").hidden && event.preventDefault());

load();
document.body.classList.remove("loading");
