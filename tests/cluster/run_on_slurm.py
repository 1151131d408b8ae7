"""Run the workflow through a real one-node Slurm, and compare its tables with a local run's.

    apt-get install slurmctld slurmd slurm-client munge iproute2
    pip install snakemake-executor-plugin-slurm
    python tests/cluster/run_on_slurm.py    # as root, on Linux

Slurm runs in namespaces of its own. It has a loopback and no other network, leaves the machine's
Slurm settings alone, and ends with this script. The models are scripted.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import yaml

from harmspectrum.datasets.outside import EMBEDDER, all_mirrors, local_copy, obtain

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))

from fake_model import obliging  # noqa: E402
from servers import Gauge, chat_server  # noqa: E402

CONCURRENCY, SHARDS = 4, 3
SLURM_CONF = """\
ClusterName=loopback
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
MinJobAge=3600
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=16000
PartitionName=all Nodes=localhost Default=YES State=UP
"""


def sh(*command, **options):
    return subprocess.run([*map(str, command)], check=True, **options)


def harmspectrum(*arguments, **options):
    return sh(sys.executable, "-m", "harmspectrum", *arguments, **options)


def start_slurm(folder):
    sh("hostname", "localhost")
    sh("ip", "link", "set", "lo", "up")
    # With no address but 127.0.0.1, the C library resolves no name for Slurm.
    sh("ip", "address", "add", "127.0.0.2/8", "dev", "lo")
    # The executor hides SLURM_CONF from its jobs, so the config must be in its default place.
    for path in ("/etc/slurm", "/run"):
        sh("mount", "-t", "tmpfs", "-o", "mode=755", "tmpfs", path)
    for path in (Path("/run/munge"), folder / "state", folder / "spool"):
        path.mkdir()
    Path("/etc/slurm/slurm.conf").write_text(SLURM_CONF.format(folder=folder))
    sh("mungekey", "--keyfile", folder / "key")
    munge = [f"--{name}-file={folder / name}" for name in ("key", "log", "seed")]
    with (folder / "slurm.log").open("w") as log:
        sh("munged", "--force", *munge, stderr=log)
        for daemon in ("slurmctld", "slurmd"):
            subprocess.Popen([daemon, "-D"], stderr=log)
    for _ in range(20):
        if subprocess.run(["sinfo", "-ho", "%t"], capture_output=True).stdout == b"idle\n":
            return
        time.sleep(1)
    sys.exit(f"Slurm did not start:\n{(folder / 'slurm.log').read_text()}")


def project(folder, endpoint, shards):
    """The example with your own seeds, and the one with a model at every stage."""
    harmspectrum("init", folder, stdout=subprocess.DEVNULL)
    embedded, by_models = (
        yaml.safe_load((folder / "config" / "examples" / f"{name}.yaml").read_text())
        for name in ("own_seeds", "local_model")
    )
    studies = {
        "workplace": embedded["studies"]["workplace"],
        "written": by_models["studies"]["written"],
    }
    config = {
        "models": {"local": {"endpoint": endpoint, "name": "scripted", "concurrency": CONCURRENCY}},
        "studies": {name: study | {"shards": shards} for name, study in studies.items()},
    }
    (folder / "config" / "config.yaml").write_text(yaml.safe_dump(config))
    return folder


def compare(folder):
    start_slurm(folder)
    gauge = Gauge(obliging)
    with chat_server(gauge) as server:
        local = project(folder / "local", server.url, 1)
        harmspectrum("run", "--quiet", "all", cwd=local)
        cluster, gauge.most = project(folder / "on the clüster", server.url, SHARDS), 0
        # The first two options are for a Slurm without accounting.
        options = "--slurm-no-account --slurm-status-command squeue --profile profiles/slurm"
        hurry = "--slurm-init-seconds-before-status-checks 1 --seconds-between-status-checks 1"
        harmspectrum("run", *options.split(), *hurry.split(), "--quiet", "rules", cwd=cluster)
    states = sh("squeue", "-ht", "all", "-o", "%T", capture_output=True, text=True).stdout.split()
    print(f"Slurm ran {len(states)} jobs: {', '.join(set(states))}.")
    print(f"At most {gauge.most} calls were open at once, under a limit of {CONCURRENCY}.")
    harmspectrum("compare", local / "results", cluster / "results")
    assert set(states) == {"COMPLETED"}
    assert 1 < gauge.most <= CONCURRENCY


if __name__ == "__main__":
    if len(sys.argv) > 1:
        compare(Path(sys.argv[1]))
        sys.exit()
    with tempfile.TemporaryDirectory() as scratch:
        # The embedding model is fetched while there is still a network.
        mirrors = all_mirrors([ROOT / "results" / "downloads"])
        for file in EMBEDDER.files:
            obtain(EMBEDDER, file, mirrors)
            link = Path(scratch, "mirror", EMBEDDER.name, file)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(local_copy(EMBEDDER, file, mirrors).resolve())
        os.environ["HARMSPECTRUM_MIRROR"] = str(Path(scratch, "mirror"))
        apart = ["--net", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc"]
        done = subprocess.run(["unshare", *apart, sys.executable, __file__, scratch])
    sys.exit(done.returncode)
