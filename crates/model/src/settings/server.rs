//! The keys for `judge serve`.

use std::net::IpAddr;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::Words;
use super::checked::{above_zero, at_least_one};
use crate::units::Size;

/// Each upload is held in memory while it is unpacked.
const LARGEST_UPLOAD: Size = Size::mib(256);

/// How the course is served to students.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ServerSettings {
    /// What the pages call the course. The default is its folder's name.
    pub title: Option<String>,
    /// Where people reach the server, such as "https://judge.example.edu". Sign-in links start with it.
    #[serde(deserialize_with = "site_address")]
    pub url: Option<String>,
    /// All the files of one submission together.
    #[serde(deserialize_with = "upload_size")]
    pub max_upload: Size,
    /// How many of one student's submissions may wait for a verdict.
    #[serde(deserialize_with = "at_least_one")]
    pub max_pending: usize,
    /// How many submissions one student may make in a minute.
    #[serde(deserialize_with = "at_least_one")]
    pub max_per_minute: usize,
    /// How many connections may be open at once.
    #[serde(deserialize_with = "at_least_one")]
    pub max_connections: usize,
    /// The IP addresses of the proxies that you trust, such as "127.0.0.1".
    #[serde(deserialize_with = "ip_addresses")]
    #[schemars(with = "Words")]
    pub proxy: Vec<IpAddr>,
    /// The header in which that proxy gives the login of whoever it has signed in, such as "X-Remote-User".
    pub user_header: Option<String>,
    /// A PEM file with the certificate and its chain, relative to the course's folder.
    pub tls_certificate: Option<PathBuf>,
    /// A PEM file with the certificate's private key.
    pub tls_key: Option<PathBuf>,
}

impl Default for ServerSettings {
    fn default() -> Self {
        Self {
            title: None,
            url: None,
            max_upload: Size::mib(8),
            max_pending: 5,
            max_per_minute: 10,
            max_connections: 4000,
            proxy: Vec::new(),
            user_header: None,
            tls_certificate: None,
            tls_key: None,
        }
    }
}

/// Without a last slash.
fn site_address<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let written = String::deserialize(deserializer)?;
    let address = written.trim().trim_end_matches('/').to_lowercase();
    let host = address
        .strip_prefix("https://")
        .or(address.strip_prefix("http://"));
    if host.is_none_or(|host| host.contains(['/', ' ', '?', '#'])) {
        return Err(D::Error::custom(
            "expected an address without a path, such as \"https://judge.example.edu\"",
        ));
    }
    Ok(Some(address))
}

fn upload_size<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Size, D::Error> {
    let size: Size = above_zero(deserializer)?.unwrap_or_default();
    if size > LARGEST_UPLOAD {
        return Err(D::Error::custom(format!(
            "expected at most {LARGEST_UPLOAD}, found {size}"
        )));
    }
    Ok(size)
}

fn ip_addresses<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<IpAddr>, D::Error> {
    let mut addresses = Vec::new();
    for word in Words::deserialize(deserializer)?.0 {
        let Ok(address) = word.parse() else {
            let message = format!("expected an IP address such as \"127.0.0.1\", found \"{word}\"");
            return Err(D::Error::custom(message));
        };
        addresses.push(address);
    }
    Ok(addresses)
}
