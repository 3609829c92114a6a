// What the highlighter knows of each language.
//
// A comment or a string that is never closed still matches, as far as it goes. In these patterns `[^]` is any
// character, a newline too, and `$(?![^])` is the end of the file.

/**
 * @typedef {object} Syntax
 * @property {string[]} extensions In lower case.
 * @property {string[]} keywords
 * @property {RegExp} comment
 * @property {RegExp[]} strings Tried in order.
 * @property {RegExp} [directive] A preprocessor line, an attribute or a decorator.
 */

function splitWords(text) {
  return text.trim().split(/\s+/);
}

const C_FAMILY_WORDS = splitWords(`
  break case char const continue default do double else enum float for goto if int long return
  short static switch void while
`);
const C_AND_CPP_WORDS = splitWords(`
  auto bool extern false inline NULL signed sizeof struct true typedef union unsigned volatile
`);
const CLASS_WORDS = splitWords("catch class false new private protected public this throw true try");

const SLASH_COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$(?![^]))/;
const HASH_COMMENT = /#.*/;
const PREPROCESSOR_LINE = /^ *# *\w+(?: *<[^>\n]*>)?/;

const DOUBLE_QUOTED = /"(?:\\.|[^"\\\n])*"?/;
const SINGLE_QUOTED = /'(?:\\.|[^'\\\n])*'?/;
const TRIPLE_DOUBLE_QUOTED = /"""[^]*?(?:"""|$(?![^]))/;
const TRIPLE_SINGLE_QUOTED = /'''[^]*?(?:'''|$(?![^]))/;
const CPP_RAW_STRING = /R"\([^]*?(?:\)"|$(?![^]))/;
const CSHARP_VERBATIM_STRING = /@\$?"(?:""|[^"])*"?/;
const GO_RAW_STRING = /`[^`]*`?/;
const JAVASCRIPT_TEMPLATE = /`(?:\\[^]|[^`\\])*`?/;
const RUST_RAW_STRING = /r#"[^]*?(?:"#|$(?![^]))/;
const RUST_STRING = /"(?:\\[^]|[^"\\])*"?/;
/** A quote that does not close after one character starts a lifetime. */
const RUST_CHARACTER = /'(?:\\.[^'\n]{0,8}|[^'\\\n])'/;

/** @type {Syntax[]} */
const SYNTAXES = [
  {
    extensions: ["c"],
    keywords: [...C_FAMILY_WORDS, ...C_AND_CPP_WORDS],
    comment: SLASH_COMMENT,
    strings: [DOUBLE_QUOTED, SINGLE_QUOTED],
    directive: PREPROCESSOR_LINE,
  },
  {
    extensions: ["cpp", "cc", "cxx", "c++", "h", "hpp", "hh"],
    keywords: [
      ...C_FAMILY_WORDS,
      ...C_AND_CPP_WORDS,
      ...CLASS_WORDS,
      ...splitWords(`
        constexpr decltype delete explicit friend namespace noexcept nullptr operator override template
        typename using virtual
      `),
    ],
    comment: SLASH_COMMENT,
    strings: [CPP_RAW_STRING, DOUBLE_QUOTED, SINGLE_QUOTED],
    directive: PREPROCESSOR_LINE,
  },
  {
    extensions: ["rs"],
    keywords: splitWords(`
      as async await break const continue crate dyn else enum false fn for if impl in let loop match
      mod move mut pub ref return self Self static struct super trait true type unsafe use where while
    `),
    comment: SLASH_COMMENT,
    strings: [RUST_RAW_STRING, RUST_STRING, RUST_CHARACTER],
    directive: /#!?\[[^\]\n]*\]?/,
  },
  {
    extensions: ["py", "py3", "pyw"],
    keywords: splitWords(`
      and as assert async await break class continue def del elif else except False finally for from
      global if import in is lambda None nonlocal not or pass raise return True try while with yield
    `),
    comment: HASH_COMMENT,
    strings: [TRIPLE_DOUBLE_QUOTED, TRIPLE_SINGLE_QUOTED, DOUBLE_QUOTED, SINGLE_QUOTED],
    directive: /^ *@[\w.]+/,
  },
  {
    extensions: ["java"],
    keywords: [
      ...C_FAMILY_WORDS,
      ...CLASS_WORDS,
      ...splitWords(`
        abstract boolean byte extends final finally implements import instanceof interface null package
        record super throws var
      `),
    ],
    comment: SLASH_COMMENT,
    strings: [TRIPLE_DOUBLE_QUOTED, DOUBLE_QUOTED, SINGLE_QUOTED],
    directive: /@\w+/,
  },
  {
    extensions: ["cs"],
    keywords: [
      ...C_FAMILY_WORDS,
      ...CLASS_WORDS,
      ...splitWords(`
        abstract as async await base bool byte decimal finally foreach in interface internal is
        namespace null object out override readonly record ref string struct uint ulong using var
        virtual yield
      `),
    ],
    comment: SLASH_COMMENT,
    strings: [TRIPLE_DOUBLE_QUOTED, CSHARP_VERBATIM_STRING, DOUBLE_QUOTED, SINGLE_QUOTED],
    directive: PREPROCESSOR_LINE,
  },
  {
    extensions: ["js", "mjs", "cjs"],
    keywords: splitWords(`
      async await break case catch class const continue default delete do else export extends false
      finally for function if import in instanceof let new null of return static super switch this
      throw true try typeof undefined var while yield
    `),
    comment: SLASH_COMMENT,
    strings: [JAVASCRIPT_TEMPLATE, DOUBLE_QUOTED, SINGLE_QUOTED],
  },
  {
    extensions: ["go"],
    keywords: splitWords(`
      break case chan const continue default defer else fallthrough false for func go goto if import
      interface map nil package range return select struct switch true type var
    `),
    comment: SLASH_COMMENT,
    strings: [GO_RAW_STRING, DOUBLE_QUOTED, SINGLE_QUOTED],
  },
];
