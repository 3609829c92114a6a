//! Content hashes, which name files and key the cache.

use std::fmt::{self, Display};
use std::io::{self, Read};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A BLAKE3 hash, written in hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digest(pub blake3::Hash);

impl Digest {
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes))
    }

    pub fn of_reader(reader: impl Read) -> io::Result<Self> {
        let mut hasher = blake3::Hasher::new();
        hasher.update_reader(reader)?;
        Ok(Self(hasher.finalize()))
    }

    /// Hashes a value's JSON, in which no two different values run together.
    pub fn of(value: &impl Serialize) -> Self {
        let json =
            serde_json::to_vec(value).expect("keys hold no paths and no maps with non-text keys");
        Self::of_bytes(&json)
    }
}

impl Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.to_hex())
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.to_hex())
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let hexadecimal = String::deserialize(deserializer)?;
        let hash = blake3::Hash::from_hex(hexadecimal).map_err(serde::de::Error::custom)?;
        Ok(Self(hash))
    }
}
