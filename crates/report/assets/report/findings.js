// What the class got wrong together.

const FINDINGS_SHOWN_AT_FIRST = 8;
/** The names of a larger group start folded. */
const MOST_UNFOLDED_NAMES = 12;
const INSIGHT_TAGS = {
  "right-output-wrong-exit": { tone: "part", text: "wrong exit" },
  "suspect-test": { tone: "bad", text: "check the test" },
  "same-mistake": { tone: "part", text: "same mistake" },
  "same-crash": { tone: "part", text: "same crash" },
  "identical-sources": { tone: "none", text: "identical sources" },
};

function drawFindings() {
  const entries = report.insights.map((insight) => () => insightView(insight));
  if (entries.length === 0) entries.push(() => make("span.quiet", "No two students fail a test in the same way."));
  fillList(byId("findings"), entries, FINDINGS_SHOWN_AT_FIRST);
}

/** @param {Insight} insight */
function insightView(insight) {
  const { tone, text } = INSIGHT_TAGS[insight.kind];
  const problemIndex = indexOfProblem(insight.problem);
  const group = insight.students.map((id) => studentsById.get(id));
  const sentence = make(
    "p",
    makeTag(tone, text),
    make("b", `${problems[problemIndex].title}:`),
    ` ${insight.message}. `,
    insight.test && makeTestLink(problemIndex, insight.test, "See the test"),
  );
  const makeLinks = () => makeGroupLinks(group, problemIndex, insight.test);
  if (group.length <= MOST_UNFOLDED_NAMES) return [sentence, makeLinks()];
  return [sentence, makeFolded(make("summary.quiet", `The ${group.length} students`), makeLinks)];
}
