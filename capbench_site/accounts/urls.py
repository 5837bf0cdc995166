from django.contrib.auth import views
from django.urls import path

from capbench_site.accounts.access import public

sign_in = views.LoginView.as_view(template_name="site/sign_in.html")

urlpatterns = [
    path("sign-in/", public(sign_in), name="sign-in"),
    path("sign-out/", public(views.LogoutView.as_view()), name="sign-out"),
]
