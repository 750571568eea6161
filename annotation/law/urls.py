from django.urls import path

from annotation.law import api as endpoints
from annotation.law import class_views, views

pages = [
    path("articles/", views.article_list, name="articles"),
    path("articles/compare/", views.compare, name="compare-articles"),
    path("articles/identical/", views.identical, name="identical-elements"),
    path("articles/confusions/", views.confusions, name="confused-articles"),
    path("articles/classes/<slug:element>/", class_views.element_classes, name="element-classes"),
    path("articles/classes/<slug:element>/merge/", class_views.merge, name="merge-classes"),
    path("articles/catalog/", class_views.catalog_file, name="catalog-file"),
    path("articles/catalog/export/", class_views.export_catalog, name="export-catalog"),
    path("articles/<slug:number>/", views.article, name="article"),
]
api = [
    path("articles/", endpoints.ArticleList.as_view()),
    path("articles/<str:number>/", endpoints.ArticleDetail.as_view()),
    path("articles/<str:number>/edits/", endpoints.ArticleEdits.as_view()),
    path("charges/", endpoints.ChargeList.as_view()),
    path("element-classes/", endpoints.ElementClassList.as_view()),
    path("element-classes/merges/", endpoints.ClassMerges.as_view()),
    path("catalog/", endpoints.CatalogFile.as_view()),
    path("catalog/identical/", endpoints.IdenticalElements.as_view()),
]
