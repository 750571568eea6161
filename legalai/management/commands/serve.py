import logging
import signal
import threading
from argparse import ArgumentParser
from contextlib import nullcontext, suppress
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from django.db import connection
from waitress import create_server

from annotation.accounts.models import Role, User
from annotation.accounts.services import create_user, password_link
from annotation.folders import private_temporary_files
from annotation.formats.limits import MAX_FILE_BYTES
from annotation.predictions.services import NoLiveModelError, live_predictor
from legalai.management.base import HomeCommand, site_url
from legalai.supervisor import local_workers
from predictor.bundle import BundleError
from predictor.schema import Fact

logger = logging.getLogger(__name__)

_EVERY_ADDRESS = ("0.0.0.0", "::")


class Command(HomeCommand):
    help = "Run the web server and, unless REDIS_URL is set, the workers."
    migrates_team_database = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", metavar="H")
        parser.add_argument("--port", default=8000, type=int, metavar="P")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        name = "127.0.0.1" if host in _EVERY_ADDRESS else f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS.append(name)
        try:
            server = create_server(
                get_wsgi_application(),
                host=host,
                port=port,
                threads=8,
                connection_limit=500,
                # Each read waits its turn behind the busy threads, so small ones make an upload crawl.
                recv_bytes=2**20,
                max_request_body_size=MAX_FILE_BYTES,
                url_scheme="https" if settings.BEHIND_HTTPS_PROXY else "http",
                trusted_proxy=settings.PROXY_ADDRESS,
                trusted_proxy_headers={"x-forwarded-for"} if settings.PROXY_ADDRESS else set(),
                ident="LegalAI",
            )
        except (OSError, ValueError) as error:
            raise CommandError(f"Cannot listen on {host}, port {port}: {error}. Try another --port.") from error
        url = site_url(port, name)
        self.stdout.write(f"LegalAI is at {url}/")
        if admin := _admin_without_password():
            self.stdout.write(f"Set the password of “{admin}”, once: {url}{password_link(user=admin, by=None)}")
        self.stdout.flush()
        if host in _EVERY_ADDRESS and not settings.PUBLIC_URL:
            self.say("Set LEGALAI_URL to the address that other machines use, or they will be refused.")
        self.say(f"Data is in {settings.HOME}. Ctrl-C stops everything.")
        for stop_signal in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop_signal, _stop)
        threading.Timer(0.5, _warm_up).start()
        workers = nullcontext() if settings.REDIS_URL else local_workers()
        with suppress(KeyboardInterrupt), private_temporary_files(), workers:
            server.run()


def _stop(*_: Any) -> None:
    # `make` passes on a Ctrl-C that we also get ourselves, and the second must not cut the clean-up short.
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop_signal, signal.SIG_IGN)
    raise KeyboardInterrupt


def _admin_without_password() -> User | None:
    """The admin to let in, if none can log in yet."""
    admins = list(User.objects.filter(role=Role.ADMIN, is_active=True).order_by("pk"))
    if any(admin.has_usable_password() for admin in admins):
        return None
    if admins:
        return admins[0]
    if User.objects.filter(username="admin").exists():
        return None  # `add_user admin --role admin` is the way in
    return create_user(username="admin", role=Role.ADMIN, by=None)


def _warm_up() -> None:
    """Load the live model now, so that the first analyst does not wait for it."""
    try:
        with suppress(NoLiveModelError):
            live_predictor().predict([Fact("被告人")])
    except BundleError as error:
        logger.error("The live model cannot be loaded. %s", str(error))
    finally:
        connection.close()
