from capbench_site.management.commands import serve
from review.sample.loading import load_sample


class Command(serve.Command):
    help = "Load the synthetic sample, then serve."

    def before_serving(self) -> None:
        load_sample(self.progress)
