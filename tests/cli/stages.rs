//! Every stage, as a command and in a study.

use crate::sandbox::Sandbox;

/// A stage's command, its heading in a study, and settings that both can take.
struct Both {
    command: &'static str,
    kind: &'static str,
    /// Keys with their values in TOML.
    settings: &'static [(&'static str, &'static str)],
}

const STAGES: &[Both] = &[
    Both {
        command: "dataset",
        kind: "dataset",
        settings: &[("features", "'control'"), ("games", "20"), ("format", "'arff'")],
    },
    Both {
        command: "rank",
        kind: "ranking",
        settings: &[
            ("grouped", "true"),
            ("features", "'paper-mixed'"),
            ("games", "40"),
            ("repeats", "2"),
        ],
    },
    Both {
        command: "train",
        kind: "model",
        settings: &[("name", "'m'"), ("games", "40"), ("epochs", "2"), ("hidden", "[8,4]")],
    },
    Both {
        command: "iterate",
        kind: "iterate",
        settings: &[
            ("name", "'g'"),
            ("rules", "'vu2023'"),
            ("generations", "2"),
            ("games", "20"),
            ("epochs", "1"),
            ("test_games", "10"),
        ],
    },
    Both {
        command: "selfplay",
        kind: "selfplay",
        settings: &[("name", "'s'"), ("games", "200"), ("test_games", "4"), ("hidden", "[8]")],
    },
    Both {
        command: "imitate",
        kind: "imitate",
        settings: &[("name", "'i'"), ("games", "10"), ("learner", "'tree'")],
    },
    Both {
        command: "evolve",
        kind: "evolve",
        settings: &[
            ("name", "'e'"),
            ("games", "2"),
            ("population", "4"),
            ("generations", "2"),
            ("test_games", "10"),
        ],
    },
    Both {
        command: "tournament",
        kind: "tournament",
        settings: &[
            ("name", "'t'"),
            ("bots", "'rand,bully'"),
            ("against", "'rule'"),
            ("baseline", "'rand'"),
            ("games", "20"),
            ("record", "true"),
        ],
    },
];

/// The flags in a command's help.
fn flags(sandbox: &Sandbox, command: &str) -> Vec<String> {
    let mut flags = Vec::new();
    for line in sandbox.ok(&format!("{command} -h")).stdout.lines() {
        if let Some(rest) = line.strip_prefix("      --") {
            flags.push(rest.split([' ', '[']).next().unwrap().to_owned());
        }
    }
    flags
}

#[test]
fn each_flag_of_a_stage_is_a_key_in_a_study() {
    let sandbox = Sandbox::new();
    let everywhere = flags(&sandbox, "features");
    for stage in STAGES {
        let mut own = flags(&sandbox, stage.command);
        // A study always resumes.
        own.retain(|flag| !everywhere.contains(flag) && flag != "resume");
        assert!(own.len() >= 5, "{}: {own:?}", stage.command);
        for flag in own {
            // No key takes a table, so a known key is refused for its value's type.
            let key = flag.replace('-', "_");
            sandbox.write("s.toml", format!("[{}.x]\n{key} = {{ a = 1 }}", stage.kind));
            sandbox.fails(2, "run s.toml --dry-run", &format!("line 2: `{key}`: invalid type"));
        }
    }
}

#[test]
fn a_command_and_a_study_write_the_same_bytes() {
    for stage in STAGES {
        let sandbox = Sandbox::new();
        let mut command = format!("{} --dir command", stage.command);
        let mut study = format!("[{}.x]\n", stage.kind);
        for (key, value) in stage.settings {
            study += &format!("{key} = {value}\n");
            command += &format!(" --{}", key.replace('_', "-"));
            if *value != "true" {
                command += &format!(" {}", value.trim_matches(['[', ']']));
            }
        }
        sandbox.write("s.toml", study);
        sandbox.ok(&command);
        sandbox.ok("run s.toml --dir study");

        let in_study = sandbox.files("study/studies/s");
        let mut by_command = sandbox.files("command");
        if stage.command == "train" {
            // Only the command keeps the table that it trained on.
            by_command.retain(|(name, _)| !name.starts_with("datasets"));
        }
        assert!(!by_command.is_empty(), "{command}");
        for file in by_command {
            assert!(in_study.contains(&file), "{command}: {} differs", file.0);
        }
    }
}

#[test]
fn a_flag_without_effect_is_named_and_a_contradiction_is_refused() {
    let sandbox = Sandbox::new();
    let small = "--features turn --games 10";
    for (command, flag) in [
        (format!("rank {small} --repeats 1 --label nonsense"), "--label"),
        (format!("rank {small} --repeats 1 --ablation --learner c45 --solver linfa"), "--solver"),
        (format!("dataset {small} --ranking absent.json"), "--ranking"),
        (format!("train {small} --learner logistic --trees 10"), "--trees"),
        (format!("train {small} --epochs 1 --patience 3"), "--patience"),
        (format!("dataset {small} --python absent"), "--python"),
        (format!("dataset {small} --move-time 1"), "--move-time"),
        (format!("iterate {small} --generations 1 --test-games 0 --against rand"), "--against"),
    ] {
        let stderr = sandbox.ok(&format!("{command} -q")).stderr;
        assert!(stderr.contains(&format!("warning: {flag} has no effect")), "{command}: {stderr}");
    }
    assert_eq!(sandbox.ok(&format!("train {small} --epochs 1 -q")).stderr, "");

    let sweep = "tournament --bots rdeep+alphabeta --against rand --sweep depth=2,4 --games 2";
    sandbox.fails(2, sweep, "write phase1.depth");
    sandbox.fails(2, "evolve --bot alphabeta", "never consults a heuristic");
    sandbox.fails(2, "evolve --bot rdeep+rule --phase-two", "never consults a heuristic");
    sandbox.fails(2, "evolve --name ratio", "built-in heuristic");
    sandbox.fails(2, "train --data t.csv --games 5", "--games cannot be used");
    sandbox.fails(2, "rank --permutation --ablation", "choose one method");
    sandbox.fails(2, "selfplay --from s --hidden 4", "--hidden cannot be used");
    sandbox.fails(2, "train --games many", "invalid value for '--games'");
}

#[test]
fn nothing_that_an_outside_teacher_helped_to_make_is_reused() {
    let sandbox = Sandbox::with_python();
    sandbox.write("bot.py", "import helper");
    sandbox.write("helper.py", include_str!("../../docs/examples/lowest.py"));
    for command in [
        "rank --features turn,p1_points --keep 1 --repeats 1",
        "imitate --learner tree",
        "dataset",
        "train --epochs 1",
        "iterate --generations 1 --epochs 1 --test-games 0",
    ] {
        let command = format!("{command} --games 6 --teacher 'exec:python3 -B bot.py'");
        sandbox.ok(&command);
        let again = sandbox.ok(&command).stderr;
        assert!(!again.contains("reused"), "{command}: {again}");
    }
    sandbox.ok("imitate --learner tree --games 6");
    assert!(sandbox.ok("imitate --learner tree --games 6").stderr.contains("reused"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_job_that_cannot_fit_is_refused_at_once() {
    let sandbox = Sandbox::new();
    for job in ["rank --repeats 1", "train", "iterate --generations 1", "imitate"] {
        let script = format!("ulimit -v 1000000; exec \"$0\" {job} --games 400000 --teacher rand");
        let output = std::process::Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_schnap")])
            .current_dir(sandbox.path(""))
            .output()
            .unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{job}: {stderr}");
        assert!(stderr.contains("GB of memory"), "{job}: {stderr}");
    }
}

#[test]
fn a_regressions_score_is_never_called_accuracy() {
    let sandbox = Sandbox::new();
    let rows: String = (0..60)
        .map(|row| {
            format!(
                "{},{}
",
                row % 7,
                row % 7 * 2
            )
        })
        .collect();
    sandbox.write(
        "t.csv",
        format!(
            "x,y
{rows}"
        ),
    );
    sandbox.ok("train --data t.csv --regression --epochs 2");
    let of_games =
        "train --games 20 --features control --epochs 1 --label p1_points.mover --regression";
    assert_eq!(sandbox.json(of_games)["measure"], "r2");
    sandbox.ok("report");
    let table = sandbox.read("results/local/tables/models-models.csv");
    assert!(table.contains("validation R²") && !table.contains("accuracy"), "{table}");
}
