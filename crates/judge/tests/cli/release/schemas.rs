//! Every settings key of a release still exists, and takes the types and values that it took.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{RELEASES, assert_nothing_broken, pinned, read_json};
use crate::support::Course;

/// What a schema allows, as lines such as `$.groups.*.scoring may be "all"`. These stay the same when a definition
/// is renamed, moved or described anew.
fn allowed_by(schema: &Value) -> BTreeSet<String> {
    let mut allowed = BTreeSet::new();
    collect(schema, schema, "$", &mut allowed);
    allowed
}

fn collect(schema: &Value, node: &Value, path: &str, allowed: &mut BTreeSet<String>) {
    if let Some(reference) = node["$ref"].as_str() {
        let definition = schema.pointer(reference.trim_start_matches('#')).unwrap();
        collect(schema, definition, path, allowed);
    }
    for alternative in [
        listed(node, "anyOf"),
        listed(node, "oneOf"),
        listed(node, "allOf"),
    ]
    .concat()
    {
        collect(schema, alternative, path, allowed);
    }
    for kind in listed(node, "type") {
        // TOML has no null, so no file relies on it.
        if kind != "null" {
            allowed.insert(format!("{path} may have the type {kind}"));
        }
    }
    for value in [listed(node, "const"), listed(node, "enum")].concat() {
        allowed.insert(format!("{path} may be {value}"));
    }
    if let Some(properties) = node["properties"].as_object() {
        for (key, property) in properties {
            collect(schema, property, &format!("{path}.{key}"), allowed);
        }
    }
    if let Some(named) = node.get("additionalProperties") {
        collect(schema, named, &format!("{path}.*"), allowed);
    }
    if let Some(items) = node.get("items") {
        collect(schema, items, &format!("{path}[]"), allowed);
    }
}

/// A keyword's values, whether it has none, one or a list.
fn listed<'a>(node: &'a Value, keyword: &str) -> Vec<&'a Value> {
    match node.get(keyword) {
        None => Vec::new(),
        Some(Value::Array(values)) => values.iter().collect(),
        Some(value) => vec![value],
    }
}

#[test]
fn every_settings_key_and_value_still_exists() {
    for release in RELEASES {
        let mut broken = Vec::new();
        for kind in ["judge", "problem"] {
            let then = allowed_by(&read_json(&pinned(release, &format!("{kind}.schema.json"))));
            let now = allowed_by(&Course::empty().judge(&["schema", kind]).exits(0).json());
            for lost in then.difference(&now) {
                broken.push(format!("{kind}.toml: it no longer holds that {lost}"));
            }
        }
        assert_nothing_broken(release, &broken);
    }
}
