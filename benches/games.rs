//! Games a second on one thread, without file output. Each benchmark first checks its answer.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use schnap::game::Rules;
use schnap::{Player, Tournament};

const GAMES: u64 = 2_000;

fn against_rand(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("against rand");
    group.throughput(Throughput::Elements(GAMES)).sample_size(20);
    for rules in [Rules::Vu2019, Rules::Vu2023] {
        for (spec, usual_rate) in [("rand", 0.5), ("rdeep", 0.825)] {
            let [bot, rand] = [spec, "rand"].map(|spec| Player::from_spec(spec, rules).unwrap());
            let play = || Tournament::new(rules).threads(1).play(&bot, &rand, GAMES).unwrap();
            assert!((play().win_rate() - usual_rate).abs() < 0.04);
            group.bench_function(format!("{spec}, {rules}"), |bencher| bencher.iter(play));
        }
    }
    group.finish();
}

criterion_group!(benches, against_rand);
criterion_main!(benches);
