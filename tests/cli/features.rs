//! Users' own features.

use crate::sandbox::Sandbox;

/// Definitions under the names of a word, a function, a feature, a group and two sets.
const BUILT_IN_NAMES: &str = "hand = hand & trumps
count = count(hand)
trump_count = count + 10
phase = stock
control = points(hand)
top3 = my_points
";

/// The same definitions under names that nothing else has.
const FREE_NAMES: &str = "held = hand & trumps
a = count(held)
b = a + 10
c = stock
d = points(held)
e = my_points
";

fn with_both_files() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("taken.features", BUILT_IN_NAMES);
    sandbox.write("free.features", FREE_NAMES);
    sandbox
}

#[test]
fn a_file_with_built_in_names_gives_the_tables_and_games_of_one_without() {
    for (taken_list, free_list, in_header) in [
        ("own", "own", "count,trump_count,phase,control,top3"),
        ("top3,control,trump_count", "e,d,b", "top3,control,trump_count"),
        ("all", "all", "builtin:trump_count,cheap_cards"),
        ("builtin:control,phase", "control,c", "builtin:phase.one,builtin:phase.two"),
    ] {
        let sandbox = with_both_files();
        for (name, list) in [("taken", taken_list), ("free", free_list)] {
            let recipe =
                format!("--features {list} --feature-file {name}.features --games 30 --side paper");
            sandbox.ok(&format!("dataset {recipe} --out {name}.csv"));
            sandbox.ok(&format!("train {recipe} --epochs 2 --name {name}"));
            sandbox.ok(&format!("train --data {name}.csv --epochs 2 --name {name}-table"));
            std::fs::remove_file(sandbox.path(&format!("{name}.features"))).unwrap();
        }

        let taken = sandbox.read("taken.csv");
        assert!(taken.lines().next().unwrap().contains(in_header), "{taken_list}");
        assert!(taken.lines().skip(1).eq(sandbox.read("free.csv").lines().skip(1)), "{taken_list}");

        let points = |model: &str| {
            let command = format!("tournament --bots ml:{model}:name=m,rand --games 200");
            sandbox.json(&command)["pairings"][0]["game_points"].clone()
        };
        assert!(points("taken").is_array());
        assert_eq!(points("taken"), points("free"), "{taken_list}");
        assert_eq!(points("taken-table"), points("free-table"), "{taken_list}");
    }
}

#[test]
fn a_ranking_keeps_a_users_feature_apart_from_the_built_in_one() {
    let sandbox = with_both_files();
    let recipe = "--feature-file taken.features --games 20 --side paper";
    sandbox.ok(&format!("rank --grouped --repeats 1 --features builtin:trump_count,own {recipe}"));
    let (file, _) = sandbox
        .files("results/local/rankings")
        .into_iter()
        .find(|(name, _)| name.ends_with(".json") && !name.ends_with(".meta.json"))
        .unwrap();

    sandbox.ok(&format!(
        "dataset --features top6 --ranking results/local/rankings/{file} {recipe} --out top.csv"
    ));
    let expected = "builtin:trump_count,count,trump_count,phase,control,top3";
    assert!(sandbox.read("top.csv").lines().next().unwrap().contains(expected));
}

#[test]
fn the_plain_binary_says_what_a_python_feature_file_needs() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.py", "def one(view):\n    return 1\n");
    for command in ["dataset", "rank", "train"] {
        sandbox.fails(2, &format!("{command} --feature-file mine.py"), "python -m schnap");
    }
}
