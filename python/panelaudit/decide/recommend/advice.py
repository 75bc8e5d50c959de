"""Puts together the recommendation for each task class, as the document that `--json` prints."""

import math
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from panelaudit.decide.costs import given_costs, stored_costs
from panelaudit.decide.recommend.answers import Answers, load_answers
from panelaudit.decide.recommend.candidates import of_different_vendors, shortlist
from panelaudit.decide.recommend.caution import caution_about
from panelaudit.decide.recommend.conclusion import (
    beside_constant,
    conclude,
    conclude_on_cheapest,
    conclude_on_one,
    objective_in_words,
)
from panelaudit.decide.recommend.figures import Figures, measure, outcomes, paired_differences
from panelaudit.decide.recommend.leniency import leniency
from panelaudit.decide.recommend.request import MAX_SIZE, Request
from panelaudit.decide.recommend.search import Objective, Search, total_cost
from panelaudit.decide.recommend.voting import RULES, quorum
from panelaudit.errors import UsageError
from panelaudit.stats.resampling import Counts, Flags, stream
from panelaudit.warehouse.files import Connection, fetch_rows
from panelaudit.warehouse.scope import build_settings, task_classes
from panelaudit.wording import listed, plural

FORMAT = 1
MIN_QUESTIONS = 20


class _NoAdvice(Exception):
    """No panel can be recommended for this task class. The other task classes are still tried."""


def recommend(
    connection: Connection,
    request: Request,
    collection: str | None = None,
    task_class: str | None = None,
) -> dict[str, Any]:
    tasks = task_classes(connection, collection, task_class)
    built_with = {name: build_settings(connection, name) for name in dict(tasks)}
    for name in ("seed", "min_precision"):
        values = {settings[name] for settings in built_with.values()}
        if getattr(request, name) is None and len(values) > 1:
            flag = name.replace("_", "-")
            raise UsageError(f"the collections were built with several values of {name}; give --{flag}")
        if getattr(request, name) is None:
            request = replace(request, **{name: values.pop()})
    advised, skipped = [], []
    for names in tasks:
        settings = built_with[names[0]]
        place = dict(zip(("collection", "task_class"), names, strict=True))
        try:
            advised.append(place | _Task(connection, *names, request, settings["n_bootstrap"]).advise())
        except _NoAdvice as reason:
            skipped.append(place | {"reason": str(reason)})
    if not advised:
        reasons = ("\n  {collection}, {task_class}: {reason}".format(**row) for row in skipped)
        raise UsageError("no panel can be recommended" + "".join(reasons))
    return {"format": FORMAT, "request": asdict(request), "task_classes": advised, "skipped": skipped}


class _Task:
    def __init__(
        self,
        connection: Connection,
        collection: str,
        task_class: str,
        request: Request,
        n_draws: int,
    ) -> None:
        assert request.seed is not None and request.min_precision is not None
        self.request, self.min_precision, self.n_draws = request, request.min_precision, n_draws
        self.stream_key = (request.seed, "recommend", collection, task_class)
        self.answers = answers = load_answers(connection, collection, task_class, request.seed)
        _check_searchable(answers, 1 if request.wants_cheapest else request.size)
        self.choosing, self.held_out = slice(answers.n_choosing), slice(answers.n_choosing, None)
        known = connection.execute("select distinct model from main.model_summary").fetchall()
        costs = given_costs(request.costs, [model for (model,) in known])
        costs |= stored_costs(connection, collection, set(answers.models) - costs.keys())
        self.costs = np.array([costs.get(model, np.nan) for model in answers.models])
        query = "select model, value from main.model_labels where collection = ? and label = 'vendor'"
        self.vendors = list(map(dict(connection.execute(query, [collection]).fetchall()).get, answers.models))
        caution = caution_about(connection, collection, task_class)
        self.may_certify = caution is None
        self.notes = [f"{caution} So no panel can be shown to be within the limit."] if caution else []
        query = (
            "from judge_quality where collection = ? and task_class = ? and not is_panel order by rank, judge"
        )
        self.judges = {
            row["judge"]: row for row in fetch_rows(connection.execute(query, [collection, task_class]))
        }
        self.flat = sorted(name for name, row in self.judges.items() if row["hardly_varies"])

    def advise(self) -> dict[str, Any]:
        answers = self.answers
        by_accuracy = np.argsort(-answers.is_right[:, self.choosing].sum(axis=1), kind="stable")
        rules = [self._cheapest(by_accuracy)] if self.request.wants_cheapest else self._best(by_accuracy)
        return {
            "n_models": len(answers.models),
            "n_choosing": self.choosing.stop,
            "n_held_out": answers.n_questions - self.choosing.stop,
            "rules": rules,
            "notes": self.notes,
        }

    def _cheapest(self, by_accuracy: Counts) -> dict[str, Any]:
        """Of all sizes and both rules, one panel is chosen, so the held-out questions test only that one."""
        request = self.request
        affordable = self._affordable(self._varying(by_accuracy, 1), 1, "--cheapest")
        pool = self._pool(affordable)
        bits, tries = self.answers.bits(pool, self.choosing), []
        for size in range(1, min(request.size, len(pool)) + 1):
            # Two judges have a majority only where they are unanimous.
            for rule in RULES[size <= 2 :]:
                objective = Objective(rule, self.min_precision, request.min_coverage, request.budget, True)
                search = Search(bits, self.costs[pool], objective)
                tries.append((search.best(size, [], stream(*self.stream_key, rule, size)), rule))
        best, rule = min(tries, key=lambda each: each[0].standing)
        panels = self._compare(rule, {"recommended": pool[list(best.members)].tolist()})
        finding, conclusion = conclude_on_cheapest(panels[0], self.min_precision, request.min_coverage)
        return {
            "rule": rule,
            "min_votes": quorum(rule, len(best.members)),
            "objective": objective_in_words("cheapest", self.min_precision, request.min_coverage),
            "n_panels_tried": sum(each.n_tried for each, _ in tries),
            "is_exhaustive": all(each.is_exhaustive for each, _ in tries) and len(pool) == len(affordable),
            "panels": panels,
            "finding": finding,
            "conclusion": conclusion,
        }

    def _pool(self, affordable: Counts) -> Counts:
        if self.flat:
            self.notes.append(f"Never advised, for nearly always giving one answer: {listed(self.flat)}.")
        pool = shortlist(affordable, self.costs, self.request.size, self.choosing.stop)
        if len(pool) < len(affordable):
            self.notes.append(
                f"To fit in memory, the search kept to {len(pool):,} of the {len(affordable):,} models: "
                "the most accurate and the cheapest."
            )
        return pool

    def _best(self, by_accuracy: Counts) -> list[dict[str, Any]]:
        answers, size = self.answers, self.request.size
        baselines = {"most_accurate": sorted(by_accuracy[:size].tolist())}
        if size == 1:
            baselines = {}
        elif varied := of_different_vendors(by_accuracy, self.vendors, size):
            baselines["different_vendors"] = varied
        else:
            self.notes.append(
                f"models.csv names fewer than {size} vendors, so there is no panel of different vendors."
            )
        affordable = self._varying(by_accuracy, size)
        if self.request.budget is not None:
            affordable = self._affordable(affordable, size, "--budget")
        pool = self._pool(affordable)
        bits = answers.bits(pool, self.choosing)
        singles = self._varying(pool, 1)
        single_bits = bits if len(singles) == len(pool) else answers.bits(singles, self.choosing)
        starts = [
            np.searchsorted(pool, each).tolist() for each in baselines.values() if np.isin(each, pool).all()
        ]

        rules = []
        # One judge is its own majority, and always unanimous.
        for rule in RULES[:size]:
            objective = Objective(rule, self.min_precision, self.request.min_coverage, self.request.budget)
            search, rng = Search(bits, self.costs[pool], objective), stream(*self.stream_key, rule)
            best = search.best(size, starts, rng)
            chosen = pool[list(best.members)].tolist()
            if size == 1:
                panels = self._compare(rule, {"recommended": chosen} | self._runner_up(pool, chosen))
                finding, conclusion = conclude_on_one(*panels)
                single = panels[0]
            else:
                found = Search(single_bits, self.costs[singles], objective).best(1, [], rng)
                picks = {"recommended": chosen, "best_single": singles[list(found.members)].tolist()}
                panels = self._compare(rule, picks | baselines)
                single = panels[1]
                finding, conclusion = conclude(rule, panels[0], single, self.request.min_coverage)
            finding, conclusion = beside_constant(finding, conclusion, panels[0], single, self.judges)
            rules.append(
                {
                    "rule": rule,
                    "min_votes": quorum(rule, size),
                    "objective": objective_in_words(rule, self.min_precision, self.request.min_coverage),
                    "n_panels_tried": best.n_tried,
                    "is_exhaustive": best.is_exhaustive and len(pool) == len(affordable),
                    "panels": panels,
                    "finding": finding,
                    "conclusion": conclusion,
                }
            )
        return rules

    def _runner_up(self, pool: Counts, chosen: list[int]) -> dict[str, list[int]]:
        """Picks the other model in the pool that is right most often on the choosing half."""
        others = pool[~np.isin(pool, chosen)]
        n_right = self.answers.is_right[others, self.choosing].sum(axis=1)
        return {"runner_up": [int(others[n_right.argmax()])]} if len(others) else {}

    def _varying(self, models: Counts, n_needed: int) -> Counts:
        """Drops judges whose answers hardly vary, if enough others remain.

        Such a judge is often right, but is of no use.
        """
        varying = [model for model in models if self.answers.models[model] not in self.flat]
        return np.array(varying) if len(varying) >= n_needed else models

    def _affordable(self, models: Counts, size: int, flag: str) -> Counts:
        budget = math.inf if self.request.budget is None else self.request.budget
        is_priced = ~np.isnan(self.costs[models])
        if is_priced.sum() < size:
            raise _NoAdvice(
                f"{flag} needs a `cost` in models.csv, or --cost, for {plural(size, 'model')} or more, "
                f"and {is_priced.sum()} have one"
            )
        if not is_priced.all():
            names = sorted(self.answers.models[model] for model in models[~is_priced])
            self.notes.append(f"Left out of the search, having no cost: {listed(names)}.")
        least = total_cost(self.costs, np.argsort(self.costs)[:size])
        if least > budget:
            raise _NoAdvice(
                f"the cheapest panel of {size} costs {least:.12g}, which is over the budget of {budget:.12g}"
            )
        return models[self.costs[models] <= budget]

    def _compare(self, rule: str, panels: dict[str, list[int]]) -> list[Figures]:
        held_out = {
            role: outcomes(self.answers, members, self.held_out, rule) for role, members in panels.items()
        }
        rows = []
        for role, members in panels.items():
            chosen_on = outcomes(self.answers, members, self.choosing, rule)
            may_certify = self._may_certify(rule, members, held_out[role], chosen_on)
            cost, budget = float(total_cost(self.costs, np.array(members))), self.request.budget
            row = {
                "role": role,
                "models": sorted(self.answers.models[member] for member in members),
                "cost": None if math.isnan(cost) else cost,
                "is_within_budget": None if budget is None or math.isnan(cost) else cost <= budget,
                **measure(held_out[role], self.min_precision, may_certify),
            }
            if role != "recommended":
                rng = stream(*self.stream_key, rule, *row["models"])
                row |= paired_differences(held_out["recommended"], held_out[role], self.n_draws, rng)
            rows.append(row | {"choosing": measure(chosen_on, self.min_precision, may_certify)})
        return rows

    def _may_certify(self, rule: str, members: list[int], *halves: Flags) -> bool:
        """Returns whether the panel may be certified, and adds a note if leniency alone prevents it."""
        if not (self.may_certify and (counts := leniency(self.answers, members, rule))):
            return self.may_certify
        names = listed(sorted(self.answers.models[member] for member in members), MAX_SIZE)
        who = f"The {rule} of {names}" if len(members) > 1 else f"Alone, {names}"
        gives = "scores near the best constant on" if self.answers.scores else "gives the commonest label to"
        note = (
            f"{who} is lenient, so nothing is accepted on its word: it {gives} {counts[0]:,} of the "
            f"{counts[1]:,} labelled items where that is wrong."
        )
        would_certify = any(measure(half, self.min_precision)["verdict"] == "certify" for half in halves)
        if would_certify and note not in self.notes:
            self.notes.append(note)
        return False


def _check_searchable(answers: Answers, size: int) -> None:
    if len(answers.models) < size:
        raise _NoAdvice(
            f"a panel of {size} needs more than the {len(answers.models)} that answered; "
            "give a smaller --size"
        )
    if answers.n_questions < MIN_QUESTIONS:
        raise _NoAdvice(
            f"{answers.n_questions} questions are labelled, and choosing needs {MIN_QUESTIONS} or more; "
            "`panel-audit review export` draws a sample to label"
        )
    if min(answers.n_choosing, answers.n_questions - answers.n_choosing) < MIN_QUESTIONS // 4:
        raise _NoAdvice(
            "nearly all the labelled questions are of one group, which cannot be split; label others"
        )
    if not (answers.keys >= 0).any():
        raise _NoAdvice("no answer has a text that can be read, so none agree")
