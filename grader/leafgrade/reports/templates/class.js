// Searches and sorts the table of students.
const table = document.querySelector("#students table");
const body = table.tBodies[0];
const search = document.querySelector("#students input");
const showAll = document.querySelector("#show-all");
const rows = [...body.rows].map((row) => {
  const cells = [...row.cells].slice(0, -1).map((cell) => cell.textContent.trim().toLowerCase());
  return { row, cells, text: cells.join(" ") };
});

function describe() {
  const found = body.rows.length;
  document.querySelector("#students output").value = `${found} of ${rows.length}`;
  showAll.hidden = !found || getComputedStyle(body.rows[found - 1]).display !== "none";
}

function refill() {
  const words = search.value.toLowerCase().split(/\s+/);
  body.replaceChildren();
  for (const { row, text } of rows) {
    if (words.every((word) => text.includes(word))) body.append(row);
  }
  describe();
}

function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const compare = heading.matches(".number")
    ? (a, b) => (a || -1) - (b || -1)
    : new Intl.Collator("en", { numeric: true }).compare;
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  rows.sort((a, b) => sign * compare(a.cells[heading.cellIndex], b.cells[heading.cellIndex]));
  refill();
}

search.addEventListener("input", refill);
for (const button of table.querySelectorAll("th button")) {
  button.addEventListener("click", () => sortBy(button.parentElement));
}
showAll.addEventListener("click", () => {
  table.classList.remove("capped");
  describe();
});
describe();
