//! Counts what one student's work unpacks to, against the caps of `[archives]`.

use judge_model::packaging::ExceededCap;
use judge_model::settings::ArchiveLimits;
use judge_model::units::Size;

// A student's sources are held in memory together, and each is compared with the others. So they get only a
// share of each cap, though never less than any real project needs.
const SIZE_PER_SOURCE_BYTE: u64 = 32;
const LEAST_SOURCE_BYTES: u64 = 8 << 20;
const ENTRIES_PER_SOURCE_FILE: usize = 10;
const LEAST_SOURCE_FILES: usize = 1000;

pub struct CapCounter {
    limits: ArchiveLimits,
    bytes: u64,
    source_bytes: u64,
    entries: usize,
}

impl CapCounter {
    pub fn new(limits: ArchiveLimits) -> Self {
        Self {
            limits,
            bytes: 0,
            source_bytes: 0,
            entries: 0,
        }
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// One byte more than the cap still allows, so that going over is noticed.
    pub fn read_limit(&self) -> u64 {
        let left = self.limits.max_size.0.saturating_sub(self.bytes);
        left.saturating_add(1)
    }

    /// Like `read_limit`, for one source file.
    pub fn source_read_limit(&self) -> u64 {
        self.read_limit().min(self.most_source_bytes() + 1)
    }

    /// Counts an entry and its declared size, so that one which is too large is refused before it is unpacked.
    pub fn count_entry(&mut self, declared_size: u64) -> Result<(), ExceededCap> {
        self.entries += 1;
        if self.entries > self.limits.max_entries {
            return Err(ExceededCap::Entries(self.limits.max_entries));
        }
        self.count_bytes(declared_size)
    }

    /// Takes back the size that `count_entry` counted. Once an entry is read, its real size counts instead.
    pub fn take_back(&mut self, declared_size: u64) {
        self.bytes -= declared_size;
    }

    pub fn count_bytes(&mut self, bytes: u64) -> Result<(), ExceededCap> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > self.limits.max_size.0 {
            return Err(ExceededCap::UnpackedSize(self.limits.max_size));
        }
        Ok(())
    }

    /// Counts a source file of this size, which is to join `sources_kept` others.
    pub fn count_source(&mut self, bytes: u64, sources_kept: usize) -> Result<(), ExceededCap> {
        self.count_bytes(bytes)?;
        self.source_bytes += bytes;
        if self.source_bytes > self.most_source_bytes() {
            return Err(ExceededCap::SourceSize(Size(self.most_source_bytes())));
        }
        if sources_kept >= self.most_source_files() {
            return Err(ExceededCap::SourceFiles(self.most_source_files()));
        }
        Ok(())
    }

    /// Whether an archive may be opened that lies inside `depth` others.
    pub fn allows_archive_at(&self, depth: usize) -> bool {
        depth < self.limits.max_nesting
    }

    fn most_source_bytes(&self) -> u64 {
        (self.limits.max_size.0 / SIZE_PER_SOURCE_BYTE).max(LEAST_SOURCE_BYTES)
    }

    fn most_source_files(&self) -> usize {
        (self.limits.max_entries / ENTRIES_PER_SOURCE_FILE).max(LEAST_SOURCE_FILES)
    }
}
