//! Bad input is refused before any work, with its cause and remedy, and harms nothing.

use crate::sandbox::Sandbox;

#[test]
fn each_fault_is_named_and_leaves_earlier_artifacts_whole() {
    let sandbox = Sandbox::new();
    sandbox.ok("train --features control --games 20 --epochs 1");
    let model = sandbox.read("results/local/models/control.json");
    sandbox.write("cut.json", &model[..model.rfind(',').unwrap()]);
    sandbox.write("newer.json", model.replace("\"version\":3", "\"version\":99"));
    sandbox.write("misfit.json", model.replace("{\"name\":\"stock_size.mover\"},", ""));
    sandbox.write("one.csv", "a,won\n1,1\n2,1\n");
    sandbox.write("ragged.csv", "a,b,won\n1,2,1\n2,0\n");
    sandbox.write("bad.jsonl", "\n{\"rules\": \"vu2019\", \"hands\": [[\"9H\"]]}");
    let before = sandbox.files("results");

    for (command, expected) in [
        ("tournament --bots rand,rdep", "did you mean `rdeep`?"),
        ("tournament --bots rand,rdeep:sample=2", "did you mean `samples`?"),
        ("tournament --bots rand,rdeep:samples=0", "samples is 0; choose a value from 1"),
        ("tournament --bots rand,rdeep:depth=deep", "give a number"),
        ("tournament --bots rand", "needs two bots"),
        ("tournament --games 0", "the number of games is 0"),
        ("tournament --games 7", "must be even"),
        ("tournament --rules vu2020", "unknown rule set"),
        ("tournament --threads 0", "--threads is 0"),
        ("tournament --name ../t", "cannot be a name"),
        ("tournament --bots rand,ml:top11", "schnap train --features top11"),
        ("tournament --bots rand,ml:cut.json", "cut short"),
        ("tournament --bots rand,ml:newer.json", "upgrade schnap"),
        ("tournament --bots rand,ml:misfit.json", "damaged"),
        ("tournament --dir one.csv/below", "cannot write to"),
        ("train --features top11,perspectiv", "did you mean `perspective`?"),
        ("train --features top11 --hidden 0", "hidden layer's size is 0"),
        ("train --features top11 --name ../../x", "cannot be a name"),
        ("train --features top11 --dir one.csv/below", "cannot write to"),
        ("train --data one.csv --name control", "only one class"),
        ("train --data ragged.csv --name control", "ragged.csv, line 3"),
        ("train --data absent.csv", "cannot read absent.csv"),
        ("rank --rfe --data ragged.csv --label wno", "unknown column"),
        ("rank --rfe --keep 0", "--keep is 0"),
        ("dataset --out t.xlsx", "name a .csv"),
        ("power --win-rate 0.50000000001", "no difference"),
        ("dataset --games 0", "the number of games is 0"),
        ("dataset --features top11 --out results", "not a regular file"),
        ("replay bad.jsonl", "bad.jsonl, line 2: field `hands[0][0]`: `9H` is not a card"),
    ] {
        sandbox.fails(2, command, expected);
    }
    assert!(sandbox.files("results") == before);
}
