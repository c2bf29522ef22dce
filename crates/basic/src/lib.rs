//! ZX81 BASIC's character set, listings, variables and numbers.
