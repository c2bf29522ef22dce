//! The built-in tapes.
