import os

from django.core.wsgi import get_wsgi_application
from django.db import connection

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "capbench_site.settings")
application = get_wsgi_application()

if connection.connection is None:  # under another server than `serve`, which has done this
    from capbench_site.running.database import prepare_database

    prepare_database()
    connection.close()  # that server may fork
