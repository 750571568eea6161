"""Filters for the article pages."""

from collections.abc import Sequence

from django import template

from annotation.law.catalog import in_interface_language
from annotation.law.seed import SeedChapter
from annotation.workbench.terms import range_in_words

register = template.Library()
register.filter("range_in_words", range_in_words)


@register.filter
def article_name(number: str) -> str:
    """133-1 is cited in Chinese as 第133条之一."""
    main, _, addition = number.partition("-")
    inserted = f"之{'一二三四五六七八九'[int(addition) - 1]}" if addition else ""
    return in_interface_language(f"第{main}条{inserted}", f"Article {number}")


@register.filter
def article_names(numbers: Sequence[str]) -> str:
    return in_interface_language("、".join(map(article_name, numbers)), f"Art. {', '.join(numbers)}")


@register.filter
def chapter_name(chapter: SeedChapter) -> str:
    return in_interface_language(chapter.name_zh, chapter.name_en)
