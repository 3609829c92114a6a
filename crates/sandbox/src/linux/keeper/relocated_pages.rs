//! Keeps the judge's own size out of programs' memory figures.
//!
//! A fork gives the child every private page that has been written to, and the kernel counts those in the peak of the
//! program that the child becomes. Most of them are the tables that the loader filled in, which grow with the binary. A
//! fork passes over shared pages, so those tables are moved to some.

use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::ptr;

/// Call it before any thread is started. If it fails, small programs only seem a little larger.
pub fn keep_out_of_forks() {
    let mut tables: Range<usize> = 0..0;
    // SAFETY: `find_tables` takes its last argument for this range, which outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(find_tables), (&raw mut tables).cast()) };
    // SAFETY: it only reads a constant.
    let page_size = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    // The loader makes just these pages read-only. The last part of a page may hold variables too.
    let start = tables.start.next_multiple_of(page_size);
    let end = tables.end - tables.end % page_size;
    if start < end {
        // SAFETY: they are mapped, and nothing writes to them once the loader has.
        unsafe { replace_with_shared_copy(start as *mut c_void, end - start) };
    }
}

/// The first object is the judge itself, so this stops there.
unsafe extern "C" fn find_tables(
    object: *mut libc::dl_phdr_info,
    _size: usize,
    tables: *mut c_void,
) -> c_int {
    // SAFETY: the C library passes a valid object, and our caller a valid range.
    let (object, tables) = unsafe { (&*object, &mut *tables.cast::<Range<usize>>()) };
    // SAFETY: the object has this many headers there.
    let headers = unsafe { std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) };
    if let Some(header) = headers
        .iter()
        .find(|header| header.p_type == libc::PT_GNU_RELRO)
    {
        let start = (object.dlpi_addr + header.p_vaddr) as usize;
        *tables = start..start + header.p_memsz as usize;
    }
    1
}

/// # Safety
///
/// The range must be whole pages that can be read, and that are never written to.
unsafe fn replace_with_shared_copy(pages: *mut c_void, length: usize) {
    let (access, kind) = (
        libc::PROT_READ | libc::PROT_WRITE,
        libc::MAP_SHARED | libc::MAP_ANONYMOUS | libc::MAP_POPULATE,
    );
    // SAFETY: the copy is new memory of the same length. It takes the pages' place in one step, with the same bytes.
    unsafe {
        let copy = libc::mmap(ptr::null_mut(), length, access, kind, -1, 0);
        if copy == libc::MAP_FAILED {
            return;
        }
        ptr::copy_nonoverlapping(pages.cast::<u8>(), copy.cast(), length);
        let onto_pages = libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED;
        if libc::mprotect(copy, length, libc::PROT_READ) != 0
            || libc::mremap(copy, length, length, onto_pages, pages) == libc::MAP_FAILED
        {
            libc::munmap(copy, length);
        }
    }
}
