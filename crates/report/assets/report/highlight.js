// Colours source code by its words alone. A wrong guess costs a colour, never a character.

const C_WORDS = "break case char const continue default do double else enum float for goto if int long return short static switch void while";
const C_ONLY_WORDS = "auto bool extern false inline NULL signed sizeof struct true typedef union unsigned volatile";
const CLASS_WORDS = "catch class false new private protected public this throw true try";
const SLASH_COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$(?![^]))/;
const QUOTED = /"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?/;
const TRIPLE_QUOTED = /"""[^]*?(?:"""|$(?![^]))/;
const PREPROCESSOR = /^ *# *\w+(?: *<[^>\n]*>)?/;

/** @type {{extensions: string, keywords: string, strings: RegExp[], comment?: RegExp, directive?: RegExp}[]} */
const SYNTAXES = [
  { extensions: "c", keywords: `${C_WORDS} ${C_ONLY_WORDS}`, strings: [QUOTED], directive: PREPROCESSOR },
  {
    extensions: "cpp cc cxx c++ h hpp hh",
    keywords: `${C_WORDS} ${C_ONLY_WORDS} ${CLASS_WORDS} constexpr decltype delete explicit friend namespace noexcept nullptr operator override template typename using virtual`,
    strings: [/R"\([^]*?(?:\)"|$(?![^]))/, QUOTED],
    directive: PREPROCESSOR,
  },
  {
    extensions: "rs",
    keywords: "as async await break const continue crate dyn else enum false fn for if impl in let loop match mod move mut pub ref return self Self static struct super trait true type unsafe use where while",
    // A quote that does not close after one character starts a lifetime.
    strings: [/r#"[^]*?(?:"#|$(?![^]))/, /"(?:\\[^]|[^"\\])*"?/, /'(?:\\.[^'\n]{0,8}|[^'\\\n])'/],
    directive: /#!?\[[^\]\n]*\]?/,
  },
  {
    extensions: "py py3 pyw",
    keywords: "and as assert async await break class continue def del elif else except False finally for from global if import in is lambda None nonlocal not or pass raise return True try while with yield",
    strings: [TRIPLE_QUOTED, /'''[^]*?(?:'''|$(?![^]))/, QUOTED],
    comment: /#.*/,
    directive: /^ *@[\w.]+/,
  },
  {
    extensions: "java",
    keywords: `${C_WORDS} ${CLASS_WORDS} abstract boolean byte extends final finally implements import instanceof interface null package record super throws var`,
    strings: [TRIPLE_QUOTED, QUOTED],
    directive: /@\w+/,
  },
  {
    extensions: "cs",
    keywords: `${C_WORDS} ${CLASS_WORDS} abstract as async await base bool byte decimal finally foreach in interface internal is namespace null object out override readonly record ref string struct uint ulong using var virtual yield`,
    strings: [TRIPLE_QUOTED, /@\$?"(?:""|[^"])*"?/, QUOTED],
    directive: PREPROCESSOR,
  },
  {
    extensions: "js mjs cjs",
    keywords: "async await break case catch class const continue default delete do else export extends false finally for function if import in instanceof let new null of return static super switch this throw true try typeof undefined var while yield",
    strings: [/`(?:\\[^]|[^`\\])*`?/, QUOTED],
  },
  {
    extensions: "go",
    keywords: "break case chan const continue default defer else fallthrough false for func go goto if import interface map nil package range return select struct switch true type var",
    strings: [/`[^`]*`?/, QUOTED],
  },
];

/**
 * Cuts a file into pieces, each with its kind or "". Joined, they are the file.
 * @param {string} path
 * @param {string} text
 * @returns {Generator<[text: string, kind: string]>}
 */
function* tokens(path, text) {
  const extension = path.split(".").pop().toLowerCase();
  const syntax = SYNTAXES.find(({ extensions }) => extensions.split(" ").includes(extension));
  let done = 0;
  if (syntax) {
    const keywords = new Set(syntax.keywords.split(" "));
    const kinds = {
      comment: (syntax.comment ?? SLASH_COMMENT).source,
      string: syntax.strings.map((pattern) => pattern.source).join("|"),
      directive: syntax.directive?.source ?? "(?!)",
      number: /\d(?:\w|[.']\d)*/.source,
      word: /[A-Za-z_$\u00c0-\uffff][\w\u00c0-\uffff]*/.source,
    };
    const pattern = Object.entries(kinds).map(([kind, source]) => `(?<${kind}>${source})`).join("|");
    for (const match of text.matchAll(new RegExp(pattern, "gm"))) {
      const end = match.index + match[0].length;
      let kind = Object.keys(kinds).find((name) => match.groups[name] !== undefined);
      if (kind === "word") kind = keywords.has(match[0]) ? "keyword" : text[end] === "(" ? "call" : "";
      if (!kind) continue;
      yield [text.slice(done, match.index), ""];
      yield [match[0], kind];
      done = end;
    }
  }
  yield [text.slice(done), ""];
}

/** @type {(path: string, text: string) => HTMLElement} */
function highlighted(path, text) {
  const lines = [[]];
  for (const [token, kind] of tokens(path, text.replace(/\n$/, ""))) {
    token.split("\n").forEach((piece, index) => {
      if (index) lines.push([]);
      if (piece) lines.at(-1).push(kind ? make(`span.${kind}`, piece) : piece);
    });
  }
  const digits = String(lines.length).length;
  return make("pre.numbered.source", lines.map((line, index) => numberedLine(String(index + 1).padStart(digits), "", line)));
}
