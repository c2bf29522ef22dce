//! A cycle-exact ZX81 and Timex Sinclair 1000, free of I/O.
