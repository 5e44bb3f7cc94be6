//! `ccforge simulate`, `test` and `learn`, as their users run them.

#[cfg(unix)]
mod live;
mod regression;
#[cfg(unix)]
mod sandbox;

use std::fs;

use ccforge_acceptance::{Ccforge, Provider, Recipe, repository};

/// In a project like a user's, whose overrides are the built-in ones.
fn starters() -> &'static Provider {
    Recipe::new("starter-project").schemas(repository().join("schemas/types")).build()
}

fn ccforge(provider: &'static Provider) -> Ccforge {
    Ccforge::new(env!("CARGO_BIN_EXE_command"), provider)
}

/// The cells of a type's row in the table.
fn row<'a>(table: &'a str, name: &str) -> Vec<&'a str> {
    let line = table.lines().find(|line| line.starts_with(name));
    line.unwrap_or_else(|| panic!("no {name} in:\n{table}")).split_whitespace().skip(2).collect()
}

#[test]
fn every_starter_example_goes_through_its_life() {
    let ccforge = ccforge(starters());
    let run = ccforge.test(&[]).assert_success();
    assert!(run.stdout.contains("example-informed: 10 of 10 pass"), "{}", run.stdout);
    assert_eq!(row(&run.stdout, "AWS::EC2::VPC"), ["ok"; 10]);
    let junit = fs::read_to_string(ccforge.project().join("target/test/junit.xml")).unwrap();
    assert!(junit.contains(r#"tests="10" failures="0""#), "{junit}");
}

#[test]
fn stale_code_and_unknown_types_are_refused() {
    let ccforge = ccforge(starters());
    let run = ccforge.test(&["AWS::EC2::Nothing"]);
    assert!(run.code == Some(2) && run.stderr.contains("has no type AWS::EC2::Nothing"), "{run}");

    let fact = "[[behaviour]]\ntype = 'AWS::EC2::VPC'\npointer = '/properties/CidrBlock'\n\
                spelling = ['any-case']\nreason = 'a test'";
    ccforge.workspace.write_file("project/schemas/overrides/own.toml", fact);
    let run = ccforge.test(&[]);
    assert!(
        run.code == Some(2) && run.stderr.contains("generated/src/resources/ec2_vpc.rs"),
        "{run}"
    );
}
