from capbench_site.discovery import routes_of

urlpatterns = [
    route
    for app in ("capbench_site", "datasets", "evaluation", "review")
    for route in routes_of(app)
]
