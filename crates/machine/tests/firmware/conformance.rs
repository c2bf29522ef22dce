//! The BASIC conformance programs, each with its final screen.

use std::fs;

use zx81_machine::{Config, Model};

use crate::common::test_files;
use crate::{open, settle};

#[test]
#[ignore = "needs ZX81_TEST_DATA"]
fn every_program_ends_on_its_recorded_screen() {
    let programs = test_files("basic", "p");
    assert_eq!(programs.len(), 112);
    for path in programs {
        let expected = fs::read_to_string(path.with_extension("txt")).unwrap();
        for model in [Model::Zx81, Model::Ts1000] {
            let config = Config {
                model,
                ..Config::default()
            };
            let screen = settle(&mut open(config, &fs::read(&path).unwrap()));
            assert_eq!(screen, expected, "{} on {model:?}", path.display());
        }
    }
}
