"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const slider = document.getElementById("threshold");
const lines = all("svg .edge, svg .candidate, svg .unknown");
const nodes = all("svg .node");

function applyThreshold() {
  const level = Number(slider.value);
  // To two decimals, as the table shows it.
  const reaches = (element) => Number(Number(element.dataset.probability).toFixed(2)) >= level;
  const edges = all("svg .edge");
  const extra = all("svg .candidate").filter((line) => line.classList.toggle("above", level < 0.5 && reaches(line)));
  const hidden = edges.filter((line) => line.classList.toggle("below", !reaches(line)));
  for (const row of all("tr[data-probability]")) row.classList.toggle("faded", !reaches(row));
  document.getElementById("level").textContent = level.toFixed(2);
  document.getElementById("shown").textContent =
    `${edges.length - hidden.length} of ${edges.length} lines shown` + (extra.length ? `, and ${extra.length} not listed` : "");
}

function pickOut(node) {
  const ends = (element) => element.dataset.nodes.split(" ");
  const visible = (line) => !line.matches(".below, .candidate:not(.above)");
  const own = new Set(node ? lines.filter((line) => visible(line) && ends(line).includes(node.dataset.nodes)) : []);
  const near = new Set([...own].flatMap(ends));
  for (const line of lines) line.classList.toggle("dimmed", Boolean(node) && !own.has(line));
  for (const other of nodes) other.classList.toggle("dimmed", Boolean(node) && other !== node && !near.has(other.dataset.nodes));
}

function sortBy(heading) {
  const table = heading.closest("table");
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const words = new Intl.Collator("en", { numeric: true });
  const compare = heading.matches(".number")
    ? (one, other) => one.dataset.value - other.dataset.value || 0
    : (one, other) => words.compare(one.textContent, other.textContent);
  const rows = [...table.tBodies[0].rows];
  rows.sort((one, other) => sign * compare(one.cells[heading.cellIndex], other.cells[heading.cellIndex]));
  table.tBodies[0].append(...rows);
  for (const other of all("th", table)) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
}

slider.addEventListener("input", applyThreshold);
for (const node of nodes) {
  node.addEventListener("pointerenter", () => pickOut(node));
  node.addEventListener("pointerleave", () => pickOut(null));
}
for (const heading of all(".sortable th")) heading.addEventListener("click", () => sortBy(heading));
applyThreshold();
