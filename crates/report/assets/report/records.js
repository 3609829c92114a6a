// Reads the records that src/html describes. Each is one line of JSON, parsed when it is asked for.

/** @typedef {number} Line Where another record is. */

const recordLines = document.getElementById("data").textContent.trimEnd().split("\n");

/** @param {Line} line */
function readRecord(line) {
  return JSON.parse(recordLines[line]);
}

function toFile([path, sourceLine]) {
  return { path, sourceLine };
}

/** @returns {{text: string, cut: boolean}} `cut` says that some of the file is left out. */
function readSource(line) {
  const [text, cut] = readRecord(line);
  return { text, cut };
}
