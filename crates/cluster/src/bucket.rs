//! One of NATS's object stores.

use std::time::Duration;

use async_nats::jetstream::object_store::{Config, ObjectStore};
use base64::prelude::{BASE64_URL_SAFE, Engine};
use judge_model::digest::Digest;
use judge_model::error::{Error, Result};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::time::timeout;

use crate::link::Link;
use crate::protocol::LEFTOVERS_EXPIRE;

const CHUNK_BYTES: usize = 128 << 10;
/// An object that is removed while it is read would never end.
const LONGEST_STALL: Duration = Duration::from_secs(20);

#[derive(Clone, Copy)]
pub struct Bucket<'a> {
    pub link: &'a Link,
    pub name: &'static str,
}

/// Each dispatcher has objects of its own, so that it can remove them without asking the others.
#[derive(Clone, Copy)]
pub struct ObjectName<'a> {
    pub dispatcher: &'a str,
    pub hash: Digest,
}

impl ObjectName<'_> {
    fn text(self) -> String {
        format!("{}/{}", self.dispatcher, self.hash)
    }
}

impl Bucket<'_> {
    /// A bucket that is there already keeps its settings.
    pub async fn create(self) -> Result<()> {
        if self.store().await.is_ok() {
            return Ok(());
        }
        let config = Config {
            bucket: self.name.to_owned(),
            max_age: LEFTOVERS_EXPIRE,
            ..Config::default()
        };
        self.link
            .jetstream
            .create_object_store(config)
            .await
            .map_err(|error| self.failed(error))?;
        Ok(())
    }

    pub async fn has(self, object: ObjectName<'_>) -> Result<bool> {
        let info = self.store().await?.info(object.text()).await;
        Ok(info.is_ok_and(|info| !info.deleted))
    }

    pub async fn put(
        self,
        object: ObjectName<'_>,
        mut content: impl AsyncRead + Unpin,
    ) -> Result<()> {
        let store = self.store().await?;
        store
            .put(object.text().as_str(), &mut content)
            .await
            .map_err(|error| self.failed(error))?;
        Ok(())
    }

    /// The caller checks the hash.
    pub async fn get(
        self,
        object: ObjectName<'_>,
        mut target: impl AsyncWrite + Unpin,
    ) -> Result<()> {
        let mut content = self
            .store()
            .await?
            .get(object.text())
            .await
            .map_err(|error| self.failed(error))?;
        let mut chunk = vec![0; CHUNK_BYTES];
        loop {
            let reading = timeout(LONGEST_STALL, content.read(&mut chunk)).await;
            let length = reading
                .map_err(|error| self.failed(error))?
                .map_err(|error| self.failed(error))?;
            if length == 0 {
                return target.flush().await.map_err(Error::judge);
            }
            target
                .write_all(&chunk[..length])
                .await
                .map_err(Error::judge)?;
        }
    }

    pub async fn remove(self, object: ObjectName<'_>) -> Result<()> {
        self.store()
            .await?
            .delete(object.text())
            .await
            .map_err(|error| self.failed(error))?;
        // That leaves a marker, which only a watcher of the bucket would want.
        let marker = format!(
            "$O.{}.M.{}",
            self.name,
            BASE64_URL_SAFE.encode(object.text())
        );
        let stream = self
            .link
            .jetstream
            .get_stream_no_info(format!("OBJ_{}", self.name))
            .await;
        stream
            .map_err(|error| self.failed(error))?
            .purge()
            .filter(marker)
            .await
            .map_err(|error| self.failed(error))?;
        Ok(())
    }

    async fn store(self) -> Result<ObjectStore> {
        self.link
            .jetstream
            .get_object_store(self.name)
            .await
            .map_err(|error| self.failed(error))
    }

    fn failed(self, error: impl std::fmt::Display) -> Error {
        Error::judge(format!(
            "the bucket {} in NATS cannot be used: {error}",
            self.name
        ))
        .help("check that NATS has JetStream and free space, and check the user's permissions")
    }
}
