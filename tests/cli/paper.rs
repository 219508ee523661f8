//! `report --paper`. That its LaTeX compiles and fits is checked by `.ci/paper`.

use crate::docs::{files_in, root};
use crate::sandbox::Sandbox;

/// The text of the page for Word, which has all the sentences and tables.
pub fn paper(sandbox: &Sandbox, arguments: &str) -> String {
    sandbox.ok(&format!("report --paper lncs --out paper {arguments}"));
    sandbox.read("paper/word.html").replace('\u{a0}', " ").replace("&lt;", "<")
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in: {text}");
    }
}

fn percent(rate: &serde_json::Value) -> String {
    format!("{:.1}", 100.0 * rate.as_f64().unwrap())
}

#[test]
fn a_paper_has_the_figures_of_its_tournament_and_inputs_all_its_files() {
    let sandbox = Sandbox::new();
    let played = sandbox
        .json("tournament --bots rdeep:samples=1:depth=4,rand --games 200 --name duel --seed 7");
    let pairing = &played["pairings"][0];
    let sentence = format!(
        "Against rand, rdeep-A won {} of 200 games ({}%, 95% CI {}–{}%, p < 0.001), so rdeep-A is \
         the stronger",
        pairing["wins"][0],
        percent(&pairing["win_rate"]),
        percent(&pairing["ci95"][0]),
        percent(&pairing["ci95"][1])
    );
    assert_has(&paper(&sandbox, ""), &[&sentence, "200 games under the vu2023 rules", "seed 7"]);
    assert_has(&sandbox.read("paper/tables/key.tex"), &["rdeep-A & rdeep:samples=1:depth=4"]);
    assert_has(&sandbox.read("paper/text/methods.tex"), &[r"\cite{tango1998}"]);
    assert_has(&sandbox.read("paper/schnap.bib"), &["@article{tango1998,"]);

    let sample = sandbox.read("paper/sample.tex");
    let files = sandbox.files("paper");
    for (name, bytes) in &files {
        match name.rsplit('.').next().unwrap() {
            "tex" => assert!(bytes.is_ascii() && (name == "sample.tex" || sample.contains(name))),
            "pdf" => assert!(bytes.starts_with(b"%PDF-1.4")),
            "png" => assert!(bytes.starts_with(b"\x89PNG")),
            _ => {}
        }
    }
    assert!(sandbox.path("paper/plots/duel-win-rates.png").exists());

    paper(&sandbox, "");
    assert!(sandbox.files("paper") == files && !sandbox.path("results/local/backups").exists());
}

#[test]
fn no_sentence_hides_what_is_unusual_about_its_games() {
    let sandbox = Sandbox::with_python().with_mock();
    let about = |settings: &str| {
        sandbox.ok(&format!("tournament --name t {settings}"));
        paper(&sandbox, "t")
    };

    let equal = about("--bots rule,rule --games 20 --matches");
    assert_has(&equal, &["won 10 of 20 matches", "leaves undecided which", "7 game points"]);

    let stopped = about("--bots rule,bully --against rand --baseline rule --sprt 0.1,0.3");
    assert_has(&stopped, &["stopped the pairing early", "more than 10%", "which is no test"]);
    assert!(!stopped.contains("p = ") && !stopped.contains("p < "), "{stopped}");

    let crashed = about("--bots 'exec:python3 mock.py illegal AH TH:name=me,rand' --games 20");
    assert_has(&crashed, &["; me forfeited ", " forfeited deals. A forfeit counts as a loss"]);
    assert!(!crashed.contains("is the stronger"), "{crashed}");

    sandbox.run("tournament --name t --bots 'exec:python3 mock.py illegal:name=me,rand' --games 8");
    assert_has(&paper(&sandbox, "t"), &["say nothing about their strength"]);
}

#[test]
fn sweeps_are_compared_and_overlaid() {
    let sandbox = Sandbox::new();
    let sweep = "tournament --bots nontrump --games 60 --sweep p=0,0.5,1";
    let played = sandbox.json(&format!("{sweep} --against rand --name one"));
    sandbox.ok(&format!("{sweep} --against rule,bully --name two"));
    sandbox.ok("tournament --bots rand,rule --games 2 --name plain");

    let difference = 100.0 * played["differences"][1]["difference"].as_f64().unwrap();
    let sentence = format!(
        "of nontrump with p=1 differed from that of nontrump with p=0 by {} percentage points",
        format!("{difference:+.1}").replace('-', "−")
    );
    let text = paper(&sandbox, "one --overlay one,two");
    assert_has(&text, &[&sentence, "took the values 0, 0.5 and 1", "rule and bully together"]);
    assert!(sandbox.path("paper/plots/one-two-overlay.pdf").exists());

    sandbox.fails(2, "report --paper lncs --overlay one,plain", "`plain` is not a sweep");
    sandbox.fails(2, "report --paper lncs --overlay one", "two or more");
    sandbox.fails(2, "report --paper lncs --overlay one,tow", "unknown tournament `tow`");
}

#[test]
fn results_without_luck_stand_beside_the_plain_ones() {
    let sandbox = Sandbox::new();
    let played = sandbox
        .json("tournament --bots rule,bully --against rand --baseline rule --games 40 --luck");
    let rate = percent(&played["pairings"][1]["adjusted"]["win_rate"]);
    let sentence = format!("With the luck taken out, the win rate of bully is {rate}%");
    assert_has(&paper(&sandbox, ""), &[&sentence, "taken out, the difference is", "AIVAT"]);
}

#[test]
fn columns_and_labels_are_chosen_or_refused() {
    let sandbox = Sandbox::new();
    sandbox.ok("tournament --bots rule,bully,rand --games 20 --name all");
    paper(&sandbox, "--columns p,wins --columns elo,marriages --label 'rule=ε≥1 & 5%'");
    assert_has(
        &sandbox.read("paper/tables/all-pairings.tex"),
        &[r"bot & opponent & p & wins \\", r"$\varepsilon$$\geq$1 \& 5\% & bully"],
    );
    assert_has(&sandbox.read("paper/tables/all-bots.tex"), &[r"bot & Elo & marriages \\"]);

    let run = sandbox.ok("report --paper article --label rule=漢");
    assert!(run.stderr.contains("pdflatex cannot show"), "{}", run.stderr);

    sandbox.fails(2, "report --paper a4", "lncs, article, two-column");
    sandbox.fails(2, "report --columns wins", "--paper");
    sandbox.fails(2, "report --paper lncs --columns win-rat", "did you mean `win-rate`");
    sandbox.fails(2, "report --paper lncs --columns wins,elo", "no table has all");
    sandbox.fails(2, "report --paper lncs --label rule=rand", "two bots would be called");
    sandbox.fails(2, "report --paper lncs --out main.tex", "must name a folder");
}

#[test]
fn an_earlier_paper_goes_to_the_backups_but_the_users_files_stay() {
    let sandbox = Sandbox::new();
    sandbox.ok("tournament --bots rule,rand --games 2 --name old");
    sandbox.ok("tournament --bots bully,rand --games 2 --name new");
    paper(&sandbox, "old");
    sandbox.write("paper/tables/mine.tex", "the user's");
    sandbox.write("paper/text/old-results.tex", "edited by the user");

    paper(&sandbox, "new");
    assert!(!sandbox.path("paper/tables/old-pairings.tex").exists());
    assert!(sandbox.path("results/local/backups/1/elsewhere/old-pairings.tex").exists());
    assert_eq!(sandbox.read("paper/tables/mine.tex"), "the user's");
    assert_eq!(sandbox.read("paper/text/old-results.tex"), "edited by the user");
}

#[test]
fn a_study_gives_its_own_means_and_not_the_leftovers_of_an_earlier_run() {
    let sandbox = Sandbox::new();
    let run_with = |repeats: usize| {
        let study = format!(
            "[model.m]\nfeatures = 'paper-mixed'\nteacher = 'rand'\ngames = 10\n\
             learner = 'logistic'\nrepeats = {repeats}\ntest_games = 0\n\
             [tournament.duel]\nbots = ['ml:m']\nagainst = 'rand'\ngames = 20\n\
             [[claim]]\ntext = 'It wins'\nours = ['duel/ml:m/win_rate']\nabove = [0.7]\n"
        );
        sandbox.write("mine.toml", study);
        sandbox.json("run mine.toml")
    };
    run_with(3);
    let summary = run_with(2);

    let rate = percent(&summary["figures"]["duel/ml:m/win_rate"]["value"]);
    let sentence = format!("Over 2 trainings, in games against rand, ml:m won {rate}%");
    assert_has(
        &paper(&sandbox, "mine"),
        &[&sentence, "The claim “It wins” is undecided", "logistic regression", "made 2 times"],
    );

    // The paper says how an earlier release judged the claims.
    let stored = "results/local/studies/mine/summary.json";
    let mut older = sandbox.read_json(stored);
    older["version"] = 1.into();
    sandbox.write(stored, older.to_string());
    let text = paper(&sandbox, "mine");
    assert_has(&text, &[&rate, "was taken as exact"]);
    assert!(!text.contains("trainings"), "its summary named no records");
}

#[test]
fn all_that_the_first_release_stored_makes_a_paper() {
    let sandbox = Sandbox::new();
    let store = root().join("tests/fixtures/stored/v1/store");
    for file in files_in(&store) {
        let name = file.strip_prefix(&store).unwrap().display();
        sandbox.write(&format!("results/local/{name}"), std::fs::read(&file).unwrap());
    }
    let text = paper(&sandbox, "");
    assert_has(&text, &["Against rule, ml:mlp won", "feature elimination", "imitate bully"]);
    assert!(!text.contains("null"), "{text}");
}
