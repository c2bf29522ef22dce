//! Variables as text.

use zx81_basic::listing::{list_variables, tokenise};
use zx81_basic::number::Number;
use zx81_basic::variables::{self, Value, Variable, Variables};

fn area() -> Vec<u8> {
    let number = Number::from;
    let table: Vec<u8> = (1..=4).flat_map(|whole| number(whole).0).collect();
    let mut area = Vec::new();
    for (name, value) in [
        (
            "A",
            Value::NumberArray {
                dimensions: vec![2, 2],
                elements: &table,
            },
        ),
        ("A", Value::Number(number(7))),
        ("A", Value::String(&[45, 46 + 128, 11])),
        ("TOP10", Value::Number(number(10))),
        (
            "I",
            Value::Loop {
                value: number(2),
                limit: number(9),
                step: number(1),
                line: 31,
            },
        ),
        (
            "B",
            Value::StringArray {
                dimensions: vec![2, 3],
                elements: &[40, 38, 57, 52, 61, 0],
            },
        ),
    ] {
        let variable = Variable {
            name: name.into(),
            value,
        };
        let start = area.len();
        variable.write(&mut area);
        assert_eq!(Variables::new(&area[start..]).next(), Some(variable));
    }
    area.push(variables::END);
    area
}

#[test]
fn every_kind_is_listed() {
    let expected = r#"DIM A(2,2)
A(1,1)=1
A(1,2)=2
A(2,1)=3
A(2,2)=4
A=7
A$="H%I\0B"
TOP10=10
I=2 (FOR at line 30, TO 9 STEP 1)
DIM B$(2,3)
B$(1)="CAT"
B$(2)="OX "
"#;
    assert_eq!(variables::list(&area()), expected);
}

#[test]
fn damage_is_noted() {
    let image = tokenise("#!variables=66 8100000000 46 FFFF 80").unwrap();
    assert_eq!(
        list_variables(&image),
        "A=1\n# 4 more bytes are not variables\n"
    );
}

#[test]
fn a_variable_is_found_by_name() {
    for (name, expected) in [
        ("a", "7"),
        ("A(2, 1)", "3"),
        ("A()", "[[1, 2], [3, 4]]"),
        ("A$(1)", "\"H\""),
        ("top 10", "10"),
        ("I", "2"),
        ("B$(1)", "\"CAT\""),
        ("B$(2,2)", "\"X\""),
        ("Z", "there is no variable Z"),
        ("I(1)", "there is no variable I(1)"),
        ("A(3,1)", "A(3,1) is outside A(2,2)"),
        ("B$(0)", "B$(0) is outside B$(2,3)"),
        (
            "1+1",
            "\"1+1\" is not a variable's name, such as K, A$ or B(2,3)",
        ),
    ] {
        let found = variables::find(&area(), name).unwrap_or_else(|error| error.to_string());
        assert_eq!(found, expected);
    }
}
