"""Git repositories that the tests and the benchmarks make."""

import hashlib
import subprocess

IDENTITY = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "protocol.file.allow=always"]


class Repository:
    def __init__(self, home, name="project"):
        self.home, self.name = home, name
        if not (home / name).exists():
            (home / name).mkdir()
            self.git("init --quiet -b main")

    def git(self, line, *more):
        words = ["git", *IDENTITY, *line.split(), *more]
        return subprocess.run(
            words, cwd=self.home / self.name, check=True, capture_output=True, text=True
        ).stdout.strip()

    def write(self, files):
        for name, text in files.items():
            self.home.write(f"{self.name}/{name}", text)
            if text.startswith("#!"):
                (self.home / self.name / name).chmod(0o755)

    def commit(self, subject, files):
        self.write(files)
        self.git("add --all")
        self.git("commit --quiet --allow-empty -m", subject)
        return self.git("rev-parse HEAD")

    def state(self):
        """Every file, git's own too."""
        files = (path for path in (self.home / self.name).rglob("*") if path.is_file())
        return {path: (path.stat().st_mtime_ns, hashlib.sha256(path.read_bytes()).digest()) for path in files}
