"""HELM: a run's folder, which is one scenario and one model."""

import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from panelaudit import limits
from panelaudit.errors import Hint, UsageError
from panelaudit.files.json import ITEM, as_text, read_document, walk
from panelaudit.importers.read.epochs import check_epochs
from panelaudit.importers.read.logs.failures import CAUSES, stopped
from panelaudit.importers.read.logs.scores import grade_of
from panelaudit.importers.records import LETTERS, Answer, LogRecords, Question, digest
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally
from panelaudit.rules.endings import ending_of
from panelaudit.types import Row

STATE = "scenario_state.json"
OTHER_FILES = (
    *("run_spec.json", "per_instance_stats.json", "stats.json", "scenario.json", "instances.json"),
    *("display_predictions.json", "display_requests.json"),
)


# Where a scenario has a metric of its own, `exact_match` is logged too, and compares the whole reasoning.
_METRICS = (
    *("chain_of_thought_correctness", "final_number_exact_match", "exact_match_indicator"),
    *("math_equiv_chain_of_thought", "math_equiv", "ifeval_strict_accuracy", "omni_math_accuracy"),
    *("cleva_math_result_match", "program_accuracy", "float_equiv", "medcalc_bench_accuracy"),
    *("medec_error_flag_accuracy", "ehr_sql_execution_accuracy", "exact_match", "quasi_exact_match"),
)
# These log `exact_match` too, but HELM's schemas rank them by `quasi_exact_match`, which forgives case.
_QUASI_EXACT = {
    *("arabic_finance_bool", "babi_qa", "banking77", "bbq", "boolq", "casehold", "civil_comments"),
    *("cti_to_mitre", "entity_data_imputation", "entity_matching", "imdb", "legal_support", "legalbench"),
    *("legal_opinion_sentiment_classification", "lsat_qa", "med_qa", "raft", "synthetic_reasoning"),
    *("viz_wiz", "vqa", "wikifact", "decodingtrust_adv_demonstration", "decodingtrust_adv_robustness"),
    *("decodingtrust_fairness", "decodingtrust_machine_ethics", "decodingtrust_ood_robustness"),
    "decodingtrust_privacy",
}


def read(path: Path, settings: Settings, tally: Tally) -> LogRecords:
    opened = [(), ("request_states",)]
    adapter: Row = next((value for keys, _, value in walk(path, opened) if keys == ("adapter_spec",)), {})
    name, method = settings.model or as_text(adapter["model"]), as_text(adapter.get("method"))
    task, scenario, arguments = _scenario(path, tally)
    trials = set()
    n_by_split: Counter[str] = Counter()
    stats: dict[str, Row] = {}
    likelihoods: dict[str, Row] = {}
    metric = _load_stats(path, scenario, stats, settings, tally)
    for keys, line, state in walk(path, opened):
        if keys != ("request_states", ITEM):
            continue
        instance, trial = state["instance"], state.get("train_trial_index", 0)
        key = _key(instance["id"], instance.get("perturbation"), trial)
        logged = stats.get(key, {})
        is_answered = _is_answered(state)
        if "separate" in method:
            if not _has_all_options(state, likelihoods.setdefault(key, {}), method):
                continue
            text = _likeliest(state, likelihoods[key], logged, method)
            is_answered = text is not None
        trials.add(trial + 1)
        model = settings.model_in(name, trial + 1)
        if instance.get("perturbation") or not settings.takes(trial + 1):
            tally.leave_out(model, "perturbed copy" if instance.get("perturbation") else "another trial")
            continue
        question = _question(instance, state.get("output_mapping"), method)
        question.task, question.task_class, question.category, question.line = (
            task,
            scenario,
            arguments,
            line,
        )
        if not is_answered:
            yield Answer(question, model, is_error=True)
            continue
        completion = state["result"]["completions"][0]
        if cause := CAUSES.get(ending_of((completion.get("finish_reason") or {}).get("reason"))):
            yield stopped(question, model, as_text(completion.get("text")), cause, tally)
            continue
        grade = grade_of(logged.get(metric or ""), model, settings, tally)
        answer = Answer(question, model, grade=grade, grader="string")
        if "separate" in method:
            answer.text = text
        else:
            _read_reply(answer, state)
        n_by_split[_split(instance)] += 1
        yield answer
    check_epochs(trials, "trial", path, settings, tally)
    if len(n_by_split) > 1:
        tally.note("HELM reports each split apart; its score here is their mean, weighted by size")
    # HELM's score covers all the trials together, so it cannot be used to check a single trial.
    for _, stat in () if settings.takes_all_epochs else _items(path.with_name("stats.json")):
        if stat["name"]["name"] == metric and not stat["name"].get("perturbation"):
            tally.report(name, stat.get("mean"), n_by_split[_split(stat["name"])])


def _items(path: Path) -> Iterator[tuple[int, Row]]:
    return ((line, item) for _, line, item in (walk(path, [()]) if path.is_file() else ()))


def _key(instance_id: Any, perturbation: Row | None, trial: int) -> str:
    return digest(instance_id, perturbation or None, trial)


def _split(named: Row) -> str:
    return f"{named.get('split')}/{named.get('sub_split')}"


def _scenario(path: Path, tally: Tally) -> tuple[str, str, str]:
    """Returns the scenario's name with its arguments, the name alone, and the arguments' values.

    They come from run_spec.json, since folders are often renamed.
    """
    if not path.with_name("run_spec.json").is_file():
        tally.warn(f"{path.parent} has no run_spec.json, so its scenario is unknown")
        return "helm", "helm", ""
    spec = read_document(path.with_name("run_spec.json"))
    name = as_text(spec["name"]).partition(":")[0]
    arguments = {
        key: as_text(value) for key, value in sorted((spec["scenario_spec"].get("args") or {}).items())
    }
    task = f"{name}:{','.join(f'{key}={value}' for key, value in arguments.items())}".removesuffix(":")
    return task, name, ", ".join(arguments.values())


def _load_stats(
    path: Path, scenario: str, stats: dict[str, Row], settings: Settings, tally: Tally
) -> str | None:
    """Gathers each instance's stats, which may be spread over several entries, and chooses the metric."""
    wanted, names = {*_METRICS, settings.metric, "predicted_index"}, set()
    for _, entry in _items(path.with_name("per_instance_stats.json")):
        for stat in entry["stats"]:
            name, perturbation = stat["name"]["name"], stat["name"].get("perturbation")
            names.add(name)
            # The worst case over an instance's perturbations is logged under the instance's own id.
            if name in wanted and (entry.get("perturbation") or not perturbation):
                key = _key(entry["instance_id"], entry.get("perturbation"), entry.get("train_trial_index", 0))
                stats.setdefault(key, {})[name] = stat.get("mean")
    if settings.metric and settings.metric not in names:
        raise UsageError(
            f"there is no metric {settings.metric!r}; the run has {', '.join(sorted(names))}", path
        )
    own = ["quasi_exact_match"] * (scenario in _QUASI_EXACT)
    metric = settings.metric or next((name for name in (*own, *_METRICS) if name in names), None)
    if metric:
        tally.note(f"the metric {metric} was taken", 0, Hint(metric=...))
    else:
        tally.note("HELM logged no grade; the string rules grade")
    return metric


def _question(instance: Row, mapping: Row | None, method: str) -> Question:
    references = instance.get("references") or []
    options = [as_text(reference["output"]["text"]).strip() for reference in references]
    right = [at for at, reference in enumerate(references) if "correct" in reference.get("tags", ())]
    question = Question(as_text(instance["id"]), text=as_text(instance["input"].get("text")))
    question.record = digest(instance["input"], sorted(options))
    if (mapping or "multiple_choice" in method) and 2 <= len(options) <= limits.MAX_LETTERED_OPTIONS:
        question.options, question.gold = options, [LETTERS[at] for at in right]
    else:
        question.gold = [options[at] for at in right if options[at]]
    return question


def _read_reply(answer: Answer, state: Row) -> None:
    reply = as_text(state["result"]["completions"][0]["text"]).strip()
    mapping, options = state.get("output_mapping") or {}, list(answer.question.options)
    if reply in mapping:
        chosen = as_text(mapping[reply]).strip()
        in_order = [as_text(option).strip() for option in mapping.values()] == options
        index = list(mapping).index(reply) if in_order else options.index(chosen) if options else None
        answer.text = chosen if index is None else LETTERS[index]
    else:
        answer.text = reply


def _is_answered(state: Row) -> bool:
    result = state.get("result") or {}
    return bool(result.get("success", True) and result.get("completions"))


def _references(state: Row) -> list[str]:
    return [as_text(each["output"]["text"]) for each in state["instance"]["references"]]


def _has_all_options(state: Row, seen: Row, method: str) -> bool:
    """Adds this request to `seen`, and returns whether its instance now has a request for each option."""
    references, index = _references(state), state["reference_index"]
    mode = state.get("request_mode") or "original"
    seen[f"{mode} {index}"] = _likelihood(state, references[index]) if _is_answered(state) else None
    return len(seen) >= len(references) * (1 + method.endswith("calibrated"))


def _likeliest(state: Row, seen: Row, logged: Row, method: str) -> str | None:
    """Returns the likeliest option, or None if any option's request failed, since that one might have won."""
    if None in seen.values():
        return None
    references, is_calibrated = _references(state), method.endswith("calibrated")
    scores = []
    for at in range(len(references)):
        total, n_tokens = seen[f"original {at}"]
        scores.append(total - seen[f"calibration {at}"][0] if is_calibrated else total / n_tokens)
    predicted = logged.get("predicted_index")
    if predicted is None and any(map(math.isnan, scores)):
        return None
    best = scores.index(max(scores)) if predicted is None else int(predicted)
    return LETTERS[best] if len(references) <= limits.MAX_LETTERED_OPTIONS else references[best]


def _likelihood(state: Row, reference: str) -> tuple[float, int]:
    """Returns the option's log probability (or NaN) and its token count. Its tokens end the echoed prompt."""
    completion = state["result"]["completions"][0]
    total, n_tokens, n_missing = 0.0, 0, len("".join(reference.split()))
    for token in reversed(completion.get("tokens") or ()):
        total += math.nan if token["logprob"] is None else token["logprob"]
        n_tokens += 1
        n_missing -= len("".join(token["text"].split()).lstrip("▁Ġ"))
        if n_missing <= 0:
            break
    return (total, n_tokens) if n_tokens else (completion.get("logprob") or math.nan, 1)
