// Shows a submission's tests, and why each failed.

/** @type {(title: string, excerpt: Excerpt | undefined, isEnd?: boolean) => Content} */
function excerptView(title, excerpt, isEnd = false) {
  if (!excerpt) return null;
  const gap = excerpt.cut ? ["…"] : [];
  const lines = isEnd ? [...gap, ...excerpt.lines] : [...excerpt.lines, ...gap];
  return [make("h4", title), make("pre", lines.join("\n"))];
}

/** @param {Diff} diff */
function diffView({ rows, cut }) {
  const digits = Math.max(...rows.map((row) => String(row.line).length));
  const lines = rows.map(({ side, line, spans }) => {
    const [label, tone] = { both: ["", ""], expected: ["expected", "good"], actual: ["printed", "bad"] }[side];
    const pieces = spans.map((span, index) => (index % 2 && span ? make("mark", span) : span));
    return numberedLine(`${label.padEnd(8)} ${String(line).padStart(digits)}`, tone, pieces);
  });
  return [make("h4", "Difference"), make("pre.numbered.diff", lines, cut && numberedLine("…".padStart(9 + digits), "", ""))];
}

/** @param {Evidence} evidence */
const evidenceView = ({ input, output, transcript, diff, stderr, hint }) =>
  make(
    "div.evidence",
    hint && notice("part", "Hint", hint),
    diff?.rows.length > 0 && diffView(diff),
    excerptView("Output", output),
    excerptView("Conversation (< to the program, > from it)", transcript, true),
    excerptView("Standard error", stderr, true),
    excerptView("Input", input),
  );

/**
 * The first failure starts open, and each run of passed tests that is long enough to be in the way starts folded.
 * @param {Test[]} tests
 */
function testsView(tests) {
  const firstFailure = tests.find(([, verdict]) => verdict !== "AC" && verdict !== "SKIPPED");
  const passed = tests.filter(([, verdict]) => verdict === "AC");
  const headings = ["Test", "Verdict", "CPU time", "Memory", "Message"].map((title) => make("span", title));
  const row = (test) => testView(test, test === firstFailure);
  const isRoutine = ([, verdict, , , , remarks]) => verdict === "AC" && !record(remarks)[1];
  const runs = [];
  for (const test of tests) {
    if (runs.length && isRoutine(test) && isRoutine(runs.at(-1)[0])) runs.at(-1).push(test);
    else runs.push([test]);
  }
  return [
    make("h3", "Tests ", make("span.quiet", `${passed.length} of ${tests.length} passed`)),
    make("div.test-row.quiet", headings),
    runs.map((run) => (run.length > 3 ? foldedRun(run, row) : run.map(row))),
  ];
}

/** @type {(run: Test[], row: (test: Test) => HTMLElement) => HTMLElement} */
function foldedRun(run, row) {
  const most = (field) => Math.max(...run.map((test) => test[field]));
  const summary = make(
    "summary.test-row",
    make("span", count(run.length, "test")),
    make("span.verdict.good", "✓ AC"),
    make("span", `≤ ${most(2)} ms`),
    make("span", `≤ ${size(most(4) * 1024)}`),
    make("span.quiet", `${record(run[0][0])} to ${record(run.at(-1)[0])}`),
  );
  return make("div.test", disclosure(summary, () => run.map(row)));
}

/** @type {(test: Test, open: boolean) => HTMLElement} */
function testView([name, verdict, cpuMs, wallMs, memoryKib, remarks], open) {
  /** @type {Remarks} */
  const [message, repeatedBecause, evidence] = record(remarks);
  const ran = verdict !== "SKIPPED";
  const sign = { AC: "✓", SKIPPED: "–", JE: "?" }[verdict] ?? "✗";
  const columns = [
    make("span", record(name)),
    withAttributes(make(`span.verdict.${verdictTone(verdict)}`, `${sign} ${verdict}`), { title: VERDICT_WORDS[verdict] }),
    withAttributes(make("span", ran && `${cpuMs} ms`), { title: `${wallMs} ms by the clock` }),
    make("span", ran && size(memoryKib * 1024)),
    make("span", message, repeatedBecause && make("p.quiet", `Repeated alone, because ${repeatedBecause}.`)),
  ];
  if (!evidence || !Object.keys(evidence).length) return make("div.test", make("div.test-row", columns));
  return make("div.test", disclosure(make("summary.test-row", columns), () => evidenceView(evidence), open));
}
