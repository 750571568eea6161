from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotation", "0004_label_doubt")]
    operations = [
        migrations.AddField("casestate", "predicted_charge", models.CharField(blank=True, max_length=100)),
        migrations.RunSQL(
            "UPDATE annotation_casestate SET predicted_charge = "
            "(SELECT charge FROM annotation_storedprediction WHERE id = prediction_id) WHERE prediction_id IS NOT NULL"
        ),
        migrations.AddIndex("casestate", models.Index(fields=["predicted_charge", "case"], name="state_predicted")),
    ]
