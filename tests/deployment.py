"""LegalAI as real processes in a throwaway home, and a client for its API."""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import requests

from tests.services import free_port, wait_until

ROOT = Path(__file__).parents[1]


class Deployment:
    """A laptop's `serve`; with `database_url` and `redis_url`, a team's web server and two workers."""

    def __init__(self, home, database_url="", redis_url="", **variables):
        self.home, self.port = home, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("LEGALAI_")} | {
            "LEGALAI_HOME": str(home),
            "LEGALAI_STARTER_MODEL": "false",
            "DATABASE_URL": database_url,
            "REDIS_URL": redis_url,
            "OMP_NUM_THREADS": "1",
            **variables,
        }
        self.commands = {"web": ["serve", "--port", str(self.port)]}
        if redis_url:
            self.commands |= {"worker-1": ["worker"], "worker-2": ["worker"]}
        self.processes = {}
        self.log = []

    def __enter__(self):
        try:
            self.ensure_running()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for process in self.processes.values():
            process.terminate()
        for process in self.processes.values():
            with suppress(subprocess.TimeoutExpired):
                process.wait(30)
            process.kill()
            process.wait()

    def run(self, *arguments, check=True):
        command = [sys.executable, "-m", "legalai", *map(str, arguments)]
        done = subprocess.run(command, cwd=ROOT, env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0 or not check, done.stderr
        return done

    def client(self, name, role):
        return Api(self.url, self.run("add_user", name, "--role", role, "--token").stdout.strip())

    def ensure_running(self):
        """Starts whatever is not running, as a service manager would."""
        wait_until(lambda: self._start_if_dead("web") or self._is_healthy(), "the web server", pause=0.1)
        for name in self.commands:
            self._start_if_dead(name)

    def log_entries(self):
        return [json.loads(line) for line in self.log if line.startswith("{")]

    def _start_if_dead(self, name):
        if name not in self.processes or self.processes[name].poll() is not None:
            process = self.processes[name] = subprocess.Popen(
                [sys.executable, "-m", "legalai", *self.commands[name]],
                cwd=ROOT,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                text=True,
            )
            threading.Thread(target=self._keep_log, args=[process.stderr], daemon=True).start()

    def _keep_log(self, stream):
        with stream:
            for line in stream:
                self.log.append(line)

    def _is_healthy(self):
        with suppress(requests.RequestException):
            return Api(self.url).request("GET", "/healthz").ok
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
        return self.session.request(method, self.url + prefix + path, timeout=120, **options)

    def get(self, path, **parameters):
        return self._body(self.request("GET", path, params=parameters))

    def post(self, path, **body):
        return self._body(self.request("POST", path, json=body))

    def upload(self, content):
        return self._body(self.request("POST", "imports/", files={"files": ("fiction.jsonl", content)}))

    def finished(self, job):
        def ended():
            now = self.get(f"jobs/{job['id']}/")
            return now if now["state"] not in ("queued", "running") else None

        return wait_until(ended, f"job {job['id']}", seconds=600, pause=0.2)

    def _body(self, response):
        if not response.ok:
            raise requests.HTTPError(f"{response.status_code} {response.text[:300]}", response=response)
        return response.json() if response.content else None
