//! Tells an ECMAScript module from a CommonJS script.

use super::code_only;

const MODULE_STATEMENTS: [&str; 3] = ["import ", "import{", "export "];

pub fn is_es_module(text: &str) -> bool {
    let code = code_only(text);
    if code.lines().any(is_module_statement) {
        return true;
    }
    has_top_level_await(&code) && !code.contains("require(")
}

fn is_module_statement(line: &str) -> bool {
    MODULE_STATEMENTS
        .iter()
        .any(|start| line.starts_with(start))
}

/// An `await` outside every brace, and not after an `async` on its line. Only a module may have one.
fn has_top_level_await(code: &str) -> bool {
    let mut depth = 0;
    let mut line_has_async = false;
    for piece in code.split_inclusive(['{', '}', '\n']) {
        if let Some((before_await, _)) = piece.split_once("await ")
            && depth == 0
            && !line_has_async
            && !before_await.contains("async")
        {
            return true;
        }
        line_has_async |= piece.contains("async");
        match piece.chars().last() {
            Some('{') => depth += 1,
            Some('}') => depth -= 1,
            Some('\n') => line_has_async = false,
            _ => {}
        }
    }
    false
}
