for (const header of document.querySelectorAll("table.sortable th")) {
  header.addEventListener("click", () => {
    const direction = header.getAttribute("aria-sort") === "descending" ? 1 : -1;
    for (const other of header.parentNode.children) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", direction === 1 ? "ascending" : "descending");

    const body = header.closest("table").tBodies[0];
    const rows = [...body.rows].sort((first, second) => {
      const [one, other] = [first, second].map((row) => row.cells[header.cellIndex]);
      // Empty cells stay last in both directions.
      if (!one.textContent || !other.textContent) return !one.textContent - !other.textContent;
      const order = header.classList.contains("number")
        ? one.dataset.value - other.dataset.value
        : one.textContent.localeCompare(other.textContent, undefined, { numeric: true });
      return direction * order;
    });
    body.append(...rows);
  });
}
