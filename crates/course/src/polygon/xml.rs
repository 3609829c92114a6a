//! Finds elements in an XML document by their path.

use std::path::Path;

use roxmltree::{Document, Node};

use judge_model::error::{Error, Result};

/// `file` is where the text came from.
pub(super) fn parse<'a>(file: &Path, text: &'a str) -> Result<Document<'a>> {
    match Document::parse(text) {
        Ok(document) => Ok(document),
        Err(error) => {
            let line = error.pos().row as usize;
            Err(Error::at_line(file, line, error).help("get the package again"))
        }
    }
}

/// The elements at a path such as `assets/solutions/solution` below `start`, in the document's order.
pub(super) fn all<'a>(start: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    let mut found = vec![start];
    for tag in path.split('/') {
        let mut children = Vec::new();
        for parent in found {
            children.extend(parent.children().filter(|child| child.has_tag_name(tag)));
        }
        found = children;
    }
    found
}

pub(super) fn first<'a>(start: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    all(start, path).first().copied()
}

/// The first of `elements` whose attribute has this value.
pub(super) fn with_attribute<'a>(
    elements: &[Node<'a, 'a>],
    attribute: &str,
    value: &str,
) -> Option<Node<'a, 'a>> {
    let mut elements = elements.iter().copied();
    elements.find(|element| element.attribute(attribute) == Some(value))
}
