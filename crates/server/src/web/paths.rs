//! The addresses that pages link to.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::database::users::User;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// For one part of a path, or for a query's value.
pub fn encode(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

pub fn encode_path(path: &str) -> String {
    path.split('/').map(encode).collect::<Vec<_>>().join("/")
}

pub fn sign_in_then(next: &str) -> String {
    if next == "/" {
        return "/sign-in".to_owned();
    }
    format!("/sign-in?next={}", encode(next))
}

pub fn problem(id: &str) -> String {
    format!("/problems/{}", encode(id))
}

/// `assignment` is the id that submissions store.
pub fn in_assignment(path: String, assignment: Option<&str>) -> String {
    match assignment {
        Some(assignment) => format!("{path}?assignment={}", encode(assignment)),
        None => path,
    }
}

pub fn submission(id: i64) -> String {
    format!("/submissions/{id}")
}

pub fn grid(assignment: &str) -> String {
    format!("/staff/assignments/{}", encode(assignment))
}

pub fn student(assignment: &str, student: &User) -> String {
    format!("{}/students/{}", grid(assignment), encode(&student.login))
}

/// A path with a query that has these values, as far as they are given.
pub fn with_query(path: &str, values: &[(&str, Option<&str>)]) -> String {
    let mut query = form_urlencoded::Serializer::new(String::new());
    for (name, value) in values {
        if let Some(value) = value {
            query.append_pair(name, value);
        }
    }
    format!("{path}?{}", query.finish())
        .trim_end_matches('?')
        .to_owned()
}
