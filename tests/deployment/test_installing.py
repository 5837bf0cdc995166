"""The wheel and an editable install, beside this environment's packages."""

import json
import re
import subprocess
import sys
import sysconfig
import venv
import zipfile

import httpx
from hatchling.builders.wheel import WheelBuilder

from tests.homes import sqlite_pass
from tests.making import read_jsonl
from tests.shared import ROOT

pytestmark = sqlite_pass

NOTEBOOK = """
import importlib.util, json, sys
from capbench.evaluation.scoring import Case, Scorer, ScoringConfig
case = Case(input_text="Who wrote Emma?", expected_output="Jane Austen", response="Jane Austen.")
(score,) = Scorer(ScoringConfig(similarity="lexical")).score([case])
ours = {"django", "datasets", "evaluation", "capbench_site"} & set(sys.modules)
print(json.dumps([score.passed, sorted(ours), importlib.util.find_spec("datasets").origin]))
"""


def install(folder, kind):
    """Gives the wheel, and the folder of programs of a new environment that holds it."""
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=[kind])
    venv.create(folder / "env", symlinks=True)
    python = folder / "env/bin/python"
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet"]
    subprocess.run([*pip, "--no-deps", "--no-index", "--no-compile", wheel], check=True)
    (packages,) = folder.glob("env/lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return wheel, python.parent


def output(home, *command):
    env = {name: value for name, value in home.env.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=home.path, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def assert_a_notebook_has_both_libraries(home, programs):
    passed, imported, datasets = json.loads(output(home, programs / "python", "-c", NOTEBOOK))
    assert (passed, imported) == (True, [])
    assert datasets == f"{sysconfig.get_path('purelib')}/datasets/__init__.py"


def test_the_wheel_scores_and_serves_the_demo_outside_the_checkout(home):
    wheel, programs = install(home.path, "standard")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    folders = ("capbench_site", "datasets", "evaluation", "review", "templates")
    files = (f for folder in folders for f in (ROOT / folder).rglob("*") if f.is_file())
    wanted = {f"capbench/{f.relative_to(ROOT)}" for f in files if "__pycache__" not in f.parts}
    assert packed == wanted | {"capbench/manage.py", "capbench/client.py"}
    assert_a_notebook_has_both_libraries(home, programs)
    assert f"-{output(home, programs / 'capbench', '--version').strip()}-" in wheel

    (home.path / "in.csv").write_text("question,answer,response\nWho wrote Emma?,Austen,Austen did")
    output(home, programs / "capbench", "score", "in.csv", "--out", "out.jsonl")
    assert read_jsonl(home.path / "out.jsonl")[0]["p_correct"] > 0.5

    command = [programs / "capbench", "demo", "--port", "0", "--no-worker", "--json"]
    env = home.env | {"CAPBENCH_SIMILARITY": "lexical"}
    with subprocess.Popen(command, cwd=home.path, env=env, stdout=subprocess.PIPE) as server:
        try:
            assert_the_sample_is_served(json.loads(server.stdout.readline()))
        finally:
            server.kill()


def assert_the_sample_is_served(server):
    with httpx.Client(base_url=server["url"], trust_env=False, timeout=120) as client:
        token = client.get("/sign-in/").cookies["csrftoken"]
        form = {name: server[name] for name in ("username", "password")}
        page = client.post(
            "/sign-in/", data=form, headers={"X-CSRFToken": token}, follow_redirects=True
        ).text
        assert "sample-chatty" in page
        files = re.findall(r'"(/static/[^"]+)"', page)
        assert {file.rpartition(".")[2] for file in files} >= {"css", "js"}
        assert {client.get(file).status_code for file in files} == {200}


def test_an_editable_install_keeps_our_datasets_to_itself(home):
    _, programs = install(home.path, "editable")
    assert_a_notebook_has_both_libraries(home, programs)
    assert "--out" in output(home, programs / "capbench", "score", "--help")
