//! Adapts what Delphi writes into every new project, and Free Pascal refuses.

use std::sync::LazyLock;

use judge_model::repair::Repair;
use regex_lite::Regex;

/// The line for a resource file that is seldom handed in, and the prefix of the standard units' names.
static DELPHI_ONLY: LazyLock<Regex> = LazyLock::new(|| {
    let units = "SysUtils|Classes|Math|StrUtils|DateUtils|Types|Character|Generics";
    Regex::new(&format!(r"(?i)\{{\$R \*\.res\}}|\bSystem\.({units})\b"))
        .expect("a test adapts a project")
});

pub fn adapt(text: String, repairs: &mut Vec<Repair>) -> String {
    if !DELPHI_ONLY.is_match(&text) {
        return text;
    }
    if !repairs.contains(&Repair::AdaptedDelphiProject) {
        repairs.push(Repair::AdaptedDelphiProject);
    }
    DELPHI_ONLY.replace_all(&text, "$1").into_owned()
}
