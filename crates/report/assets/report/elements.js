// Makes elements and words. Strings only ever become text nodes, never markup.

/** @typedef {Node | string | null | undefined | false | Content[]} Content */

/** @param {string} id */
const byId = (id) => document.getElementById(id);

/**
 * Replaces what an element holds.
 * @param {HTMLElement} parent
 * @param {...Content} content
 */
function fill(parent, ...content) {
  parent.textContent = "";
  for (const child of content.flat(Infinity)) if (child) parent.append(child);
  return parent;
}

/**
 * @param {string} selector A tag and its classes, such as "span.tag.bad".
 * @param {...Content} content
 */
function make(selector, ...content) {
  const [name, ...classes] = selector.split(".");
  const element = document.createElement(name);
  if (classes.length) element.className = classes.join(" ");
  return fill(element, content);
}

/** @type {(element: HTMLElement, attributes: Record<string, string | number>) => HTMLElement} */
function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @type {(text: string, action: () => void) => HTMLElement} */
const link = (text, action) => Object.assign(make("button.link", text), { onclick: action });

/** @type {(tone: string, text: string) => HTMLElement} */
const tag = (tone, text) => make(`span.tag.${tone}`, text);

/** @type {(tone: string, title: string, text: string) => HTMLElement} */
const notice = (tone, title, text) => make(`p.notice.${tone}`, make("b", title), " ", text);

/** @type {(rows: Content[][]) => HTMLElement} The first of each row is its heading. */
const plainTable = (rows) =>
  make("table.plain", rows.map(([head, ...rest]) => make("tr", make("th", head), rest.map((cell) => make("td", cell)))));

/** @type {(gutter: string, tone: string, content: Content) => HTMLElement} */
const numberedLine = (gutter, tone, content) =>
  withAttributes(make(tone ? `span.line.${tone}` : "span.line", content, "\n"), { "data-gutter": gutter });

/**
 * A disclosure whose content is made when it is first opened.
 * @param {HTMLElement} summary
 * @param {() => Content} content
 */
function disclosure(summary, content, open = false) {
  const details = make("details", summary);
  const complete = () => details.children.length === 1 && details.append(make("div", content()));
  summary.addEventListener("click", complete);
  details.addEventListener("toggle", complete);
  if (open) complete();
  return Object.assign(details, { open });
}

/** @param {Score} score */
const points = (score) => (score === null ? "ungraded" : String(Math.round(score * 100) / 100));

/** @type {(number: number, noun: string) => string} */
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} bytes */
const size = (bytes) => (bytes < 2 ** 20 ? `${Math.round(bytes / 1024)} KiB` : `${+(bytes / 2 ** 20).toFixed(1)} MiB`);

/** @param {string} verdict */
const verdictTone = (verdict) => ({ AC: "good", PARTIAL: "part", JE: "open", SKIPPED: "none" })[verdict] ?? "bad";

/** @type {(cell: Cell, problem: Problem) => string} */
function cellTone({ status, score, verdict, adjusted }, problem) {
  if (score === null) return "open";
  if (status === "missing" && !adjusted.length) return "none";
  if (score >= problem.max && (problem.max > 0 || verdict === "AC")) return "good";
  return score > 0 ? "part" : "bad";
}
