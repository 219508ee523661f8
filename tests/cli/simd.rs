//! The choice of the CPU's instructions, which must change no result.

use crate::sandbox::Sandbox;

#[test]
fn every_instruction_set_gives_the_same_bytes() {
    let files_with = |instructions: &str| {
        let sandbox = Sandbox::new();
        // Rows with a cell in every column take kernels of their own.
        let mut full_rows = String::from("a,b,won\n");
        for row in 0..99 {
            full_rows += &format!("{}.5,{}.25,{}\n", row % 7, row % 5, row % 3 % 2);
        }
        sandbox.write("full.csv", full_rows);

        for command in [
            "dataset --games 20 --out games.csv",
            "train --data games.csv --epochs 2 --name relu --test-games 2",
            "train --data games.csv --learner logistic --solver newton --test-games 0",
            "train --data full.csv --epochs 2 --activation tanh --hidden 40,5 --batch 23",
            "rank --data games.csv --keep 150",
            "champion --games 20 --actor 24 --critic 8 --test-games 2",
            "selfplay --games 140 --hidden 24,8 --test-games 2 --against rand",
        ] {
            let mut command = sandbox.command(&format!("{command} --dir out --threads 2"));
            let output = command.env("SCHNAP_SIMD", instructions).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        }
        sandbox.files("out")
    };

    let portable = files_with("portable");
    assert!(portable.iter().any(|(name, _)| name.contains("selfplay")));
    assert!(portable == files_with("avx2"));
    assert!(portable == files_with("best"));
}

#[test]
fn a_misspelt_instruction_set_is_refused() {
    let sandbox = Sandbox::new();
    let output = sandbox.command("dataset --games 1").env("SCHNAP_SIMD", "avx").output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2));
    assert!(stderr.contains("SCHNAP_SIMD") && stderr.contains("`avx2`"), "{stderr}");
}
