import csv
import datetime
import io
import zipfile

import pytest
import xlsxwriter

from annotation.formats.reading import preview
from annotation.formats.records import CaseRecord, Labels

TEXT = '周明进入"云溪"商店,\n窃得手机一部；价值3000元。'
ROWS = [["序号", "案情", "被告人", "罪名", "法条", "刑期"], [1, TEXT, "周明", "盗窃罪", "第二百六十四条", "一年六个月"]]
CASE = CaseRecord(TEXT, "周明", Labels(("盗窃",), ("264",), 18))


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def write_error(sheet, row, column, text, *_):
    return sheet.write_formula(row, column, "=A1/0", None, text) if text.startswith("#") else None


def as_xlsx(*sheets, corner=(0, 0)):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as workbook:
        for rows in sheets:
            sheet = workbook.add_worksheet()
            sheet.add_write_handler(str, write_error)
            for index, row in enumerate(rows):
                sheet.write_row(corner[0] + index, corner[1], row)
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16", "utf-16-le"])
@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t"), ("a.txt", "\t")])
def test_ways_to_save_a_table(read, name, delimiter, encoding):
    rows = [["2019年案件台账"], [], ROWS[0], ["", "", ""], ROWS[1], ROWS[0], []]
    (case,) = read(name, as_csv(rows, delimiter).encode(encoding))
    assert (case, case.line) == (CASE, 5)


def test_every_sheet_is_read_and_rows_keep_their_numbers(read):
    dated = [["Fact", "Articles", "Term (months)", "Date"], [TEXT, 264, 18, datetime.date(2019, 5, 20)]]
    first, second = read("a.xlsx", as_xlsx([["台账"], *ROWS], [], dated, corner=(2, 1)))
    assert (first, first.line) == (CASE, 5)
    assert second == CaseRecord(TEXT, labels=Labels((), ("264",), 18), decided_on="2019-05-20")


def test_a_merged_fact_belongs_to_each_of_its_rows(read):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row("B2", ["事实", "被告人"])
        sheet.merge_range("B3:B4", TEXT)
        sheet.write_column("C3", ["周明", "吴远", "郑海"])
    *cases, refusal = read("a.xlsx", file.getvalue())
    assert (cases, refusal.line) == ([CaseRecord(TEXT, "周明"), CaseRecord(TEXT, "吴远")], 5)


def test_a_cover_sheet_is_passed_over_but_a_sheet_of_unmapped_facts_is_reported(read):
    case, refusal = read("a.xlsx", as_xlsx([["由台账系统导出"]], ROWS, [["经过"], [TEXT * 3]]))
    assert (case, refusal.file) == (CASE, "a.xlsx [Sheet3]")


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_a_formula_error_refuses_its_row_unless_its_column_is_ignored(read, kind):
    rows = [
        ["事实", "被告人", "刑期", "比例"],
        [TEXT, "周明", "#DIV/0!", ""],
        ["#REF!", "周明", 18, ""],
        [TEXT, "#N/A", 18, "#DIV/0!"],
    ]
    term, fact, case = read(f"a.{kind}", as_xlsx(rows) if kind == "xlsx" else as_csv(rows))
    assert (term.line, "“刑期” holds the formula error #DIV/0!" in term.cause) == (2, True)
    assert (fact.line, "“事实” holds the formula error #REF!" in fact.cause) == (3, True)
    assert case == CaseRecord(TEXT, labels=Labels(months=18))


def test_a_space_after_each_separator(read):
    assert read("a.csv", '序号, 事实\n1, "周明进店, 窃得手机"\n') == [CaseRecord("周明进店, 窃得手机")]


def test_a_stray_cell_in_the_far_corner_does_not_exhaust_memory(read):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column(0, 0, ["fact", TEXT])
        sheet.write(1_048_575, 16_383, "x")
    assert "stray" in read("a.xlsx", file.getvalue())[0].cause


@pytest.mark.parametrize(
    ("header", "cell", "labels"),
    [
        ("刑期（年）", "1.5", Labels(months=18)),
        ("法条", "2.63E+02", Labels(articles=("263",))),
        ("罚金（万元）", "0.5", Labels(fine=5000)),
        ("刑期", "拘役三个月，缓刑六个月，并处罚金2000元", Labels((), (), 3, "detention", 6, 2000)),
        ("刑期", "单处罚金五千元", Labels((), (), 0, "fine", None, 5000)),
        ("刑期", "死刑，缓期二年执行", Labels((), (), -2, "suspended_death")),
        ("刑期", "无罪", Labels(not_guilty=True)),
        ("label", "盗窃#第264条", Labels(("盗窃",), ("264",))),
        (
            "label",
            '[{"start": 0, "end": 2, "text": "周明", "labels": ["主体"]}]',
            Labels(evidence=(("criminal", 0, 2),)),
        ),
        ("charges", '{"choices": ["盗窃", "诈骗"]}', Labels(("盗窃", "诈骗"))),
        ("months", '[{"number": 8}]', Labels(months=8)),
        ("案由", "盗窃罪", Labels(("盗窃",))),
        ("meta.term_of_imprisonment.life_imprisonment", "True", Labels(months=-1)),
    ],
)
def test_columns(read, header, cell, labels):
    assert read("a.csv", as_csv([["事实", header], [TEXT, cell]])) == [CaseRecord(TEXT, labels=labels)]


def test_years_and_months_in_two_columns_add_up(read):
    assert read("a.csv", "事实,刑期（年）,刑期（月）\n周明窃得手机,1,6\n")[0].labels.months == 18


def test_a_row_with_too_many_cells_is_refused(read):
    refusal, case = read("a.csv", "罪名,事实\n盗窃,周明进店,窃得手机\n盗窃,周明窃得手机\n")
    assert (refusal.line, "3 cells" in refusal.cause, case.fact) == (2, True, "周明窃得手机")


def test_an_open_quotation_mark_is_reported(read):
    (refusal,) = read("a.csv", '事实,罪名\n"周明窃得手机,盗窃\n吴远骗得现金,诈骗\n')
    assert "lines 2 to 3" in refusal.cause


def test_unknown_headers_are_shown_and_can_be_mapped(read, tmp_path):
    table = as_csv([["经过", "定性", "罪名"], [TEXT, "盗窃", "诈骗"]])
    assert "经过, 定性" in read("a.csv", table)[0].cause
    assert preview(tmp_path / "a.csv").columns == {"经过": "", "定性": "", "罪名": "charges"}
    mapped = read("a.csv", table, columns={"经过": "fact", "定性": "charges", "罪名": ""})
    assert mapped == [CaseRecord(TEXT, labels=Labels(("盗窃",)))]


def test_preview_stops_at_its_limit(tmp_path):
    path = tmp_path / "upload"
    path.write_text(as_csv([ROWS[0], [0, "", "吴远"], *[ROWS[1]] * 50]), encoding="utf-8", newline="")
    found = preview(path, name="台账.csv", limit=3)
    assert (found.records, [(refusal.file, refusal.line) for refusal in found.refusals]) == (
        [CASE] * 3,
        [("台账.csv", 2)],
    )


def test_a_court_site_dump(read, judgment, fact):
    (case,) = read("a.csv", as_csv([["CaseNumber", "案由", "FullText"], ["甲1号", "抢夺", judgment()]]))
    assert (case.fact, case.case_number, case.labels.charges) == (fact, "甲1号", ("盗窃",))


def test_openlaw(read, fact):
    header = ["案件类型", "庭审程序", "案由", "被告", "当事人", "庭审过程", "庭审过程2", "法院意见", "判决结果"]
    parts = [
        "公诉机关青禾区人民检察院。、被告人周明，男。",
        fact[:20],
        fact[20:] + "、上述事实，有证据证实。",
        "本院认为，周明构成盗窃罪。依照《中华人民共和国刑法》第二百六十四条之规定，判决如下：",
        "被告人周明犯盗窃罪，判处拘役三个月。",
    ]
    kinds = [["刑事", "一审", "盗窃罪"], ["民事", "一审", "借款纠纷"], ["刑事", "二审", "盗窃罪"]]
    case, civil, appeal = read("a.xlsx", as_xlsx([header, *([*kind, "周明", *parts] for kind in kinds)]))
    assert (case.fact, case.defendant, case.labels) == (fact, "周明", Labels(("盗窃",), ("264",), 3, "detention"))
    assert ("civil" in civil.cause, appeal.labels) == (True, Labels())


@pytest.mark.parametrize("word", ["合计", "总 计：", "Total"])
def test_a_row_of_totals_is_not_a_case(read, fact, word):
    case, refusal = read("a.csv", f"事实,刑期\n{fact},8\n{word},8\n")
    assert (case.fact, refusal.line, "not a case" in refusal.cause) == (fact, 3, True)


def test_an_opendocument_spreadsheet(read, fact):
    rows = "".join(
        "<table:table-row>"
        + "".join(f'<table:table-cell office:value-type="string"><text:p>{c}</text:p></table:table-cell>' for c in row)
        + "</table:table-row>"
        for row in [("事实", "罪名"), (fact, "盗窃罪")]
    )
    table = f'<table:table table:name="案件">{rows}</table:table>'
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        package.writestr("content.xml", f"<office:document-content>{table}</office:document-content>")
    (case,) = read("a.ods", file.getvalue())
    assert (case.fact, case.labels.charges) == (fact, ("盗窃",))
