"""A real sshd and a real one-node Slurm on loopback, for remote contexts."""

import contextlib
import getpass
import os
import pathlib
import shutil
import socket
import subprocess
import tempfile

from harness import wait_until

SYSTEM_PATH = os.environ["PATH"] + ":/usr/sbin:/sbin"


def missing(*programs):
    return [name for name in programs if not shutil.which(name, path=SYSTEM_PATH)]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def daemon(name, *words, env=None):
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([shutil.which(name, path=SYSTEM_PATH), *map(str, words)], env=env, **quiet)
    try:
        yield process
    finally:
        process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(10)
        process.kill()
        process.wait()


@contextlib.contextmanager
def sshd():
    """Yields a function from ssh options to a launcher. The server has a banner, and offers passwords too."""
    with tempfile.TemporaryDirectory() as name:
        folder, port = pathlib.Path(name), free_port()
        for key in ("host", "user"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
        (folder / "banner").write_text("\033[2JWelcome\n")
        (folder / "known").write_text(f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}")
        (folder / "config").write_text(
            f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/user.pub\n"
            f"Banner {folder}/banner\nPidFile none\nStrictModes no\nUsePAM no\nPasswordAuthentication yes\n"
            "AcceptEnv NOISEFLOOR_* G_SLICE\n"
            'ForceCommand printf "news of the day"; eval "$SSH_ORIGINAL_COMMAND"\n'
        )
        if os.geteuid() == 0:
            os.makedirs("/run/sshd", exist_ok=True)

        def launcher(options=""):
            return (
                f"ssh -F /dev/null {options} -o UserKnownHostsFile={folder}/known -o IdentitiesOnly=yes "
                f"-o SendEnv=NOISEFLOOR_* -o SendEnv=G_SLICE -i {folder}/user -p {port} {getpass.getuser()}@127.0.0.1"
            )

        with daemon("sshd", "-D", "-f", folder / "config"):
            wait_until(lambda: listens(port), "sshd")
            yield launcher


@contextlib.contextmanager
def slurm():
    """Yields the environment that srun needs. The node confines each task to the CPUs of its step."""
    with tempfile.TemporaryDirectory() as name:
        folder, host = pathlib.Path(name), socket.gethostname().split(".")[0]
        folder.chmod(0o755)
        settings = {
            "ClusterName": "tests",
            "SlurmctldHost": f"{host}(127.0.0.1)",
            "SlurmUser": "root",
            "SlurmctldPort": free_port(),
            "SlurmdPort": free_port(),
            "AuthInfo": f"socket={folder}/munge",
            "CommunicationParameters": "NoInAddrAny,NoCtldInAddrAny",
            "ProctrackType": "proctrack/linuxproc",
            "TaskPlugin": "task/affinity",
            "SelectType": "select/cons_tres",
            "SelectTypeParameters": "CR_CPU",
            "SlurmdParameters": "config_overrides",
            "MpiDefault": "none",
            "StateSaveLocation": folder,
            "SlurmdSpoolDir": folder,
            "SlurmctldPidFile": folder / "controller.pid",
            "SlurmdPidFile": folder / "node.pid",
            "NodeName": f"{host} NodeAddr=127.0.0.1 CPUs={min(os.cpu_count(), 2)}",
            "PartitionName": "all Nodes=ALL Default=YES State=UP",
        }
        (folder / "slurm.conf").write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
        (folder / "key").write_bytes(os.urandom(128))
        (folder / "key").chmod(0o600)
        needs = {"SLURM_CONF": str(folder / "slurm.conf")}
        env = {**os.environ, **needs}
        files = [f"--{kind}-file={folder}/{kind}" for kind in ("key", "pid", "seed", "log")]
        with daemon("munged", "--foreground", "--force", f"--socket={folder}/munge", *files):
            wait_until((folder / "munge").exists, "munged")
            with daemon("slurmctld", "-D", env=env), daemon("slurmd", "-D", env=env):
                state = ["sinfo", "--noheader", "--format=%t"]
                wait_until(lambda: subprocess.run(state, env=env, capture_output=True).stdout == b"idle\n", "Slurm")
                yield needs
