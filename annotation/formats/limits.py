"""The stated limits on input. The whole of CAIL2018 (1 GB zipped, under 4 GB unpacked) fits well within them."""

from annotation.formats import records

MB = 2**20
GB = 2**30

MAX_FILE_BYTES = 8 * GB
MAX_UNPACKED_BYTES = 32 * GB
MAX_UNPACK_RATIO = 200  # text packs about 5 to 1
MAX_ARCHIVE_DEPTH = 3
MAX_ARCHIVE_MEMBERS = 500_000

# Documents and workbooks are the only files that are held in memory whole.
MAX_DOCUMENT_BYTES = 100 * MB
MAX_WORKBOOK_BYTES = 200 * MB
MAX_UNPACKED_OFFICE_BYTES = 1 * GB
MAX_SHEET_CELLS = 50_000_000
MAX_PDF_PAGES = 2000

# In characters.
MAX_FACT_LENGTH = records.MAX_FACT_LENGTH
MAX_DOCUMENT_LENGTH = 2_000_000
MAX_RECORD_LENGTH = 16_000_000  # one line, row or JSON value
MAX_NAME_LENGTH = 200  # a defendant, a court or a case number

MAX_SPANS = 1000


def size_in_words(size: int) -> str:
    return f"{size / GB:g} GB" if size >= GB else f"{size / MB:g} MB"
