import csv

from playwright.sync_api import expect

from annotation.cases.models import Case
from tests.fiction import JUDGMENT
from tests.waiting_jobs import run_waiting_jobs

TABLE = """云溪县案件汇总
案情经过,罪名,刑期
被告人赵某趁无人之机窃得现金3000元。,盗窃罪,八个月
被告人钱某虚构事实骗得现金9000元。,诈骗罪,一年六个月
被告人孙某拔走邻居的白菜。,偷菜罪,一个月
"""


def test_a_table_is_mapped_imported_and_undone(page_for, admin, tmp_path, check_accessibility):
    (tmp_path / "案件.csv").write_bytes(TABLE.encode("gb18030"))
    page = page_for(admin)
    page.goto("/imports/")
    check_accessibility(page)
    page.locator("[type=file]").set_input_files(tmp_path / "案件.csv")
    page.get_by_role("button", name="Upload and preview").click()

    expect(page.get_by_text("Say which column holds the fact")).to_be_visible()
    expect(page.get_by_label("罪名")).to_have_value("charges")
    page.get_by_label("案情经过").select_option("fact")
    expect(page.locator("table.preview tbody tr")).to_have_count(2)
    expect(page.get_by_text("unknown charge “偷菜罪”")).to_be_visible()
    check_accessibility(page)
    page.get_by_role("button", name="Start the import").click()

    expect(page.get_by_role("button", name="Cancel this job")).to_be_visible()
    run_waiting_jobs()
    expect(page.locator(".stat-value")).to_have_text(["2", "0", "1"])
    check_accessibility(page)
    assert list(Case.objects.order_by("pk").values_list("court_labels__months", flat=True)) == [8, 18]
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the whole list").click()
    rows = list(csv.reader(download.value.path().read_text(encoding="utf-8-sig").splitlines()))
    assert rows[1:] == [["案件.csv", "5", "unknown charge “偷菜罪”"]]

    page.get_by_role("link", name="Undo this import").click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_text("2 cases were deleted.")).to_be_visible()
    assert not Case.objects.exists()


def test_a_pasted_judgment_is_previewed_and_discarded(page_for, analyst):
    page = page_for(analyst)
    page.goto("/imports/")
    page.get_by_label("A whole judgment, or a fact").fill(JUDGMENT)
    page.get_by_role("button", name="Preview", exact=True).click()
    expect(page.locator("table.preview td:nth-child(2)")).to_have_text(["赵某", "钱某"])
    page.get_by_role("button", name="Discard").click()
    expect(page.get_by_text("Nothing has been imported yet.")).to_be_visible()


def test_the_api_page_sends_a_request(page_for, analyst, add_cases):
    add_cases(3)
    page = page_for(analyst)
    page.goto("/api/docs/")
    page.locator("[data-path='/api/v1/overview/']").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"total": 3')
