// The filters of the page that holds only a table.

function filter() {
  const [query, evidence] = [searchable(valueOf("#query")), valueOf("#evidence")];
  const hasEvidence = (row) => !evidence || $(".evidence", row).textContent.split(", ").includes(evidence);
  const rows = table.rows.filter((row) => hasEvidence(row) && table.matches(row, query));
  table.show(rows);
  const isFiltered = Boolean(query || evidence || table.withStructure?.checked);
  $("#show-all").hidden = !isFiltered;
  $("#status").textContent = isFiltered ? `Showing ${counted(rows.length, "row")}` : "";
}

if (table.rows.length) {
  $("#filters").oninput = filter;
  $("#show-all").onclick = () => {
    $("#filters").reset();
    $("#query").focus();
    filter();
  };
  filter();
}
document.body.classList.remove("loading");
