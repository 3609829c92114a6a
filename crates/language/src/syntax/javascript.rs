//! Tells an ECMAScript module from a CommonJS script.

use super::words::words;

const MODULE_STATEMENTS: [&str; 4] = ["import ", "import{", "export ", "export{"];
/// Only a script has these without making them itself.
const SCRIPT_WORDS: [&str; 4] = ["require", "exports", "__dirname", "__filename"];

#[derive(Clone, Copy, PartialEq)]
pub enum ModuleKind {
    Script,
    Module,
}

/// The kind that the code itself shows, if it shows one. `code` has no comments or literals.
pub fn evident_module_kind(code: &str) -> Option<ModuleKind> {
    if code.lines().any(is_module_statement) || code.contains("import.meta") {
        return Some(ModuleKind::Module);
    }
    if words(code).any(|word| SCRIPT_WORDS.contains(&word)) {
        return Some(ModuleKind::Script);
    }
    has_top_level_await(code).then_some(ModuleKind::Module)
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
