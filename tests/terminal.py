"""The real program in a real terminal."""

import fcntl
import os
import pty
import select
import shlex
import struct
import subprocess
import termios
import time
import uuid

from harness import PROGRAM, wait_until


class Tmux:
    """A shell in tmux, whose screen can be read."""

    def __init__(self, home, size):
        self.home, self.name = home, f"noisefloor-{uuid.uuid4().hex}"
        self.tmux(
            "-f",
            "/dev/null",
            "new-session",
            "-d",
            "-x",
            size[0],
            "-y",
            size[1],
            "-c",
            home.path,
            "PS1='ready$ ' bash --norc --noprofile",
        )

    def tmux(self, *words):
        command = ["tmux", "-u", "-L", self.name, *map(str, words)]
        return subprocess.run(command, env=self.home.env, capture_output=True, text=True, cwd=self.home.path).stdout

    def launch(self, line, env=""):
        self.see("ready$")
        self.type(f"clear; {env} {shlex.quote(PROGRAM)} {line}; echo ended with $?")
        return self

    def press(self, *keys):
        for key in keys:
            self.tmux("send-keys", key)
            if key == "Escape":
                time.sleep(0.2)  # or it would run together with the next key

    def type(self, text):
        self.tmux("send-keys", "-l", "--", text)
        self.press("Enter")

    def mouse(self, *events):
        """Each is a button code and a cell, as xterm reports them: 0 presses, 32 drags and 3 releases."""
        for button, x, y in events:
            self.tmux("send-keys", "-H", *(f"{byte:x}" for byte in (27, 91, 77, 32 + button, 33 + x, 33 + y)))

    def text(self, *options):
        return self.tmux("capture-pane", "-p", *options)

    def see(self, *parts):
        def shown():
            text = self.text()
            return text if all(part in text for part in parts) else None

        wait_until(shown, lambda: f"{parts} in\n{self.text()}")
        time.sleep(0.03)  # as the rest of that frame may still be on its way
        return shown() or self.text()

    def see_no(self, part):
        wait_until(lambda: part not in self.text(), lambda: f"the end of {part!r} in\n{self.text()}")

    def flags(self):
        return self.tmux("display", "-p", "#{alternate_on}#{cursor_flag}#{mouse_any_flag}#{mouse_button_flag}").strip()

    def close(self):
        self.tmux("kill-server")


class Pty:
    """The bytes that the program writes, for stress and for timing."""

    def __init__(self, home, *words, size=(80, 24), env=None):
        self.master, slave = pty.openpty()
        self.resize(*size)
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            [PROGRAM, *map(str, words)],
            cwd=home.path,
            env={**home.env, "TERM": "xterm-256color", **(env or {})},
            stdin=slave,
            stdout=slave,
            stderr=subprocess.PIPE,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(slave)

    def resize(self, width, height):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", height, width, 0, 0))

    def send(self, keys):
        self.started = time.perf_counter()
        os.write(self.master, keys)

    def read(self, seconds):
        try:
            return os.read(self.master, 1 << 16) if select.select([self.master], [], [], seconds)[0] else b""
        except OSError:
            return b""

    def until(self, part):
        """Seconds from the last keys, or the start, until PART was written."""
        seen = b""
        while part not in seen:
            assert self.process.poll() is None and time.perf_counter() - self.started < 120, seen[-2000:]
            seen += self.read(1)
        return time.perf_counter() - self.started

    def first_output(self, patience):
        """Seconds from the last keys until any output; None if there is none."""
        return time.perf_counter() - self.started if self.read(patience) else None

    def settle(self, quiet=0.3):
        """Seconds from the last keys until the last output."""
        last = self.started
        while self.read(quiet):
            last = time.perf_counter()
        return last - self.started

    def close(self):
        self.process.terminate()
        while self.process.poll() is None:
            self.read(0.05)
        os.close(self.master)
        return self.process.communicate()[1].decode()
