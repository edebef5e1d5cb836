// Sorting, filtering, copying, and values under a finger. The page reads the same without it.
"use strict";
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
const collator = new Intl.Collator("en", { numeric: true });

function sortBy(table, heading) {
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  const rows = [...table.tBodies[0].rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    const value = parseFloat(cell.dataset.value ?? cell.textContent.replace(/^\$/, ""));
    return { row, value, text: cell.textContent };
  });
  // A row with no figure comes last in either direction.
  const byValue = (a, b) => isNaN(a.value) - isNaN(b.value) || direction * (a.value - b.value) || 0;
  const byText = (a, b) => direction * collator.compare(a.text, b.text);
  rows.sort(heading.classList.contains("number") ? byValue : byText);
  table.tBodies[0].replaceChildren(...rows.map((each) => each.row));
}

function addFilter(table) {
  const rows = [...table.tBodies[0].rows];
  const texts = rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase());
  const words = make("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter the rows" });
  const working = make("input", { type: "checkbox" });
  const count = make("span", { role: "status" }, `${rows.length} rows`);
  const tools = make("div", { className: "tools" }, words, count);
  if (table.querySelector(".fails")) words.after(make("label", {}, working, " hide those marked ✗"));
  tools.oninput = () => {
    const wanted = words.value.toLowerCase().split(/\s+/);
    rows.forEach((row, index) => {
      row.hidden = (working.checked && row.className === "fails") || !wanted.every((word) => texts[index].includes(word));
    });
    count.textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows`;
  };
  table.parentNode.before(tools);
}

for (const table of document.querySelectorAll(".scroll table")) {
  for (const heading of table.tHead.rows[0].cells) {
    if (!heading.textContent) continue;
    heading.replaceChildren(make("button", {}, heading.textContent));
    heading.onclick = () => sortBy(table, heading);
  }
  if (table.tBodies[0].rows.length > 5) addFilter(table);
}

for (const code of document.querySelectorAll("pre > code")) {
  const button = make("button", { className: "copy" }, "Copy");
  button.onclick = async () => {
    getSelection().selectAllChildren(code);
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  };
  code.before(button);
}

const tip = make("div", { className: "tip", hidden: true });
document.body.append(tip);
for (const type of ["pointermove", "pointerdown"]) {
  addEventListener(type, ({ target, clientX, clientY }) => {
    const title = target.closest?.(".chart > *")?.querySelector("title");
    tip.hidden = !title;
    if (!title) return;
    tip.textContent = title.textContent;
    tip.style.left = `${Math.max(0, Math.min(clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${Math.max(0, clientY - tip.offsetHeight - 12)}px`;
  });
}
addEventListener("scroll", () => (tip.hidden = true));
