//! Going back in time. Between two checkpoints nothing reaches the machine from outside, so any
//! moment can be had again by running on from the checkpoint before it.

use std::collections::VecDeque;

use anyhow::{Context, Result};

use super::motion::{Interrupts, LONGEST_INTERRUPTION};
use crate::script::bench::{Bench, Fingers, Grain, Tick};

const FRAMES_BETWEEN_CHECKPOINTS: u64 = 250;
/// The oldest are forgotten beyond these.
const MOST_CHECKPOINTS: usize = 2000;
const MOST_LINES: usize = 2_000_000;
const TOO_FAR: &str = "the history does not go back that far";

struct Checkpoint {
    time: u64,
    frame: u64,
    machine: Vec<u8>,
    fingers: Fingers,
}

#[derive(Default)]
pub struct History {
    checkpoints: VecDeque<Checkpoint>,
    /// When each BASIC line started, and its number.
    lines: VecDeque<(u64, u16)>,
}

impl History {
    /// To be called whenever the machine may have been touched from outside.
    pub fn mark(&mut self, bench: &Bench) {
        let machine = bench.machine();
        self.checkpoints
            .truncate((self.checkpoints).partition_point(|old| old.time < machine.now()));
        self.checkpoints.push_back(Checkpoint {
            time: machine.now(),
            frame: machine.frames(),
            machine: machine.checkpoint(),
            fingers: bench.fingers.clone(),
        });
        if self.checkpoints.len() > MOST_CHECKPOINTS {
            self.checkpoints.pop_front();
        }
    }

    pub fn follow(&mut self, bench: &Bench, tick: &Tick) {
        let machine = bench.machine();
        self.lines.extend(tick.line.map(|n| (machine.now(), n)));
        if self.lines.len() > MOST_LINES {
            self.lines.pop_front();
        }
        let is_due =
            |last: &Checkpoint| machine.frames() >= last.frame + FRAMES_BETWEEN_CHECKPOINTS;
        if tick.had_events || tick.ended_frame && self.checkpoints.back().is_none_or(is_due) {
            self.mark(bench);
        }
    }

    /// Goes to the `count`th start before now of `line`, or of any line.
    pub fn back_lines(&mut self, bench: &mut Bench, line: Option<u16>, count: u32) -> Result<()> {
        let now = bench.machine().now();
        let mut starts = (self.lines.iter().rev())
            .filter(|&&(time, number)| time < now && line.is_none_or(|line| line == number));
        let &(time, _) = starts.nth(count as usize - 1).context(TOO_FAR)?;
        self.go_to(bench, time)
    }

    /// Goes to before the last instruction, not counting those of interrupts that have returned.
    pub fn back_instruction(&mut self, bench: &mut Bench) -> Result<()> {
        let now = bench.machine().now();
        self.mark(bench);
        let earliest = self.checkpoints[0].time;
        self.replay_to(
            bench,
            now.saturating_sub(LONGEST_INTERRUPTION).max(earliest),
        )?;
        // Each moment at which an instruction began, and within how many interrupts.
        let mut moments: Vec<(u64, usize)> = Vec::new();
        let mut interrupts = Interrupts::default();
        while bench.machine().now() < now {
            let time = bench.machine().now();
            if self.checkpoint_for(time)?.time == time {
                self.replay_to(bench, time)?;
            }
            if bench.machine().cpu().is_running() {
                moments.push((time, interrupts.depth()));
            }
            let tick = bench.advance(now, Grain::Instruction);
            interrupts.follow(bench.machine(), &tick);
            while moments
                .pop_if(|(_, depth)| *depth > interrupts.depth())
                .is_some()
            {}
        }
        let found = moments.last().map(|&(time, _)| time);
        self.go_to(bench, found.unwrap_or(now))?;
        found.map(drop).context(TOO_FAR)
    }

    /// Goes back, and forgets what came after.
    fn go_to(&mut self, bench: &mut Bench, time: u64) -> Result<()> {
        self.replay_to(bench, time)?;
        self.lines
            .truncate(self.lines.partition_point(|&(start, _)| start <= time));
        self.mark(bench);
        Ok(())
    }

    fn checkpoint_for(&self, time: u64) -> Result<&Checkpoint> {
        let after = self.checkpoints.partition_point(|old| old.time <= time);
        Ok(&self.checkpoints[after.checked_sub(1).context(TOO_FAR)?])
    }

    fn replay_to(&self, bench: &mut Bench, time: u64) -> Result<()> {
        let checkpoint = self.checkpoint_for(time)?;
        bench.session.machine.restore(&checkpoint.machine)?;
        bench.fingers.clone_from(&checkpoint.fingers);
        while bench.machine().now() < time {
            bench.advance(time, Grain::Frame);
        }
        Ok(())
    }
}
