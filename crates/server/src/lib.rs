//! Serves a course to its students and staff. It holds people, submissions and results in SQLite, and runs no program:
//! whoever starts it takes work from its `Queue`, and brings judgements back.
//!
//! A request goes through these parts:
//!
//! 1. `web::connection` accepts it, within the limits on connections and time.
//! 2. `web::routes` is the one table of routes and of who may use them. `web::gate` holds each request to it.
//! 3. A handler in `web::pages` or `web::api` answers it.
//! 4. `intake` decides whether an upload is taken, `gradebook` works out grades, and `database` has all the SQL.
//!
//! This API is private to the judge workspace and may change in any release.

pub mod accounts;
pub mod backup;
pub mod client;
mod course;
mod database;
mod failure;
mod gradebook;
mod intake;
mod live;
mod queue;
mod server;
mod site;
mod tls;
mod web;

pub use self::course::{CourseParts, FileBytes, PublicFile, ServedCourse, ServedProblem};
pub use self::database::Database;
pub use self::database::queue::{Ticket, WorkChoice};
pub use self::database::users::{Role, User};
pub use self::queue::{Claim, Queue, Task};
pub use self::server::{Server, ServerSetup};
pub use self::web::routes::{Access, Route, routes};
