from django.urls import path

from review.reviewing.audits import views

urlpatterns = [
    path("runs/<int:pk>/audits/", views.audit_page, name="run-audits"),
    path("runs/<int:pk>/audits/new/", views.plan_page, name="audit-plan"),
    path("runs/<int:pk>/audits/draw/", views.draw, name="audit-draw"),
    path("runs/<int:pk>/audits/extend/", views.extend, name="audit-extend"),
    path("runs/<int:pk>/audits/withdraw/", views.withdraw, name="audit-withdraw"),
    path("runs/<int:pk>/audits/sheet/", views.download_sheet, name="audit-sheet"),
    path("runs/<int:pk>/audits/sheet/upload/", views.upload_sheet, name="audit-sheet-upload"),
]
