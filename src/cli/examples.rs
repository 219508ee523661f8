//! The examples that end the help of each stage's command.

pub const DATASET: &str = "\
Examples:
  schnap dataset --features all --teacher rdeep --games 2000
  schnap dataset --features all --games 5000
  schnap dataset --features p1_near66,perspective --teacher bully --games 500 --out mine.csv
  schnap dataset --features state-action --rules vu2023 --format memory --out replay_memory.txt";

pub const RANK: &str = "\
Examples:
  schnap rank --rfe
  schnap rank --rfe --teacher bully --repeats 3 --columns
  schnap rank --rfe --feature-file mine.features
  schnap rank --play --features own --feature-file mine.features
  schnap rank --permutation --learner mlp --repeats 3
  schnap rank --rfe --data mine.csv --keep 5";

pub const TRAIN: &str = "\
Examples:
  schnap train --features top11
  schnap train --features top11 --side paper --rules vu2019
  schnap train --games 5000 --sweep hidden=16,64+32 --repeats 5
  schnap train --features control --hidden 128,32 --activation tanh --name wide
  schnap train --data mine.csv --learner logistic
  schnap train --features paper-mixed --learner c45 --cv 10";

pub const TOURNAMENT: &str = "\
Examples:
  schnap tournament --games 1000
  schnap tournament --bots rand,bully,rdeep:samples=8 --against rdeep --rules vu2023
  schnap tournament --bots rdeep --against rdeep --sweep samples=1,2,4 --sweep depth=2..8:2
  schnap tournament --bots rdeep+alphabeta,rdeep --games 20000 --sprt
  schnap tournament --bots kb --against rand --min-win-rate 0.6";

pub const ADVISE: &str = "\
Examples:
  schnap advise bully
  schnap advise py:mybot.py --against rdeep,bully --out mine.advice
  schnap tournament --bots py:mybot.py:advice=mine.advice --against rdeep";

pub const EXPLOIT: &str = "\
Examples:
  schnap exploit rdeep
  schnap exploit py:mybot.py --games 50000 --name nemesis      Fewer games for a slow bot
  schnap tournament --bots ml:nemesis,py:mybot.py --name why   Then `schnap explain why`";

pub const EXPLAIN: &str = "\
Examples:
  schnap tournament --bots bully,rdeep --name duel && schnap explain duel --bot bully
  schnap explain duel --by 'count(hand & aces)'      Also the win rate by the aces in its hand
  schnap explain variants --bot new --beside old     Two bots side by side";

pub const ITERATE: &str = "\
After training, the generations meet each other, the teacher and the --against bot.

Examples:
  schnap iterate
  schnap iterate --generations 10 --parents validation --hidden 64,32 --name deep";

pub const SELFPLAY: &str = "\
Examples:
  schnap selfplay
  schnap selfplay --rules standard --from selfplay --games 1000000 --name closer
  schnap tournament --bots ml:selfplay,expert:model=selfplay --against rdeep";

pub const CRITIC: &str = "\
`schnap tournament --luck` has a critic built in, which this command makes with its defaults.

Examples:
  schnap critic
  schnap critic --teachers rule,bully --rules vu2023 --games 200000 --out weak.net
  schnap tournament --bots rule,bully --rules vu2023 --luck --critic weak.net";

pub const CHAMPION: &str = "\
The bot `champion` has its networks built in. This command makes them with its defaults, in over
half an hour on two cores. A run that is cut off goes on when you repeat its command.

Examples:
  schnap champion --games 300000 --out short.net
  schnap tournament --bots champion:networks=short.net,champion --games 200";

pub const IMITATE: &str = "\
Examples:
  schnap imitate --teacher bully --games 300
  schnap imitate --teacher net --learner concepts --name pupil && schnap inspect pupil";

pub const EVOLVE: &str = "\
Examples:
  schnap evolve && schnap tournament --bots rdeep:heuristic=evolved,rdeep
  schnap evolve --bot alphabeta:depth=3 --phase-two --features p1_points,leader --name endings";
