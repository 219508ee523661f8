//! What differs between operating systems: paths, names, virtual environments and output.

use crate::sandbox::Sandbox;

#[test]
fn full_paths_need_no_quotes_in_a_spec() {
    let sandbox = Sandbox::with_python().with_mock();
    sandbox.write("bot.py", "from schnapsen.bots import RandBot\nclass Mine(RandBot): pass\n");
    sandbox.ok("train --features control --games 20 --learner c45 --name m");

    let root = sandbox.path("").display().to_string();
    for root in [root.clone(), root.replace('\\', "/")] {
        let bots = format!(
            "py:{root}bot.py:class=Mine:name=a,exec:python3 {root}mock.py:name=b,\
             ml:{root}results/local/models/m.json:name=c"
        );
        let mut command = sandbox.command("tournament --against rand --games 2 --json --bots");
        let output = command.arg(bots).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

        let summary: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        for pairing in 0..3 {
            assert_eq!(summary["pairings"][pairing]["forfeits"][0], 0);
        }
    }
}

#[test]
fn python_may_be_named_by_the_folder_of_its_environment() {
    let sandbox = Sandbox::with_python();
    let mut command = sandbox.command("bots --check py:schnapsen.bots:class=RandBot --python");
    command.arg(sandbox.python_home()).env_remove("VIRTUAL_ENV").env("PATH", "");
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn a_name_is_refused_only_where_the_system_forbids_it() {
    for name in ["CON", "aux.old", "com1", "a:b", "a*", "why?", "end."] {
        let sandbox = Sandbox::new();
        for command in [
            format!("tournament --bots rand,bully --games 2 --name '{name}'"),
            format!("dataset --games 1 --out 'mine/{name}/t.csv'"),
        ] {
            if cfg!(windows) {
                sandbox.fails(2, &command, "Windows");
            } else {
                sandbox.ok(&command);
            }
        }
    }
    Sandbox::new().ok("tournament --bots rand,bully --games 2 --name console.com10");
}

#[cfg(windows)]
mod windows {
    use std::fs::File;
    use std::os::windows::fs::OpenOptionsExt;

    use crate::sandbox::Sandbox;

    #[test]
    fn a_full_path_may_hold_spaces_and_an_apostrophe() {
        let sandbox = Sandbox::new().with_mock();
        sandbox.write("Mary O'Neill/my bot.py", sandbox.read("mock.py"));
        let bot = format!("exec:python {}", sandbox.path(r"Mary O'Neill\my bot.py").display());
        assert!(sandbox.command("bots --check").arg(bot).output().unwrap().status.success());
    }

    #[test]
    fn a_python_that_only_advertises_the_store_is_passed_over() {
        let sandbox = Sandbox::new().with_mock();
        sandbox.write("WindowsApps/python.exe", "no program");
        let mut path = sandbox.path("WindowsApps;").into_os_string();
        path.push(sandbox.search_path());

        let mut command = sandbox.command("bots --check 'exec:python mock.py'");
        assert!(command.env("PATH", path).output().unwrap().status.success());
    }

    #[test]
    fn redirected_output_is_ascii_under_an_old_code_page() {
        let sandbox = Sandbox::new();
        let printed = |arguments: &str| {
            let mut command = sandbox.program("cmd");
            command.args(["/c", &format!("chcp 850 > nul & schnap {arguments}")]);
            let output = command.env_remove("LC_ALL").env_remove("LANG").output().unwrap();
            assert!(output.status.success() && output.stdout.is_ascii(), "{output:?}");
            String::from_utf8(output.stdout).unwrap()
        };
        assert!(printed("tournament --bots rand,bully --games 20").contains("bully"));
        assert!(printed("play --bot rand").contains("hand"));
        let json = printed("tournament --bots rand:name=Zoë,bully --games 2 --json");
        assert!(json.contains(r"Zo\u00eb"));
    }

    #[test]
    fn a_file_that_another_program_holds_costs_no_result() {
        let sandbox = Sandbox::new();
        let table = "dataset --games 2 --out t.csv";
        sandbox.ok(table);
        let old = sandbox.read("t.csv");

        // This is how Excel opens a file: others may only read it.
        let held = File::options().read(true).share_mode(1).open(sandbox.path("t.csv")).unwrap();
        sandbox.fails(1, &format!("{table} --seed 1"), "Close any program");
        assert_eq!(sandbox.read("t.csv"), old);

        drop(held);
        sandbox.ok(&format!("{table} --seed 1"));
        assert_ne!(sandbox.read("t.csv"), old);
    }
}
