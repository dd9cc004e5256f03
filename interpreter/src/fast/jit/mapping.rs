//! Executable memory, the call into it, and the calls back out.
#![allow(unsafe_code)]

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::slice;

use memmap2::{Mmap, MmapMut};
use smallvec::SmallVec;

use super::program::{Port, Program};
use super::steps::Step;
use crate::runtime::process::Process;
use crate::{Result, Tensor};

/// It takes the host, the addresses of the ports, and that of the scratch memory.
type Entry = unsafe extern "C" fn(*mut Host, *const *mut u8, *mut u8);

/// The function that an emitter has written, in memory that can be run and not written.
pub(super) struct Code(Mmap);

impl Code {
    /// `None` where the system allows no such memory.
    pub(super) fn new(bytes: &[u8]) -> Option<Code> {
        let mut memory = MmapMut::map_anon(bytes.len()).ok()?;
        memory.copy_from_slice(bytes);
        // SAFETY: the range is that of the mapping.
        unsafe { icache_coherence::clear_cache(memory.as_ptr().cast(), memory.len()) }.ok()?;
        let memory = memory.make_exec().ok()?;
        icache_coherence::pipeline_flush_mt().ok()?;
        Some(Code(memory))
    }
}

struct Host<'a, 'p> {
    process: &'a mut Process<'p>,
    steps: &'a [Step],
    /// Nothing may unwind through the code, so a fault or a panic waits here until the code has returned.
    outcome: std::thread::Result<Result<()>>,
}

/// Runs the program on one tensor for each of its ports.
pub(super) fn enter(
    program: &Program,
    process: &mut Process,
    tensors: &mut [Tensor],
    scratch: &mut [u8],
) -> Result<()> {
    assert!(tensors.len() == program.ports.len() && scratch.len() >= program.scratch_bytes);
    let address = |(tensor, port): (&mut Tensor, &Port)| {
        assert_eq!(tensor.bytes().len(), port.layout.byte_count(), "a tensor fills its port");
        match port.is_written {
            true => tensor.bytes_mut().as_mut_ptr(),
            false => tensor.bytes().as_ptr().cast_mut(),
        }
    };
    let addresses: SmallVec<[*mut u8; 16]> =
        tensors.iter_mut().zip(&program.ports).map(address).collect();
    let mut host = Host { process, steps: &program.steps, outcome: Ok(Ok(())) };
    // SAFETY: the code was compiled with this signature and the platform's calling convention. It writes only to the
    // scratch memory and to ports that say so, whose sizes have been checked, and it clamps or tests every index.
    unsafe {
        let entry = std::mem::transmute::<*const u8, Entry>(program.code.0.as_ptr());
        entry(&raw mut host, addresses.as_ptr(), scratch.as_mut_ptr());
    }
    host.outcome.unwrap_or_else(|panic| resume_unwind(panic))
}

/// The address of the function through which the code takes a step.
pub(super) fn step_function() -> usize {
    take_step as *const () as usize
}

/// Returns whether all is well. After a failure no step is taken, and the code returns when it next polls.
///
/// # Safety
/// `host` is what `enter` passed. `addresses` has one address for each window that the step reads and then for each
/// that it writes, where so many bytes lie as the window's variable has. What it writes overlaps nothing else.
unsafe extern "C" fn take_step(host: *mut Host, step: usize, addresses: *const *mut u8) -> bool {
    // SAFETY: `enter` does not touch the host while the code runs.
    let host = unsafe { &mut *host };
    if !matches!(host.outcome, Ok(Ok(()))) {
        return false;
    }
    let step = &host.steps[step];
    // SAFETY: the caller vouches for the addresses, and each one that is written is taken once.
    let read = |index: usize| unsafe {
        let length = step.reads[index].var_bytes;
        slice::from_raw_parts(*addresses.add(index), length)
    };
    // SAFETY: as above.
    let writes = step.writes.iter().zip(step.reads.len()..).map(|(window, index)| unsafe {
        slice::from_raw_parts_mut(*addresses.add(index), window.var_bytes)
    });
    match catch_unwind(AssertUnwindSafe(|| step.take(host.process, read, writes))) {
        Ok(Ok(())) => true,
        failure => {
            host.outcome = failure;
            false
        }
    }
}
