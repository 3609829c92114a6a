//! Tells a shared folder from an earlier one at the same path.
//!
//! A mount and a Landlock rule hold on to the folder itself. A build that has left the cache and is made again has the
//! old path, but a program that kept the old mount would find it empty.

use std::os::unix::fs::MetadataExt;

use crate::SharedFolder;

#[derive(PartialEq)]
pub struct FoundShare {
    pub folder: SharedFolder,
    /// No new folder can get these numbers while a mount or a rule holds the old one.
    device_and_inode: Option<(u64, u64)>,
}

pub fn find_shares(shares: &[SharedFolder]) -> Vec<FoundShare> {
    let mut found = Vec::new();
    for share in shares {
        let metadata = share.host.metadata().ok();
        found.push(FoundShare {
            folder: share.clone(),
            device_and_inode: metadata.map(|metadata| (metadata.dev(), metadata.ino())),
        });
    }
    found
}
