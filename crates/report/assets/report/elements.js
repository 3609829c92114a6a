// Makes elements. A string only ever becomes a text node, never markup.

/** @typedef {Node | string | null | undefined | Content[]} Content Whatever is empty or absent is left out. */

function byId(id) {
  return document.getElementById(id);
}

/**
 * Replaces what an element holds.
 * @param {HTMLElement} parent
 * @param {...Content} content
 */
function fill(parent, ...content) {
  parent.textContent = "";
  for (const child of content.flat(Infinity)) {
    if (child) parent.append(child);
  }
}

/**
 * @param {string} selector A tag and its classes, such as "span.tag.bad".
 * @param {...Content} content
 */
function make(selector, ...content) {
  const [tagName, ...classes] = selector.split(".");
  const element = document.createElement(tagName);
  if (classes.length > 0) element.className = classes.join(" ");
  fill(element, content);
  return element;
}

/** A button that looks like a link. */
function makeLink(text, onClick) {
  const button = make("button.link", text);
  button.onclick = onClick;
  return button;
}

/** A short word in a coloured outline. */
function makeTag(tone, text) {
  return make(`span.tag.${tone}`, text);
}

/** @param {GradeFlag} flag */
function makeFlagTag(flag) {
  const { tone, tag } = FLAG_LOOKS[flag];
  return makeTag(tone, tag);
}

/** A paragraph in a coloured box. */
function makeNotice(tone, title, text) {
  return make(`p.notice.${tone}`, make("b", title), " ", text);
}

/** @param {Content[][]} rows The first cell of each row is its heading. */
function makeTable(rows) {
  const table = make("table.plain");
  for (const [heading, ...cells] of rows) {
    const row = make("tr", make("th", heading));
    for (const cell of cells) row.append(make("td", cell));
    table.append(row);
  }
  return table;
}

/** A line of a file or a diff. The style sheet draws its gutter, so that copying the text leaves that out. */
function makeNumberedLine(gutter, content) {
  const line = make("span.line", content, "\n");
  line.dataset.gutter = gutter;
  return line;
}

/**
 * The coloured part of a chart.
 * @param {"width" | "height"} dimension
 * @param {string} length With its CSS unit.
 */
function makeBar(dimension, length) {
  const bar = make("i");
  bar.style[dimension] = length;
  return bar;
}

/**
 * A closed section whose content is made when it is first opened.
 * @param {HTMLElement} summary
 * @param {() => Content} makeContent
 */
function makeFolded(summary, makeContent) {
  const details = make("details", summary);
  function addContentOnce() {
    if (details.children.length === 1) details.append(make("div", makeContent()));
  }
  // "toggle" covers every way of opening it, but comes a moment after a click has shown it empty.
  summary.addEventListener("click", addContentOnce);
  details.addEventListener("toggle", addContentOnce);
  return details;
}

/** An open section that can be closed. */
function makeUnfolded(summary, content) {
  const details = make("details", summary, make("div", content));
  details.open = true;
  return details;
}

/**
 * Shows the first entries, and a link to the rest.
 * @param {(() => Content)[]} entries Each is called only if it is shown.
 */
function fillList(list, entries, shownAtFirst) {
  const itemsOf = (some) => some.map((makeEntry) => make("li", makeEntry()));
  fill(list, itemsOf(entries.slice(0, shownAtFirst)));
  if (entries.length <= shownAtFirst) return;
  const link = makeLink(`Show ${entries.length - shownAtFirst} more`, () => {
    list.lastChild.replaceWith(...itemsOf(entries.slice(shownAtFirst)));
    // The link that had the focus is gone.
    const firstNew = list.children[shownAtFirst];
    firstNew.tabIndex = -1;
    firstNew.focus();
  });
  list.append(make("li", link));
}

/** Fills the list of a card, which is hidden if there is nothing to list. */
function fillCard(id, entries, shownAtFirst) {
  byId(id).hidden = entries.length === 0;
  fillList(byId(id).querySelector("ul"), entries, shownAtFirst);
}
