//! How the secondary languages write comments and strings.

use crate::LanguageFamily;

pub struct Lexicon {
    pub line_comments: &'static [&'static str],
    /// Each with what opens and what closes it.
    pub block_comments: &'static [(&'static str, &'static str)],
    pub comments_nest: bool,
    /// The first that fits counts.
    pub quotes: &'static [Quote],
}

/// One kind of string.
pub struct Quote {
    pub open: &'static str,
    pub close: &'static str,
    pub backslash_escapes: bool,
    /// What opens code inside the string. Each ends with a bracket, whose match closes that code.
    pub holes: &'static [&'static str],
}

const fn raw(open: &'static str, close: &'static str) -> Quote {
    Quote {
        open,
        close,
        backslash_escapes: false,
        holes: &[],
    }
}

const fn escaped(quote: &'static str, holes: &'static [&'static str]) -> Quote {
    Quote {
        open: quote,
        close: quote,
        backslash_escapes: true,
        holes,
    }
}

const KOTLIN: Lexicon = Lexicon {
    line_comments: &["//"],
    block_comments: &[("/*", "*/")],
    comments_nest: true,
    quotes: &[
        Quote {
            holes: &["${"],
            ..raw("\"\"\"", "\"\"\"")
        },
        escaped("\"", &["${"]),
    ],
};
const HASKELL: Lexicon = Lexicon {
    line_comments: &["--"],
    block_comments: &[("{-", "-}")],
    comments_nest: true,
    quotes: &[escaped("\"", &[])],
};
const RUBY: Lexicon = Lexicon {
    line_comments: &["#"],
    block_comments: &[("=begin", "\n=end"), ("__END__\n", "\0")],
    comments_nest: false,
    quotes: &[
        escaped("\"", &["#{"]),
        escaped("'", &[]),
        raw("%w[", "]"),
        raw("%w(", ")"),
        raw("%q(", ")"),
        raw("%q{", "}"),
    ],
};
const PHP: Lexicon = Lexicon {
    line_comments: &["//", "#"],
    block_comments: &[("/*", "*/")],
    comments_nest: false,
    // What stands outside the tags is printed, as a string would be.
    quotes: &[escaped("\"", &[]), escaped("'", &[]), raw("?>", "<?")],
};
const R: Lexicon = Lexicon {
    line_comments: &["#"],
    block_comments: &[],
    comments_nest: false,
    quotes: &[raw("r\"(", ")\""), escaped("\"", &[]), escaped("'", &[])],
};
const BASH: Lexicon = Lexicon {
    line_comments: &["#"],
    block_comments: &[],
    comments_nest: false,
    quotes: &[
        escaped("\"", &["$("]),
        Quote {
            open: "$'",
            ..escaped("'", &[])
        },
        raw("'", "'"),
    ],
};
const PASCAL: Lexicon = Lexicon {
    line_comments: &["//"],
    block_comments: &[("{", "}"), ("(*", "*)")],
    comments_nest: false,
    quotes: &[raw("'", "'")],
};
const SQL: Lexicon = Lexicon {
    line_comments: &["--"],
    block_comments: &[("/*", "*/")],
    comments_nest: false,
    quotes: &[raw("'", "'"), raw("\"", "\"")],
};

impl Lexicon {
    pub fn of(family: LanguageFamily) -> Option<&'static Self> {
        match family {
            LanguageFamily::Kotlin => Some(&KOTLIN),
            LanguageFamily::Haskell => Some(&HASKELL),
            LanguageFamily::Ruby => Some(&RUBY),
            LanguageFamily::Php => Some(&PHP),
            LanguageFamily::R => Some(&R),
            LanguageFamily::Bash => Some(&BASH),
            LanguageFamily::Pascal => Some(&PASCAL),
            LanguageFamily::Sql => Some(&SQL),
            _ => None,
        }
    }
}
