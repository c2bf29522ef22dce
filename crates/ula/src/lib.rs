//! The ZX81's ULA and the television it drives.
