//! Raw memory for [`Block`](super::Block). On Linux, large layouts are mapped on huge pages, which
//! spare random lookups most of their address translations, and grow without being copied.

use std::alloc::{self, Layout};
use std::ptr::NonNull;

/// Memory for `layout`, filled with zeros if `zeroed`. Empty layouts are refused.
#[inline]
pub(super) fn allocate(layout: Layout, zeroed: bool) -> Option<NonNull<u8>> {
    #[cfg(target_os = "linux")]
    if huge::serves(layout) {
        return huge::map(layout.size());
    }
    if layout.size() == 0 {
        return None;
    }
    // SAFETY: the layout is not empty.
    NonNull::new(unsafe { if zeroed { alloc::alloc_zeroed(layout) } else { alloc::alloc(layout) } })
}

/// Moves an allocation to a larger one. On failure the old one stays valid.
///
/// # Safety
///
/// `start` came from this module with layout `old`; `new` is larger and has the same alignment.
pub(super) unsafe fn grow(start: NonNull<u8>, old: Layout, new: Layout) -> Option<NonNull<u8>> {
    #[cfg(target_os = "linux")]
    if huge::serves(old) {
        // SAFETY: a layout that `huge` serves was mapped by it.
        return unsafe { huge::remap(start, old.size(), new.size()) };
    } else if huge::serves(new) {
        let moved = huge::map(new.size())?;
        // SAFETY: the two allocations are distinct and each holds at least `old.size()` bytes.
        unsafe {
            start.copy_to_nonoverlapping(moved, old.size());
            release(start, old);
        }
        return Some(moved);
    }
    // SAFETY: the global allocator made `start` with `old`, and `new` is a valid layout.
    NonNull::new(unsafe { alloc::realloc(start.as_ptr(), old, new.size()) })
}

/// Frees an allocation.
///
/// # Safety
///
/// `start` came from this module with `layout`, and is not used again.
pub(super) unsafe fn release(start: NonNull<u8>, layout: Layout) {
    #[cfg(target_os = "linux")]
    if huge::serves(layout) {
        // SAFETY: a layout that `huge` serves was mapped by it.
        return unsafe { huge::unmap(start, layout.size()) };
    }
    // SAFETY: the global allocator made `start` with `layout`.
    unsafe { alloc::dealloc(start.as_ptr(), layout) }
}

#[cfg(target_os = "linux")]
mod huge {
    use std::alloc::Layout;
    use std::ptr::{self, NonNull};

    const PAGE: usize = 2 << 20;
    /// What every mapping is aligned to, whatever the kernel.
    const SMALL_PAGE: usize = 4 << 10;

    pub(super) fn serves(layout: Layout) -> bool {
        layout.size() >= PAGE && layout.align() <= SMALL_PAGE
    }

    /// The kernel aligns a mapping to huge pages when its length is a whole number of them.
    fn length(bytes: usize) -> usize {
        bytes.next_multiple_of(PAGE)
    }

    fn mapped(start: *mut libc::c_void) -> Option<NonNull<u8>> {
        NonNull::new(start.cast()).filter(|_| start != libc::MAP_FAILED)
    }

    /// Zeroed memory.
    pub(super) fn map(bytes: usize) -> Option<NonNull<u8>> {
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: a new anonymous mapping aliases nothing, and the advice changes no contents.
        unsafe {
            let start = mapped(libc::mmap(ptr::null_mut(), length(bytes), access, flags, -1, 0))?;
            libc::madvise(start.as_ptr().cast(), length(bytes), libc::MADV_HUGEPAGE);
            Some(start)
        }
    }

    /// # Safety
    ///
    /// `start` is a mapping of `old` bytes made here, with no reference into it.
    pub(super) unsafe fn remap(start: NonNull<u8>, old: usize, new: usize) -> Option<NonNull<u8>> {
        let start = start.as_ptr().cast();
        // SAFETY: the caller owns the whole mapping.
        mapped(unsafe { libc::mremap(start, length(old), length(new), libc::MREMAP_MAYMOVE) })
    }

    /// # Safety
    ///
    /// `start` is a mapping of `bytes` bytes made here, and is not used again.
    pub(super) unsafe fn unmap(start: NonNull<u8>, bytes: usize) {
        // SAFETY: the caller owns the whole mapping.
        unsafe { libc::munmap(start.as_ptr().cast(), length(bytes)) };
    }
}
