//! The styles and scripts, which are in the binary.

use std::sync::LazyLock;

use axum::http::header;
use axum::response::{IntoResponse, Response};
use judge_model::digest::Digest;
use judge_report::html;

use super::request::Request;
use crate::failure::{Failure, Outcome};

const VERSION_DIGITS: usize = 12;
const CSS: &str = "text/css; charset=utf-8";
const JAVASCRIPT: &str = "text/javascript; charset=utf-8";

const STYLES: [&str; 5] = [
    html::COLOURS,
    include_str!("../../assets/base.css"),
    include_str!("../../assets/work.css"),
    include_str!("../../assets/editor.css"),
    include_str!("../../assets/staff.css"),
];
/// They share one scope.
const SCRIPTS: [&str; 8] = [
    html::SYNTAXES,
    html::HIGHLIGHTER,
    include_str!("../../assets/sources.js"),
    include_str!("../../assets/live.js"),
    include_str!("../../assets/forms.js"),
    include_str!("../../assets/drafts.js"),
    include_str!("../../assets/editor.js"),
    include_str!("../../assets/main.js"),
];

struct Asset {
    name: &'static str,
    media_type: &'static str,
    text: String,
}

static ASSETS: LazyLock<[Asset; 5]> = LazyLock::new(|| {
    let asset = |name, media_type, text| Asset {
        name,
        media_type,
        text,
    };
    [
        asset("site.css", CSS, STYLES.join("\n")),
        asset("site.js", JAVASCRIPT, SCRIPTS.join("\n")),
        asset("similar.css", CSS, html::style()),
        asset("similar.js", JAVASCRIPT, html::similarity_script()),
        asset(
            "icon.svg",
            "image/svg+xml",
            include_str!("../../assets/icon.svg").to_owned(),
        ),
    ]
});

/// It is in each asset's address, so that browsers may keep them for good.
pub static VERSION: LazyLock<String> = LazyLock::new(|| {
    let texts: Vec<&String> = ASSETS.iter().map(|asset| &asset.text).collect();
    Digest::of(&texts).to_string()[..VERSION_DIGITS].to_owned()
});

pub fn asset(request: &Request<'_>) -> Outcome<Response> {
    let name = request.head.parameter("name");
    let asset = ASSETS
        .iter()
        .find(|asset| asset.name == name)
        .ok_or_else(Failure::not_found)?;
    let headers = [
        (header::CONTENT_TYPE, asset.media_type),
        (header::CACHE_CONTROL, "max-age=31536000, immutable"),
    ];
    Ok((headers, asset.text.as_str()).into_response())
}
