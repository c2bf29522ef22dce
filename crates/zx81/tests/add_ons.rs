//! What the add-ons leave in files and messages, through the binary.

use std::path::Path;

use assert_cmd::Command;

const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/add-ons/programs");

/// Runs `zx81` in `folder`, expects success, and returns its output and its messages.
fn zx81(folder: &Path, arguments: &[&str]) -> (String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_zx81"));
    let run = command
        .current_dir(folder)
        .args(arguments)
        .assert()
        .success();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    (
        text(&run.get_output().stdout),
        text(&run.get_output().stderr),
    )
}

fn steps(folder: &Path, steps: &str) -> String {
    zx81(folder, &["run", "-e", steps]).1
}

#[test]
fn a_sound_recording_holds_the_tone_for_as_long_as_it_ran() {
    let folder = tempfile::tempdir().unwrap();
    let writes = [(0, 200), (7, 62), (8, 15)];
    // ld a,register; out (0DFh),a; ld a,value; out (0Fh),a
    let code = writes.map(|(register, value)| format!("62 {register} 211 223 62 {value} 211 15"));
    let poke = format!("poke 30000 {} 201", code.join(" "));
    let script = "enter RAND USR 30000\nframes 25\nrecord sound tone.wav\nseconds 2";
    steps(folder.path(), &format!("{poke}\n{script}"));
    let mut wav = hound::WavReader::open(folder.path().join("tone.wav")).unwrap();
    assert!(wav.duration().abs_diff(2 * wav.spec().sample_rate) < 3);
    let samples: Vec<i16> = wav.samples().map(Result::unwrap).collect();
    let last_second = samples[samples.len() / 2..].windows(2);
    let cycles = last_second
        .filter(|pair| pair[0] < 0 && pair[1] >= 0)
        .count();
    assert!(cycles.abs_diff(1_625_000 / 16 / 200) <= 1, "{cycles}");
}

#[test]
fn a_mic_recording_loads() {
    let folder = tempfile::tempdir().unwrap();
    let script = "enter 10 PRINT \"HEARD\"\nrecord mic out.wav\nenter SAVE \"A\"\nwait ready";
    steps(folder.path(), script);
    assert!(
        zx81(folder.path(), &["run", "out.wav"])
            .0
            .starts_with("HEARD\n")
    );
}

#[test]
fn paper_goes_to_the_save_folder_even_if_the_program_is_still_running() {
    let folder = tempfile::tempdir().unwrap();
    let script = "enter 1 LPRINT 1\nenter RUN\nwait ready\nenter 2 GOTO 2\nenter RUN\nseconds 3";
    let (_, messages) = zx81(folder.path(), &["run", "--save-dir", "out", "-e", script]);
    for name in ["printout.png", "printout_2.png"] {
        assert!(messages.contains(name), "{messages}");
        assert!(folder.path().join("out").join(name).is_file());
    }
}

#[test]
fn a_program_that_needs_the_original_rom_gets_one_line() {
    let (_, messages) = zx81(
        PROGRAMS.as_ref(),
        &["run", "pseudo-code.p", "-e", "seconds 9"],
    );
    assert_eq!(messages.lines().count(), 1);
    assert!(messages.contains("needs the original ROM") && messages.contains("--rom"));
}

#[test]
fn info_says_what_it_found_and_why() {
    let (text, _) = zx81(PROGRAMS.as_ref(), &["info", "wrx-low.p"]);
    assert!(text.contains("RAM at 8-16K: it writes to 2000h"), "{text}");
    assert!(text.contains("WRX hi-res: it draws a bitmap"), "{text}");
}
