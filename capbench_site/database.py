"""Any command sets up an empty home, and brings an older one up to date."""

from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from capbench_site.locks import held
from capbench_site.planner import teach_planner


def prepare_database() -> None:
    with held("migrate"):
        executor = MigrationExecutor(connection)
        targets = executor.loader.graph.leaf_nodes()
        if executor.migration_plan(targets):
            executor.migrate(targets)
            teach_planner()
