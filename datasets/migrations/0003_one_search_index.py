"""Tasks move to the database's own full-text index. It is a cache, and is filled on first use."""

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

POSTGRES = [
    """CREATE INDEX datasets_search ON datasets_taskwords
       USING gin (array_to_tsvector(string_to_array(words, ' ')))""",
]
SQLITE = [
    """CREATE VIRTUAL TABLE datasets_search USING fts5(
       words, content='datasets_taskwords', content_rowid='task_id',
       tokenize='ascii', detail='none', columnsize=0)""",
    """CREATE TRIGGER datasets_search_add AFTER INSERT ON datasets_taskwords BEGIN
       INSERT INTO datasets_search(rowid, words) VALUES (new.task_id, new.words); END""",
    """CREATE TRIGGER datasets_search_drop AFTER DELETE ON datasets_taskwords BEGIN
       INSERT INTO datasets_search(datasets_search, rowid, words)
       VALUES ('delete', old.task_id, old.words); END""",
]


def create_index(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    statements = POSTGRES
    if editor.connection.vendor == "sqlite":
        with editor.connection.cursor() as cursor:
            cursor.execute("SELECT sqlite_compileoption_used('ENABLE_FTS5')")
            statements = SQLITE if cursor.fetchone()[0] else []
    for statement in statements:
        editor.execute(statement)
    apps.get_model("datasets", "IndexedVersion").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [('datasets', '0002_conversations_and_open_tasks')]

    operations = [
        migrations.DeleteModel(name="Posting"),
        migrations.DeleteModel(name="Segment"),
        migrations.RemoveField(model_name="indexedversion", name="task_count"),
        migrations.CreateModel(
            name="TaskWords",
            fields=[
                (
                    "task",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="search",
                        serialize=False,
                        to="datasets.task",
                    ),
                ),
                ("words", models.TextField()),
            ],
        ),
        migrations.RunPython(create_index),
    ]
