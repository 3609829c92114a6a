//! The API's description in OpenAPI 3.1. It is made from the table of routes, and from the types of the answers.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use schemars::generate::SchemaSettings;
use schemars::{Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

use super::Refusal;
use crate::failure::Outcome;
use crate::web::capacity::Lane;
use crate::web::request::Request;
use crate::web::routes::{Access, Route, routes};

pub type SchemaOf = fn(&mut SchemaGenerator) -> Schema;

pub struct Operation {
    pub id: &'static str,
    pub summary: &'static str,
    pub parameters: &'static [Parameter],
    /// The parts of a multipart form.
    pub form: Option<SchemaOf>,
    pub status: u16,
    pub answer: Answer,
    /// Beside those that follow from the route's row in the table.
    pub refusals: &'static [(u16, &'static str)],
}

#[derive(Clone, Copy)]
pub enum Answer {
    /// With `schema` beside its own fields.
    Json(SchemaOf),
    /// This description, whose fields are OpenAPI's.
    Description,
    Text,
}

pub struct Parameter {
    /// `path`, `query` or `header`.
    pub place: &'static str,
    pub name: &'static str,
    pub description: &'static str,
    pub kind: ParameterKind,
}

pub enum ParameterKind {
    Text,
    /// A whole number from 1 to this.
    UpTo(i64),
    OneOf(&'static [&'static str]),
}

impl Operation {
    pub const PLAIN: Self = Self {
        id: "",
        summary: "",
        parameters: &[],
        form: None,
        status: 200,
        answer: Answer::Json(SchemaGenerator::subschema_for::<Map<String, Value>>),
        refusals: &[],
    };
}

impl Parameter {
    pub const fn text(place: &'static str, name: &'static str, description: &'static str) -> Self {
        Self {
            place,
            name,
            description,
            kind: ParameterKind::Text,
        }
    }

    pub const fn number(
        place: &'static str,
        name: &'static str,
        most: i64,
        description: &'static str,
    ) -> Self {
        Self {
            kind: ParameterKind::UpTo(most),
            ..Self::text(place, name, description)
        }
    }

    pub const fn one_of(
        place: &'static str,
        name: &'static str,
        values: &'static [&'static str],
        description: &'static str,
    ) -> Self {
        Self {
            kind: ParameterKind::OneOf(values),
            ..Self::text(place, name, description)
        }
    }

    fn to_json(&self) -> Value {
        let schema = match self.kind {
            ParameterKind::Text => json!({ "type": "string" }),
            ParameterKind::UpTo(most) => {
                json!({ "type": "integer", "minimum": 1, "maximum": most })
            }
            ParameterKind::OneOf(values) => json!({ "type": "string", "enum": values }),
        };
        json!({
            "in": self.place,
            "name": self.name,
            "description": self.description,
            "required": self.place == "path",
            "schema": schema,
        })
    }
}

pub static DOCUMENT: Operation = Operation {
    id: "describeApi",
    summary: "Gives this description",
    answer: Answer::Description,
    ..Operation::PLAIN
};

pub fn document(_: &Request<'_>) -> Outcome<Response> {
    let mut settings = SchemaSettings::draft2020_12().for_serialize();
    settings.definitions_path = "/components/schemas".into();
    let mut generator = settings.into_generator();
    let mut paths = json!({});
    for route in routes() {
        if let Some(operation) = route.description {
            paths[route.path][route.method.as_str().to_lowercase()] =
                describe(route, operation, &mut generator);
        }
    }
    let document = json!({
        "openapi": "3.1.0",
        "info": {
            "title": "judge",
            "version": "1",
            "description": "Later releases may add fields, but do not remove or rename them.",
        },
        "paths": paths,
        "components": {
            "schemas": generator.take_definitions(true),
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
        },
    });
    Ok((
        [(header::CONTENT_TYPE, "application/json")],
        document.to_string(),
    )
        .into_response())
}

fn describe(route: &Route, operation: &Operation, generator: &mut SchemaGenerator) -> Value {
    let content = match operation.answer {
        Answer::Json(schema) => versioned_content(&schema(generator)),
        Answer::Description => json!({ "application/json": { "schema": { "type": "object" } } }),
        Answer::Text => json!({ "text/plain": { "schema": { "type": "string" } } }),
    };
    let mut responses = json!({ operation.status.to_string(): { "description": "It was done.", "content": content } });
    for (status, description) in refusals_of(route).iter().chain(operation.refusals) {
        let content = versioned_content(&generator.subschema_for::<Refusal<'_>>());
        responses[status.to_string()] = json!({ "description": description, "content": content });
    }
    let mut described = json!({
        "operationId": operation.id,
        "summary": operation.summary,
        "parameters": operation.parameters.iter().map(Parameter::to_json).collect::<Vec<_>>(),
        "responses": responses,
    });
    if route.access != Access::Anyone {
        described["security"] = json!([{ "token": [] }]);
    }
    if let Some(schema) = operation.form {
        let content = json!({ "multipart/form-data": { "schema": schema(generator) } });
        described["requestBody"] = json!({ "required": true, "content": content });
    }
    described
}

/// What `write_json` makes of a body.
fn versioned_content(body: &Schema) -> Value {
    let version = json!({
        "type": "object",
        "required": ["schema"],
        "properties": {
            "schema": {
                "description": "The format's version, which is 1. Only a change that would break a reader raises it.",
                "type": "integer",
            },
        },
    });
    json!({ "application/json": { "schema": { "allOf": [body, version] } } })
}

fn refusals_of(route: &Route) -> Vec<(u16, &'static str)> {
    let mut refusals = vec![(503, "The server is too busy. See `Retry-After`.")];
    if route.access != Access::Anyone {
        refusals.push((401, "The token is missing or wrong."));
        refusals.push((404, "There is no such thing, or the caller may not see it."));
    }
    if route.access == Access::Teacher {
        refusals.push((403, "The caller is an assistant."));
    }
    if route.lane != Lane::Quick {
        refusals.push((400, "The request cannot be read, or lacks something."));
        refusals.push((408, "The request came too slowly."));
        refusals.push((413, "The request is too large."));
        refusals.push((429, "The caller has sent too much. See `Retry-After`."));
        refusals.push((507, "The server's disk is full."));
    }
    refusals
}
