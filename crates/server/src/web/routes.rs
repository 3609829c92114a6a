//! The one table of routes, and of who may use each. The paths are a public interface.

use std::sync::LazyLock;

use axum::http::Method;
use axum::response::Response;

use super::api::openapi::Operation;
use super::api::{self, metrics, openapi};
use super::assets;
use super::capacity::Lane;
use super::events::LiveHandler;
use super::pages::staff::{
    decisions, downloads, findings, grid, log, overview, people, rejudge, student, workers,
};
use super::pages::{account, history, home, problem, signing_in, submission, submitting};
use super::request::Request;
use crate::failure::Outcome;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Anyone,
    /// The handler keeps a student to open problems and to their own work.
    SignedIn,
    Staff,
    Teacher,
}

pub struct Route {
    pub method: Method,
    pub path: &'static str,
    pub access: Access,
    pub(crate) lane: Lane,
    pub(crate) handler: Handler,
    /// Each route of the API has one.
    pub(crate) description: Option<&'static Operation>,
    /// The fields that may be sent as files, as by `curl -F input=@1.in`.
    pub(crate) fields_from_files: &'static [&'static str],
}

type HandlerFunction = fn(&Request<'_>) -> Outcome<Response>;

#[derive(Clone, Copy)]
pub(crate) enum Handler {
    Once(HandlerFunction),
    Live(LiveHandler),
}

pub fn routes() -> &'static [Route] {
    static ROUTES: LazyLock<Vec<Route>> = LazyLock::new(|| {
        let tables = [
            for_anyone(),
            for_the_signed_in(),
            for_staff(),
            for_teachers(),
        ];
        tables.into_iter().flatten().collect()
    });
    &ROUTES
}

#[rustfmt::skip]
fn for_anyone() -> Vec<Route> {
    open_to(Access::Anyone, vec![
        get("/healthz", api::health).described(&api::HEALTH),
        get("/api/v1/openapi.json", openapi::document).described(&openapi::DOCUMENT),
        get("/assets/{name}", assets::asset),
        get("/sign-in", signing_in::sign_in_page),
        post("/sign-in", signing_in::sign_in).in_lane(Lane::Password),
        get("/welcome/{token}", signing_in::welcome_page),
        post("/welcome/{token}", signing_in::set_first_password).in_lane(Lane::Password),
        get("/join", signing_in::join_page),
        post("/join", signing_in::join).in_lane(Lane::Password),
    ])
}

#[rustfmt::skip]
fn for_the_signed_in() -> Vec<Route> {
    open_to(Access::SignedIn, vec![
        get("/api/v1/problems", api::problems::list).described(&api::problems::LIST),
        get("/api/v1/problems/{id}", api::problems::show).described(&api::problems::SHOW),
        post("/api/v1/problems/{id}/submissions", api::uploads::submit).in_lane(Lane::Upload).described(&api::uploads::SUBMIT),
        post("/api/v1/problems/{id}/trials", api::uploads::try_out).in_lane(Lane::Upload).taking_own_input().described(&api::uploads::TRY_OUT),
        get("/api/v1/submissions", api::submissions::list).described(&api::submissions::LIST),
        get("/api/v1/submissions/{id}", api::submissions::show).described(&api::submissions::SHOW),
        get("/", home::page),
        get("/problems/{id}", problem::page),
        get("/problems/{id}/statement/{*path}", problem::statement_file),
        get("/problems/{id}/files/{*path}", problem::given_file),
        post("/problems/{id}/submissions", submitting::submit).in_lane(Lane::Upload).taking_own_input(),
        get("/submissions", history::page),
        get("/submissions/{id}", submission::page),
        live("/submissions/{id}/events", submission::LIVE_RESULT),
        get("/submissions/{id}/files/{*path}", submission::sent_file).in_lane(Lane::Form),
        get("/account", account::page),
        post("/account/password", account::change_password).in_lane(Lane::Password),
        post("/account/token", account::new_api_token),
        post("/view-as/stop", people::stop_viewing),
        post("/sign-out", signing_in::sign_out),
    ])
}

#[rustfmt::skip]
fn for_staff() -> Vec<Route> {
    open_to(Access::Staff, vec![
        get("/api/v1/assignments/{id}/results", api::staff::results).in_lane(Lane::Report).described(&api::staff::RESULTS),
        get("/staff", overview::page).in_lane(Lane::Form),
        get("/staff/term.csv", downloads::term).in_lane(Lane::Report),
        get("/staff/assignments/{id}", grid::page).in_lane(Lane::Form),
        live("/staff/assignments/{id}/events", grid::LIVE_GRID).in_lane(Lane::Form),
        get("/staff/assignments/{id}/findings", findings::page).in_lane(Lane::Report),
        get("/staff/assignments/{id}/similar", findings::similar_pairs).in_lane(Lane::Report),
        get("/staff/assignments/{id}/downloads", downloads::page),
        get("/staff/assignments/{id}/gradebook.csv", downloads::gradebook).in_lane(Lane::Report),
        post("/staff/assignments/{id}/upload.csv", downloads::fill_site_sheet).in_lane(Lane::Report),
        get("/staff/assignments/{id}/submissions.zip", downloads::submissions).in_lane(Lane::Report),
        get("/staff/assignments/{id}/students/{login}", student::page).in_lane(Lane::Form),
        post("/staff/assignments/{id}/students/{login}/marks", decisions::mark),
        get("/staff/problems/{id}/tests/{index}/{part}", downloads::test_file),
        get("/staff/rejudges/{id}", rejudge::page).in_lane(Lane::Form),
        live("/staff/rejudges/{id}/events", rejudge::LIVE_PROGRESS).in_lane(Lane::Form),
        get("/staff/people", people::page).in_lane(Lane::Form),
        get("/staff/workers", workers::page).in_lane(Lane::Form),
        live("/staff/workers/events", workers::LIVE_STATE).in_lane(Lane::Form),
        get("/staff/log", log::page).in_lane(Lane::Form),
    ])
}

#[rustfmt::skip]
fn for_teachers() -> Vec<Route> {
    open_to(Access::Teacher, vec![
        get("/metrics", metrics::show).in_lane(Lane::Form).described(&metrics::SHOW),
        post("/api/v1/problems/{id}/rejudge", api::staff::rejudge).described(&api::staff::REJUDGE),
        post("/staff/problems/{id}/rejudge", rejudge::start),
        post("/staff/assignments/{id}/release", decisions::release),
        post("/staff/assignments/{id}/students/{login}/extension", decisions::extend),
        post("/staff/assignments/{id}/students/{login}/override", decisions::override_score),
        post("/staff/people", people::add),
        post("/staff/roster", people::import).in_lane(Lane::Report),
        post("/staff/enrolment", people::set_enrolment),
        post("/staff/people/{login}/reset", people::reset),
        post("/staff/people/{login}/disable", people::disable),
        post("/staff/people/{login}/role", people::set_role),
        post("/staff/people/{login}/view-as", people::view_as),
    ])
}

fn open_to(access: Access, mut routes: Vec<Route>) -> Vec<Route> {
    for route in &mut routes {
        route.access = access;
    }
    routes
}

fn get(path: &'static str, handler: HandlerFunction) -> Route {
    Route::new(Method::GET, path, Lane::Quick, Handler::Once(handler))
}

fn post(path: &'static str, handler: HandlerFunction) -> Route {
    Route::new(Method::POST, path, Lane::Form, Handler::Once(handler))
}

fn live(path: &'static str, handler: LiveHandler) -> Route {
    Route::new(Method::GET, path, Lane::Quick, Handler::Live(handler))
}

impl Route {
    fn new(method: Method, path: &'static str, lane: Lane, handler: Handler) -> Self {
        Self {
            method,
            path,
            access: Access::Teacher,
            lane,
            handler,
            description: None,
            fields_from_files: &[],
        }
    }

    fn in_lane(self, lane: Lane) -> Self {
        Self { lane, ..self }
    }

    fn taking_own_input(self) -> Self {
        Self {
            fields_from_files: &["input", "arguments"],
            ..self
        }
    }

    fn described(self, description: &'static Operation) -> Self {
        Self {
            description: Some(description),
            ..self
        }
    }
}
