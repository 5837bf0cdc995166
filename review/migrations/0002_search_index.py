"""Each database's own full-text index on the words of results."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

POSTGRES = [
    """CREATE INDEX review_search ON review_searchwords
       USING gin (array_to_tsvector(string_to_array(words, ' ')))""",
]
SQLITE = [
    """CREATE VIRTUAL TABLE review_search USING fts5(
       words, content='review_searchwords', content_rowid='result_id',
       tokenize='ascii', detail='none', columnsize=0)""",
    """CREATE TRIGGER review_search_add AFTER INSERT ON review_searchwords BEGIN
       INSERT INTO review_search(rowid, words) VALUES (new.result_id, new.words); END""",
    """CREATE TRIGGER review_search_drop AFTER DELETE ON review_searchwords BEGIN
       INSERT INTO review_search(review_search, rowid, words)
       VALUES ('delete', old.result_id, old.words); END""",
]


def create_index(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    statements = POSTGRES
    if editor.connection.vendor == "sqlite":
        with editor.connection.cursor() as cursor:
            cursor.execute("SELECT sqlite_compileoption_used('ENABLE_FTS5')")
            statements = SQLITE if cursor.fetchone()[0] else []
    for statement in statements:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("review", "0001_initial")]
    operations = [migrations.RunPython(create_index)]
