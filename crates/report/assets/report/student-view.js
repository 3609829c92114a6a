// The views of one student: all of their work at a glance, or their work on one problem.

/**
 * @typedef {object} StudentPlace
 * @property {Student} student
 * @property {number | null} problemIndex Null for all of the problems.
 * @property {string | null} [testName] The test to open at.
 * @property {Student[]} [group] Whom Previous and Next step through.
 * @property {(student: Student) => void} [onClose] Is given the student who was shown last.
 */

/**
 * @param {StudentPlace} place
 * @returns {View}
 */
function studentView(place) {
  const { student, problemIndex, group = [student], onClose } = place;
  return {
    draw: () => (problemIndex === null ? drawAllProblems(student, group) : drawOneProblem(place)),
    neighbour(step) {
      const other = group[group.indexOf(student) + step];
      return other ? studentView({ ...place, student: other }) : null;
    },
    onClose: () => onClose?.(student),
  };
}

/** @param {StudentPlace} place */
function makeStudentLink(place) {
  return makeLink(nameOf(place.student), () => openView(studentView(place)));
}

/** The names of a group, each of which opens the same problem and test. */
function makeGroupLinks(group, problemIndex, testName) {
  const links = group.map((student) => makeStudentLink({ student, problemIndex, testName, group }));
  return make("div.people", links);
}

function drawOneProblem({ student, problemIndex, testName }) {
  const problem = problems[problemIndex];
  const cell = student.cells[problemIndex];
  return {
    title: [make("bdi", student.name), ` · ${problem.title}`],
    lead: [make("b", formatScoreOutOf(cell.score, problem.max)), outcomeView(cell), studentTags(student)],
    body: submissionView(student, problemIndex, testName),
  };
}

function drawAllProblems(student, group) {
  const body = [
    timingNotice(student),
    student.unmatched.map(unmatchedNotice),
    student.comments.map(commentNotice),
    setProblems.map((problemIndex) => problemSummaryView({ student, problemIndex, group })),
    repairsView(student.repairs),
  ];
  const lead = [make("b", formatScoreOutOf(student.total, report.maxTotal)), studentTags(student)];
  return { title: make("bdi", student.name), lead, body };
}

/** @param {StudentPlace} place */
function problemSummaryView(place) {
  const problem = problems[place.problemIndex];
  const cell = place.student.cells[place.problemIndex];
  const heading = make(
    "h3.problem",
    makeLink(problem.title, () => openView(studentView(place))),
    make("span", formatScoreOutOf(cell.score, problem.max)),
    outcomeView(cell),
  );
  return [heading, scoringView(readWork(cell.workLine), problem)];
}

function studentTags(student) {
  const id = student.id === student.name ? null : make("span.quiet", `id ${student.id}`);
  return [latenessTags(student), id];
}

function latenessTags(student) {
  const tags = [];
  if (student.late) tags.push(makeTag("part", "late"));
  if (student.hasExtension) tags.push(makeTag("open", "extension"));
  if (student.isLatenessOverridden) tags.push(makeTag("open", "lateness overridden"));
  return tags;
}

/** The verdict in words, or "missing". */
function outcomeView(cell) {
  if (cell.verdict) return make(`span.verdict.${verdictTone(cell.verdict)}`, VERDICT_WORDS[cell.verdict]);
  if (cell.status === "missing") return make("span.verdict.none", "missing");
  return null;
}
