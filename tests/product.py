"""The product as its users run it: the `legalai` command, its processes, and a client for its API."""

import os
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
import requests

from tests.fiction import fictional_records, write_cail
from tests.services import Postgres, Redis, free_port, wait_until

CHECKOUT = Path(__file__).parents[1]
TEAM_WORKERS = (("import", "predict"), ("train", "predict"))


class Home:
    _postgres = None

    def __init__(self, folder, command=(sys.executable, "-m", "legalai"), cwd=CHECKOUT, **variables):
        self.folder, self.command, self.cwd = folder, command, cwd
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("LEGALAI_")}
        own = {"LEGALAI_HOME": str(folder), "LEGALAI_STARTER_MODEL": "false", "DATABASE_URL": "", "REDIS_URL": ""}
        self.env = inherited | own | {"OMP_NUM_THREADS": "1"} | variables

    def run(self, *arguments, status=0):
        done = subprocess.run(
            [*self.command, *map(str, arguments)], capture_output=True, text=True, env=self.env, cwd=self.cwd
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    def furnish(self, cases, model=None):
        """Imports fictional cases and makes `model` live, or else one trained on them. Gives its folder."""
        self.run("import_cases", write_cail(self.folder / "fiction.jsonl", fictional_records(cases)))
        self.run(*(["import_model", model] if model else ["train", "--epochs", "1"]), "--promote")
        return model or next((self.folder / "files" / "bundles").iterdir())

    def token(self, name, role):
        return self.run("add_user", name, "--role", role, "--token").stdout.strip()

    def query(self, statement):
        """Reads the database itself, so that a check does not depend on the code that it checks."""
        if not self.env["DATABASE_URL"]:
            with closing(sqlite3.connect(self.folder / "legalai.sqlite3", timeout=60)) as database:
                return database.execute(statement).fetchall()
        if self._postgres:
            with suppress(psycopg.OperationalError):  # the server has been restarted
                return self._postgres.execute(statement).fetchall()
        self._postgres = psycopg.connect(self.env["DATABASE_URL"], autocommit=True)
        return self._postgres.execute(statement).fetchall()

    def count(self, rows):
        return self.query(f"SELECT count(*) FROM {rows}")[0][0]

    @contextmanager
    def serving(self):
        deployment = Deployment(self)
        try:
            deployment.ensure_running()
            yield deployment
        finally:
            deployment.stop()


@contextmanager
def home_on(engine, folder, **variables):
    """A laptop's home for "sqlite" and a team's for "postgresql", with the servers that it needs, by name."""
    with ExitStack() as stack:
        servers = {}
        if engine == "postgresql":
            servers = {"postgres": stack.enter_context(Postgres()), "redis": stack.enter_context(Redis())}
            variables |= {
                "DATABASE_URL": servers["postgres"].url,
                "REDIS_URL": servers["redis"].url,
                "LEGALAI_FILES": str(folder / "files"),
            }
        home = Home(folder, **variables)
        home.run("migrate")
        yield home, servers


class Deployment:
    """`serve`, and with Redis two workers, which share nothing with it but the database and the file storage."""

    def __init__(self, home):
        self.home, port = home, free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.commands = {"web": ["serve", "--port", str(port)]}
        for queues in TEAM_WORKERS if home.env["REDIS_URL"] else ():
            self.commands[f"{queues[0]} worker"] = ["worker", *(word for each in queues for word in ("--queue", each))]
        self.processes = {}
        self.log = []

    @property
    def password_link(self):
        return wait_until(lambda: [line for line in self.log if "/set-password/" in line], "the link")[-1].split()[-1]

    def api(self, token=None):
        return Api(self.url, token)

    def ensure_running(self):
        """Starts whatever is not running, as a service manager would."""
        for name in self.commands:
            if name not in self.processes or self.processes[name].poll() is not None:
                self._start(name)
        wait_until(self._is_healthy, "the web server", pause=0.2)

    def find(self, *words):
        """Those of our processes, at any depth, whose command line has these words in a row."""
        found = []
        for process in self.processes.values():
            with suppress(psutil.NoSuchProcess):
                for each in [root := psutil.Process(process.pid), *root.children(recursive=True)]:
                    with suppress(psutil.NoSuchProcess):
                        found += [each] if " ".join(words) in " ".join(each.cmdline()) else []
        return found

    def stop(self):
        for name, process in self.processes.items():
            process.send_signal(signal.SIGINT if name == "web" else signal.SIGTERM)
        for process in self.processes.values():
            with suppress(subprocess.TimeoutExpired):
                process.wait(60)
            process.kill()
            process.wait()

    def _start(self, name):
        own_home = {} if name == "web" else {"LEGALAI_HOME": str(self.home.folder / name)}
        process = self.processes[name] = subprocess.Popen(
            [*self.home.command, *self.commands[name]],
            cwd=self.home.cwd,
            env=self.home.env | own_home,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        threading.Thread(target=self._keep_log, args=[process.stdout], daemon=True).start()

    def _keep_log(self, stream):
        with stream:
            for line in stream:
                self.log.append(line)

    def _is_healthy(self):
        assert self.processes["web"].poll() is None, "".join(self.log[-20:])
        with suppress(requests.RequestException):
            return self.api().request("GET", "/healthz").ok
        return False


class Api:
    def __init__(self, url, token=None):
        self.url = url
        self.session = requests.Session()
        self.session.trust_env = False  # loopback goes through no proxy
        if token:
            self.session.headers["Authorization"] = f"Token {token}"

    def request(self, method, path, **options):
        prefix = "" if path.startswith("/") else "/api/v1/"
        # A connection kept from before a restart would fail the next request.
        headers = {"Connection": "close"}
        return self.session.request(method, self.url + prefix + path, headers=headers, timeout=120, **options)

    def get(self, path, **parameters):
        return self._body(self.request("GET", path, params=parameters))

    def post(self, path, **body):
        return self._body(self.request("POST", path, json=body))

    def upload(self, content, **fields):
        return self._body(self.request("POST", "imports/", data=fields, files={"files": ("fiction.jsonl", content)}))

    def finished(self, job):
        def ended():
            now = self.get(f"jobs/{job['id']}/")
            return now if now["state"] not in ("queued", "running") else None

        return wait_until(ended, f"job {job['id']}", pause=0.2)

    def _body(self, response):
        if not response.ok:
            raise requests.HTTPError(f"{response.status_code} {response.text[:300]}", response=response)
        return response.json() if response.content else None
