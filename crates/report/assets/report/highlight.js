// Colours source code by its words alone. A wrong guess costs a colour, never a character.

const NUMBER = /\d(?:\w|[.']\d)*/;
const WORD = /[A-Za-z_$\u00c0-\uffff][\w\u00c0-\uffff]*/;
const NEVER_MATCHES = /(?!)/;

/** A file's text, coloured and with line numbers. */
function makeSourceListing(path, text) {
  const lines = [[]];
  const withoutLastNewline = text.replace(/\n$/, "");
  for (const [token, kind] of tokens(path, withoutLastNewline)) {
    // A comment or a string may go on over several lines.
    for (const [index, piece] of token.split("\n").entries()) {
      if (index > 0) lines.push([]);
      if (piece === "") continue;
      lines.at(-1).push(kind ? make(`span.${kind}`, piece) : piece);
    }
  }

  const digits = String(lines.length).length;
  const listing = make("pre.numbered.source");
  for (const [index, line] of lines.entries()) {
    listing.append(makeNumberedLine(String(index + 1).padStart(digits), line));
  }
  return listing;
}

/**
 * Cuts a file into pieces. Joined, they are the file.
 * @returns {[text: string, kind: string][]} A kind is a class in colours.css, or "" for plain text.
 */
function tokens(path, text) {
  const extension = path.split(".").pop().toLowerCase();
  const syntax = SYNTAXES.find((candidate) => candidate.extensions.includes(extension));
  if (!syntax) return [[text, ""]];

  const keywords = new Set(syntax.keywords);
  const isKeyword = (word) => keywords.has(syntax.ignoresCase ? word.toLowerCase() : word);
  const pieces = [];
  let plainFrom = 0;
  for (const match of text.matchAll(tokenPattern(syntax))) {
    const end = match.index + match[0].length;
    const kind = kindOfToken(match, isKeyword, text[end]);
    if (kind === "") continue;
    pieces.push([text.slice(plainFrom, match.index), ""]);
    pieces.push([match[0], kind]);
    plainFrom = end;
  }
  pieces.push([text.slice(plainFrom), ""]);
  return pieces;
}

/** Matches any one token, in a group that is named after its kind. */
function tokenPattern(syntax) {
  const strings = syntax.strings.map((pattern) => pattern.source).join("|");
  const directive = syntax.directive ?? NEVER_MATCHES;
  const alternatives = [
    `(?<comment>${syntax.comment.source})`,
    `(?<string>${strings})`,
    `(?<directive>${directive.source})`,
    `(?<number>${NUMBER.source})`,
    `(?<word>${WORD.source})`,
  ];
  return new RegExp(alternatives.join("|"), "gm");
}

function kindOfToken(match, isKeyword, nextCharacter) {
  for (const kind of ["comment", "string", "directive", "number"]) {
    if (match.groups[kind] !== undefined) return kind;
  }
  if (isKeyword(match[0])) return "keyword";
  return nextCharacter === "(" ? "call" : "";
}
