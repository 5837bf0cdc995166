from django.urls import path

from review.ledger.exports import views

urlpatterns = [path("runs/<int:pk>/export.<slug:format>", views.export_run, name="run-export")]
