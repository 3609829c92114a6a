//! Ordering and matching names as people expect.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;

/// Runs of digits compare by value, so 2 comes before 10.
pub fn natural_order(left: &str, right: &str) -> Ordering {
    fn runs(name: &str) -> impl Iterator<Item = (bool, usize, &[u8])> {
        name.as_bytes()
            .chunk_by(|one, next| one.is_ascii_digit() && next.is_ascii_digit())
            .map(|run| {
                let digits = &run[run.iter().take_while(|&&byte| byte == b'0').count()..];
                if run[0].is_ascii_digit() {
                    (true, digits.len(), digits)
                } else {
                    (run[0] > b'9', usize::MAX, run)
                }
            })
    }
    runs(left).cmp(runs(right)).then_with(|| left.cmp(right))
}

/// Only the letters and digits, in lower case and without accents.
pub fn simplify_name(name: &str) -> String {
    name.nfkd()
        .filter(|letter| letter.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// The candidate that was probably meant.
pub fn nearest<'a>(given: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let given = simplify_name(given);
    let scored = candidates.into_iter().map(|candidate| {
        (
            strsim::jaro_winkler(&given, &simplify_name(candidate)),
            candidate,
        )
    });
    scored
        .filter(|(score, _)| *score >= 0.75)
        .max_by(|left, right| left.0.total_cmp(&right.0))
        .map(|best| best.1)
}

/// "did you mean `x`?", or else the choices.
pub fn suggest<'a>(given: &str, candidates: impl IntoIterator<Item = &'a str> + Clone) -> String {
    match nearest(given, candidates.clone()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if candidates.clone().into_iter().next().is_none() => "there are none".to_owned(),
        None => format!("the choices are {}", crate::text::list(candidates, 24)),
    }
}

/// What editors, archivers and file browsers leave behind.
pub fn is_junk(name: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with(['.', '#', '~'])
        || [
            "~",
            ".bak",
            ".swp",
            ".swo",
            ".orig",
            ".tmp",
            ":zone.identifier",
        ]
        .iter()
        .any(|end| name.ends_with(end))
        || ["thumbs.db", "desktop.ini", "__macosx", "__pycache__"].contains(&name.as_str())
}

/// An id, or a path under `problems/` that ends in one.
pub fn is_problem_path(path: &str) -> bool {
    path.split('/').all(|part| {
        part.starts_with(char::is_alphanumeric)
            && !is_junk(part)
            && part
                .chars()
                .all(|letter| letter.is_alphanumeric() || "-_.".contains(letter))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value() {
        let mut names = [
            "b/1",
            "a/10",
            "a/2-x",
            "a/2",
            "a/02",
            "a/x",
            "a/99999999999999999999999",
        ];
        names.sort_by(|left, right| natural_order(left, right));
        assert_eq!(
            names,
            [
                "a/02",
                "a/2",
                "a/2-x",
                "a/10",
                "a/99999999999999999999999",
                "a/x",
                "b/1"
            ]
        );
    }
}
