const table = document.getElementById("by-attribute");
const headings = [...table.tHead.rows[0].cells];
const rows = [...table.tBodies[0].rows];

// Names begin with A, and figures with the highest.
function sortBy(heading) {
  const byName = heading.classList.contains("name");
  const current = heading.getAttribute("aria-sort");
  const ascending = current ? current === "descending" : byName;
  const compare = byName ? new Intl.Collator().compare : (one, other) => one - other;
  const cell = (row) => row.cells[heading.cellIndex].textContent;
  rows.sort((one, other) => compare(cell(one), cell(other)) * (ascending ? 1 : -1));
  table.tBodies[0].replaceChildren(...rows);
  headings.forEach((each) => each.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
}

function filterBy(text) {
  const words = text.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const names = `${row.cells[0].textContent} ${row.cells[1].textContent}`.toLowerCase();
    row.hidden = !words.every((word) => names.includes(word));
  }
}

headings.forEach((heading) => heading.addEventListener("click", () => sortBy(heading)));
document.getElementById("filter").addEventListener("input", (event) => filterBy(event.target.value));
