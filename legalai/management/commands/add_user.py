from argparse import ArgumentParser
from typing import Any

from annotation.accounts.models import Role, User
from annotation.accounts.services import create_token, create_user, password_link, update_user
from legalai.management.base import HomeCommand, site_url


class Command(HomeCommand):
    help = "Add a user, or set an existing one's role, and print a link that sets her password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--role", choices=Role.values, required=True)
        parser.add_argument("--token", action="store_true", help="print only a new API token")

    def handle(self, *args: Any, name: str, role: str, token: bool, **options: Any) -> None:
        user = User.objects.filter(username=name).first()
        if user is None:
            user = create_user(username=name, role=Role(role), by=None)
        elif user.role != role or not user.is_active:
            update_user(user=user, role=Role(role), is_active=True, by=None)
            self.say(f"{name} already existed, and is now an active {role}.")
        if token:
            self.stdout.write(create_token(user=user, name="command line")[1])
        else:
            self.say(f"While the server runs, this link sets {name}'s password. It works once, within three days.")
            self.stdout.write(site_url() + password_link(user=user, by=None))
