//! What an ICPC package says of itself in `problem.yaml` and `domjudge-problem.ini`.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use super::yaml_settings::YamlSettings;
use crate::package::{read_optional, unsupported};
use judge_model::error::Result;

pub(super) const SETTINGS_FILE: &str = "problem.yaml";
pub(super) const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
/// Any other value of DOMjudge's `points` counts as not given.
const USABLE_POINTS: Range<f64> = 1e-9..1e9;
const SUPPORTED_TYPES: [&str; 6] = [
    "pass-fail",
    "scoring",
    "interactive",
    "default",
    "custom",
    "score",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum IcpcVersion {
    Legacy,
    /// 2025-09, or one of its drafts.
    Newer,
}

pub(super) struct IcpcPackage<'a> {
    pub dir: &'a Path,
    /// From `problem.yaml`.
    pub settings: YamlSettings,
    pub version: IcpcVersion,
    domjudge_settings: HashMap<String, String>,
    /// The words of the keys `type` and `validation`. The versions differ in which key holds which word.
    types: Vec<String>,
}

impl<'a> IcpcPackage<'a> {
    pub(super) fn open(dir: &'a Path) -> Result<Self> {
        let settings = YamlSettings::read(dir, dir.join(SETTINGS_FILE))?;
        let version = declared_version(&settings)?;
        let ini = read_optional(dir, &dir.join(DOMJUDGE_FILE))?.unwrap_or_default();
        let mut types = settings.words("type").unwrap_or_default();
        types.extend(settings.words("validation").unwrap_or_default());
        Ok(Self {
            dir,
            settings,
            version,
            domjudge_settings: parse_ini(&ini),
            types,
        })
    }

    pub(super) fn is_legacy(&self) -> bool {
        self.version == IcpcVersion::Legacy
    }

    /// Whether a submission earns points for its tests, rather than only passing or failing.
    pub(super) fn is_scoring(&self) -> bool {
        self.has_type("scoring")
    }

    pub(super) fn is_interactive(&self) -> bool {
        self.has_type("interactive")
    }

    /// Whether the package says `validation: custom`, by which a legacy one asks for its own output validator.
    pub(super) fn has_custom_validation(&self) -> bool {
        self.has_type("custom")
    }

    /// Whether the package says `validation: custom score`, which lets a legacy output validator give scores.
    pub(super) fn has_score_validation(&self) -> bool {
        self.has_type("score")
    }

    /// Whether an output validator's score files count.
    pub(super) fn lets_validator_score(&self) -> bool {
        self.is_scoring() && (self.has_score_validation() || !self.is_legacy())
    }

    /// The first word of `type` or `validation` that we do not know, such as `multi-pass`.
    pub(super) fn unsupported_type(&self) -> Option<&str> {
        let mut types = self.types.iter().map(String::as_str);
        types.find(|word| !SUPPORTED_TYPES.contains(word))
    }

    pub(super) fn domjudge_setting(&self, key: &str) -> Option<&str> {
        self.domjudge_settings.get(key).map(String::as_str)
    }

    pub(super) fn domjudge_points(&self) -> Option<f64> {
        match self.domjudge_setting("points")?.parse() {
            Ok(points) if USABLE_POINTS.contains(&points) => Some(points),
            _ => None,
        }
    }

    fn has_type(&self, wanted: &str) -> bool {
        self.types.iter().any(|word| word == wanted)
    }
}

fn declared_version(settings: &YamlSettings) -> Result<IcpcVersion> {
    let Some(version) = settings.text("problem_format_version") else {
        return Ok(IcpcVersion::Legacy);
    };
    match version.as_str() {
        "legacy" | "legacy-icpc" => Ok(IcpcVersion::Legacy),
        "2025-09" | "2025-09-draft" | "2023-07" | "2023-07-draft" | "draft" => {
            Ok(IcpcVersion::Newer)
        }
        _ => {
            let feature = format!("problem_format_version {version}");
            Err(unsupported(&settings.file, feature))
        }
    }
}

/// Reads lines of the form `key = 'value'`. The quotes are optional.
fn parse_ini(text: &str) -> HashMap<String, String> {
    let mut settings = HashMap::new();
    for line in text.lines() {
        if let Some((key, value)) = line.split_once('=') {
            let value = value.trim().trim_matches(['"', '\'']);
            settings.insert(key.trim().to_owned(), value.to_owned());
        }
    }
    settings
}
