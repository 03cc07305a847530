"""A real Slurm cluster of two nodes, on loopback alone, with its own key, settings and state in a scratch folder."""

import os
import pwd
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar

LARGEST_ARRAY = 6
PROCESSORS_OF_NODE = 2
PATIENCE_SECONDS = 60

# `./bootstrap check` unpacks Slurm into the build folder. One that the system has installed will do as well.
UNPACKED = Path("slurm/usr").absolute()
PATH = os.pathsep.join([f"{UNPACKED}/bin", f"{UNPACKED}/sbin", os.environ["PATH"], "/usr/sbin"])

# Slurm's daemons listen either everywhere or on the address of the host's name, so they are told that it is localhost.
AS_LOCALHOST = {"LD_PRELOAD": "libnss_wrapper.so", "NSS_WRAPPER_HOSTNAME": "localhost"}

Found = TypeVar("Found")


def wait_for(what: str, look: Callable[[], Found | None], pause: float = 0.05) -> Found:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(pause)
    return found


def find_program(name: str) -> str:
    """Debian's daemons get their plain names only when they are installed."""
    return shutil.which(f"{name}-wlm", path=PATH) or shutil.which(name, path=PATH) or ""


def what_is_missing() -> str:
    for name in ("munged", "slurmctld", "slurmd", "slurmstepd", "sbatch"):
        if not find_program(name):
            return name
    host = subprocess.run([find_program("hostname")], env=AS_LOCALHOST, capture_output=True, text=True, check=False)
    return "" if host.stdout == "localhost\n" else "libnss-wrapper"


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        ports = [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]
    return ports


def settings(folder: Path, ports: list[int]) -> str:
    user = pwd.getpwuid(os.getuid()).pw_name
    return f"""
ClusterName=ribtide
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
CredType=cred/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool-%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd-%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
MaxArraySize={LARGEST_ARRAY}
KillWait=2
NodeName=DEFAULT CPUs={PROCESSORS_OF_NODE}
NodeName=one NodeHostname=localhost NodeAddr=127.0.0.1 Port={ports[1]}
NodeName=two NodeHostname=localhost NodeAddr=127.0.0.1 Port={ports[2]}
PartitionName=render Nodes=one,two Default=YES
"""


class Cluster:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.ports = free_ports(3)
        inherited = {key: value for key, value in os.environ.items() if not key.startswith(("SLURM_", "SBATCH_"))}
        self.environment = inherited | {"PATH": PATH, "SLURM_CONF": f"{folder}/slurm.conf"}

    def ask(self, *command: str) -> str:
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, check=False).stdout

    def listening_addresses(self) -> set[str]:
        """As the kernel writes them, for the cluster's ports."""
        lines = [line for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()[1:]]
        listeners = [line.split()[1].split(":") for line in lines if line.split()[3] == "0A"]
        return {address for address, port in listeners if int(port, 16) in self.ports}

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Jobs are taken, but none starts."""
        self.ask("scontrol", "update", "PartitionName=render", "State=DOWN")
        try:
            yield
        finally:
            self.ask("scontrol", "update", "PartitionName=render", "State=UP")

    @contextmanager
    def daemon(self, name: str, *flags: str) -> Iterator[None]:
        """setpriv has the kernel end it even if this process is killed outright."""
        command = ["setpriv", "--pdeathsig", "TERM", find_program(name), *flags]
        with open(self.folder / f"{name}.log", "a", encoding="utf-8") as log:
            process = subprocess.Popen(command, env=self.environment | AS_LOCALHOST, stdout=log, stderr=log)
        try:
            yield
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()

    def drain(self) -> None:
        self.ask("scancel", "--partition=render")
        wait_for("the queue to empty", lambda: not self.ask("squeue", "--noheader"))


@contextmanager
def running_cluster(folder: Path) -> Iterator[Cluster]:
    cluster = Cluster(folder)
    folder.chmod(0o755)  # munged insists that all can reach its socket
    (folder / "slurm.conf").write_text(settings(folder, cluster.ports))
    # No cgroup is used, but slurmd would look for their version, and give up where none is mounted.
    (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
    (folder / "munge.key-file").touch(0o600)
    (folder / "munge.key-file").write_bytes(os.urandom(128))
    with ExitStack() as stack:
        files = [f"--{kind}={folder}/munge.{kind}" for kind in ("socket", "key-file", "pid-file", "seed-file")]
        stack.enter_context(cluster.daemon("munged", "--foreground", *files))
        try:
            wait_for("munged", (folder / "munge.socket").exists)
            stack.enter_context(cluster.daemon("slurmctld", "-D"))
            for node in ("one", "two"):
                stack.enter_context(cluster.daemon("slurmd", "-D", "-N", node, "-d", find_program("slurmstepd")))
            wait_for("two idle nodes", lambda: cluster.ask("sinfo", "--noheader", "--format=%D %t") == "2 idle\n")
        except TimeoutError as error:
            error.add_note("".join(log.read_text()[-2000:] for log in folder.glob("*.log")))
            raise
        stack.callback(cluster.drain)
        yield cluster
