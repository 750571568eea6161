from annotation.formats.reading import FIELDS
from worker.imports.forms import FIELD_NAMES


def test_the_preview_offers_every_field_that_a_column_can_be():
    assert set(FIELD_NAMES) == {"", *FIELDS}
