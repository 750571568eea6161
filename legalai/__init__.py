"""The Django project: settings, URLs and the `legalai` command."""
