"""For a WSGI server of your own choice, in place of `serve`."""

import os

import django
from django.db import connection

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "capbench_site.settings")
django.setup()

from capbench_site.running.database import prepare_database  # noqa: E402
from capbench_site.web.gateway import gateway  # noqa: E402

prepare_database()
connection.close()  # that server may fork
application = gateway()
