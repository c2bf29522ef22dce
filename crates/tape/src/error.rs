//! Why a file is not a ZX81 tape.

use crate::MAX_HOURS;

/// What is wrong with a tape image. Each message reads on from a file name and a colon.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("not a ZX81 program: it does not start with the system variables")]
    NotAProgram,
    #[error("not a {0} file: it does not start as one does")]
    NoSignature(&'static str),
    #[error("this is a ZX80 program, which a ZX81 cannot load")]
    Zx80,
    #[error("this is a ZX Spectrum file, which a ZX81 cannot load")]
    Spectrum,
    #[error("there is no ZX81 program on this tape")]
    NoProgram,
    /// Holds what there is of the program, which can still be listed.
    #[error(
        "cut off: the program is {} bytes long, but only {} are there",
        .0.bytes.len() + .0.missing_bytes(),
        .0.bytes.len()
    )]
    ProgramCutOff(crate::Program),
    #[error("cut off, or a length is wrong: the block at byte {offset} runs past the end")]
    BlockCutOff { offset: usize },
    #[error("the block at byte {offset} {fault}")]
    BadBlock { offset: usize, fault: &'static str },
    #[error("the tape is over the limit of {MAX_HOURS} hours, or repeats its pulses beyond reason")]
    TooLong,
}
