from pathlib import Path

import click

from panelaudit.cli.options import UserPath

_FILE = UserPath(exists=True, dir_okay=False)


@click.command("route")
@click.argument("policy_file", metavar="POLICY", type=_FILE)
@click.option(
    "--questions", required=True, type=_FILE, help="JSONL rows as in a collection. No gold is needed."
)
@click.option("--answers", required=True, multiple=True, type=_FILE, help="JSONL rows. Repeatable.")
def command(policy_file: Path, questions: Path, answers: tuple[Path, ...]) -> None:
    """Certify or escalate new questions, by a calibrated policy.

    Prints one JSON line for each question, in their order. The summary and any warnings go to stderr.
    """
    import json
    import warnings
    from dataclasses import asdict

    from panelaudit.cli.terminal import printable
    from panelaudit.decide import Policy, RulesChangedWarning
    from panelaudit.decide.cases import read_cases

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RulesChangedWarning)
        policy = Policy.load(policy_file)
    cautions = [str(warning.message) for warning in caught if warning.category is RulesChangedWarning]
    voters = {*policy.members, *policy.scouts}
    cases = read_cases(questions, answers, voters)
    decisions = policy.decide_cases(cases)
    for decision in decisions:
        click.echo(json.dumps(asdict(decision)))

    if cases and (silent := voters.difference(*(case.answers for case in cases))):
        cautions.append(f"the answers have no row from {', '.join(sorted(silent))}")
    if moved := policy.drift(decisions):
        cautions.append(
            f"the mix of votes has moved from the calibration's ({moved}), so the guarantee may not hold; "
            "label a random sample of these questions and calibrate again"
        )
    n_certified = sum(decision.is_certified for decision in decisions)
    click.echo(f"{n_certified:,} certified, {len(decisions) - n_certified:,} escalated.", err=True)
    for caution in cautions:
        click.echo(f"Warning: {printable(caution)}.", err=True)
