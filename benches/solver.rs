//! The time to solve a whole deal, with a solver that has not seen it. The answers are first
//! checked for sense.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use schnap::game::{Deal, Rules, Seat, State};
use schnap::{GameRng, Solver};

const DEALS: u64 = 500;

fn whole_deals(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("500 whole deals");
    group.throughput(Throughput::Elements(DEALS)).sample_size(10);
    for rules in [Rules::Vu2019, Rules::Standard] {
        let states: Vec<State> = (0..DEALS)
            .map(|seed| State::new(rules, &Deal::shuffled(&mut GameRng::new(seed), Seat::P1)))
            .collect();
        let solve =
            || states.iter().filter(|state| Solver::new().value(state, Seat::P1) > 0).count();
        assert!((200..300).contains(&solve()), "the leader wins about half of all deals");
        group.bench_function(rules.name(), |bencher| bencher.iter(solve));
    }
    group.finish();
}

criterion_group!(benches, whole_deals);
criterion_main!(benches);
