from typing import get_args

from panelaudit.cli.commands import expose
from panelaudit.collect import study
from panelaudit.importers import option_values
from panelaudit.rules import coder
from panelaudit.simulate import mechanism


def test_lists_that_are_spelled_in_several_places_are_equal():
    literal, _ = get_args(study.QuestionSource.model_fields["answer_type"].annotation)
    assert coder.ANSWER_TYPES == option_values.ANSWER_TYPES == get_args(literal)
    assert expose.ARMS == mechanism.ARMS
