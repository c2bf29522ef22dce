use zx81_basic::{charset, listing};
use zx81_tape::Program;

/// A sound program with a REM of `padding` characters.
pub fn program(name: &str, padding: usize) -> Program {
    let text = format!("10 REM {}\n20 PRINT 1.5\n", "X".repeat(padding));
    Program {
        name: charset::encode_text(name).unwrap(),
        bytes: listing::tokenise(&text).unwrap(),
    }
}
