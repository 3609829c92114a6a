//! Puts files in the object store when a worker asks for them, and removes them once no job needs them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use judge_model::digest::Digest;
use judge_model::error::{FileContext, Result};
use tokio::sync::Mutex;

use crate::bucket::{Bucket, ObjectName};

#[derive(Clone)]
pub enum FileSource {
    Held(Arc<[u8]>),
    /// It may be large. If it has been edited, the worker finds that its hash is wrong.
    OnDisk(PathBuf),
}

pub type FileSources = HashMap<Digest, FileSource>;

/// An object stays while a job has one of these.
pub struct Lease {
    hash: Digest,
    /// Jobs take turns to upload or remove the object.
    turn: Rc<Mutex<()>>,
}

#[derive(Default)]
pub struct Supply(RefCell<HashMap<Digest, Rc<Mutex<()>>>>);

impl Supply {
    pub fn lease(&self, hash: Digest) -> Lease {
        let turn = self.0.borrow_mut().entry(hash).or_default().clone();
        Lease { hash, turn }
    }

    /// The bucket is asked each time, since NATS may have lost what it had.
    pub async fn upload(
        &self,
        bucket: Bucket<'_>,
        object: ObjectName<'_>,
        source: &FileSource,
    ) -> Result<()> {
        let lease = self.lease(object.hash);
        let _turn = lease.turn.lock().await;
        if bucket.has(object).await? {
            return Ok(());
        }
        match source {
            FileSource::Held(bytes) => bucket.put(object, &bytes[..]).await,
            FileSource::OnDisk(path) => {
                bucket
                    .put(object, tokio::fs::File::open(path).await.reading(path)?)
                    .await
            }
        }
    }

    pub async fn release(&self, bucket: Bucket<'_>, dispatcher: &str, lease: Lease) {
        if !lease.is_the_last() {
            return;
        }
        let hash = lease.hash;
        let _turn = lease.turn.lock().await;
        // What cannot be removed now expires.
        let _ = bucket.remove(ObjectName { dispatcher, hash }).await;
        if lease.is_the_last() {
            self.0.borrow_mut().remove(&hash);
        }
    }
}

impl Lease {
    fn is_the_last(&self) -> bool {
        // The other is in the supply's map.
        Rc::strong_count(&self.turn) == 2
    }
}
