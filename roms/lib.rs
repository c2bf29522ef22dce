//! The built-in firmware.
