//! Finds the listed tests that ran under other ids. An id may hold a parameter, such as a random number or a constant
//! of the student's, and then differs from the one in the reference's run.

use std::collections::HashMap;

use judge_language::Framework;
use judge_model::error::{Error, Result};
use judge_model::text::escape_line;

/// For each of `missing`, the id among `unlisted` that has its place. `unwanted` tests may have been skipped.
pub fn pair_ids(
    framework: &Framework,
    missing: &[&str],
    unlisted: &[&str],
    unwanted: &[&str],
) -> Result<HashMap<String, String>> {
    let mut pairs = HashMap::new();
    for &id in missing {
        if unwanted.contains(&id) || pairs.contains_key(id) {
            continue;
        }
        let Some(stem) = framework.fixed_part_of(id) else {
            continue;
        };
        let is_alike = |other: &&str| framework.fixed_part_of(other) == Some(stem);
        let found: Vec<&str> = unlisted.iter().copied().filter(is_alike).collect();
        if found.is_empty() {
            continue;
        }
        let mut sought: Vec<&str> = missing.iter().copied().filter(is_alike).collect();
        if sought.len() != found.len() {
            sought.retain(|id| !unwanted.contains(id));
        }
        if sought.len() != found.len() {
            return Err(unclear_test(id, found[0]));
        }
        for (listed, own) in sought.into_iter().zip(found) {
            pairs.insert(listed.to_owned(), own.to_owned());
        }
    }
    Ok(pairs)
}

fn unclear_test(listed: &str, other: &str) -> Error {
    Error::judge(format!(
        "the suite ran other tests than on the reference, such as `{}` and not `{}`",
        escape_line(other),
        escape_line(listed)
    ))
    .help("give the tests names that depend neither on chance nor on the student's code")
}
