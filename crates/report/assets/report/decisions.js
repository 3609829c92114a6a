// The teacher's overrides and extensions, and the scores that a regrade changed.

const DECISIONS_SHOWN_AT_FIRST = 8;

function drawDecisions() {
  const entries = [];
  for (const place of placesWhere((cell) => cell.flags.includes("override"))) entries.push(() => overrideView(place));
  for (const student of students) {
    if (student.isLatenessOverridden || student.hasExtension) entries.push(() => latenessDecisionView(student));
  }
  fillCard("decisions", entries, DECISIONS_SHOWN_AT_FIRST);
}

function overrideView(place) {
  const { adjustments } = readWork(place.student.cells[place.problemIndex].workLine);
  return [placeView(place), `: ${describeAdjustment(adjustments.at(-1))}`];
}

function latenessDecisionView(student) {
  return [makeStudentLink({ student, problemIndex: null }), make("p.message", student.timing.join("\n"))];
}

function drawChanges() {
  const entries = scoreChanges.map((change) => () => changeView(change));
  fillCard("changes", entries, DECISIONS_SHOWN_AT_FIRST);
}

function changeView({ studentId, problemId, from, to }) {
  const place = { student: studentsById.get(studentId), problemIndex: indexOfProblem(problemId) };
  return [placeView(place), `: ${formatScore(from)} → `, make("b", formatScore(to))];
}
