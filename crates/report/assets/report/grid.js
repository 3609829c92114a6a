// The students-by-problems grid: sorting, searching and moving by keyboard.

/** @typedef {{title: string, note: string, problem: number | null, value: (student: Student) => string | Score}} Column */

/** Rows are made this many at a time, as they are scrolled or moved to. */
const BATCH = 60;

/** @type {Record<string, (student: Student) => boolean>} */
const FILTERS = {
  Everyone: () => true,
  "With ungraded work": (student) => student.total === null,
  "With unmatched work": (student) => student.unmatched.length > 0,
  "With missing work": (student) => attempted.some((index) => student.cells[index].status === "missing"),
  Late: (student) => student.late,
  Overridden: (student) => student.cells.some((cell) => cell.adjusted.includes("override")),
};

/** @type {HTMLTableElement} */
const grid = byId("grid");
const collator = new Intl.Collator(undefined, { numeric: true });

/** @type {Column} */
const nameColumn = { title: "Student", note: "", problem: null, value: (student) => student.name };
/** @type {Column} */
const totalColumn = { title: "Total", note: `of ${points(report.maxTotal)}`, problem: null, value: (student) => student.total };
/** @type {Column[]} */
const problemColumns = problems.map(({ title, max }, problem) => ({
  title,
  note: `of ${points(max)}`,
  problem,
  value: ({ cells }) => (cellTone(cells[problem], problems[problem]) === "none" ? -Number.MIN_VALUE : cells[problem].score),
}));

/** @type {{columns: Column[], listed: Student[], sortedBy: Column, descending: boolean, tabStop: HTMLElement | null}} */
const view = { columns: [], listed: [], sortedBy: nameColumn, descending: false, tabStop: null };

/** @param {string} text Without case or accents, so that "zoe" finds Zoë. */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** @type {(a: Student, b: Student) => number} Ungraded is not a low score: it comes last either way. */
function compareStudents(a, b) {
  const [first, second] = [a, b].map(view.sortedBy.value);
  const order = typeof first === "string" ? collator.compare(first, second) : first - second;
  const ranked = first === null || second === null ? (first === null) - (second === null) : view.descending ? -order : order;
  return ranked || collator.compare(a.name, b.name);
}

/** @type {(student: Student, column: Column) => HTMLElement} */
function gridCell(student, column) {
  if (column === nameColumn) {
    const { name, late, unmatched } = student;
    return make("th", name, late && tag("part", "late"), unmatched.length > 0 && tag("open", `${unmatched.length} unmatched`));
  }
  if (column === totalColumn) return make(student.total === null ? "td.total.open" : "td.total", points(student.total));
  const cell = student.cells[column.problem];
  const tone = cellTone(cell, problems[column.problem]);
  if (tone === "none") return make("td.none", "missing");
  const verdict = cell.score !== null && cell.verdict && [make("span.verdict", cell.verdict), " "];
  return make(`td.${tone}`, verdict, points(cell.score), cell.adjusted.map(adjustmentTag));
}

/** @param {number} wanted */
function growGrid(wanted) {
  const body = grid.tBodies[0];
  const made = body.rows.length;
  view.listed.slice(made, wanted).forEach((student, offset) => {
    const cells = view.columns.map((column) => withAttributes(gridCell(student, column), { tabindex: -1 }));
    body.append(withAttributes(make("tr", cells), { "aria-rowindex": made + offset + 2 }));
  });
}

/** @param {HTMLElement} cell The one cell that Tab stops at. */
function setTabStop(cell) {
  if (view.tabStop) view.tabStop.tabIndex = -1;
  view.tabStop = cell;
  cell.tabIndex = 0;
}

function drawRows() {
  const words = folded(byId("search").value).split(/\s+/).filter(Boolean);
  const matches = (student) => words.every((word) => folded(`${student.name} ${student.id}`).includes(word));
  view.listed = students.filter(FILTERS[byId("filter").value]).filter(matches).sort(compareStudents);
  const direction = view.descending ? "descending" : "ascending";
  view.columns.forEach((column, index) => {
    grid.rows[0].cells[index].setAttribute("aria-sort", column === view.sortedBy ? direction : "none");
  });
  grid.setAttribute("aria-rowcount", view.listed.length + 1);
  fill(grid.tBodies[0]);
  growGrid(BATCH);
  byId("scroller").scrollTop = 0;
  byId("nobody").hidden = view.listed.length > 0;
  fill(byId("shown"), `${view.listed.length} of ${students.length}`);
  if (!view.tabStop?.isConnected) setTabStop(grid.rows[0].cells[0]);
}

/** @param {boolean} everyProblem */
function drawGrid(everyProblem) {
  view.columns = [nameColumn, ...problemColumns.filter(({ problem }) => everyProblem || attempted.includes(problem)), totalColumn];
  if (!view.columns.includes(view.sortedBy)) view.sortedBy = nameColumn;
  const heading = ({ title, note }) => withAttributes(make("th", make("span", title), make("small", note)), { tabindex: -1, scope: "col" });
  fill(grid.tHead, withAttributes(make("tr", view.columns.map(heading)), { "aria-rowindex": 1 }));
  drawRows();
}

/** @param {HTMLTableCellElement} cell A heading sorts; any other cell opens. */
function activate(cell) {
  const [row, column] = [cell.parentElement.rowIndex, view.columns[cell.cellIndex]];
  cell.focus();
  setTabStop(cell);
  if (row > 0) return openDetails(view.listed[row - 1], column.problem, view.listed);
  view.descending = column === view.sortedBy ? !view.descending : column !== nameColumn;
  view.sortedBy = column;
  drawRows();
}

/** @type {(row: number, column: number) => void} Row 0 is the headings. */
function focusCell(row, column) {
  const within = (value, last) => Math.max(0, Math.min(value, last));
  growGrid(row + 1);
  const cell = grid.rows[within(row, view.listed.length)].cells[within(column, view.columns.length - 1)];
  setTabStop(cell);
  cell.focus({ preventScroll: true });
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** @param {KeyboardEvent} event */
function onGridKey(event) {
  const cell = event.target.closest("th, td");
  if (!cell || event.altKey) return;
  const [row, column, far] = [cell.parentElement.rowIndex, cell.cellIndex, event.ctrlKey || event.metaKey];
  const destination = {
    ArrowUp: [row - 1, column],
    ArrowDown: [row + 1, column],
    ArrowLeft: [row, column - 1],
    ArrowRight: [row, column + 1],
    PageUp: [row - 10, column],
    PageDown: [row + 10, column],
    Home: [far ? 0 : row, 0],
    End: [far ? Infinity : row, Infinity],
  }[event.key];
  if (destination) focusCell(...destination);
  else if (event.key === "Enter" || event.key === " ") activate(cell);
  else return;
  event.preventDefault();
}

function startGrid() {
  const [search, scroller, unattempted] = ["search", "scroller", "unattempted"].map(byId);
  const filters = Object.keys(FILTERS).filter((name) => name === "Everyone" || students.some(FILTERS[name]));
  fill(byId("filter"), filters.map((name) => new Option(name))).onchange = drawRows;
  unattempted.hidden = attempted.length === problems.length;
  fill(unattempted.querySelector("span"), `Show ${count(problems.length - attempted.length, "problem")} that nobody handed in`);
  unattempted.onchange = (event) => drawGrid(event.target.checked);
  search.oninput = drawRows;
  search.onkeydown = (event) => {
    if (event.isComposing || (event.key !== "Enter" && event.key !== "ArrowDown")) return;
    event.preventDefault();
    focusCell(1, 0);
  };
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || dialog.open || event.target === search) return;
    event.preventDefault();
    search.focus();
    search.select();
  });
  grid.onkeydown = onGridKey;
  grid.onclick = ({ target }) => target.closest("th, td") && activate(target.closest("th, td"));
  scroller.onscroll = () => {
    if (scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight) growGrid(grid.rows.length + BATCH);
  };
  window.addEventListener("beforeprint", () => growGrid(Infinity));
  drawGrid(false);
}
