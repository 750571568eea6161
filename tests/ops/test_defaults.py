"""What an installation is like before anybody has set anything."""

import stat

from tests.product import Home
from tests.services import free_port


def test_the_team_settings_pass_djangos_deployment_checks(tmp_path):
    nowhere = f"127.0.0.1:{free_port()}"  # the checks connect to nothing
    team = {"DATABASE_URL": f"postgres://{nowhere}/legalai", "REDIS_URL": f"redis://{nowhere}"}
    home = Home(tmp_path / "home", LEGALAI_URL="https://legalai.example", **team)
    assert "no issues (0 silenced)" in home.run("check", "--deploy", "--fail-level", "WARNING").stdout


def test_a_laptop_is_private_and_ctrl_c_stops_everything(tmp_path):
    home = Home(tmp_path / "home")
    home.folder.mkdir(mode=0o755)
    with home.serving() as deployment:
        api = deployment.api(home.token("小林", "analyst"))
        assert api.finished(api.post("imports/samples/"))["state"] == "succeeded"
        processes = deployment.find("legalai")
        sockets = [each for process in processes for each in process.net_connections()]
        assert {address.ip for each in sockets for address in (each.laddr, each.raddr) if address} == {"127.0.0.1"}
        assert "Traceback" not in api.request("GET", "/nothing/").text
    assert len(processes) == 4
    assert [process for process in processes if process.is_running()] == []
    assert stat.S_IMODE(home.folder.stat().st_mode) == 0o700


def test_a_folder_that_everyone_shares_is_not_made_private(tmp_path):
    home = Home(tmp_path / "shared")
    home.folder.mkdir()
    home.folder.chmod(0o1777)
    assert "it is shared" in home.run("check", status=1).stderr
    assert stat.S_IMODE(home.folder.stat().st_mode) == 0o1777
