from django.urls import URLPattern, path

from annotation.predictions import views

pages: list[URLPattern] = [path("predict/", views.paste_page, name="predict")]
api: list[URLPattern] = []
