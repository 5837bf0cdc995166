from django.urls import path

from review.curation.proposals import views

urlpatterns = [
    path("inbox/", views.inbox, name="inbox"),
    path("inbox/cards/", views.cards, name="inbox-cards"),
    path("inbox/settle/", views.settle, name="inbox-settle"),
    path("inbox/approve-all/", views.approve_all, name="inbox-approve-all"),
    path("inbox/<int:pk>/amend/", views.amend, name="inbox-amend"),
    path("datasets/<int:pk>/proposals/gather/", views.gather, name="proposals-gather"),
    path("datasets/<int:pk>/proposals/publish/", views.publish, name="inbox-publish"),
]
