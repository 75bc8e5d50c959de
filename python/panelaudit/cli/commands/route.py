from pathlib import Path

import click

from panelaudit.cli.options import UserPath, encoding_option

_FILE = UserPath(exists=True, dir_okay=False)


@click.command("route")
@click.argument("policy_file", metavar="POLICY", type=_FILE)
@click.option(
    "--questions", required=True, type=_FILE, help="JSONL rows as in a collection. No gold is needed."
)
@click.option("--answers", required=True, multiple=True, type=_FILE, help="JSONL rows. Repeatable.")
@encoding_option
def command(policy_file: Path, questions: Path, answers: tuple[Path, ...]) -> None:
    """Certify or escalate new questions, by a calibrated policy.

    Prints one JSON line for each question, in their order. The summary and any warnings go to stderr.
    """
    import json
    from dataclasses import asdict

    from panelaudit.cli.terminal import warn
    from panelaudit.decide import Policy
    from panelaudit.decide.cases import read_cases

    policy, cautions = Policy.load(policy_file), []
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
        warn(f"{caution}.")
