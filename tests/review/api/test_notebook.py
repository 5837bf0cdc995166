import json

import nbformat
from nbclient import NotebookClient

from tests.homes import sqlite_pass
from tests.shared import ROOT


@sqlite_pass
def test_the_example_goes_from_a_dataset_to_a_report_and_can_be_run_again(
    home, tmp_path, monkeypatch
):
    server, report = home.serve(env={"CAPBENCH_SIMILARITY": "lexical"}), tmp_path / "report"
    monkeypatch.setenv("CAPBENCH_URL", server["url"])
    monkeypatch.setenv("CAPBENCH_TOKEN", home.run("token", server["username"])["token"])
    monkeypatch.setenv("REPORT_FOLDER", str(report))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "scripts/editable"))
    notebook = nbformat.read(ROOT / "examples/dataset_to_report.ipynb", as_version=4)
    notebook.cells += [{**cell, "id": f"{cell.id}-again"} for cell in notebook.cells]
    notebook = nbformat.from_dict(notebook)
    NotebookClient(notebook, timeout=300).execute(cwd=ROOT / "examples")

    summary = json.loads((report / "summary.json").read_text())
    assert (summary["run"], summary["results"], summary["version"]) == ("example-chatty", 120, 2)
    rows = {row["task_id"]: row for row in json.loads((report / "results.json").read_text())}
    assert (rows["geo-02"]["expected_output"], rows["geo-02"]["verdict"]) == ("C", "correct")
    home.run("verify", report)
