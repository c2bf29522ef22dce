//! ZX81 BASIC's character set, listings, variables and numbers.

pub mod charset;
pub mod keyboard;
pub mod sysvars;
pub mod token;
