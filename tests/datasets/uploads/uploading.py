"""Going through the upload pages as a browser would."""

from django.core.files.uploadedfile import SimpleUploadedFile

from capbench_site.jobs import running
from capbench_site.jobs.models import Job


def work():
    """As the worker does: a job may fail."""
    while job := Job.objects.filter(state="queued").order_by("pk").first():
        running.run(job.pk, wait=True)


class Uploading:
    def __init__(self, client, url, files):
        self.client = client
        sent = [
            SimpleUploadedFile(name, body.encode() if isinstance(body, str) else body)
            for name, body in files.items()
        ]
        self.url = client.post(url, {"files": sent}).url
        self.look()

    def look(self):
        work()
        self.page = self.client.get(self.url, follow=True)
        return self.page.text

    def choose(self, **choices):
        context = self.page.context
        fields = {field.name: field.value() for field in context["form"] if field.value()}
        url = f"{self.url}?file={context['file'].pk}"
        answer = self.client.post(url, fields | choices)
        if answer.status_code == 200:
            self.page = answer
            return answer.text
        return self.look()

    def confirm(self, **choices):
        return self.choose(**{"import": "", **choices})
