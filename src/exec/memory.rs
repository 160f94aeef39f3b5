//! Counts the heap, for `report.peakBytes` and to refuse a job that cannot fit before it starts.

use crate::support::error::{Code, Error, Result};
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static LIVE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);
static LIMIT: AtomicUsize = AtomicUsize::new(u32::MAX as usize);
static REFUSED: AtomicUsize = AtomicUsize::new(0);

/// The system allocator, with a count of the bytes in use. Inlining its methods would only add to the download.
pub struct CountingAllocator;

fn count(block: *mut u8, freed: usize, asked: usize) -> *mut u8 {
    if block.is_null() {
        REFUSED.store(asked, Relaxed);
    } else {
        let change = asked.wrapping_sub(freed);
        PEAK.fetch_max(LIVE.fetch_add(change, Relaxed).wrapping_add(change), Relaxed);
    }
    block
}

// SAFETY: every method passes its arguments to `System` unchanged and returns what it returns.
unsafe impl GlobalAlloc for CountingAllocator {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(unsafe { System.alloc(layout) }, 0, layout.size())
    }

    #[inline(never)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(unsafe { System.alloc_zeroed(layout) }, 0, layout.size())
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(unsafe { System.realloc(block, layout, size) }, layout.size(), size)
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        LIVE.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(block, layout) }
    }
}

/// Starts a job's count, in a memory that can grow to `limit` bytes.
pub fn begin(limit: usize) {
    LIMIT.store(limit, Relaxed);
    PEAK.store(LIVE.load(Relaxed), Relaxed);
}

pub fn peak() -> usize {
    PEAK.load(Relaxed)
}

/// The size of the allocation that failed, or 0. Nothing else tells running out of memory from another trap.
pub fn refused() -> usize {
    REFUSED.load(Relaxed)
}

/// Refuses a step that needs `bytes` more than are in use. `advice` says what the user can change.
pub fn check_room(bytes: f64, step: &str, advice: &str) -> Result<()> {
    let (needed, limit) = (LIVE.load(Relaxed) as f64 + bytes, LIMIT.load(Relaxed) as f64);
    if needed <= limit {
        return Ok(());
    }
    let megabytes = |bytes: f64| (bytes / 1e6) as u64;
    let (needed, limit) = (megabytes(needed), megabytes(limit));
    let message = format!("{step} needs about {needed} MB, and this runtime gives {limit} MB. {advice}");
    Err(Error::new(Code::OutOfMemory, message))
}
