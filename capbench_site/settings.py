"""Django's settings. All that an operator may change comes from the environment."""

import logging.config
import os
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import dj_database_url

from capbench_site.config import api_settings, logs
from capbench_site.config.environment import env_flag, env_list, load_env_files
from capbench_site.config.exposure import Exposure
from capbench_site.config.home import home_dir
from capbench_site.config.secret import prepare_home
from capbench_site.core.errors import UserError

load_env_files()

BASE_DIR = Path(__file__).resolve().parent.parent
HOME = home_dir()
SECRET_KEY = prepare_home()
DEBUG = env_flag("CAPBENCH_DEBUG")

EXPOSURE = Exposure.from_env()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *EXPOSURE.host_names]
ALLOWED_HOSTS += env_list("CAPBENCH_ALLOWED_HOSTS")
CSRF_TRUSTED_ORIGINS = [EXPOSURE.url] if EXPOSURE.url else []
FORCE_SCRIPT_NAME = EXPOSURE.path or None
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = EXPOSURE.path or "/"
CSRF_FAILURE_VIEW = "capbench_site.web.error_pages.stale_form"
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")  # `proxies` drops a stranger's
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = EXPOSURE.tls
SECURE_SSL_HOST = EXPOSURE.host or None
SECURE_REDIRECT_EXEMPT = [r"(^|/)health/$"]
# Under a path, the host name is shared with others, whose policy is not ours to set.
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if EXPOSURE.tls and not EXPOSURE.path else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = EXPOSURE.tls and not EXPOSURE.path

MOST_REQUEST_BYTES = 1 << 30
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 << 20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000  # a preview has a control for each of up to 2,000 columns

INSTALLED_APPS = [
    "capbench_site",
    "datasets",
    "evaluation",
    "review",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "capbench_site.web.content_policy.content_policy",
    "capbench_site.web.proxies.ProxyMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "capbench_site.config.logs.request_log",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "capbench_site.accounts.single_sign_on.SingleSignOnMiddleware",
    "datasets.access.middleware.AccessMiddleware",
    "capbench_site.web.refusals.RefusalMiddleware",
]

ROOT_URLCONF = "capbench_site.urls"
WSGI_APPLICATION = "capbench_site.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "capbench_site.templatetags.pages",
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
            ],
        },
    }
]


def _database() -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL")
    database: dict[str, Any] = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": HOME / "capbench.sqlite3",
    }
    if url:
        try:
            database = dict(dj_database_url.parse(url))
        except ValueError:  # its message may quote the password
            raise UserError(
                "DATABASE_URL cannot be read. It looks like postgres://USER:PASSWORD@HOST/NAME, "
                "with any special character in the password percent-encoded."
            ) from None
    if database["ENGINE"].endswith("sqlite3"):
        database["OPTIONS"] = {
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-32000",
        }
    return database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}


DATABASES = {"default": _database()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
REDIS_URL = os.environ.get("REDIS_URL", "")

AUTH_USER_MODEL = "capbench_site.User"
AUTHENTICATION_BACKENDS = ["capbench_site.accounts.sessions.Backend"]
SESSION_ENGINE = "capbench_site.accounts.sessions"
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "runs"
LOGOUT_REDIRECT_URL = "sign-in"


def _time_zone() -> str:
    name = os.environ.get("CAPBENCH_TIME_ZONE", "").strip() or "UTC"
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise UserError("CAPBENCH_TIME_ZONE is a name such as UTC or Europe/Paris.") from None


def _log_level() -> str:
    """On a laptop, a line for each request would scroll the first password away."""
    usual = "INFO" if EXPOSURE.url else "WARNING"
    level = os.environ.get("CAPBENCH_LOG_LEVEL", "").strip().upper() or usual
    if level not in ("DEBUG", "INFO", "WARNING", "ERROR"):
        raise UserError("CAPBENCH_LOG_LEVEL is one of DEBUG, INFO, WARNING, ERROR.")
    return level


LANGUAGE_CODE = "en-gb"
TIME_ZONE = _time_zone()
USE_I18N = False
USE_TZ = True
FORMAT_MODULE_PATH = "capbench_site.config.formats"

STATIC_URL = f"{EXPOSURE.path}/static/"
WHITENOISE_USE_FINDERS = True  # no collectstatic step
WHITENOISE_AUTOREFRESH = DEBUG

REST_FRAMEWORK = api_settings.REST_FRAMEWORK
SPECTACULAR_SETTINGS = api_settings.SPECTACULAR_SETTINGS | {
    "SERVERS": [{"url": EXPOSURE.path}] if EXPOSURE.path else []
}

# Django's own set-up would load its error pages and mail, which slows every command.
LOGGING_CONFIG = None
LOGGING = logs.configuration(_log_level())
logging.config.dictConfig(LOGGING)
