// Shows two submissions side by side. Choosing a passage on either side brings up its match on the other.

/** Passages take these by turns, so that neighbours differ. */
const PASSAGE_TONES = ["part", "open", "good"];
/** How much of a pane stays in sight above a chosen passage. */
const PASSAGE_MARGIN_PX = 40;

/**
 * @param {Pair} pair
 * @param {Pair[]} all What Previous and Next step through.
 * @returns {View}
 */
function pairView(pair, all, problemTitle) {
  return {
    draw: () => ({
      title: pairTitle(pair),
      lead: [make("b", `${pair.similarity} similar`), make("span.quiet", problemTitle)],
      body: make("div.pair", pairNotices(pair), sideBySideView(pair)),
    }),
    neighbour(step) {
      const other = all[all.indexOf(pair) + step];
      return other ? pairView(other, all, problemTitle) : null;
    },
  };
}

function pairNotices({ isTooShort, rare }) {
  return [
    isTooShort && makeNotice("none", "Too short to tell.", "Many would write so little code alike."),
    rare.length > 0 && makeNotice("none", "Both have, and few others:", rare.join(" · ")),
  ];
}

/** @param {Pair} pair */
function sideBySideView({ sides, passages }) {
  const panes = sides.map(makePane);
  const links = [];
  for (const [index, spans] of passages.entries()) {
    const tone = PASSAGE_TONES[index % PASSAGE_TONES.length];
    const lines = spans.map((span, side) => linesOf(panes[side], span));
    const link = make(`button.passage.${tone}`, `${index + 1}: lines ${spans.map(describeSpan).join(" and ")}`);
    link.onclick = () => choosePassage(link, lines, panes);
    for (const own of lines) markPassage(own, tone, index + 1, link.onclick);
    links.push(link);
  }
  const none = make("span.quiet", "No passage is long enough to show.");
  return [make("div.passages", links.length > 0 ? links : none), make("div.panes", panes.map((pane) => pane.view))];
}

function makePane({ name, filesLine }) {
  const listings = [];
  const scroller = make("div.pane");
  for (const { path, sourceLine } of readRecord(filesLine).map(toFile)) {
    listings.push(makeSourceListing(path, readSource(sourceLine).text));
    scroller.append(make("h4", path), listings.at(-1));
  }
  scroller.tabIndex = 0;
  scroller.setAttribute("role", "group");
  scroller.setAttribute("aria-label", `The source of ${name}`);
  return { view: make("section", make("h3", name), scroller), scroller, listings };
}

/** @param {LineSpan} span */
function linesOf(pane, [file, firstLine, lastLine]) {
  return [...pane.listings[file].children].slice(firstLine - 1, lastLine);
}

function describeSpan([, firstLine, lastLine]) {
  return firstLine === lastLine ? `${firstLine}` : `${firstLine}–${lastLine}`;
}

function markPassage(lines, tone, number, choose) {
  for (const line of lines) {
    line.className = `line matching ${tone}`;
    // Selecting text to copy must not move it away.
    line.onclick = () => getSelection().isCollapsed && choose();
  }
  lines[0].dataset.passage = number;
}

function choosePassage(link, lines, panes) {
  for (const element of byId("details-body").querySelectorAll("[aria-current]")) {
    element.removeAttribute("aria-current");
  }
  for (const element of [link, ...lines.flat()]) element.setAttribute("aria-current", "true");
  for (const [side, { scroller }] of panes.entries()) {
    const top = lines[side][0].getBoundingClientRect().top - scroller.getBoundingClientRect().top;
    scroller.scrollTop += top - PASSAGE_MARGIN_PX;
  }
}
