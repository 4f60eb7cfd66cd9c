import re
import shlex
import shutil
from pathlib import Path

from helpers import DEV

PAGE = Path(__file__).parents[2] / "docs/scoring.md"


def test_the_commands_lead_from_a_corpus_to_a_table_with_a_significance_test(cli, tmp_path, monkeypatch):
    commands, shown = re.findall(r"```\w*\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    Path("corpus").mkdir()
    shutil.copy(DEV, "corpus")
    outputs = []
    for program, *arguments in map(shlex.split, commands.splitlines()):
        status, out, err = cli(*arguments)
        assert (program, status) == ("spancoref", 0), err
        outputs.append(out)

    scored, compared = (re.search(r"^conll_f1 +(.*)", out, re.MULTILINE)[1].split() for out in outputs[-2:])
    a, b, difference, low, _, high, p_value = compared
    assert [b] == scored and float(low) <= float(difference) <= float(high) and 0 < float(p_value) <= 1
    assert abs(float(b) - float(a) - float(difference)) < 0.011
    assert shown.splitlines()[0].split() == outputs[-1].splitlines()[2].split()
    assert "Disagreements" in Path("comparison.html").read_text(encoding="utf-8")
