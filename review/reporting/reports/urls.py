from django.urls import path

from review.reporting.reports import views

urlpatterns = [
    path("runs/<int:pk>/report/", views.report_page, name="run-report"),
    path("runs/<int:pk>/report/summary/", views.summary_page, name="report-summary"),
    path("runs/<int:pk>/report/download/", views.prepare, name="report-download"),
    path("runs/<int:pk>/report/sign/", views.sign, name="report-sign"),
    path("reports/<int:pk>/download/", views.download_prepared, name="report-prepared"),
    path("sign-offs/<int:pk>/download/", views.download_signed, name="report-signed"),
]
