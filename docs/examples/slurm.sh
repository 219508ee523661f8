#!/usr/bin/env bash
# Runs a tournament or a dataset as a Slurm job array, then merges the shards once all have succeeded.
#
#   slurm.sh SHARDS FOLDER tournament --bots expert,rdeep --games 100000 --name big
#   slurm.sh SHARDS FOLDER dataset --teacher expert --games 100000
#
# FOLDER is schnap's --dir: one that all nodes share, and that holds no other run's shards. Set SCHNAP if the program
# is not on the path, and CPUS for the cores of each shard. sbatch reads SBATCH_PARTITION, SBATCH_TIMELIMIT and so on.
set -euo pipefail
[ $# -ge 3 ] || { sed -n '2,8s/^# \{0,1\}//p' "$0" >&2; exit 2; }
shards=$1 folder=$2
shift 2
schnap=${SCHNAP:-schnap} cpus=${CPUS:-1}
mkdir -p "$folder/logs"
# A tournament's shard that Slurm requeues goes on where it was cut off.
[ "$1" != tournament ] || set -- "$@" --resume

array=$(sbatch --parsable --job-name=schnap --array="1-$shards" --cpus-per-task="$cpus" --requeue \
    --output="$folder/logs/%A-%a.log" /dev/stdin "$shards" "$schnap" "$@" --dir "$folder" --threads "$cpus" <<'JOB'
#!/bin/sh
shards=$1
shift
exec "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards"
JOB
)
merge=$(sbatch --parsable --job-name=schnap-merge --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes \
    --output="$folder/logs/merge-%j.log" /dev/stdin "$schnap" "$folder" <<'JOB'
#!/bin/sh
exec "$1" merge "$2"/shards/* --dir "$2"
JOB
)
echo "Shards: job ${array%%;*}. Merge: job ${merge%%;*}, which reports to $folder/logs/merge-${merge%%;*}.log"
