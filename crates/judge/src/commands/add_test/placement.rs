//! The group and the name that the teacher asks for, and whether a new test can have them.

use judge_model::error::{Error, Result};
use judge_model::names::is_junk;
use judge_model::package::{PackageFormat, ProblemPackage};
use judge_model::submission::file_name;

use crate::cli::args::PlacementArgs;
use crate::files::check_can_write_in;

/// Where a new test should go. The judge chooses whatever is left open.
#[derive(Default)]
pub struct Placement {
    pub name: Option<String>,
    pub group: Option<String>,
}

impl Placement {
    /// The wanted name for one of several new tests: `edge`, and then `edge-2`, `edge-3` and so on.
    pub fn name_at(&self, index: usize) -> Option<String> {
        let name = self.name.as_ref()?;
        if index == 0 {
            return Some(name.clone());
        }
        Some(format!("{name}-{}", index + 1))
    }
}

impl From<&PlacementArgs> for Placement {
    fn from(args: &PlacementArgs) -> Self {
        // The command line does not allow both --sample and --group.
        let group = if args.sample {
            Some("sample".to_owned())
        } else {
            args.group.clone()
        };
        Self {
            name: args.name.clone(),
            group,
        }
    }
}

/// Fails unless tests may be added to this package, under this group and name.
pub fn check_writable(package: &ProblemPackage, placement: &Placement) -> Result<()> {
    let import_help = "`judge import` turns it into a problem that can be";
    if let Some(zip) = &package.zip {
        return Err(Error::in_file(zip, "a zip is never written to").help(import_help));
    }
    if package.format != PackageFormat::Native {
        let message = format!("a package in {} format is never written to", package.format);
        return Err(Error::in_file(&package.dir, message).help(import_help));
    }
    // A group may lie inside another.
    if let Some(group) = &placement.group
        && !group.split('/').all(is_plain_file_name)
    {
        return Err(unusable_name(group));
    }
    if let Some(name) = &placement.name
        && !is_plain_file_name(name)
    {
        return Err(unusable_name(name));
    }
    let group = placement.group.as_deref().unwrap_or_default();
    check_can_write_in(&package.dir.join("tests").join(group))
}

fn is_plain_file_name(name: &str) -> bool {
    !name.is_empty()
        && !is_junk(name)
        && !name.contains(['/', '\\'])
        && !name.contains(char::is_control)
}

fn unusable_name(name: &str) -> Error {
    Error::input(format!("`{name}` cannot name a test or a group"))
        .help("use letters, digits and hyphens")
}

/// The full name for a new test in this group, such as `hidden/4`: the name that is wanted, or else the next number.
/// `taken` holds the full names of the tests that exist.
pub fn free_name(group: &str, wanted: Option<&str>, taken: &[&str]) -> Result<String> {
    let prefix = if group.is_empty() {
        String::new()
    } else {
        format!("{group}/")
    };
    let neighbours = names_directly_under(&prefix, taken);
    let Some(wanted) = wanted else {
        return Ok(format!("{prefix}{}", next_number(&neighbours)));
    };
    for neighbour in neighbours {
        if neighbour.eq_ignore_ascii_case(wanted) {
            let message = format!("there is already a test {prefix}{neighbour}");
            return Err(Error::input(message).help("choose another --name"));
        }
    }
    Ok(format!("{prefix}{wanted}"))
}

fn names_directly_under<'a>(prefix: &str, full_names: &[&'a str]) -> Vec<&'a str> {
    let mut names = Vec::new();
    for full_name in full_names {
        if let Some(name) = full_name.strip_prefix(prefix)
            && file_name(name) == name
        {
            names.push(name);
        }
    }
    names
}

/// One more than the highest number that any of these names starts with.
fn next_number(names: &[&str]) -> u64 {
    let mut highest: u32 = 0;
    for name in names {
        let digits: String = name.chars().take_while(char::is_ascii_digit).collect();
        if let Ok(number) = digits.parse() {
            highest = highest.max(number);
        }
    }
    u64::from(highest) + 1
}
