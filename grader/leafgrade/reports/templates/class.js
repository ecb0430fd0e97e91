// Searches and sorts the table of students. The address holds both, so Back keeps the place.
const table = document.querySelector("#students table");
const body = table.tBodies[0];
const headings = [...table.tHead.rows[0].cells];
const filters = document.querySelector(".filters");
const showAll = document.querySelector("#show-all");
const view = new URLSearchParams(location.search);

const BARE = { ł: "l", ø: "o", đ: "d", ı: "i", ß: "ss", "’": "'" }; // they have no accent to drop
const plain = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/\p{M}|[łøđıß’]/gu, (mark) => BARE[mark] ?? "");
const rows = [...body.rows].map((row) => {
  const cells = [...row.cells].slice(0, -1).map((cell) => plain(cell.textContent.trim()));
  return { row, cells, text: `${cells.join(" ")} ${row.dataset.causes}` };
});

function sorted() {
  const heading = headings[view.get("sort")];
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  if (!heading?.querySelector("button")) return rows;
  const sign = view.get("down") ? -1 : 1;
  const compare = heading.matches(".number")
    ? (a, b) => parseFloat(a || -1) - parseFloat(b || -1)
    : new Intl.Collator("en", { numeric: true }).compare;
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const at = heading.cellIndex;
  return [...rows].sort((a, b) => sign * compare(a.cells[at], b.cells[at]));
}

function refill() {
  const words = plain(view.get("q") ?? "").split(/\s+/);
  const section = view.get("section");
  body.replaceChildren();
  for (const { row, text } of sorted()) {
    const isInSection = !section || row.dataset.section === section;
    if (isInSection && words.every((word) => text.includes(word))) body.append(row);
  }
  const found = body.rows.length;
  table.classList.toggle("capped", !view.get("all"));
  filters.querySelector("output").value = `${found} of ${rows.length}`;
  showAll.textContent = `Show all ${found}`;
  showAll.hidden = !found || getComputedStyle(body.rows[found - 1]).display !== "none";
}

function change(values) {
  for (const [name, value] of Object.entries(values)) {
    if (value === "") view.delete(name);
    else view.set(name, value);
  }
  history.replaceState(null, "", `?${view}`);
  refill();
}

for (const field of filters.querySelectorAll("[name]")) {
  field.value = view.get(field.name) ?? "";
  field.addEventListener("input", () => change({ [field.name]: field.value }));
}
for (const heading of headings) {
  heading.querySelector("button")?.addEventListener("click", () => {
    const isUp = heading.getAttribute("aria-sort") === "ascending";
    change({ sort: heading.cellIndex, down: isUp ? "1" : "" });
  });
}
showAll.addEventListener("click", () => change({ all: "1" }));
filters.hidden = false;
refill();
