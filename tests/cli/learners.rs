//! Trees, imitation, regression and evolution.

use crate::sandbox::{Sandbox, reference};

#[test]
fn reference_trees_are_wekas_node_for_node() {
    let sandbox = Sandbox::new();
    for name in ["numeric", "mixed", "missing"] {
        let trained = sandbox.json(&format!(
            "train --data '{}' --learner c45 --cv 10",
            reference(&format!("j48/{name}.arff"))
        ));
        let expected =
            std::fs::read_to_string(reference(&format!("j48/{name}.expected.txt"))).unwrap();
        let (tree, accuracies) = expected.split_once("training accuracy: ").unwrap();
        assert_eq!(sandbox.ok(&format!("inspect {name}")).stdout, tree);
        let (right, _) = accuracies.split_once('/').unwrap();
        let rows = trained["rows"].as_f64().unwrap();
        assert_eq!(trained["training_accuracy"], right.parse::<f64>().unwrap() / rows);
        assert!(tree.contains(&format!("size: {}\n", trained["size"])));

        let confusion = trained["cv"]["confusion"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|row| row.as_array().unwrap());
        assert_eq!(confusion.map(|count| count.as_f64().unwrap()).sum::<f64>(), rows);
        assert!(sandbox.read(&format!("results/local/plots/model-{name}.svg")).contains("&lt;="));
    }
}

#[test]
fn logistic_regression_tells_classes_apart_when_a_column_has_a_long_tail() {
    let sandbox = Sandbox::new();
    let mut table = String::from("x,class\n");
    for row in 0..900 {
        table += &format!("{},{}\n", 9000.0 / f64::from(row + 1), row / 300);
    }
    sandbox.write("t.csv", table);

    let trained = sandbox.json("train --data t.csv --learner logistic --no-scale --cv 5");
    assert!(trained["training_accuracy"].as_f64() > Some(0.98), "{trained}");
    assert!(trained["cv"]["accuracy"].as_f64() > Some(0.98), "{trained}");
}

#[test]
fn a_damaged_tree_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.ok("train --features paper-mixed --games 30 --learner id3 --name t");
    sandbox.ok("tournament --bots ml:t,rand --games 10");
    sandbox.write(
        "loop.json",
        sandbox.read("results/local/models/t.json").replacen(
            "\"children\":[1,",
            "\"children\":[0,",
            1,
        ),
    );
    sandbox.fails(2, "inspect loop.json", "damaged");
}

#[test]
fn imitators_learn_a_deterministic_teacher_and_play() {
    let sandbox = Sandbox::new();
    let models = sandbox.json("imitate --teacher rule --games 400")["models"].take();
    assert!(
        models.as_array().unwrap().iter().all(|model| model["unforced"].as_f64() > Some(0.6)),
        "{models}"
    );
    assert!(models[2]["forced"] == 1.0 && models[0]["forced"].as_f64() < Some(1.0));
    assert!(sandbox.ok("inspect imitator-concepts").stdout.contains("\nprize_led <- "));
    let summary = sandbox.json("tournament --against rand --games 400");
    assert!(
        summary["pairings"].as_array().unwrap().len() == 6
            && summary["bots"].as_array().unwrap().iter().all(|bot| bot["forfeits"] == 0)
    );

    sandbox.write("mine.rules", "legal <- leading\nlow <- lowest(legl)");
    sandbox.fails(
        2,
        "imitate --theory mine.rules",
        "mine.rules: line 2: unknown fact `legl`; did you mean `legal`?",
    );
}

#[test]
fn an_evolved_heuristic_beats_the_default_on_fresh_deals() {
    let sandbox = Sandbox::new();
    let evolved = sandbox.json(
        "evolve --bot rdeep:samples=2:depth=2 --population 12 --generations 6 --games 200 \
         --test-games 2000",
    );
    assert!(evolved["pairings"][0]["ci95"][0].as_f64() > Some(0.5), "{evolved}");
    sandbox.ok("tournament --bots alphabeta:depth=2:heuristic=evolved,rand --games 10");
}

#[test]
fn a_network_predicts_a_number_from_a_table() {
    let sandbox = Sandbox::new();
    let rows: String = (0..400)
        .map(|row| format!("{},{},{}\n", row % 20, row / 20, 3 * (row % 20) - row / 20))
        .collect();
    sandbox.write("t.csv", format!("a,b,y\n{rows}"));
    let trained = sandbox.json(
        "train --data t.csv --regression --optimizer rprop --hidden 4 --activation sigmoid \
         --epochs 300 --include b",
    );
    assert!(trained["validation_accuracy"].as_f64() > Some(0.98));

    assert!(sandbox.ok("inspect t --out w.svg").stdout.contains("2-4-1"));
    assert!(sandbox.read("w.svg").contains("hidden unit"));
    sandbox.fails(
        2,
        "train --data t.csv --regression --learner c45 --include b",
        "only mlp predicts a number",
    );
}
