//! HTTP: from a connection to a handler, and back.

mod api;
mod assets;
mod body;
pub mod capacity;
pub mod connection;
mod dispatch;
mod events;
mod form;
mod gate;
mod pages;
pub mod paths;
mod reply;
mod request;
pub mod routes;
mod seen_submission;
