// Lists the pairs of similar submissions, problem by problem and cluster by cluster.

/**
 * @typedef {[file: number, firstLine: number, lastLine: number]} LineSpan
 *
 * @typedef {object} Pair
 * @property {{name: string, filesLine: Line}[]} sides Two of them.
 * @property {string} similarity
 * @property {boolean} isTooShort
 * @property {string[]} rare What both have, and few others.
 * @property {LineSpan[][]} passages Each has a span on either side.
 *
 * @typedef {object} ComparedProblem
 * @property {string | null} id
 * @property {string} summary
 * @property {string[]} notes
 * @property {{size: number, pairs: Pair[]}[]} clusters
 * @property {Pair[]} otherPairs Those that do not stand out.
 * @property {number} leftOut How many pairs are only in the JSON.
 */

const CLUSTERS_SHOWN_AT_FIRST = 10;
const PAIRS_SHOWN_AT_FIRST = 6;

/** @param {(id: string) => string} titleOf */
function drawSimilarity(line, titleOf) {
  const { caution, problems: compared } = readRecord(line);
  const untitled = compared.length > 1 ? "Other files" : "The class";
  byId("similar").hidden = compared.length === 0;
  fill(byId("caution"), caution);
  fill(
    byId("compared"),
    compared.map((found) => comparedProblemView(found, found.id === null ? untitled : titleOf(found.id))),
  );
}

/** @param {ComparedProblem} found */
function comparedProblemView(found, title) {
  const all = [...found.clusters.flatMap((cluster) => cluster.pairs), ...found.otherPairs];
  const open = (pair) => openView(pairView(pair, all, title));
  const clusters = make("ul.entries");
  const entries = found.clusters.map((cluster) => () => clusterView(cluster, open));
  fillList(clusters, entries, CLUSTERS_SHOWN_AT_FIRST);

  const content = [
    make("p", make("b", title), " ", make("span.quiet", found.summary)),
    found.notes.map((note) => make("p.quiet", note)),
    entries.length > 0 ? clusters : make("p.quiet", "No pair stands out."),
  ];
  if (found.otherPairs.length > 0) {
    const summary = make("summary", "Pairs that do not stand out");
    content.push(makeFolded(summary, () => pairListView(found.otherPairs, open)));
  }
  if (found.leftOut > 0) content.push(make("p.quiet", `The JSON has ${formatCount(found.leftOut, "more pair")}.`));
  return make("div.compared", content);
}

function clusterView({ size, pairs }, open) {
  return [size > 2 ? make("p", makeTag("part", `cluster of ${size}`)) : null, pairListView(pairs, open)];
}

function pairListView(pairs, open) {
  const list = make("ul.pairs");
  const entries = pairs.map((pair) => () => pairEntry(pair, open));
  fillList(list, entries, PAIRS_SHOWN_AT_FIRST);
  return list;
}

/** @param {Pair} pair */
function pairEntry(pair, open) {
  const link = makeLink(pairTitle(pair), () => open(pair));
  const remark = pair.isTooShort ? "too short to tell" : pair.rare[0] && `both have ${pair.rare[0]}`;
  return [make("b", pair.similarity), make("span", link, " ", remark && make("span.quiet", remark))];
}

function pairTitle({ sides }) {
  return [make("bdi", sides[0].name), " and ", make("bdi", sides[1].name)];
}
