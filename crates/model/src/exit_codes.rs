//! The exit codes with which a program may end.

use std::borrow::Cow;
use std::fmt::{self, Display};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const ANY: &str = "any";
const NONZERO: &str = "nonzero";

/// It is read and written as the setting `exit-code` is: `1`, `[1, 2]`, `"nonzero"` or `"any"`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExitCodes {
    /// In order, without repeats, and never empty.
    Listed(Vec<u8>),
    Nonzero,
    Any,
}

impl ExitCodes {
    pub fn allows(&self, code: i32) -> bool {
        match self {
            Self::Listed(codes) => codes.iter().any(|&listed| i32::from(listed) == code),
            Self::Nonzero => code != 0,
            Self::Any => true,
        }
    }

    pub fn is_zero_alone(&self) -> bool {
        matches!(self, Self::Listed(codes) if codes == &[0])
    }
}

impl Default for ExitCodes {
    fn default() -> Self {
        Self::Listed(vec![0])
    }
}

/// "1", "1 or 2", "any code but 0" or "any code".
impl Display for ExitCodes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Listed(codes) => {
                let codes: Vec<String> = codes.iter().map(u8::to_string).collect();
                formatter.write_str(&codes.join(" or "))
            }
            Self::Nonzero => formatter.write_str("any code but 0"),
            Self::Any => formatter.write_str("any code"),
        }
    }
}

impl JsonSchema for ExitCodes {
    fn schema_name() -> Cow<'static, str> {
        "ExitCodes".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let code = json_schema!({ "type": "integer", "minimum": 0, "maximum": u8::MAX });
        json_schema!({
            "anyOf": [
                code,
                { "type": "array", "items": code, "minItems": 1 },
                { "type": "string", "enum": [NONZERO, ANY] },
            ]
        })
    }
}

impl Serialize for ExitCodes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Listed(codes) if codes.len() == 1 => serializer.serialize_u8(codes[0]),
            Self::Listed(codes) => codes.serialize(serializer),
            Self::Nonzero => serializer.serialize_str(NONZERO),
            Self::Any => serializer.serialize_str(ANY),
        }
    }
}

impl<'de> Deserialize<'de> for ExitCodes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(CodeListOrWord)
    }
}

struct CodeListOrWord;

impl<'de> Visitor<'de> for CodeListOrWord {
    type Value = ExitCodes;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "a number from 0 to 255, a list of such numbers, \"{NONZERO}\" or \"{ANY}\""
        )
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<ExitCodes, E> {
        match u8::try_from(number) {
            Ok(code) => Ok(ExitCodes::Listed(vec![code])),
            Err(_) => Err(E::invalid_value(Unexpected::Signed(number), &self)),
        }
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<ExitCodes, E> {
        self.visit_i64(i64::try_from(number).unwrap_or(i64::MAX))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<ExitCodes, E> {
        if let Ok(number) = text.trim().parse() {
            return self.visit_i64(number);
        }
        match text {
            ANY => Ok(ExitCodes::Any),
            NONZERO => Ok(ExitCodes::Nonzero),
            _ => Err(E::invalid_value(Unexpected::Str(text), &self)),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<ExitCodes, A::Error> {
        let mut codes = Vec::new();
        while let Some(item) = list.next_element()? {
            let ExitCodes::Listed(listed) = item else {
                return Err(de::Error::custom("a list of exit codes holds only numbers"));
            };
            codes.extend(listed);
        }
        if codes.is_empty() {
            return Err(de::Error::custom("expected at least one exit code"));
        }
        codes.sort_unstable();
        codes.dedup();
        Ok(ExitCodes::Listed(codes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_reads_back_as_it_was_written() {
        for json in ["0", "[1,2]", "\"nonzero\"", "\"any\""] {
            let codes: ExitCodes = serde_json::from_str(json).unwrap();
            assert_eq!(serde_json::to_string(&codes).unwrap(), json);
        }
    }
}
