//! Why a file is not a ZX81 tape.

/// What is wrong with a tape image. Each message reads on from a file name and a colon.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("not a ZX81 program: it does not start with the system variables")]
    NotAProgram,
}
