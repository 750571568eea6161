"""A team's deployment as real processes: PostgreSQL, Redis, the web server and two workers."""

import json

from prometheus_client.parser import text_string_to_metric_families

from tests.fiction import cail_line, fictional_records, write_cail
from tests.product import Home, home_on
from tests.services import wait_until

RECORDS = fictional_records(60)


def test_a_laptop_moves_to_a_team_which_runs_the_whole_loop(team_programs, tiny_bundle, tmp_path):
    laptop, backup = Home(tmp_path / "laptop"), tmp_path / "backup.zip"
    laptop.run("import_cases", write_cail(tmp_path / "cases.jsonl", RECORDS[:20]), "--split", "train")
    laptop.run("import_model", tiny_bundle, "--promote")
    token = laptop.token("小林", "admin")
    laptop.run("backup", backup)

    with home_on("postgresql", tmp_path / "team") as (team, _):
        team.run("restore", backup)
        assert team.run("export_cases").stdout == laptop.run("export_cases").stdout
        with team.serving() as deployment:
            api = deployment.api(token)
            assert api.finished(api.upload("".join(map(cail_line, RECORDS))))["result"]["added"] == 40
            assert api.get("cases/", q="翻窗")["count"] == 15
            api.post("cases/1/reviews/", base_revision=0, charges=["抢夺"])
            training = api.finished(api.post("jobs/", recipe="fusion", epochs=1))
            assert training["state"] == "succeeded", training["error"]
            version = training["result"]["version"]
            api.post(f"models/{version}/promote/", accept_risk=True)
            wait_until(lambda: team.count(f"annotation_storedprediction WHERE version_id = {version}") == 60)
            assert api.post("predict/", text=RECORDS[0].fact)["text"] == RECORDS[0].fact
            assert api.request("GET", "/healthz").json() == {"status": "ok", "queues_without_worker": []}
            families = text_string_to_metric_families(api.request("GET", "/metrics").text)
            metrics = {(each.name, *each.labels.values()): each.value for one in families for each in one.samples}

    assert (metrics["legalai_live_version",], metrics["legalai_cases", "reviewed"]) == (version, 1)
    assert [process.returncode for process in deployment.processes.values()] == [0, 0, 0]
    [snapshot] = (team.folder / "files" / "snapshots").iterdir()
    assert json.loads((snapshot / "cases.jsonl").read_bytes().splitlines()[0])["charges"] == ["抢夺"]
    entries = [json.loads(line) for line in deployment.log if line.startswith("{")]
    assert {"/api/v1/cases/", "/api/v1/predict/"} <= {entry.get("route") for entry in entries}
    assert not any(words in str(entries) for words in ("被告人", "翻窗", "%E7", token))
