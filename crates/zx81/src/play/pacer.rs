//! Keeps emulated time in step with the clock on the wall.

use std::time::{Duration, Instant};

/// Falling further behind than this, as a suspended host does, is not made up for.
const MOST_LAG: Duration = Duration::from_millis(250);

/// Deadlines are added up rather than measured from the present, so late wake-ups cause no drift.
pub struct Pacer {
    deadline: Instant,
}

impl Pacer {
    pub fn starting(now: Instant) -> Self {
        Self { deadline: now }
    }

    /// Allows for a frame of this length, and gives the time at which the next is due.
    pub fn advance(&mut self, frame: Duration, now: Instant) -> Instant {
        self.deadline += frame;
        if now > self.deadline + MOST_LAG {
            self.deadline = now;
        }
        self.deadline
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAME: Duration = Duration::from_micros(19_745);

    #[test]
    fn waking_late_causes_no_drift() {
        let start = Instant::now();
        let mut pacer = Pacer::starting(start);
        let mut due = start;
        for _ in 0..1000 {
            due = pacer.advance(FRAME, due + Duration::from_millis(3));
        }
        assert_eq!(due, start + 1000 * FRAME);
    }

    #[test]
    fn a_long_stall_is_not_raced_through() {
        let start = Instant::now();
        let mut pacer = Pacer::starting(start);
        let woken = start + Duration::from_secs(60);
        pacer.advance(FRAME, woken);
        assert_eq!(pacer.advance(FRAME, woken), woken + FRAME);
    }
}
