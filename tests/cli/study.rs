//! Studies, their reports and the regression check.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn every_shipped_study_runs_in_its_quick_form() {
    let sandbox = Sandbox::new();
    let help = sandbox.ok("run --help").stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    let shipped = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/configs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    for path in shipped.filter(|path| path.extension().is_some_and(|extension| extension == "toml"))
    {
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert!(help.contains(name), "{name} is not built in");
        let summary = sandbox.json(&format!("run {name} --quick"));
        assert_eq!(
            summary,
            sandbox.read_json(&format!("results/local/studies/{name}/summary.json"))
        );
        let page = sandbox.read(&format!("results/local/studies/{name}/report.html"));
        assert!(
            page.contains("<svg")
                && page.contains("<table")
                && !page.contains("NaN")
                && !page.contains(" src="),
            "{name}"
        );
    }
}

#[test]
fn an_edited_study_redoes_only_what_the_edit_touches() {
    let sandbox = Sandbox::new();
    sandbox.ok("init mine.toml");
    sandbox.fails(2, "init mine.toml", "exists already");
    assert_eq!(sandbox.json("run mine.toml --dry-run")["stages"].as_array().unwrap().len(), 4);
    assert!(!sandbox.path("results").exists());

    let first = sandbox.json("run mine.toml --quick");
    let written = |file: &str| {
        sandbox
            .path(&format!("results/local/studies/mine/quick/{file}"))
            .metadata()
            .unwrap()
            .modified()
            .unwrap()
    };
    let times = || {
        ["models/net-16.1.json", "tournaments/strength.2/games.csv", "tournaments/search/games.csv"]
            .map(written)
    };
    let before = times();
    sandbox.write("mine.toml", sandbox.read("mine.toml").replace("1,2,4,8", "1,2"));
    let second = sandbox.json("run mine.toml --quick");
    assert!(times()[..2] == before[..2] && times()[2] != before[2]);
    assert_eq!(first["claims"], second["claims"]);
    assert_eq!(sandbox.json("run mine.toml --quick --threads 1 --dir other"), second);
}

#[test]
fn a_faulty_study_is_refused_with_its_line_before_any_work() {
    let sandbox = Sandbox::new();
    for (text, expected) in [
        ("[model.a]\n\nhiden = [3]", "line 7: unknown key `hiden`; did you mean `hidden`?"),
        ("[model.a]\nquick = { game = 3 }", "line 6: unknown key `game`; did you mean `games`?"),
        (
            "[model.a]\nvary = { feature = [\"all\"] }",
            "line 6: unknown key `feature`; did you mean `features`?",
        ),
        ("[modle.a]", "line 5: unknown key `modle`; did you mean `model`?"),
        ("[model.a]\ngames = \"many\"", "line 6: `games`: invalid type"),
        (
            "[model.a]\nfeatures = \"contrl\"",
            "line 6: unknown feature or set `contrl`; did you mean `control`?",
        ),
        (
            "[ranking.order]\n[model.a]\nranking = \"ordre\"",
            "line 7: unknown ranking or file `ordre`; did you mean `order`?",
        ),
        ("[model.big]\n[tournament.u]\nbots = [\"rand\", \"ml:bigg\"]", "(did you mean `big`?)"),
        (
            "[model.a]\nteacher = \"ml:b\"\n[model.b]\nteacher = \"ml:a\"",
            "line 8: the stages form a cycle: a needs b needs a",
        ),
        ("[model.t]", "another stage is named `t`"),
        (
            "[[claim]]\ntext = \"x\"\nabove = 0\nours = \"t/rand/win_rat\"",
            "line 8: unknown figure `t/rand/win_rat`; did you mean",
        ),
        ("[model.a]\ngames = = 3", "line 6"),
    ] {
        sandbox.write(
            "s.toml",
            format!("[tournament.t]\nbots = \"rand\"\nagainst = \"bully\"\n\n{text}"),
        );
        sandbox.fails(2, "run s.toml", expected);
    }
    sandbox.write("s.toml", "version = 2\n[future]");
    sandbox.fails(2, "run s.toml", "upgrade schnap");
    assert!(!sandbox.path("results").exists());
}

#[test]
fn a_changed_bot_fails_the_check_until_it_is_accepted() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "study/s.toml",
        "[tournament.t]\nbots = \"kb:mine.kb\"\nagainst = \"rand\"\ngames = 100",
    );
    sandbox.write("study/mine.kb", "ace(X) -> play(X)");
    sandbox.fails(2, "check study/s.toml", "--update");
    sandbox.ok("check study/s.toml --update");
    assert_eq!(sandbox.json("check study/s.toml")["moved"], json!([]));

    sandbox.write("study/mine.kb", "ace(X) & leading -> play(X)");
    let run = sandbox.run("check study/s.toml");
    assert!(
        run.code == Some(1) && run.stdout.contains("t/kb:mine.kb/game_points"),
        "{}",
        run.stdout
    );
    sandbox.ok("check study/s.toml --update");
    sandbox.ok("check study/s.toml");
}

#[test]
fn the_report_has_each_table_and_plot_as_files_and_names_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.fails(2, "report", "holds no tournament");
    sandbox.ok("tournament --bots 'rand:name=<i>&_,bully,rule' --games 20 --name t");
    sandbox
        .ok("iterate --generations 2 --games 30 --epochs 2 --test-games 10 --parents validation");
    sandbox.ok("rank --permutation --features paper-mixed --games 50 --repeats 2");
    assert_eq!(sandbox.json("report")["sections"].as_array().unwrap().len(), 7);
    for (file, expected) in [
        ("report.html", ">&lt;i&gt;&amp;_</td>"),
        ("plots/t-cross-table.svg", "&lt;i&gt;&amp;_"),
        ("tables/t-pairings.tex", "$<$i$>$\\&\\_ & bully"),
        ("tables/t-bots.md", "&lt;i&gt;&amp;\\_"),
        ("tables/gen-against-z-tests.csv", "ml:gen-2,"),
        ("plots/models-learning-curves.svg", "gen-2"),
    ] {
        assert!(sandbox.read(&format!("results/local/{file}")).contains(expected), "{file}");
    }
    assert!(!sandbox.read("results/local/report.html").contains("<i>"));
}

#[test]
fn a_github_workflow_checks_the_users_study_and_replaces_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", "# my own");
    sandbox.fails(2, "init ../mine.toml --github", "top of your repository");
    sandbox.fails(2, "init ${{x}}.toml --github", "formula");

    sandbox.ok("init mine.toml --github");
    assert_eq!(sandbox.read("mine.toml"), "# my own");
    assert!(sandbox.read(".github/workflows/schnap.yml").contains("STUDY: \"mine.toml\"\n"));
    sandbox.fails(2, "init --github", "exists already");
    assert!(!sandbox.path("starter.toml").exists());
}
