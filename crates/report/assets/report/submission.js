// The dialog: one student's work on one problem, or all of their work at a glance.

/** @type {HTMLDialogElement} */
const dialog = byId("details");

/**
 * @param {Student} student
 * @param {number | null} index The problem; null for all of them.
 * @param {Student[]} [among] Whom Previous and Next step through.
 */
function openDetails(student, index, among = [student]) {
  const [lead, body] = index === null ? studentView(student, among) : submissionView(student, index);
  fill(byId("details-title"), make("bdi", student.name), index !== null && ` · ${problems[index].title}`);
  fill(byId("details-lead"), lead, student.late && tag("part", "late"), make("span.quiet", `id ${student.id}`));
  fill(byId("details-body"), body);
  for (const [id, step] of [["previous", -1], ["next", 1]]) {
    const neighbour = among[among.indexOf(student) + step];
    Object.assign(byId(id), { disabled: !neighbour, onclick: () => openDetails(neighbour, index, among) });
  }
  if (!dialog.open) dialog.showModal();
  byId("details-body").scrollTop = 0;
  byId("details-body").focus();
}

/** @type {(score: Score, max: number) => string} */
const outOf = (score, max) => (score === null ? "Ungraded" : `${points(score)} of ${points(max)}`);

/** @param {Cell} cell */
function outcome({ verdict, status }) {
  if (verdict) return make(`span.verdict.${verdictTone(verdict)}`, VERDICT_WORDS[verdict]);
  return status === "missing" && make("span.verdict.none", "missing");
}

/** @param {Student["unmatched"][number]} stray */
const unmatchedText = ([file, reason, suggestions]) =>
  `${file} ${reason}${suggestions.length ? ` (perhaps ${suggestions.join(" or ")})` : ""}`;

/** @param {Student} student */
const unmatchedView = (student) => student.unmatched.map((stray) => notice("open", "Unmatched", unmatchedText(stray)));

/** @param {string[]} repairs */
const repairsView = (repairs) =>
  repairs.length > 0 && [make("h3", "Repairs"), make("ul", repairs.map((repair) => make("li", repair)))];

/** @type {(student: Student, among: Student[]) => [lead: Content, body: Content]} */
function studentView(student, among) {
  const rows = student.cells.map((cell, index) => [
    link(problems[index].title, () => openDetails(student, index, among)),
    outOf(cell.score, problems[index].max),
    outcome(cell),
    cell.adjusted.map(adjustmentTag),
  ]);
  const body = [unmatchedView(student), make("h3", "Problems"), plainTable(rows), repairsView(student.repairs)];
  return [make("b", outOf(student.total, report.maxTotal)), body];
}

/** @param {AdjustmentKind} kind */
const adjustmentTag = (kind) => (kind === "late" ? tag("part", "late penalty") : tag("open", "overridden"));

/** @param {Adjustment} adjustment */
const adjustmentView = ([kind, from, to, reason]) =>
  notice(kind === "late" ? "part" : "open", kind === "late" ? "Late penalty" : "Overridden", `${points(from)} → ${points(to)}: ${reason}`);

/** @type {(student: Student, index: number) => [lead: Content, body: Content]} */
function submissionView(student, index) {
  const cell = student.cells[index];
  /** @type {Work} */
  const [reason, adjustments, files, judgementLine] = record(cell.work);
  /** @type {Judgement | null} */
  const judgement = judgementLine === null ? null : record(judgementLine);
  const { message = "", compiler = "", repairs = [], groups = [] } = judgement ? record(judgement[1]) : {};
  const tests = judgement?.[3] ?? [];
  const body = [
    cell.score === null && notice("open", "Ungraded", reason ?? message),
    cell.score !== null && message && notice("bad", "Not tested", message),
    cell.status === "missing" && [notice("none", "Missing", "Nothing was handed in for this problem."), unmatchedView(student)],
    adjustments.map(adjustmentView),
    compiler && [make("h3", "Compiler messages"), make("pre", compiler)],
    tests.some(([, verdict]) => verdict !== "SKIPPED") && testsView(tests),
    groups.length > 1 && [make("h3", "Groups"), plainTable(groups.map(groupRow))],
    repairsView([...new Set([...student.repairs, ...repairs])]),
    files.map(fileView),
    judgement && settingView(judgement),
  ];
  return [[make("b", outOf(cell.score, problems[index].max)), outcome(cell)], body];
}

/** @param {{name: string, score: number, max_score: number, blocked_by?: string}} group */
const groupRow = (group) => [group.name, outOf(group.score, group.max_score), group.blocked_by && `needs ${group.blocked_by}`];

/** @type {(file: [path: string, source: Line], position: number) => Content} */
function fileView([path, line], position) {
  /** @type {Source} */
  const [text, cut] = record(line);
  const remark = cut ? (text ? "Only the start of this file is shown." : "This file is not text.") : !text && "This file is empty.";
  const content = () => [text && highlighted(path, text), remark && make("p.quiet", remark)];
  const isCheap = position < 5 && text.length < 40_000;
  return [make("h3", path), isCheap ? content() : disclosure(make("summary", "Show this file"), content)];
}

/** @param {Judgement} judgement */
function settingView([setting, , sourceHash]) {
  const { toolchain, isolation, limits, testsHash } = record(setting);
  const allowed = `${limits.time_ms} ms of CPU time, ${size(limits.memory_bytes)} of memory, ${size(limits.output_bytes)} of output`;
  const rows = [["Toolchain", toolchain], ["Limits", allowed], ["Isolation", isolation], ["Source hash", sourceHash], ["Tests hash", testsHash]];
  return [make("h3", "How it was judged"), plainTable(rows.filter(([, value]) => value))];
}

function startDialog() {
  byId("close").onclick = () => dialog.close();
  // Only the backdrop is the dialog itself: its children cover the rest.
  dialog.addEventListener("mousedown", (event) => event.target === dialog && dialog.close());
  dialog.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") dialog.close();
    if (event.key === "j") byId("next").click();
    if (event.key === "k") byId("previous").click();
  });
}
