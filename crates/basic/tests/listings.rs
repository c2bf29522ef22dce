//! Listings as people write them, and what is wrong with those that cannot be read.

use zx81_basic::image::Image;
use zx81_basic::listing::{list, tokenise};

fn relisted(text: &str) -> String {
    list(&tokenise(text).unwrap_or_else(|error| panic!("{text}: {error}")))
}

fn fault(text: &str) -> String {
    tokenise(text).expect_err(text).to_string()
}

#[test]
fn a_line_has_the_bytes_that_the_editor_stores() {
    let image = tokenise("10 PRINT \"A\";.5").unwrap();
    let line = [
        0, 10, 14, 0, 245, 11, 38, 11, 25, 27, 33, 126, 127, 127, 255, 255, 255, 118,
    ];
    assert_eq!(Image::new(&image).program(), line);
}

#[test]
fn spacing_case_and_other_spellings_do_not_matter() {
    for (typed, listed) in [
        ("go to 10", "GOTO 10"),
        ("Go  Sub\t10", "GOSUB 10"),
        ("randomize", "RAND"),
        ("fori=1to10step2", "FOR I=1 TO 10 STEP 2"),
        (
            "if int(rnd*6)< =5thengosub100",
            "IF INT (RND*6)<=5 THEN GOSUB 100",
        ),
        ("IF A THENGOTO 1", "IF A THEN GOTO 1"),
        (
            "PRINT AT5,3 ; CHR$65 ;LENA$;PEEK16396",
            "PRINT AT 5,3;CHR$ 65;LEN A$;PEEK 16396",
        ),
        (
            "PRINT 2^3;A$(TO 3);A$(B TO)",
            "PRINT 2**3;A$( TO 3);A$(B TO )",
        ),
        ("PRINT “▘█£”;\"A\"\"B\"", "PRINT \"\\' % #\";\"A\\\"B\""),
        ("PRINT \"1\u{332}\\{TO}\\{65}\"", "PRINT \"%1\\DF\\41\""),
        ("REM %", "REM \\80"),
    ] {
        assert_eq!(relisted(&format!("1 {typed}")), format!("1 {listed}\n"));
    }
}

#[test]
fn names_strings_and_remarks_stay_letters() {
    for (line, keywords) in [
        ("LET TOTAL=INTEREST+ORDER+PILE+LEN1+NOTE", 1),
        ("IF SCORE>BAND THEN PRINT \"GOTO THEN **\"", 3),
        ("REM  PRINT \"INT", 1),
        ("FOR I=STEPS TO TOP", 2),
    ] {
        let image = tokenise(&format!("1 {line}")).unwrap();
        let text = Image::new(&image).lines().next().unwrap().text;
        assert_eq!(
            text.iter().filter(|&&code| code > 63).count(),
            keywords,
            "{line}"
        );
        assert_eq!(list(&image), format!("1 {line}\n"));
    }
}

#[test]
fn a_name_that_the_program_assigns_is_not_a_function() {
    let text = "1 PRINT LN2;LEN;LEN A$;PI;LEN AND 1\n2 LET LN2=1\n3 INPUT LEN\n4 LET PI=3\n";
    let image = tokenise(text).unwrap();
    let first = Image::new(&image).lines().next().unwrap().text;
    assert_eq!(
        first[..17],
        [
            245, 49, 51, 30, 25, 49, 42, 51, 25, 198, 38, 13, 25, 53, 46, 25, 49
        ]
    );
    assert_eq!(list(&image), text);
}

#[test]
fn a_file_may_be_untidy() {
    let untidy = "\u{FEFF}# Don't mind me!\r\n\r\n  20 goto 10  \r\n\t010\tprint \"a\\\r\nb\"\r20 GOTO 10\n\u{1A}";
    assert_eq!(relisted(untidy), "10 PRINT \"AB\"\n20 GOTO 10\n");
}

#[test]
fn a_listing_without_numbers_is_numbered_and_may_use_labels() {
    let text = "CLS\n@again:\nPRINT 1\nGOSUB @Sub\nGOTO @again\n@sub: RETURN";
    assert_eq!(
        relisted(text),
        "10 CLS\n20 PRINT 1\n30 GOSUB 50\n40 GOTO 20\n50 RETURN\n"
    );
}

#[test]
fn a_program_can_start_itself() {
    let image = tokenise("#!basic-start=15\n10 STOP\n20 CLS").unwrap();
    assert_eq!(Image::new(&image).start_line(), Some(20));
    assert!(!Image::new(&tokenise("10 STOP").unwrap()).starts_itself());
}

#[test]
fn a_small_program_has_a_collapsed_screen_unless_told() {
    let screen = |text: &str| Image::new(&tokenise(text).unwrap()).display_file().len();
    assert_eq!(screen("1 CLS"), 25);
    assert_eq!(screen("#!display=full\n1 CLS"), 793);
    assert_eq!(screen(&format!("1 REM {}", "X".repeat(3000))), 793);
    assert_eq!(screen(&format!("1 REM {}", "X".repeat(15_800))), 25);
}

#[test]
fn faults_give_line_column_and_cause() {
    for (text, expected) in [
        (
            "1 CLS\n\n2 PRINT \"HI!\"",
            "3:12: the ZX81 has no character '!'",
        ),
        ("1 PRNT 1", "1:3: expected a command"),
        ("1 A=1", "1:3: expected a command, such as LET"),
        ("1 PRINT \"HI", "1:9: expected a closing quote"),
        ("1 PRINT (1", "1:11: expected )"),
        ("1 IF A=1 GOTO 2", "1:10: expected THEN"),
        ("1 IF A THEN 20", "1:13: expected a command"),
        ("1 LET A$=\\\n  5", "2:3: expected a string, not a number"),
        (
            "1 LET NAME$=\"\"",
            "1:7: expected a function, or a one-letter name",
        ),
        ("1 CLS: STOP", "1:6: expected a new line"),
        ("1 PRINT 1E39", "1:9: this number is beyond"),
        ("1 PRINT \"\\xy\"", "1:10: \\xy is not a graphic"),
        ("MY GAME\n1 CLS", "1:1: this line has no number"),
        ("10000 CLS", "1:1: line numbers end at 9999"),
        (
            "1 CLS\n1 STOP",
            "2:1: line 1 is given twice: it is also on line 1",
        ),
        ("1", "1:2: expected a statement"),
        ("@a: GOTO @b", "1:10: there is no label @b"),
        ("#!basic-start=9\n1 CLS", "1:1: there is no line 9"),
    ] {
        let found = fault(text);
        assert!(found.starts_with(expected), "{text:?} gave {found:?}");
    }
}

#[test]
fn limits_are_refused() {
    assert!(fault(&"#\n".repeat(2_000_000)).contains("2 MB"));
    assert!(fault(&format!("1 PRINT {}", "(".repeat(20_000))).contains("nested"));
    assert!(fault(&format!("1 REM {}", "X".repeat(50_000))).contains("48K"));
}
