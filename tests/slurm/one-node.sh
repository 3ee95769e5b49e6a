#!/bin/sh
# Runs a command beside a one-node Slurm, and stops it: one-node.sh COMMAND...
#
# The cluster has namespaces of its own. So it listens on nothing but a private loopback, leaves the
# machine's /etc/slurm as it is, and ends with this script, however that ends. It needs root.
set -eu

if [ "${1:-}" != --inside ]; then
    [ "$(id -u)" = 0 ] || { echo "A one-node Slurm needs root: use sudo." >&2; exit 1; }
    packages="slurmctld slurmd slurm-client munge iproute2"
    for program in slurmctld slurmd sbatch munged ip; do
        command -v $program >/dev/null && continue
        echo "Missing: $program. Installing Debian's packages: $packages"
        apt-get update -qq
        # shellcheck disable=SC2086
        DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $packages >/dev/null
    done
    exec unshare --net --uts --mount --pid --mount-proc --fork --kill-child sh "$0" --inside "$@"
fi
shift

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # or the resolver takes IPv4 for absent
# Jobs lose SLURM_CONF, so the config has to be in its default place.
mount -t tmpfs tmpfs /etc/slurm
mount -t tmpfs -o mode=755 tmpfs /run
mkdir /run/munge /run/slurm
cat >/etc/slurm/slurm.conf <<CONF
ClusterName=one-node
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
StateSaveLocation=/run/slurm/state
SlurmdSpoolDir=/run/slurm/spool
SlurmctldLogFile=/run/slurm/slurmctld.log
SlurmdLogFile=/run/slurm/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MinJobAge=43200
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=$((20000 * $(nproc)))
PartitionName=main Nodes=localhost Default=YES MaxTime=INFINITE State=UP
CONF
mungekey --create --keyfile /run/munge/key
munged --force --key-file /run/munge/key --log-file /run/munge/log --seed-file /run/munge/seed
slurmctld
slurmd
for _ in $(seq 30); do
    [ "$(sinfo --noheader --format=%t)" = idle ] && break
    sleep 1
done
[ "$(sinfo --noheader --format=%t)" = idle ] || { tail /run/slurm/*.log >&2; exit 1; }
ANNOBENCH_TEST_SLURM=1 "$@"
