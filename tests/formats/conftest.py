"""Every case, person and court in these tests is fictional."""

import struct

import pytest

from annotation.formats.reading import read_path

FACT = "经审理查明，2019年3月5日，被告人周明在云溪市场窃得被害人手机一部，价值3000元。"
JUDGMENT = """云溪市青禾区人民法院
刑 事 判 决 书
（2019）云0102刑初88号
公诉机关云溪市青禾区人民检察院。
{parties}
青禾区人民检察院以青检刑诉（2019）70号起诉书指控被告人周明犯盗窃罪，于2019年5月6日向本院提起公诉。现已审理终结。
公诉机关指控，2019年3月，被告人周明在市场内窃取他人财物。公诉机关认为，应当以盗窃罪追究其刑事责任。
{finding}
上述事实，有被害人陈述、价格认定书等证据证实，足以认定。
本院认为，被告人的行为已构成犯罪。依照{basis}之规定，判决如下：
{verdict}
如不服本判决，可在接到判决书的第二日起十日内提出上诉。
审　判　员　　林　岚
二〇一九年五月二十日
书　记　员　　何　川
附：《中华人民共和国刑法》第二百六十三条　以暴力抢劫公私财物的，处三年以上十年以下有期徒刑，并处罚金。
"""


@pytest.fixture
def fact():
    return FACT


@pytest.fixture
def judgment():
    def write(
        verdict="被告人周明犯盗窃罪，判处有期徒刑七个月，并处罚金人民币二千元。",
        basis="《中华人民共和国刑法》第二百六十四条、第六十七条第三款",
        finding=FACT,
        names=("周明",),
    ):
        parties = "\n".join(
            f"被告人{name}，男，1990年1月1日出生。2012年因犯抢夺罪被判处有期徒刑二年。" for name in names
        )
        return JUDGMENT.format(verdict=verdict, basis=basis, finding=finding, parties=parties)

    return write


@pytest.fixture
def read(tmp_path):
    """Save the content under a name and read it."""

    def save_and_read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_path(path, **options))

    return save_and_read


@pytest.fixture
def ole():
    """The smallest OLE container that holds the given streams."""

    def entry(name, kind, right, child, start, size):
        encoded = name.encode("utf-16-le") + b"\0\0"
        links = struct.pack("<HBBiii", len(encoded), kind, 1, -1, right, child)
        return encoded.ljust(64, b"\0") + links + bytes(36) + struct.pack("<iQ", start, size)

    def pack(streams):
        chain, entries, sectors = [-3, -2], [entry("Root Entry", 5, -1, 1, -2, 0)], b""
        for number, (name, content) in enumerate(streams.items(), 1):
            padded = content.ljust(max(4096, -(-len(content) // 512) * 512), b"\0")
            entries.append(entry(name, 2, number + 1 if number < len(streams) else -1, -1, len(chain), len(padded)))
            chain += [*range(len(chain) + 1, len(chain) + len(padded) // 512), -2]
            sectors += padded
        header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(16)
        header += struct.pack("<5H6x10i", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, -2, 0, -2, 0, 0)
        table = struct.pack(f"<{len(chain)}i", *chain)
        return header.ljust(512, b"\xff") + table.ljust(512, b"\xff") + b"".join(entries).ljust(512, b"\0") + sectors

    return pack
