// Makes the grid answer to the mouse, the keyboard, the filter and the search box.

const ROWS_PER_PAGE_KEY = 10;

function startGrid() {
  startFilter();
  startUnattemptedCheckbox();
  byId("search").oninput = drawRows;
  byId("search").onkeydown = onSearchKey;
  document.addEventListener("keydown", focusSearchOnSlash);
  grid.onclick = onGridClick;
  grid.onkeydown = onGridKey;
  byId("scroller").onscroll = makeRowsAheadOfScrolling;
  window.addEventListener("beforeprint", () => makeRowsUpTo(Infinity));
  drawGrid();
}

/** A filter that would show nobody is not offered. */
function startFilter() {
  for (const [name, passesFilter] of Object.entries(FILTERS)) {
    if (name === "Everyone" || students.some(passesFilter)) byId("filter").append(new Option(name));
  }
  byId("filter").onchange = drawRows;
}

function startUnattemptedCheckbox() {
  const label = byId("unattempted");
  const unattempted = problems.length - setProblems.length;
  label.hidden = unattempted === 0;
  fill(label.querySelector("span"), `Show ${formatCount(unattempted, "problem")} that nobody handed in`);
  label.onchange = drawGrid;
}

/** Enter and the down arrow go on to the first student. */
function onSearchKey(event) {
  if (event.isComposing) return;
  if (event.key === "Enter" || event.key === "ArrowDown") {
    event.preventDefault();
    focusCell({ row: 1, column: 0 });
  }
}

function focusSearchOnSlash(event) {
  const search = byId("search");
  if (event.key !== "/" || dialog.open || event.target === search) return;
  event.preventDefault();
  search.focus();
  search.select();
}

/** Keeps a screenful of rows ready below those in sight. */
function makeRowsAheadOfScrolling() {
  const { scrollTop, clientHeight, scrollHeight } = byId("scroller");
  if (scrollTop + 2 * clientHeight > scrollHeight) makeRowsUpTo(grid.rows.length + ROWS_PER_BATCH);
}

function onGridClick(event) {
  const cell = event.target.closest("th, td");
  if (cell) activateCell(cell);
}

function onGridKey(event) {
  const cell = event.target.closest("th, td");
  if (!cell || event.altKey) return;
  const destination = destinationOfKey(event, cell.parentElement.rowIndex, cell.cellIndex);
  if (destination) {
    event.preventDefault();
    focusCell(destination);
  } else if (event.key === "Enter" || event.key === " ") {
    event.preventDefault();
    activateCell(cell);
  }
}

/** Null for a key that does not move. The destination may lie outside the grid. */
function destinationOfKey(event, row, column) {
  const toCorner = event.ctrlKey || event.metaKey;
  switch (event.key) {
    case "ArrowUp":
      return { row: row - 1, column };
    case "ArrowDown":
      return { row: row + 1, column };
    case "ArrowLeft":
      return { row, column: column - 1 };
    case "ArrowRight":
      return { row, column: column + 1 };
    case "PageUp":
      return { row: row - ROWS_PER_PAGE_KEY, column };
    case "PageDown":
      return { row: row + ROWS_PER_PAGE_KEY, column };
    case "Home":
      return { row: toCorner ? 0 : row, column: 0 };
    case "End":
      return { row: toCorner ? Infinity : row, column: Infinity };
    default:
      return null;
  }
}

/** For a place outside the grid, the nearest cell gets the focus. */
function focusCell({ row, column }) {
  makeRowsUpTo(row + 1);
  const nearestRow = clamp(row, 0, gridState.listed.length);
  const nearestColumn = clamp(column, 0, gridState.columns.length - 1);
  const cell = grid.rows[nearestRow].cells[nearestColumn];
  setTabStop(cell);
  cell.focus({ preventScroll: true });
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function clamp(value, lowest, highest) {
  return Math.max(lowest, Math.min(value, highest));
}

/** A heading sorts by its column. Any other cell opens the dialog. */
function activateCell(cell) {
  const row = cell.parentElement.rowIndex;
  const column = gridState.columns[cell.cellIndex];
  cell.focus();
  setTabStop(cell);
  if (row === 0) {
    sortByColumn(column);
    return;
  }
  const group = gridState.listed;
  const onClose = (lastShown) => focusCell({ row: group.indexOf(lastShown) + 1, column: cell.cellIndex });
  openView(studentView({ student: group[row - 1], problemIndex: column.problemIndex, group, onClose }));
}
