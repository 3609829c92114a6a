// Shows a submission's tests, and why each failed.

const TEST_HEADINGS = ["Test", "Verdict", "CPU time", "Memory", "Message"];
/** More passed tests than this in a row are in the way, so they start folded into one. */
const MOST_UNFOLDED_PASSES = 3;
/** Any other verdict gets a cross. */
const VERDICT_SIGNS = { AC: "✓", SKIPPED: "–", JE: "?" };
const DIFF_LABEL_WIDTH = "expected".length;
const DIFF_SIDES = {
  both: { label: "", tone: null },
  expected: { label: "expected", tone: "good" },
  actual: { label: "printed", tone: "bad" },
};

/**
 * The first failure starts with its evidence open.
 * @param {Test[]} tests
 */
function testsView(tests) {
  const passed = tests.filter((test) => test.verdict === "AC");
  const firstFailure = tests.find((test) => test.verdict !== "AC" && test.verdict !== "SKIPPED");
  const headings = TEST_HEADINGS.map((heading) => make("span", heading));
  const content = [
    make("h3", "Tests ", make("span.quiet", `${passed.length} of ${tests.length} passed`)),
    make("div.test-row.quiet", headings),
  ];
  for (const group of groupOrdinaryPasses(tests)) {
    if (group.length > MOST_UNFOLDED_PASSES) {
      content.push(foldedPassesView(group));
    } else if (group[0] === firstFailure) {
      content.push(unfoldedTestView(firstFailure));
    } else {
      content.push(group.map(testView));
    }
  }
  return content;
}

/** Ordinary passes that follow each other make one group. Any other test is a group of its own. */
function groupOrdinaryPasses(tests) {
  const groups = [];
  for (const test of tests) {
    const lastGroup = groups.at(-1);
    if (lastGroup && isOrdinaryPass(lastGroup[0]) && isOrdinaryPass(test)) {
      lastGroup.push(test);
    } else {
      groups.push([test]);
    }
  }
  return groups;
}

function isOrdinaryPass(test) {
  return test.verdict === "AC" && !test.repeatedBecause;
}

function foldedPassesView(tests) {
  const mostCpuMs = Math.max(...tests.map((test) => test.cpuMs));
  const mostMemory = Math.max(...tests.map((test) => test.memoryBytes));
  const summary = make(
    "summary.test-row",
    make("span", formatCount(tests.length, "test")),
    make("span.verdict.good", "✓ AC"),
    make("span", `≤ ${mostCpuMs} ms`),
    make("span", `≤ ${formatSize(mostMemory)}`),
    make("span.quiet", `${tests[0].name} to ${tests.at(-1).name}`),
  );
  const details = makeFolded(summary, () => tests.map(testView));
  return make("div.test", details);
}

function testView(test) {
  if (!hasEvidence(test)) return make("div.test", make("div.test-row", testColumns(test)));
  const summary = make("summary.test-row", testColumns(test));
  const details = makeFolded(summary, () => evidenceView(test.evidence));
  return make("div.test", details);
}

function unfoldedTestView(test) {
  if (!hasEvidence(test)) return testView(test);
  const summary = make("summary.test-row", testColumns(test));
  return make("div.test", makeUnfolded(summary, evidenceView(test.evidence)));
}

function hasEvidence(test) {
  return test.evidence !== null && Object.keys(test.evidence).length > 0;
}

/** One element for each of TEST_HEADINGS. */
function testColumns(test) {
  const sign = VERDICT_SIGNS[test.verdict] ?? "✗";
  const verdict = make(`span.verdict.${verdictTone(test.verdict)}`, `${sign} ${test.verdict}`);
  verdict.title = VERDICT_WORDS[test.verdict];

  const time = make("span");
  const memory = make("span");
  time.title = `${test.wallMs} ms by the clock`;
  if (test.verdict !== "SKIPPED") {
    time.append(`${test.cpuMs} ms`);
    memory.append(formatSize(test.memoryBytes));
  }

  const message = make("span", test.message);
  if (test.hint) message.append(make("p.quiet", `Hint: ${test.hint}`));
  if (test.repeatedBecause) message.append(make("p.quiet", `Repeated alone, because ${test.repeatedBecause}.`));
  return [make("span", test.name), verdict, time, memory, message];
}

/** @param {Evidence} evidence */
function evidenceView({ hint, command, arguments: args, diff, output, transcript, stderr, input }) {
  const content = [];
  if (hint) content.push(makeNotice("part", "Hint", hint));
  if (command) content.push(endOfTextView("Command", command));
  if (args) content.push(endOfTextView("Arguments", args));
  if (diff && diff.rows.length > 0) content.push(diffView(diff));
  if (output) content.push(startOfTextView("Output", output));
  if (transcript) content.push(endOfTextView("Conversation (< to the program, > from it)", transcript));
  if (stderr) content.push(endOfTextView("Standard error", stderr));
  if (input) content.push(startOfTextView("Input", input));
  return make("div.evidence", content);
}

function startOfTextView(title, excerpt) {
  const lines = excerpt.cut ? [...excerpt.lines, "…"] : excerpt.lines;
  return [make("h4", title), make("pre", lines.join("\n"))];
}

function endOfTextView(title, excerpt) {
  const lines = excerpt.cut ? ["…", ...excerpt.lines] : excerpt.lines;
  return [make("h4", title), make("pre", lines.join("\n"))];
}

/** @param {Diff} diff */
function diffView(diff) {
  const lastLine = Math.max(...diff.rows.map((row) => row.line));
  const digits = String(lastLine).length;
  const listing = make("pre.numbered.diff");
  for (const row of diff.rows) {
    const { label, tone } = DIFF_SIDES[row.side];
    const line = makeNumberedLine(diffGutter(label, String(row.line), digits), row.spans.map(diffSpanView));
    if (tone) line.classList.add(tone);
    listing.append(line);
  }
  if (diff.cut) listing.append(makeNumberedLine(diffGutter("", "…", digits), ""));
  return [make("h4", "Difference"), listing];
}

function diffGutter(label, lineNumber, digits) {
  return `${label.padEnd(DIFF_LABEL_WIDTH)} ${lineNumber.padStart(digits)}`;
}

/** A row's spans are plain and differing by turns, starting with plain. */
function diffSpanView(text, index) {
  const differs = index % 2 === 1;
  return differs && text !== "" ? make("mark", text) : text;
}
