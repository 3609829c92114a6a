// Colours source code, with the report's highlighter.

/** A longer text is left plain, so that typing stays quick. */
const LONGEST_COLOURED_TEXT = 100_000;

/** Fills `listing` with a span for each line. Each holds its line break, so that copying keeps empty lines. */
function showSource(listing, path, text) {
  const pieces = text.length > LONGEST_COLOURED_TEXT ? [[text, ""]] : tokens(path, text);
  const lines = document.createDocumentFragment();
  const newLine = () => lines.appendChild(makeSpan("source-line", ""));
  let line = newLine();
  for (const [token, kind] of pieces) {
    // A comment or a string may go on over several lines.
    for (const [index, piece] of token.split("\n").entries()) {
      if (index > 0) {
        line.append("\n");
        line = newLine();
      }
      if (piece !== "") line.append(kind ? makeSpan(kind, piece) : piece);
    }
  }
  listing.replaceChildren(lines);
}

function makeSpan(className, text) {
  return Object.assign(document.createElement("span"), { className, textContent: text });
}

function colourSources(container) {
  for (const listing of container.querySelectorAll("pre[data-path]")) {
    showSource(listing, listing.dataset.path, listing.textContent.replace(/\n$/, ""));
  }
}
