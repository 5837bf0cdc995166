import re

from tests.shared import ROOT

SETTING = re.compile(r"\bCAPBENCH_(?!KEY_|NOTIFY_)[A-Z_]+[A-Z]\b")


def test_the_manual_has_every_setting_and_no_other():
    apps = ("capbench_site", "datasets", "evaluation", "review")
    sources = [ROOT / "client.py", *(path for app in apps for path in (ROOT / app).rglob("*.py"))]
    used = {name for path in sources for name in SETTING.findall(path.read_text(encoding="utf-8"))}
    manual = (ROOT / "docs/reference/configuration.md").read_text(encoding="utf-8")
    assert set(SETTING.findall(manual)) == used
