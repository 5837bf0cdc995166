"""Settings of Django REST framework and of the API's schema."""

from typing import Any

REST_FRAMEWORK: dict[str, Any] = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["review.api.authentication.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.MultiPartParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "review.api.schema.OperationSchema",
    "EXCEPTION_HANDLER": "review.api.errors.answer",
    "URL_FORMAT_OVERRIDE": None,  # `format` names an export's format
}

SPECTACULAR_SETTINGS: dict[str, Any] = {
    "TITLE": "CapBench API",
    "VERSION": "1",
    "DESCRIPTION": (
        "Send a token as `Authorization: Bearer TOKEN`. A list gives `results`, and the address "
        "of the `next` page. Long work answers 202 with a job: read that until its `state` is "
        "`done`, `failed` or `cancelled`. A failure is `{error: {code, message, fields}}`."
    ),
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enum_id_removal",
        "review.api.schema.state_refusals",
    ],
}
