// What stands between the teacher and a finished gradebook.

const TASKS_SHOWN_AT_FIRST = 8;
const MOST_UNFOLDED_WARNINGS = 3;

function drawToDo() {
  const entries = [];
  for (const [reason, places] of ungradedByReason()) entries.push(() => ungradedView(reason, places));
  for (const student of students) {
    for (const file of student.unmatched) entries.push(() => unmatchedView(student, file));
  }
  for (const place of placesWhere((cell) => cell.flags.includes("changed"))) {
    entries.push(() => [makeFlagTag("changed"), placeView(place), ": check the marks."]);
  }
  if (setProblems.length < problems.length) entries.push(unsetProblemsView);
  if (report.warnings.length > 0) entries.push(warningsView);
  fillCard("to-do", entries, TASKS_SHOWN_AT_FIRST);
}

/** @returns {StudentPlace[]} */
function placesWhere(fits) {
  const places = [];
  for (const student of students) {
    for (const [problemIndex, cell] of student.cells.entries()) {
      if (fits(cell)) places.push({ student, problemIndex });
    }
  }
  return places;
}

function placeView(place) {
  return [makeStudentLink(place), ` on ${problems[place.problemIndex].title}`];
}

/**
 * A missing compiler or a marker's sheet can leave a whole class ungraded, so each reason is listed once.
 * @returns {Map<string, StudentPlace[]>} For each reason, the first problem of each student whom it concerns.
 */
function ungradedByReason() {
  const byReason = new Map();
  for (const place of placesWhere((cell) => cell.score === null)) {
    const reason = readWork(place.student.cells[place.problemIndex].workLine).ungradedReason ?? "";
    if (!byReason.has(reason)) byReason.set(reason, []);
    const places = byReason.get(reason);
    if (places.at(-1)?.student !== place.student) places.push(place);
  }
  return byReason;
}

function ungradedView(reason, places) {
  const tag = makeTag("open", "ungraded");
  if (places.length === 1) return [tag, placeView(places[0]), `: ${reason}`];
  const group = places.map((place) => place.student);
  const summary = make("summary", tag, make("b", formatCount(places.length, "student")), " ", reason);
  return makeFolded(summary, () => {
    const links = places.map((place) => makeStudentLink({ ...place, group }));
    return make("div.people", links);
  });
}

function unmatchedView(student, file) {
  const link = makeStudentLink({ student, problemIndex: null });
  return [makeTag("open", "unmatched"), link, " ", describeUnmatchedFile(file)];
}

function unsetProblemsView() {
  const ids = problems.filter((problem) => !problem.wasSet).map((problem) => problem.id);
  const summary = make(
    "summary",
    makeTag("none", "not counted"),
    `${formatCount(ids.length, "problem")} that nobody handed in. `,
    "To say which were set, grade with --problem or --assignment.",
  );
  return makeUnfolded(summary, make("p.people.quiet", ids.join(", ")));
}

function warningsView() {
  const summary = make("summary", makeTag("part", formatCount(report.warnings.length, "warning")), "from the grading");
  const warnings = report.warnings.map((warning) => make("p.people.message", warning));
  return warnings.length > MOST_UNFOLDED_WARNINGS ? makeFolded(summary, () => warnings) : makeUnfolded(summary, warnings);
}
