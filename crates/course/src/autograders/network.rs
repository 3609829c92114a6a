//! Finds the commands of a shell line that need the network, which no confined program has.

use std::sync::LazyLock;

use regex_lite::Regex;

const FETCHING: &str = r"(?x)^(
    (apt|apt-get|add-apt-repository|yum|dnf|apk|brew|snap|conda|curl|wget)\b
    | (python[\d.]*\s+-m\s+)?pip[\d.]*\s+(-\S+\s+)*(install|download)\b
    | (npm|pnpm|yarn|gem|bundle|composer|poetry|pipenv|cabal)\s+(i|ci|install|add|update)\b
    | yarn$
    | git\s+(clone|fetch|pull|submodule)\b
    | go\s+(get|mod\s+download)\b
    | cargo\s+(fetch|install)\b
    | dotnet\s+(restore|add|tool)\b
)";
const DOWNLOADING_TOOLS: &str = r"\b(mvnw?|gradlew?|sbt|dotnet test)(\s|$)";
/// One command, up to the `&&`, `;` or line end after it. What stands in quotes belongs to it.
const COMMAND: &str = r#"(?s)('[^']*'|"(\\.|[^"\\])*"|\\.|[<>]&|[^;&\n])+"#;
const PREFIXES: &str = r"^((sudo(\s+-\S+)*|\w+=\S*)\s+)*";

pub struct OfflineLine {
    /// Nothing if no command is left.
    pub rest: Option<String>,
    pub removed: Vec<String>,
}

impl OfflineLine {
    pub fn of(line: &str) -> Self {
        static PATTERNS: LazyLock<[Regex; 3]> =
            LazyLock::new(|| [COMMAND, PREFIXES, FETCHING].map(compile));
        let [command, prefixes, fetching] = &*PATTERNS;
        let line = line.replace("\r\n", "\n");
        let mut removed = Vec::new();
        let mut has_others = false;
        let rest = command.replace_all(&line, |found: &regex_lite::Captures<'_>| {
            let text = found[0].trim();
            if fetching.is_match(&prefixes.replace(text, "")) {
                removed.push(text.to_owned());
                // The separators around it stay, so something must stand here.
                return found[0].replace(text, "true");
            }
            has_others |= !text.is_empty();
            found[0].to_owned()
        });
        let rest = rest.trim().trim_start_matches("true && ").to_owned();
        Self {
            rest: has_others.then_some(rest),
            removed,
        }
    }
}

/// A build tool that fetches its own parts whenever it runs.
pub fn downloading_tool(line: &str) -> Option<&str> {
    Some(compile(DOWNLOADING_TOOLS).captures(line)?.get(1)?.as_str())
}

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a test compiles each of our own patterns")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_commands_that_fetch_are_taken_out() {
        for (line, rest, removed) in [
            ("sudo -H pip3 install pytest", None, 1),
            (
                "sudo apt-get update && sudo apt-get install -y gcc && make",
                Some("make"),
                2,
            ),
            ("make 2>&1; npm ci\n./a", Some("make 2>&1; true\n./a"), 1),
            (
                "echo 'a; curl b' && npm test",
                Some("echo 'a; curl b' && npm test"),
                0,
            ),
            ("", None, 0),
        ] {
            let offline = OfflineLine::of(line);
            assert_eq!(
                (offline.rest.as_deref(), offline.removed.len()),
                (rest, removed),
                "{line}"
            );
        }
        assert_eq!(downloading_tool("./gradlew test"), Some("gradlew"));
    }
}
