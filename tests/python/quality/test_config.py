import pytest

from panelaudit.errors import UsageError
from panelaudit.quality.config import DEFAULTS, load_config

SETTINGS = """\
fitness:
  error_answers: {error: 10%}
  constant_gold: off
drift:
  alpha: 1e-3
  severity: {changed_gold: Warning, model_gone: off}
require:
  - "model_summary: accuracy > 0.5"
  - consensus_error: n_questions >= 100 where panel = 'A'
"""


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_a_file_changes_only_what_it_names(tmp_path, encoding, newline):
    path = tmp_path / "check.yml"
    path.write_text(SETTINGS, encoding, newline=newline)
    config, defaults = load_config(path), load_config()
    assert config.thresholds == {
        **defaults.thresholds,
        "error_answers": {"warning": 0.02, "error": 0.1},
        "constant_gold": {"warning": None, "error": None},
    }
    assert config.severities == {**defaults.severities, "changed_gold": "warning", "model_gone": None}
    assert (config.alpha, config.min_shared_rate) == (0.001, 0.5)
    assert config.requirements == (
        "model_summary: accuracy > 0.5",
        "consensus_error: n_questions >= 100 where panel = 'A'",
    )


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "fitness:\nrequire:\n", DEFAULTS.read_text("utf-8")])
def test_a_file_that_changes_nothing(tmp_path, text):
    (tmp_path / "check.yml").write_text(text, "utf-8")
    assert load_config(tmp_path / "check.yml") == load_config()


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("fitness:\n  eror_answers: off", 2, "did you mean error_answers"),
        ("fitness:\n  error_answers:\n    error: 50", 3, "from 0 to 1"),
        ("fitness:\n  error_answers:\n    error: nan", 3, "from 0 to 1"),
        ("fitness:\n  error_answers: 0.5", 2, "mapping of settings"),
        ("drift: {alpha: 0}", 1, "from 0.001 to 0.5"),
        ("drift:\n  severity: {phi_shift: fatal}", 2, "error, warning or off"),
        ("drift: {}\ndrift: {}", 2, "already set"),
        ("version: 2", 1, "reads version 1"),
        ("require:\n  - [a, b]", 2, "list of conditions"),
        ("drift:\n\talpha: 0.1", 2, "not YAML"),
        ("- a list", 1, "mapping of settings"),
    ],
)
def test_a_wrong_setting_is_named_with_its_line(tmp_path, text, line, cause):
    (tmp_path / "check.yml").write_text(text)
    with pytest.raises(UsageError, match=cause) as raised:
        load_config(tmp_path / "check.yml")
    assert raised.value.line == line
