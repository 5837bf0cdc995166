from django.contrib.auth import views as auth
from django.urls import path

from capbench_site.accounts import group_views, views
from capbench_site.accounts.access import public
from capbench_site.accounts.signing_in import SignIn

urlpatterns = [
    path("sign-in/", public(SignIn.as_view()), name="sign-in"),
    path("sign-out/", public(auth.LogoutView.as_view()), name="sign-out"),
    path("join/<int:pk>/<str:token>/", views.join, name="join"),
    path("account/", views.account, name="account"),
    path("people/", views.people, name="people"),
    path("people/invite/", views.invite, name="people-invite"),
    path("people/<int:pk>/", views.change, name="person-change"),
    path("groups/", group_views.groups, name="groups"),
    path("groups/<int:pk>/", group_views.groups, name="group"),
    path("groups/<int:pk>/delete/", group_views.delete, name="group-delete"),
]
