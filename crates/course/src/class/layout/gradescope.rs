//! Gradescope: `submission_<id>` folders, whose owners are only in `submission_metadata.yml`.

use jiff::civil::DateTime;
use yaml_rust2::{Yaml, YamlLoader};

use super::{Item, Layout, Piece, heads};
use crate::class::download::Download;
use judge_model::error::{Error, Result};
use judge_model::text::list;

const METADATA: &str = "submission_metadata.yml";

pub fn read(level: &[Item<'_>], download: &mut Download) -> Result<Option<Layout>> {
    let Some(metadata) = level.iter().find(|item| item.head == METADATA) else {
        return Ok(None);
    };
    let text = download
        .text(metadata.entry)
        .map_err(|error| error.to_string());
    let documents =
        text.and_then(|text| YamlLoader::load_from_str(&text).map_err(|error| error.to_string()));
    let documents = documents.map_err(|error| {
        Error::in_file(
            &download.path,
            format!("{METADATA} cannot be read: {error}"),
        )
        .help("export the submissions again")
    })?;
    let all = documents.first().unwrap_or(&Yaml::Null);
    let level: Vec<Item<'_>> = level
        .iter()
        .copied()
        .filter(|item| item.head.starts_with("submission_") && item.head != METADATA)
        .collect();
    let owners = |head: &str| {
        all[head][":submitters"]
            .as_vec()
            .map_or(&[][..], Vec::as_slice)
    };
    let mut pieces = Vec::new();
    for item in &level {
        let submitted = all[item.head][":created_at"].as_str().and_then(local_time);
        let nobody = Some(&Yaml::Null).filter(|_| owners(item.head).is_empty());
        for owner in owners(item.head).iter().chain(nobody) {
            let name = scalar(&owner[":name"]);
            let id = scalar(&owner[":sid"])
                .or_else(|| scalar(&owner[":email"]))
                .or_else(|| name.clone());
            let id = id.unwrap_or_else(|| item.head.to_owned());
            pieces.push(item.piece(Piece {
                name: name.unwrap_or_else(|| id.clone()),
                id,
                submitted,
                ..Piece::default()
            }));
        }
    }
    let unowned: Vec<&str> = heads(&level)
        .into_iter()
        .filter(|head| owners(head).is_empty())
        .collect();
    let warning = format!(
        "{METADATA} does not say who handed in {}",
        list(&unowned, 5)
    );
    Ok(Some(Layout {
        ownerless: Vec::new(),
        name: "Gradescope",
        pieces,
        warnings: Vec::from_iter(Some(warning).filter(|_| !unowned.is_empty())),
    }))
}

fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()).filter(|text| !text.is_empty()),
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    }
}

/// Such as `2026-03-14 23:58:07.123 -07:00`, in a zone that need not be the teacher's.
fn local_time(text: &str) -> Option<DateTime> {
    let text = text.replacen(' ', "T", 1).replace(' ', "");
    let instant = text
        .parse::<jiff::Timestamp>()
        .map(|instant| jiff::tz::TimeZone::system().to_datetime(instant));
    instant.or_else(|_| text.parse()).ok()
}
