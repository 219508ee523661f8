//! Users' own tables.

use crate::sandbox::Sandbox;

/// A file with a header and 40 rows.
fn table(header: &str, row: impl Fn(usize) -> String) -> String {
    let rows: Vec<String> = (0..40).map(row).collect();
    format!("{header}\n{}\n", rows.join("\n"))
}

/// Trains a tree, and returns its number of columns and what was said on stderr.
fn train(sandbox: &Sandbox, arguments: &str) -> (u64, String) {
    let run = sandbox.ok(&format!("train --learner c45 --json --data {arguments}"));
    let result: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    (result["columns"].as_u64().unwrap(), run.stderr)
}

#[test]
fn row_numbers_are_left_out_unless_the_user_includes_them() {
    let sandbox = Sandbox::new();
    let with_first_column = |name: &str| {
        let header = format!("{name},a,class");
        sandbox.write("t.csv", table(&header, |n| format!("{},{},{}", n + 1, n % 3, n / 20)));
    };
    for name in ["X", "...1", "index", "", "id"] {
        with_first_column(name);
        let (columns, stderr) = train(&sandbox, "t.csv");
        assert_eq!(columns, 1, "{name}");
        assert!(stderr.contains("left out"), "{name}: {stderr}");
    }
    assert_eq!(train(&sandbox, "t.csv --include id").0, 2);

    with_first_column("my count");
    sandbox.fails(2, "train --data t.csv", "--ignore 'my count'");
    assert_eq!(train(&sandbox, "t.csv --ignore 'my count'").0, 1);
}

#[test]
fn a_column_that_names_games_groups_the_rows() {
    let sandbox = Sandbox::new();
    for name in ["game_id", "Match", "patientID", "partie"] {
        let header = format!("{name},a,won");
        sandbox.write("t.csv", table(&header, |n| format!("{},{},{}", n / 2, n % 3, n / 2 % 2)));
        let (columns, stderr) = train(&sandbox, "t.csv");
        assert_eq!(columns, 1);
        assert!(stderr.contains("rows are held out by it"), "{stderr}");
        let (columns, stderr) = train(&sandbox, &format!("t.csv --group {name}"));
        assert_eq!(columns, 1);
        assert!(!stderr.contains("--group"), "{stderr}");
    }
}

#[test]
fn the_advice_about_text_works_when_it_is_followed() {
    let sandbox = Sandbox::new();
    let row = |n: usize| format!("{},bot{},,{}", n % 7, n % 3, n % 2);
    sandbox.write("t.csv", table("limit,my bot,note,score", row));

    for command in ["train --regression --epochs 1", "rank --rfe --keep 1"] {
        let command = format!("{command} --data t.csv");
        let refusal = sandbox.run(&command);
        assert_eq!(refusal.code, Some(2));
        assert!(refusal.stderr.contains("`note` is empty"), "{}", refusal.stderr);
        assert!(!refusal.stderr.contains("c45"), "{}", refusal.stderr);
        for advice in ["--one-hot 'my bot'", "--ignore 'my bot'"] {
            assert!(refusal.stderr.contains(advice), "{}", refusal.stderr);
            sandbox.ok(&format!("{command} {advice}"));
        }
    }
    sandbox.fails(2, "train --data t.csv", "--learner c45");
    sandbox.fails(2, "train --data t.csv --ignore limt", "did you mean `limit`?");
    sandbox.fails(2, "train --data t.csv --one-hot score", "cannot be coded");
    assert_eq!(train(&sandbox, "t.csv --one-hot 'my bot'").0, 4);
}

#[test]
fn one_hot_columns_can_be_ranked_apart() {
    let sandbox = Sandbox::new();
    let row = |n: usize| format!("{},{},{},{}", n % 2, 1 - n % 2, n % 4, n % 3 % 2);
    sandbox.write("t.csv", table("suit.red,suit.black,score,won", row));

    for (flag, features) in [("", 2), ("--separate-columns", 3)] {
        let ranking = sandbox.json(&format!("rank --rfe --keep 1 --data t.csv {flag}"));
        assert_eq!(ranking["features"].as_array().unwrap().len(), features);
    }
}

#[test]
fn every_written_format_gives_the_same_model_without_a_remark() {
    let sandbox = Sandbox::new();
    let mut models = Vec::new();
    for (name, ending) in [("a", "csv"), ("b", "tsv"), ("c", "tab"), ("d", "arff")] {
        sandbox.ok(&format!("dataset --teacher rand --games 30 --out {name}.{ending}"));
        let (_, stderr) = train(&sandbox, &format!("{name}.{ending} --name {name}"));
        assert!(!stderr.contains(&format!("{name}.{ending}")), "{stderr}");
        models
            .push(sandbox.read_json(&format!("results/local/models/{name}.json"))["model"].take());
    }

    assert!(models.iter().all(|model| *model == models[0]));
    assert_eq!(sandbox.read("b.tsv"), sandbox.read("a.csv").replace(',', "\t"));
    assert_eq!(sandbox.read("c.tab"), sandbox.read("b.tsv"));
    assert!(sandbox.read("d.arff").contains("@attribute game string"));
}

#[test]
fn an_arff_keeps_every_attribute_but_its_row_numbers() {
    let sandbox = Sandbox::new();
    let header = "@relation t\n@attribute index numeric\n@attribute x real\n@attribute X real\n\
                  @attribute d date yyyy-MM\n@attribute c {a,b}\n@data";
    let row =
        |n: usize| format!("{n},{},{},2020-0{},{}", n % 2, n % 3, 1 + n % 4, ["a", "b"][n % 2]);
    sandbox.write("t.arff", table(header, row));
    assert_eq!(train(&sandbox, "t.arff").0, 3);
}

#[test]
fn a_replay_memory_says_that_it_has_no_such_column() {
    let sandbox = Sandbox::new();
    sandbox.write("m.txt", table("", |n| format!("{}, {} || {}", n % 3, n % 4, n % 2)));
    let (_, stderr) = train(&sandbox, "m.txt --group game");
    assert!(stderr.contains("--group game is not used"), "{stderr}");
    assert_eq!(train(&sandbox, "m.txt --ignore x1").0, 1);
}
