// Draws the grid of students by problems, filtered and sorted. Row 0 holds the headings.

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string} note Stands under the title.
 * @property {number | null} problemIndex Null for the names and the totals.
 */

/** Rows are made this many at a time, as they are scrolled or moved to. */
const ROWS_PER_BATCH = 60;
/** Missing work sorts just below a score of zero. */
const SORT_VALUE_OF_MISSING = -Number.MIN_VALUE;

/** @type {Record<string, (student: Student) => boolean>} */
const FILTERS = {
  Everyone: () => true,
  "With ungraded work": (student) => student.total === null,
  "With unmatched work": (student) => student.unmatched.length > 0,
  "With missing work": hasMissingWork,
  Late: (student) => student.late,
  Overridden: hasOverride,
  "With an extension": (student) => student.hasExtension,
  "Changed since marked": (student) => student.cells.some((cell) => cell.flags.includes("changed")),
};

/** @type {HTMLTableElement} */
const grid = byId("grid");
const nameOrder = new Intl.Collator(undefined, { numeric: true });

const nameColumn = { title: "Student", note: "", problemIndex: null };
const totalColumn = { title: "Total", note: `of ${formatScore(report.maxTotal)}`, problemIndex: null };
const problemColumns = problems.map(columnForProblem);

const gridState = {
  /** @type {Column[]} */
  columns: [],
  /** @type {Student[]} Those who pass the filter and the search, in order. Not all have their rows yet. */
  listed: [],
  sortedBy: nameColumn,
  descending: false,
  /** @type {HTMLElement | null} The one cell that Tab stops at. */
  tabStop: null,
};

function columnForProblem(problem, problemIndex) {
  return { title: problem.title, note: `of ${formatScore(problem.max)}`, problemIndex };
}

function hasMissingWork(student) {
  return setProblems.some((index) => student.cells[index].status === "missing");
}

function hasOverride(student) {
  if (student.isLatenessOverridden || student.hasExtension) return true;
  return student.cells.some((cell) => cell.flags.includes("override"));
}

/** Draws the headings and the rows. */
function drawGrid() {
  const showUnattempted = byId("unattempted").querySelector("input").checked;
  const shown = showUnattempted ? problemColumns : setProblems.map((index) => problemColumns[index]);
  gridState.columns = [nameColumn, ...shown, totalColumn];
  if (!gridState.columns.includes(gridState.sortedBy)) gridState.sortedBy = nameColumn;

  const headings = make("tr", gridState.columns.map(headingCell));
  headings.setAttribute("aria-rowindex", 1);
  fill(grid.tHead, headings);
  drawRows();
}

function headingCell(column) {
  const cell = make("th", make("span", column.title), make("small", column.note));
  cell.tabIndex = -1;
  cell.scope = "col";
  return cell;
}

function drawRows() {
  gridState.listed = studentsToList().sort(compareStudents);
  markSortedColumn();
  grid.setAttribute("aria-rowcount", gridState.listed.length + 1);
  fill(grid.tBodies[0]);
  makeRowsUpTo(ROWS_PER_BATCH);
  byId("scroller").scrollTop = 0;
  byId("nobody").hidden = gridState.listed.length > 0;
  fill(byId("shown"), `${gridState.listed.length} of ${students.length}`);
  if (!gridState.tabStop?.isConnected) setTabStop(grid.rows[0].cells[0]);
}

function studentsToList() {
  const passesFilter = FILTERS[byId("filter").value];
  return students.filter((student) => passesFilter(student) && matchesSearch(student, byId("search").value));
}

/** A second click on a heading turns the order round. Scores start with the highest. */
function sortByColumn(column) {
  if (column === gridState.sortedBy) {
    gridState.descending = !gridState.descending;
  } else {
    gridState.descending = column !== nameColumn;
  }
  gridState.sortedBy = column;
  drawRows();
}

/** By the sorted column, and then by name. */
function compareStudents(one, other) {
  const direction = gridState.descending ? -1 : 1;
  if (gridState.sortedBy === nameColumn) return direction * nameOrder.compare(one.name, other.name);

  const oneScore = scoreToSortBy(one);
  const otherScore = scoreToSortBy(other);
  if (oneScore === otherScore) return nameOrder.compare(one.name, other.name);
  // Ungraded is not a low score: it comes last in either direction.
  if (oneScore === null) return 1;
  if (otherScore === null) return -1;
  return direction * (oneScore - otherScore);
}

function scoreToSortBy(student) {
  if (gridState.sortedBy === totalColumn) return student.total;
  const cell = student.cells[gridState.sortedBy.problemIndex];
  return isBlank(cell) ? SORT_VALUE_OF_MISSING : cell.score;
}

function markSortedColumn() {
  const direction = gridState.descending ? "descending" : "ascending";
  for (const [index, column] of gridState.columns.entries()) {
    grid.rows[0].cells[index].setAttribute("aria-sort", column === gridState.sortedBy ? direction : "none");
  }
}

/** Makes sure that the first `count` of the listed students have their rows. */
function makeRowsUpTo(count) {
  const body = grid.tBodies[0];
  const end = Math.min(count, gridState.listed.length);
  for (let index = body.rows.length; index < end; index++) {
    const row = make("tr");
    for (const column of gridState.columns) {
      const cell = studentCell(gridState.listed[index], column);
      cell.tabIndex = -1;
      // On a narrow screen, each score stands beside its column's title.
      cell.dataset.title = column.title;
      row.append(cell);
    }
    // ARIA counts from 1, and the headings come first.
    row.setAttribute("aria-rowindex", index + 2);
    body.append(row);
  }
}

function studentCell(student, column) {
  if (column === nameColumn) return nameCell(student);
  if (column === totalColumn) {
    return make(student.total === null ? "td.total.open" : "td.total", formatScore(student.total));
  }
  return scoreCell(student.cells[column.problemIndex], problems[column.problemIndex]);
}

function nameCell(student) {
  const id = sharedNames.has(student.name) && make("span.quiet", student.id);
  const cell = make("th", make("bdi", student.name), id, latenessTags(student));
  if (student.unmatched.length > 0) cell.append(makeTag("open", `${student.unmatched.length} unmatched`));
  return cell;
}

function scoreCell(cell, problem) {
  if (isBlank(cell)) return make("td.none", "missing");
  const verdict = cell.verdict && [make("span.verdict", cell.verdict), " "];
  return make(`td.${cellTone(cell, problem)}`, verdict, formatScore(cell.score), cell.flags.map(makeFlagTag));
}

function setTabStop(cell) {
  if (gridState.tabStop) gridState.tabStop.tabIndex = -1;
  gridState.tabStop = cell;
  cell.tabIndex = 0;
}
