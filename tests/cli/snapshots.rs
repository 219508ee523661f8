//! What users read, word for word. After a change that is meant, run the tests with
//! `INSTA_UPDATE=always` and read the difference in `snapshots/`.

use insta::assert_snapshot;

use crate::sandbox::Sandbox;

/// The text without the last columns of each table that has times there.
fn without_times(text: &str) -> String {
    let mut lines = Vec::new();
    let mut kept = usize::MAX;
    for line in text.lines() {
        if line.is_empty() {
            kept = usize::MAX;
        }
        if let Some((start, _)) = line.split_once("µs a move").or(line.split_once("  seconds")) {
            kept = start.chars().count();
        }
        lines.push(line.chars().take(kept).collect::<String>().trim_end().replace('\\', "/"));
    }
    lines.join("\n")
}

/// The words of a page, without its tags, styles and pictures.
fn words_of(html: &str) -> String {
    let mut words = String::new();
    let mut hidden_by = None;
    for piece in html.split('<').skip(1) {
        let (tag, text) = piece.split_once('>').unwrap_or_default();
        let name = tag.split(' ').next().unwrap();
        match name {
            "style" | "svg" | "script" => hidden_by = hidden_by.or(Some(name)),
            _ if hidden_by.is_some() && name.strip_prefix('/') == hidden_by => hidden_by = None,
            "td" | "th" => words += "| ",
            "p" | "tr" | "dt" | "h1" | "h2" | "h3" | "li" | "figcaption" => words += "\n",
            _ => {}
        }
        if hidden_by.is_none() && !text.trim().is_empty() {
            words += &format!("{} ", text.trim());
        }
    }
    words.lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

/// Runs the commands, and pins their output, the report and the paper.
#[track_caller]
fn pin(name: &str, sandbox: &Sandbox, commands: &[&str]) {
    let mut terminal = String::new();
    for command in commands {
        terminal +=
            &format!("$ schnap {command}\n{}\n\n", without_times(&sandbox.ok(command).stdout));
    }
    assert_snapshot!(format!("{name}-terminal"), terminal);

    for timed in ["timings", "studies/s/timings"] {
        std::fs::remove_dir_all(sandbox.path("results/local").join(timed)).ok();
    }
    std::fs::remove_file(sandbox.path("results/local/studies/s/timings.json")).ok();
    sandbox.ok("report");
    assert_snapshot!(
        format!("{name}-report"),
        words_of(&sandbox.read("results/local/report.html"))
    );
    sandbox.ok("report --paper lncs");
    assert_snapshot!(
        format!("{name}-paper"),
        words_of(&sandbox.read("results/local/paper/word.html"))
    );
}

#[test]
fn tournaments() {
    let deal = "AH TH KC QC JD / AC TC KD QD JS / AD TD AS TS KS QS KH QH JC JH";
    pin(
        "tournaments",
        &Sandbox::new(),
        &[
            "tournament --bots rand,bully,rdeep --games 100 --name all",
            "tournament --bots rule,rdeep:samples=1:depth=2 --against rand,bully --baseline rule \
             --games 60 --luck --name field",
            "tournament --bots nontrump --against nontrump --sweep p=0,0.5,1 --sweep against.p=0,1 \
             --games 40 --name grid",
            "tournament --bots rdeep,rand --sprt 0.5,0.6 --matches --name stopped",
            &format!("tournament --bots rand,bully --games 40 --deal '{deal}' --name one"),
            "tournament --bots alphabeta,rand --games 40 --phase-two --name late",
        ],
    );
}

#[test]
fn learning() {
    let small = "--features p1_near66,p2_near66,turn --teacher rand --games 30";
    pin(
        "learning",
        &Sandbox::new(),
        &[
            &format!("rank {small} --repeats 2"),
            &format!("rank --play {small} --repeats 2 --against rand --test-games 40"),
            &format!("train {small} --epochs 2 --test-games 40 --name net"),
            &format!("train {small} --learner c45 --cv 3 --test-games 0 --name tree"),
            &format!(
                "train {small} --epochs 1 --sweep hidden=2,3 --repeats 2 --test-games 40 --name \
                 best"
            ),
            &format!("iterate {small} --generations 2 --epochs 1 --test-games 0"),
            "imitate --games 10 --learner tree",
            "evolve --population 4 --generations 2 --games 4 --test-games 0",
            "selfplay --games 200 --hidden 4 --test-games 20",
            "exploit bully --games 200 --test-games 40",
        ],
    );
}

#[test]
fn a_study() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", include_str!("../fixtures/study.toml"));
    pin("study", &sandbox, &["run s.toml", "tournament --bots rand,rule --games 2 --name beside"]);
}

#[test]
fn an_explanation() {
    let sandbox = Sandbox::new();
    sandbox.ok("tournament --bots rule,rdeep --games 60 --name t");
    let shown = sandbox.ok("explain t --judge net --worlds 2 --worst 1 --out t.html").stdout;
    assert_snapshot!("explain-terminal", shown);
    let page = words_of(&sandbox.read("t.html"));
    assert_snapshot!("explain-page", page.split("Made by schnap").next().unwrap());
}
