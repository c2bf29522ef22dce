//! ZX81 tape images, signals and a decoder for worn cassettes.
