//! A cycle-exact Z80 that makes one bus call per machine cycle.
