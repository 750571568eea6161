"""The catalog in the API, and in its export file."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from annotation.law.models import ClassMerge, Element, ElementEdit


class ClassKeysSerializer(serializers.Serializer[Any]):
    """A class key for each element."""

    criminal = serializers.SlugField(max_length=100, required=False, allow_blank=True)
    target = serializers.SlugField(max_length=100, required=False, allow_blank=True)
    intentionality = serializers.SlugField(max_length=100, required=False, allow_blank=True)
    behavior = serializers.SlugField(max_length=100, required=False, allow_blank=True)

    def to_internal_value(self, data: Any) -> Any:
        # Ignoring a misspelt element would report an edit that was never made.
        if isinstance(data, Mapping) and (unknown := [name for name in data if name not in self.fields]):
            message = _("“%(name)s” is not one of the four elements.") % {"name": ascii(unknown[0])[1:-1]}
            raise serializers.ValidationError({"non_field_errors": [message]})
        return super().to_internal_value(data)


class PenaltyRangeSerializer(serializers.Serializer[Any]):
    min_months = serializers.IntegerField()
    max_months = serializers.IntegerField()
    life = serializers.BooleanField()
    death = serializers.BooleanField()


class CatalogChargeSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    name_en = serializers.CharField()
    status = serializers.CharField(help_text="`official`, `former`, or `dataset` for a name that only CAIL2018 uses.")
    articles = serializers.ListField(child=serializers.CharField(), help_text="The main article first.")
    successors = serializers.ListField(child=serializers.CharField())
    penalty = PenaltyRangeSerializer(allow_null=True)
    elements = ClassKeysSerializer(help_text="The main article's, with the overrides applied.")
    overrides = ClassKeysSerializer()


class ArticleSerializer(serializers.Serializer[Any]):
    number = serializers.CharField()
    chapter = serializers.IntegerField()
    charges = serializers.ListField(child=serializers.CharField())
    elements = ClassKeysSerializer()
    edited = serializers.ListField(
        child=serializers.CharField(), help_text="The elements that an analyst set. The others are model-labelled."
    )


class ArticleDetailSerializer(ArticleSerializer):
    text = serializers.CharField(allow_null=True, help_text="The statute's text, once it is imported.")
    revision = serializers.IntegerField()
    cases = serializers.IntegerField(help_text="How many labelled cases an edit touches.")


class ElementEditSerializer(serializers.ModelSerializer[ElementEdit]):
    author = serializers.CharField(source="author.username")

    class Meta:
        model = ElementEdit
        fields = ["article", "charge", "element", "before", "after", "author", "created_at"]


class NewElementEditSerializer(serializers.Serializer[Any]):
    charge = serializers.CharField(
        max_length=100, default="", allow_blank=True, help_text="Edits this charge's overrides, not the article."
    )
    elements = ClassKeysSerializer(help_text="Those to change. An empty key makes a charge follow its article.")
    base_revision = serializers.IntegerField(min_value=0, help_text="The article's `revision` when you read it.")


class NewElementClassSerializer(serializers.Serializer[Any]):
    element = serializers.ChoiceField(Element.choices)
    name_zh = serializers.CharField(max_length=100)
    name_en = serializers.CharField(max_length=100)


class ElementClassSerializer(NewElementClassSerializer):
    key = serializers.SlugField(max_length=100)
    added = serializers.BooleanField(help_text="By an analyst. The packaged classes are model-labelled.")
    merged_into = serializers.SlugField(max_length=100, allow_null=True)


class ClassMergeSerializer(serializers.ModelSerializer[ClassMerge]):
    class Meta:
        model = ClassMerge
        fields = ["element", "key", "into"]
        validators: list[Any] = []  # the service checks under its lock


class CatalogFileSerializer(serializers.Serializer[Any]):
    element_classes = serializers.ListField(child=ElementClassSerializer(), max_length=2000)
    articles = serializers.DictField(child=ClassKeysSerializer(), help_text="Each article's four annotations.")
    charges = serializers.DictField(child=ClassKeysSerializer(), help_text="Each charge's overrides.")


class CatalogChangesSerializer(serializers.Serializer[Any]):
    classes = serializers.IntegerField()
    merges = serializers.IntegerField()
    edits = serializers.IntegerField()


class IdenticalGroupsSerializer(serializers.Serializer[Any]):
    articles = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))
    charges = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))
