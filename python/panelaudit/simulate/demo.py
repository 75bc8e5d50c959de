"""The demo: fictional models and questions, in the paper's design. `make demo` writes it again."""

from panelaudit.project import DEMO_DIR
from panelaudit.simulate import Model, Panel, Settings, Task, simulate


def _model(name: str, accuracy: float, tier: str, vendor: str, bloc: str, cost: float) -> Model:
    lineage = name.split("-")[0]
    return Model(
        name,
        accuracy,
        {"tier": tier, "vendor": vendor, "bloc": bloc, "lineage": lineage, "cost": str(cost)},
        twin_of="heron-max" if name == "heron-pro" else None,
        flip_rate=0.7 if name == "wren-3b" else None,
    )


_FRONTIER = (
    _model("heron-max", 0.72, "frontier", "Marshlight", "west", 15),
    _model("heron-pro", 0.66, "frontier", "Marshlight", "west", 5),
    _model("osprey-2", 0.70, "frontier", "Tidewrack", "west", 12),
    _model("condor-1", 0.62, "frontier", "Highscree", "west", 8),
    _model("crane-v3", 0.68, "frontier", "Reedbank", "east", 2.5),
    _model("ibis-large", 0.63, "frontier", "Siltmouth", "east", 3),
    _model("egret-4", 0.60, "frontier", "Paddyfold", "east", 2),
    _model("kite-ultra", 0.57, "frontier", "Updraught", "east", 1.5),
    _model("puffin-xl", 0.58, "frontier", "Skerryworks", "north", 6),
)
_LOCAL = (
    _model("finch-27b", 0.45, "local", "Tidewrack", "west", 0.5),
    _model("finch-9b", 0.36, "local", "Tidewrack", "west", 0.2),
    _model("lark-14b", 0.41, "local", "Reedbank", "east", 0.3),
    _model("pipit-8b", 0.34, "local", "Siltmouth", "east", 0.15),
    _model("tern-12b", 0.38, "local", "Skerryworks", "north", 0.25),
    _model("swift-7b", 0.31, "local", "Highscree", "west", 0.1),
    _model("wren-3b", 0.24, "local", "Updraught", "east", 0.05),
)

DEMO = Settings(
    name="simulated-demo",
    description="Simulated: 16 fictional models answer fictional questions. No real model was asked.",
    models=_FRONTIER + _LOCAL,
    tasks=(
        Task(1500, name="open"),
        Task(750, n_options=4, name="choice", models=[m.name for m in _LOCAL], easiness=1.5, twin_of="open"),
    ),
    panels=(
        Panel("frontier-west", ("heron-max", "heron-pro", "osprey-2"), "frontier"),
        Panel("frontier-east", ("crane-v3", "ibis-large", "egret-4"), "frontier"),
        Panel("frontier-mixed", ("condor-1", "kite-ultra", "puffin-xl"), "frontier"),
        Panel("local-large", ("finch-27b", "lark-14b", "tern-12b"), "local"),
        Panel("local-small", ("pipit-8b", "swift-7b", "wren-3b"), "local"),
        Panel("local-west", ("finch-27b", "finch-9b", "swift-7b"), "local"),
        Panel("local-mixed", ("finch-9b", "pipit-8b", "tern-12b"), "local"),
    ),
    difficulty_sd=2,
    decoy_rate=0.4,
    bloc_effect=0.2,
    twin_rate=0.5,
    category_effect=0.5,
    wrong_gold_rate=0.01,
    refusal_rate=0.15,
    unparsed_rate=0.005,
    error_rate=0.002,
    missing_rate=0.01,
    unlabelled_rate=0.04,
    supplied_grade_rate=0.8,
    grader_error_rate=0.01,
    review_rate=0.15,
    exposure_rate=0.1,
    flip_rate=0.25,
    confidences=True,
    gzip=True,
)

if __name__ == "__main__":
    simulate(DEMO_DIR, DEMO)
