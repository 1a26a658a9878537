//! The model-labelled catalog changes in `cases.jsonl`.

use serde_json::Value;
use tablepro_contract::rules::Verdict;

use crate::{assert_witnesses_are_real, compare};

fn cases() -> impl Iterator<Item = Value> {
    include_str!("cases.jsonl").lines().map(|line| serde_json::from_str(line).unwrap())
}

#[test]
fn every_case_gets_its_label() {
    for case in cases() {
        let report = compare(case["old"].clone(), case["new"].clone());
        let label = if case["breaking"] == true { Verdict::Breaking } else { Verdict::Compatible };
        assert_eq!(report.verdict(), label, "{}: {report:#?}", case["id"]);
    }
}

#[test]
fn every_break_that_a_value_can_show_has_a_real_witness() {
    let mut missing = Vec::new();
    for case in cases() {
        let report = compare(case["old"].clone(), case["new"].clone());
        if assert_witnesses_are_real(&report, &case["old"], &case["new"]) == 0 && case.get("witness").is_some() {
            missing.push(case["id"].clone());
        }
    }
    assert_eq!(missing, [] as [Value; 0]);
}

#[test]
fn respelling_is_no_change_at_all() {
    let respellings = [
        "tool-prose",
        "hint-defaults-spelled-out",
        "in-closed",
        "in-no-params-respelled",
        "in-integer-bound-respelled",
        "in-type-array-vs-any-of",
        "in-const-vs-enum",
        "in-tuple-draft7-vs-2020",
        "in-ref-vs-inline",
        "in-schemars-08-to-1",
        "in-variants-documented",
        "in-flatten-vs-all-of",
        "in-pydantic-literal-to-enum",
        "in-zod-3-to-4",
        "in-null-default-dropped",
        "in-range-split",
        "out-opened",
    ];
    for id in respellings {
        let case = cases().find(|case| case["id"] == id).unwrap();
        let report = compare(case["old"].clone(), case["new"].clone());
        assert!(report.changes.is_empty(), "{id}: {report:#?}");
    }
}
