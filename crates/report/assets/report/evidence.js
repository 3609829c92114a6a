// Shows why one test failed, says what is cut, and gives the command that shows the rest.

/**
 * @typedef {object} Run One student's work on one problem.
 * @property {Problem} problem
 * @property {string} command Runs it again.
 */

const DIFF_LABEL_WIDTH = "expected".length;
const DIFF_SIDES = {
  both: { label: "", tone: null },
  expected: { label: "expected", tone: "good" },
  actual: { label: "printed", tone: "bad" },
};

/**
 * @param {Test} test
 * @param {Run} run
 */
function evidenceView(test, { problem, command: runAgain }) {
  const { hint, command, arguments: args, diff, output, transcript, stderr, input } = test.evidence ?? {};
  const problemTest = problem.tests.find(({ name }) => name === test.name);
  const content = [];
  if (hint) content.push(makeNotice("part", "Hint", hint));
  if (command) content.push(excerptView("Command", command, "end"));
  if (args) content.push(excerptView("Arguments", args, "end"));
  if (diff && diff.rows.length > 0) content.push(diffView(diff));
  if (output) content.push(excerptView("Output", output, "start"));
  if (transcript) content.push(excerptView("Conversation (< to the program, > from it)", transcript, "end"));
  if (stderr) content.push(excerptView("Standard error", stderr, "end"));
  content.push(inputView(problemTest) ?? (input && excerptView("Input", input, "start")));
  content.push(
    make("h4", "To run it again and see all of it"),
    make("pre.command", `${runAgain} --test=${problemTest.typedName} --whole`),
  );
  return make("div.evidence", content);
}

/** @param {ProblemTest} test */
function inputView({ inputLine }) {
  if (inputLine === null) return null;
  const input = readRecord(inputLine);
  if (input.lines.length === 0) return make("h4", "The input is empty");
  return excerptView("Input", input, "start");
}

/**
 * @param {Excerpt} excerpt
 * @param {"start" | "end"} part Which part of its text it is.
 */
function excerptView(title, { lines, cut }, part) {
  const listing = make("pre.excerpt", lines.join("\n"));
  if (!cut) return [make("h4", title), listing];
  const shown = formatCount(lines.length, "line");
  const note = part === "start" ? `cut after ${shown}` : `cut to the last ${shown}`;
  return [make("h4", title, " ", make("span.cut", note)), listing];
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
  const note = diff.cut && make("span.cut", "cut to the first lines that differ");
  return [make("h4", "Difference ", note), listing];
}

function diffGutter(label, lineNumber, digits) {
  return `${label.padEnd(DIFF_LABEL_WIDTH)} ${lineNumber.padStart(digits)}`;
}

/** A row's spans are plain and differing by turns, starting with plain. */
function diffSpanView(text, index) {
  const differs = index % 2 === 1;
  return differs && text !== "" ? make("mark", text) : text;
}
