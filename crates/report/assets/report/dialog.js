// The dialog, which shows one student's work on one problem, or all of their work at a glance.

/** @type {HTMLDialogElement} */
const dialog = byId("details");

function startDialog() {
  byId("close").onclick = () => dialog.close();
  dialog.addEventListener("mousedown", closeOnBackdrop);
  dialog.addEventListener("keydown", onDialogKey);
}

function closeOnBackdrop(event) {
  // Only the backdrop is the dialog itself: its children cover the rest.
  if (event.target === dialog) dialog.close();
}

function onDialogKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") dialog.close();
  if (event.key === "j") byId("next").click();
  if (event.key === "k") byId("previous").click();
}

/**
 * @param {Student} student
 * @param {number | null} problemIndex Null for all of the problems.
 * @param {Student[]} group Whom Previous and Next step through.
 */
function openDialog(student, problemIndex, group) {
  if (problemIndex === null) {
    showAllProblems(student, group);
  } else {
    showOneProblem(student, problemIndex);
  }
  if (student.late) byId("details-lead").append(makeTag("part", "late"));
  byId("details-lead").append(make("span.quiet", `id ${student.id}`));

  const position = group.indexOf(student);
  pointButtonAt(byId("previous"), group[position - 1], problemIndex, group);
  pointButtonAt(byId("next"), group[position + 1], problemIndex, group);

  if (!dialog.open) dialog.showModal();
  byId("details-body").scrollTop = 0;
  byId("details-body").focus();
}

/** A student's name, as a link that opens the dialog. */
function makeStudentLink(student, problemIndex, group = [student]) {
  return makeLink(student.name, () => openDialog(student, problemIndex, group));
}

/** With no student, the button is turned off. */
function pointButtonAt(button, student, problemIndex, group) {
  button.disabled = !student;
  button.onclick = () => openDialog(student, problemIndex, group);
}

function showOneProblem(student, problemIndex) {
  const problem = problems[problemIndex];
  const cell = student.cells[problemIndex];
  fill(byId("details-title"), make("bdi", student.name), ` · ${problem.title}`);
  fill(byId("details-lead"), make("b", formatScoreOutOf(cell.score, problem.max)), outcomeView(cell));
  fill(byId("details-body"), submissionView(student, cell));
}

function showAllProblems(student, group) {
  const rows = [];
  for (const [index, cell] of student.cells.entries()) {
    rows.push([
      makeLink(problems[index].title, () => openDialog(student, index, group)),
      formatScoreOutOf(cell.score, problems[index].max),
      outcomeView(cell),
      cell.adjustmentKinds.map(adjustmentTag),
    ]);
  }
  fill(byId("details-title"), make("bdi", student.name));
  fill(byId("details-lead"), make("b", formatScoreOutOf(student.total, report.maxTotal)));
  fill(
    byId("details-body"),
    student.unmatched.map(unmatchedNotice),
    make("h3", "Problems"),
    makeTable(rows),
    repairsView(student.repairs),
  );
}

/** The verdict in words, or "missing". */
function outcomeView(cell) {
  if (cell.verdict) return make(`span.verdict.${verdictTone(cell.verdict)}`, VERDICT_WORDS[cell.verdict]);
  if (cell.status === "missing") return make("span.verdict.none", "missing");
  return null;
}
