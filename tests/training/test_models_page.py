from worker.training.services import Mode, draft_training

NOTHING_NEW = 'value="quick" disabled'


def test_a_quick_update_is_offered_once_there_is_something_to_learn(client_for, admin, add_cases, live_model):
    client = client_for(admin)
    assert NOTHING_NEW in client.get("/models/").text
    add_cases(1)
    assert NOTHING_NEW not in client.get("/models/").text


def test_a_label_check_is_not_called_a_training_run(client_for, admin):
    job = draft_training(mode=Mode.CHECK, author=admin)
    page = client_for(admin).get(f"/jobs/{job.pk}/", headers={"Accept-Language": "en"}).text
    assert f"<h1>Label check #{job.pk}</h1>" in page
