from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotation", "0005_predicted_charge")]
    operations = [
        migrations.RemoveIndex("casestate", "state_queue"),
        migrations.AddIndex(
            "casestate", models.Index(fields=["status", "-priority", "case", "assignee"], name="state_queue")
        ),
    ]
