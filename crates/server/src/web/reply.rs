//! The kinds of answer, and the headers that protect them all.

use std::fs::File;
use std::io::Seek;

use askama::Template;
use axum::body::Body;
use axum::http::{HeaderName, HeaderValue, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use futures_util::stream;
use judge_model::submission::file_name;
use tokio::io::AsyncReadExt;

use super::paths::encode;
use super::request::{Cookie, Request};
use crate::course::FileBytes;
use crate::database::tokens::SESSION_DAYS;
use crate::failure::{Failure, Outcome};

const PAGE_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
/// Even if a browser shows the file, nothing in it runs, and it is not of this site. A drawing may style itself.
const FILE_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; sandbox";
const CHUNK_BYTES: usize = 64 << 10;
const DAYS_A_BROWSER_IS_KNOWN: i64 = 365;
const SECONDS_PER_DAY: i64 = 24 * 3600;

pub async fn with_protections(mut response: Response) -> Response {
    let protections = [
        (header::CONTENT_SECURITY_POLICY, PAGE_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
        // A sign-in link must not leak, and our own forms must name their origin.
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
        (
            HeaderName::from_static("cross-origin-resource-policy"),
            "same-origin",
        ),
    ];
    for (name, value) in protections {
        response
            .headers_mut()
            .entry(name)
            .or_insert(HeaderValue::from_static(value));
    }
    response
}

pub fn page(template: &impl Template) -> Outcome<Response> {
    Ok(Html(template.render()?).into_response())
}

pub fn text(text: String) -> Response {
    text.into_response()
}

pub fn redirect(path: &str) -> Response {
    Redirect::to(path).into_response()
}

/// It is saved, and never shown.
pub fn download(path: &str, body: impl Into<Body>) -> Response {
    let name = file_name(path);
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "._-".contains(letter);
    let plain_name = name.replace(|letter| !is_plain(letter), "_");
    let disposition = format!(
        "attachment; filename=\"{plain_name}\"; filename*=UTF-8''{}",
        encode(name)
    );
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream"),
        (header::CONTENT_DISPOSITION, &disposition),
        (header::CONTENT_SECURITY_POLICY, FILE_POLICY),
    ];
    (headers, body.into()).into_response()
}

pub fn picture(media_type: &str, bytes: &[u8]) -> Response {
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, FILE_POLICY),
    ];
    (headers, bytes.to_vec()).into_response()
}

pub fn download_bytes(name: &str, bytes: &FileBytes) -> Outcome<Response> {
    match bytes {
        FileBytes::Held(bytes) => Ok(download(name, bytes.to_vec())),
        FileBytes::OnDisk(path) => {
            download_file(name, File::open(path).map_err(|_| Failure::not_found())?)
        }
    }
}

/// The file is read as it is sent.
pub fn download_file(name: &str, mut file: File) -> Outcome<Response> {
    file.rewind()?;
    let chunks = stream::try_unfold(tokio::fs::File::from_std(file), async |mut file| {
        let mut chunk = Vec::with_capacity(CHUNK_BYTES);
        let length = file.read_buf(&mut chunk).await?;
        Ok::<_, std::io::Error>((length > 0).then_some((chunk, file)))
    });
    Ok(download(name, Body::from_stream(chunks)))
}

/// Without a value, the cookie is removed.
pub fn set_cookie(
    response: &mut Response,
    request: &Request<'_>,
    cookie: Cookie,
    value: Option<&str>,
) -> Outcome<()> {
    let days = match (value, cookie) {
        (None, _) => 0,
        (Some(_), Cookie::Session | Cookie::ViewAs) => SESSION_DAYS,
        (Some(_), Cookie::KnownBrowser) => DAYS_A_BROWSER_IS_KNOWN,
    };
    let seconds = days * SECONDS_PER_DAY;
    let (name, value) = (request.cookie_name(cookie), value.unwrap_or_default());
    let mut text = format!("{name}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax");
    if request.is_over_tls() || request.address().starts_with("https:") {
        text += "; Secure";
    }
    response
        .headers_mut()
        .append(header::SET_COOKIE, text.parse().map_err(Failure::internal)?);
    Ok(())
}
