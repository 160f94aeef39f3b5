"""Writes the tiny models that the importers are fuzzed from. Run it with the Python that bench/python.js sets up."""

from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
import xgboost

HERE = Path(__file__).parent
random = np.random.RandomState(0)
size, code = random.normal(size=300), random.randint(6, size=300)
table = pd.DataFrame(
    {
        "size": np.where(random.rand(300) < 0.1, np.nan, size),
        "colour": pd.Categorical.from_codes(code, list("abcdef")),
        "count": random.poisson(1, 300),
    }
)
amount = np.abs(size + 2 * (code % 2) + table["count"] / 2)
binary, classes = amount > 2, amount.astype(int) % 3

for name, target, params in [
    ("dart", binary, {"objective": "binary:logistic", "booster": "dart", "rate_drop": 0.5}),
    ("forest", classes, {"objective": "multi:softprob", "num_class": 3, "num_parallel_tree": 2, "max_depth": 1}),
    ("quantiles", amount, {"objective": "reg:quantileerror", "quantile_alpha": [0.1, 0.9]}),
    ("tweedie", amount, {"objective": "reg:tweedie"}),
]:
    model = xgboost.train({"max_depth": 2, **params}, xgboost.DMatrix(table, target, enable_categorical=True), 2)
    model.set_attr(best_iteration="1")
    (HERE / f"{name}.xgboost").write_bytes(model.save_raw("json"))
    if name == "dart":
        (HERE / f"{name}.ubj").write_bytes(model.save_raw("ubj"))

for name, target, params in [
    ("binary", binary, {"objective": "binary", "sigmoid": 0.7, "zero_as_missing": True}),
    ("classes", classes, {"objective": "multiclass", "num_class": 3}),
    ("forest", amount, {"objective": "quantile", "boosting": "rf", "feature_fraction": 0.7}),
]:
    shared = {"num_leaves": 5, "min_data_per_group": 5, "verbosity": -1}
    lines = lightgbm.train({**shared, **params}, lightgbm.Dataset(table, target), 2).model_to_string().split("\n")
    # Most parameters are never read, and would soak up the mutations.
    kept = [line for line in lines if not line.startswith("[") or line.startswith(("[alpha", "[categorical"))]
    (HERE / f"{name}.lightgbm").write_text("\n".join(kept))
