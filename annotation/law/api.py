from dataclasses import asdict
from typing import Any

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.accounts.models import Role
from annotation.api.access import user_of
from annotation.law import browsing, exchange, services
from annotation.law import serializers as shapes
from annotation.law.catalog import CurrentCatalog
from annotation.law.models import ElementEdit, StatuteText
from annotation.law.seed import load_seed
from predictor.labels import ELEMENTS


class ArticleQuerySerializer(serializers.Serializer[Any]):
    q = serializers.CharField(
        max_length=200,
        default="",
        allow_blank=True,
        source="query",
        help_text="A number, a charge, pinyin initials, an element class or words of the statute.",
    )
    chapter = serializers.IntegerField(required=False)


class _PagedView(GenericAPIView[Any]):
    def paged(self, items: Any) -> Response:
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(items), many=True).data)


class ArticleList(_PagedView):
    serializer_class = shapes.ArticleSerializer

    @extend_schema(
        operation_id="articles_list", parameters=[ArticleQuerySerializer], responses=serializer_class(many=True)
    )
    def get(self, request: Request) -> Response:
        """The Criminal Law's articles, with their four element annotations."""
        catalog = CurrentCatalog()
        numbers = browsing.find_articles(catalog, **_valid(ArticleQuerySerializer(data=request.query_params)))
        return self.paged([_article(catalog, number) for number in numbers])


class ArticleDetail(APIView):
    @extend_schema(responses=shapes.ArticleDetailSerializer)
    def get(self, request: Request, number: str) -> Response:
        return Response(_article_detail(_known(number)))


class ArticleEdits(_PagedView):
    serializer_class = shapes.ElementEditSerializer

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request, number: str) -> Response:
        """The history of the article and its charges, newest first."""
        return self.paged(ElementEdit.objects.filter(article=_known(number)).select_related("author").order_by("-pk"))

    @extend_schema(request=shapes.NewElementEditSerializer, responses=shapes.ArticleDetailSerializer)
    def post(self, request: Request, number: str) -> Response:
        """Edit the article's annotations, or a charge's overrides. A stale `base_revision` gets 409."""
        number, edit = _known(number), _valid(shapes.NewElementEditSerializer(data=request.data))
        try:
            services.edit_elements(article=number, author=user_of(request), **edit)
        except services.StaleEditError as error:
            return Response({"detail": str(error)}, status.HTTP_409_CONFLICT)
        return Response(_article_detail(number))


class ChargeList(_PagedView):
    serializer_class = shapes.CatalogChargeSerializer

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request) -> Response:
        """Every charge name, with its articles, penalty range and elements."""
        catalog = CurrentCatalog()
        return self.paged(
            [
                asdict(charge)
                | {"elements": catalog.charge_elements(name), "overrides": catalog.charge_overrides(name)}
                for name, charge in catalog.seed.charges.items()
            ]
        )


class ElementClassList(_PagedView):
    serializer_class = shapes.ElementClassSerializer

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request) -> Response:
        return self.paged(exchange.class_records(CurrentCatalog()))

    @extend_schema(request=shapes.NewElementClassSerializer, responses={201: serializer_class})
    def post(self, request: Request) -> Response:
        names = _valid(shapes.NewElementClassSerializer(data=request.data))
        added = services.add_class(author=user_of(request), **names)
        return Response(names | {"key": added.key, "added": True, "merged_into": None}, status.HTTP_201_CREATED)


class ClassMerges(APIView):
    @extend_schema(request=shapes.ClassMergeSerializer, responses={201: shapes.ClassMergeSerializer})
    def post(self, request: Request) -> Response:
        """From now on `key` reads as `into`, in every article and charge. This cannot be undone."""
        merge = _valid(shapes.ClassMergeSerializer(data=request.data))
        services.merge_classes(author=user_of(request), **merge)
        return Response(merge, status.HTTP_201_CREATED)


class CatalogFile(APIView):
    write_role = Role.ADMIN

    @extend_schema(responses=shapes.CatalogFileSerializer)
    def get(self, request: Request) -> Response:
        """Export the element catalog."""
        return Response(exchange.export_catalog(user=user_of(request)))

    @extend_schema(request=shapes.CatalogFileSerializer, responses=shapes.CatalogChangesSerializer)
    def post(self, request: Request) -> Response:
        """Import an export, wholly or not at all. Articles and charges that it leaves out stay as they are."""
        return Response(exchange.import_catalog(document=request.data, author=user_of(request))._asdict())


class IdenticalElements(APIView):
    @extend_schema(responses=shapes.IdenticalGroupsSerializer)
    def get(self, request: Request) -> Response:
        """The groups of articles, and of official charges, that have the same four elements."""
        return Response(browsing.identical_elements(CurrentCatalog()))


def _valid(serializer: serializers.BaseSerializer[Any]) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def _known(number: str) -> str:
    if number not in load_seed().articles:
        raise Http404
    return number


def _article(catalog: CurrentCatalog, number: str) -> dict[str, Any]:
    return {
        "number": number,
        "chapter": catalog.seed.articles[number].chapter,
        "charges": [charge.name for charge in browsing.charges_of(number)],
        "elements": catalog.article_elements(number),
        "edited": [element for element in ELEMENTS if catalog.is_edited(number, element)],
    }


def _article_detail(number: str) -> dict[str, Any]:
    revision = services.article_revision(number)  # before the catalog, so that it is never newer than what it covers
    return _article(CurrentCatalog(), number) | {
        "text": StatuteText.objects.filter(pk=number).values_list("text", flat=True).first(),
        "revision": revision,
        "cases": browsing.cases_of_article(number),
    }
