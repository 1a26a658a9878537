//! A lock that tablepro 0.1.0 wrote, over four releases, opens whole and holds the same source.

use tablepro_contract::Lock;
use tablepro_tests::Project;

const LOCK: &str = include_str!("format_1.lock");

#[test]
fn nothing_is_lost_in_reading_it() {
    assert_eq!(Lock::parse(LOCK).unwrap().render(), LOCK.replace("\r\n", "\n"));
}

#[test]
fn its_source_checks_clean_and_keeps_its_dates_and_fingerprints() {
    let project = Project::with_manifest("story_frozen", "0.4.0", "serde_json = \"1\"\n[features]\nextra = []\n");
    project.write("tablepro.lock", LOCK);
    project.set_items(include_str!("items.rs"));
    project.run("contract check").succeeds_with(&["No change to the contract"]);
    project.run("call search").succeeds_with(&["deprecated since 0.2", "Use `find`"]);
    project.run("call lookup").fails_with(&["`lookup` was removed in 0.4. Use `find`"]);
    project.run("call dump").fails_with(&["`dump` was removed in 0.4", "it leaked"]);
    project.run("call find word=a by=b").fails_with(&["`by` was removed in 0.4. Use `word`"]);

    project.release("0.4.1");
    let [before, after] = [LOCK, &project.read("tablepro.lock")].map(|text| Lock::parse(text).unwrap());
    // Only the groups of `lend` need format 2.
    assert!(after.render().contains("\"format\": 2,"));
    let mut without_groups = after.clone();
    without_groups.items.retain(|released| released.item.head.name != "lend");
    assert!(without_groups.render().contains("\"format\": 1,"));
    project.run("contract check").succeeds_with(&["No change to the contract"]);

    let fingerprints = |lock: &Lock| Vec::from_iter(lock.items.iter().map(|released| released.fingerprint));
    let kept =
        fingerprints(&before).into_iter().zip(fingerprints(&after)).filter(|(old, new)| old.is_some() && old == new);
    // `find` spent a `will_break` in 0.4.0, so it had none.
    assert_eq!(kept.count(), before.items.len() - 1);
}
