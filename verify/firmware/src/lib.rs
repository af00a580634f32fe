//! What every image needs of the board: a heap, a way to stop, and the memory that it used.

#![no_std]

use core::alloc::{GlobalAlloc, Layout};
use core::mem::MaybeUninit;
use core::panic::PanicInfo;
use core::sync::atomic::{AtomicUsize, Ordering};

use cortex_m_rt::{ExceptionFrame, STACK_PAINT_VALUE, exception};
use cortex_m_semihosting::{debug, hprintln};
use embedded_alloc::LlffHeap;

#[global_allocator]
static HEAP: MeasuredHeap = MeasuredHeap { heap: LlffHeap::empty(), peak: AtomicUsize::new(0) };

struct MeasuredHeap {
    heap: LlffHeap,
    peak: AtomicUsize,
}

// SAFETY: both methods pass their arguments on to an allocator with the same contract.
unsafe impl GlobalAlloc for MeasuredHeap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        let block = unsafe { self.heap.alloc(layout) };
        // A Cortex-M0 has no `fetch_max`, and nothing here allocates in an interrupt.
        self.peak.store(self.peak.load(Ordering::Relaxed).max(self.heap.used()), Ordering::Relaxed);
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { self.heap.dealloc(block, layout) }
    }
}

// The linker script defines these; only their addresses mean anything.
unsafe extern "C" {
    static _stack_end: u32;
    static _stack_start: u32;
    static __sidata: u32;
    static __sdata: u32;
    static __edata: u32;
}

/// Gives the allocator its memory, such as `cortex_m::singleton!` provides. Call it once, first.
pub fn use_heap(memory: &'static mut [MaybeUninit<u8>]) {
    // SAFETY: the memory is ours alone and for good, and the heap panics if it is set up twice.
    unsafe { HEAP.heap.init(memory.as_mut_ptr() as usize, memory.len()) }
}

/// Prints the memory used, and ends the emulator with a status that says whether all `went_well`.
pub fn finish(went_well: bool) -> ! {
    let flash = (&raw const __sidata).addr() + (&raw const __edata).addr() - (&raw const __sdata).addr();
    hprintln!("flash {} B, peak heap {} B, peak stack {} B", flash, HEAP.peak.load(Ordering::Relaxed), peak_stack());
    exit(went_well)
}

/// The start-up code paints the stack, so the lowest word without paint is as deep as it has been.
fn peak_stack() -> usize {
    let (mut word, top) = (&raw const _stack_end, &raw const _stack_start);
    // SAFETY: the words from the end of the stack to its start are readable RAM.
    while word < top && unsafe { word.read_volatile() } == STACK_PAINT_VALUE {
        word = word.wrapping_add(1);
    }
    top.addr() - word.addr()
}

fn exit(went_well: bool) -> ! {
    loop {
        debug::exit(if went_well { debug::EXIT_SUCCESS } else { debug::EXIT_FAILURE });
    }
}

#[panic_handler]
fn on_panic(info: &PanicInfo<'_>) -> ! {
    hprintln!("{}", info);
    exit(false)
}

#[exception]
unsafe fn HardFault(frame: &ExceptionFrame) -> ! {
    hprintln!("hard fault at {}", frame.pc());
    exit(false)
}
