// What the highlighter knows of each language.
//
// A comment or a string that is never closed still matches, as far as it goes. In these patterns `[^]` is any
// character, a newline too, and `$(?![^])` is the end of the file.

/**
 * @typedef {object} Syntax
 * @property {string[]} extensions In lower case.
 * @property {string[]} keywords
 * @property {boolean} [ignoresCase] Its keywords are then given in lower case.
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
const JAVASCRIPT_WORDS = splitWords(`
  async await break case catch class const continue default delete do else export extends false
  finally for function if import in instanceof let new null of return static super switch this
  throw true try typeof undefined var while yield
`);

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
const UNESCAPED_SINGLE_QUOTED = /'[^'\n]*'?/;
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
    extensions: ["py", "py3", "pyw", "ipynb"],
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
    keywords: JAVASCRIPT_WORDS,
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
  {
    extensions: ["ts", "mts", "cts"],
    keywords: JAVASCRIPT_WORDS.concat(splitWords(`
      abstract any as boolean declare enum implements interface keyof namespace never number private
      protected public readonly string type unknown void
    `)),
    comment: SLASH_COMMENT,
    strings: [JAVASCRIPT_TEMPLATE, DOUBLE_QUOTED, SINGLE_QUOTED],
  },
  {
    extensions: ["kt"],
    keywords: splitWords(`
      as break by catch class companion continue data do else enum false finally for fun if import in
      interface is null object open override package private return sealed super this throw true try
      val var when while
    `),
    comment: SLASH_COMMENT,
    strings: [TRIPLE_DOUBLE_QUOTED, DOUBLE_QUOTED, SINGLE_QUOTED],
  },
  {
    extensions: ["hs"],
    keywords: splitWords(`
      case class data deriving do else if import in instance let module newtype of qualified then type
      where
    `),
    comment: /--.*|\{-[^]*?(?:-\}|$(?![^]))/,
    strings: [DOUBLE_QUOTED, RUST_CHARACTER],
  },
  {
    extensions: ["rb"],
    keywords: splitWords(`
      and begin break case class def do else elsif end ensure false for if in module next nil not or
      rescue return self super then true unless until when while yield
    `),
    comment: HASH_COMMENT,
    strings: [DOUBLE_QUOTED, SINGLE_QUOTED],
  },
  {
    extensions: ["php"],
    keywords: splitWords(`
      as break case catch class const continue default do echo else elseif extends false finally fn
      for foreach function if include match namespace new null private public require return static
      switch throw true try use while
    `),
    ignoresCase: true,
    comment: /#.*|\/\/.*|\/\*[^]*?(?:\*\/|$(?![^]))/,
    strings: [DOUBLE_QUOTED, SINGLE_QUOTED],
  },
  {
    extensions: ["r"],
    keywords: splitWords(`
      break else FALSE for function if in Inf NA NaN next NULL repeat TRUE while
    `),
    comment: HASH_COMMENT,
    strings: [DOUBLE_QUOTED, SINGLE_QUOTED],
  },
  {
    extensions: ["sh", "bash"],
    keywords: splitWords(`
      case declare do done elif else esac exit export fi for function if in local return then until
      while
    `),
    comment: /(?<!\S)#.*/,
    strings: [DOUBLE_QUOTED, UNESCAPED_SINGLE_QUOTED],
  },
  {
    extensions: ["pas", "pp", "dpr", "lpr"],
    keywords: splitWords(`
      and array begin case class const div do downto else end false for function if implementation in
      interface mod nil not of or procedure program record repeat then to true type unit until uses
      var while with
    `),
    ignoresCase: true,
    comment: /\/\/.*|\{[^}]*\}?|\(\*[^]*?(?:\*\)|$(?![^]))/,
    strings: [UNESCAPED_SINGLE_QUOTED],
  },
  {
    extensions: ["sql"],
    keywords: splitWords(`
      all and as asc between by case create delete desc distinct else end exists from group having in
      inner insert into is join left like limit not null on or order select set table then union
      update values view when where with
    `),
    ignoresCase: true,
    comment: /--.*|\/\*[^]*?(?:\*\/|$(?![^]))/,
    strings: [UNESCAPED_SINGLE_QUOTED],
  },
];
