import re
import shlex
import shutil

from hanpane.cli.main import main

from .conftest import SCRIPTS


def test_the_samples_on_datasets_run(chemdner, script, hub, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.make_archive("chemdner_corpus", "gztar", tmp_path, chemdner.name)
    page = (SCRIPTS.parent / "docs/datasets.md").read_text(encoding="utf-8")
    lines = "".join(re.findall(r"^```sh\n(.*?)^```", page, re.M | re.S)).replace("DIR", chemdner.name).splitlines()
    for program, *arguments in (shlex.split(line, comments=True) for line in lines):
        if program == "hanpane":
            main(arguments)
        elif arguments[0] == "-c":
            exec(arguments[1])
        elif program == "python":
            script(arguments[0].removeprefix("data_scripts/"), *arguments[1:])
        else:
            assert [program, *arguments] == ["hf", "auth", "login"]  # which `hub` stands in for
    assert "USER/chemdner" in capsys.readouterr().out
