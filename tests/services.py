"""Throwaway PostgreSQL and Redis servers on loopback ports.

`python -m tests.services [PYTEST ARGUMENTS]` is `make test`: every test on SQLite, and meanwhile those that use the
database on PostgreSQL. Without the two programs, the tests that need them are skipped and say so.
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psycopg
import redis

PATIENCE_SECONDS = 600


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, what="a condition", seconds=PATIENCE_SECONDS, pause=0.1):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(pause)
    return value


def postgres_programs():
    """Debian keeps the server's programs off the PATH."""
    packaged = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    found = shutil.which("initdb") or (packaged and packaged[-1])
    return Path(found).resolve().parent if found else None


def installed():
    return bool(postgres_programs() and shutil.which("redis-server"))


class Server:
    process = None
    stop_signal = signal.SIGTERM

    def __init__(self):
        self.port, self.password = free_port(), secrets.token_hex(12)
        self.folder = Path(tempfile.mkdtemp(prefix="legalai-service-"))
        self.options = {"cwd": self.folder, "stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}

    def __enter__(self):
        try:
            self.prepare()
            self.ensure_running()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def prepare(self):
        pass

    def ensure_running(self):
        def ready():
            # After a kill, PostgreSQL refuses to start until its old children have gone.
            if self.process is None or self.process.poll() is not None:
                self.process = subprocess.Popen(self.command(), stderr=subprocess.DEVNULL, **self.options)
            return self.answers()

        wait_until(ready, type(self).__name__, seconds=120)


class Postgres(Server):
    stop_signal = signal.SIGQUIT

    def prepare(self):
        (self.folder / "password").write_text(self.password)
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            self.options["user"] = "nobody"
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, "nobody")
        options = "-D data -U legalai -A scram-sha-256 --pwfile password -E UTF8 --no-locale --no-sync"
        subprocess.run([postgres_programs() / "initdb", *options.split()], check=True, **self.options)

    def command(self):
        # Without fsync a killed server still loses nothing; only a power cut would.
        options = f"-D data -h 127.0.0.1 -p {self.port} -c unix_socket_directories= -c fsync=off"
        return [postgres_programs() / "postgres", *options.split()]

    @property
    def url(self):
        return f"postgres://legalai:{self.password}@127.0.0.1:{self.port}/postgres"

    def answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url, connect_timeout=5):
            return True
        return False


class Redis(Server):
    def command(self):
        options = f"--bind 127.0.0.1 --port {self.port} --requirepass {self.password} --appendonly no --save"
        return ["redis-server", *options.split(), ""]

    @property
    def url(self):
        return f"redis://:{self.password}@127.0.0.1:{self.port}/0"

    def answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), timeout=5):
            return redis.from_url(self.url).ping()
        return False


def main(arguments):
    pytest = [sys.executable, "-m", "pytest", *arguments]
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    if not installed():
        status = subprocess.run(pytest).returncode
        print("PostgreSQL or Redis is not installed, so the database tests ran on SQLite only.", file=sys.stderr)
        return status or int(bool(os.environ.get("CI")))
    with Postgres() as postgres, tempfile.TemporaryFile("w+") as output:
        command = [*pytest, "-p", "tests.database_only", "-p", "no:cacheprovider"]
        environment = os.environ | {"TEST_DATABASE_URL": postgres.url}
        with subprocess.Popen(command, env=environment, stdout=output, stderr=subprocess.STDOUT) as second:
            status = subprocess.run(pytest).returncode
        output.seek(0)
        print(f"\nThe tests that use the database, on PostgreSQL:\n{output.read()}")
    return status or (0 if second.returncode == 5 else second.returncode)  # 5: no chosen test uses the database


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
