//! Finer control of the running machine, for scripts and debuggers. None of it costs a normal run
//! anything, and the machine passes through the same states however it is driven.

use crate::Machine;

impl Machine {
    /// Runs until the frame ends, `limit` passes or, if `watch_lines`, BASIC starts a line, whose
    /// number it then returns.
    pub fn run_slice(&mut self, limit: u64, watch_lines: bool) -> Option<u16> {
        self.board.watch_lines(watch_lines);
        self.advance(limit);
        self.take_started_line()
    }
}
