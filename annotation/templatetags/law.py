"""Filters for the article pages."""

from django import template

from annotation.law.catalog import in_interface_language
from annotation.law.seed import SeedChapter
from annotation.workbench.terms import range_in_words

register = template.Library()
register.filter("range_in_words", range_in_words)


@register.filter
def chapter_name(chapter: SeedChapter) -> str:
    return in_interface_language(chapter.name_zh, chapter.name_en)
