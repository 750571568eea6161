"""Filters for the article pages."""

from django import template
from django.utils.translation import get_language

from annotation.law.seed import SeedChapter
from annotation.workbench.terms import range_in_words

register = template.Library()
register.filter("range_in_words", range_in_words)


@register.filter
def chapter_name(chapter: SeedChapter) -> str:
    return chapter.name_zh if get_language().startswith("zh") else chapter.name_en
