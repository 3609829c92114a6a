//! Imports run the way that `docs/architecture.md` says.

use walkdir::WalkDir;

#[test]
fn imports_go_one_way() {
    let parts = ["model", "course", "class", "language", "compare", "store"];
    let allowed = |from: &str, to: &str| match from {
        _ if from == to || to == "model" || to == "seeded" => true,
        "cli" => true,
        "workflow" => to == "engine" || parts.contains(&to),
        "engine" => parts.contains(&to),
        "class" => to == "language",
        _ => false,
    };
    let source = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for entry in WalkDir::new(&source)
        .min_depth(2)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file())
    {
        let module = entry
            .path()
            .strip_prefix(&source)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap();
        let text = std::fs::read_to_string(entry.path()).unwrap();
        for rest in text.split("crate::").skip(1) {
            let used = rest
                .split(|letter: char| !letter.is_alphanumeric())
                .next()
                .unwrap();
            assert!(
                allowed(module, used),
                "{} uses {used}",
                entry.path().display()
            );
        }
        assert!(
            module == "engine" || !text.contains("judge_sandbox"),
            "{} uses the sandbox",
            entry.path().display()
        );
    }
}
