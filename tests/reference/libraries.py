"""Real XGBoost and LightGBM, for the import and export tests."""

import io

import lightgbm
import numpy as np
import pandas
import xgboost
from protocol import serve


def frame(columns, categories):
    def column(name, cells):
        return pandas.Categorical(cells) if name in categories else np.array(cells, dtype=float)

    return pandas.DataFrame({name: column(name, cells) for name, cells in columns.items()})


def train_xgboost(columns, categories, target, params, rounds, group=None, stop=False):
    table, target = frame(columns, categories), np.array(target)
    data = xgboost.DMatrix(table, target, qid=group, enable_categorical=True)
    if params.get("objective") == "survival:aft":
        data.set_info(label_lower_bound=target, label_upper_bound=target)
    # Reversed labels soon stop improving.
    watched = [(xgboost.DMatrix(table, target[::-1], enable_categorical=True), "reversed")] if stop else []
    stopping = {"evals": watched, "early_stopping_rounds": 2 if stop else None, "verbose_eval": False}
    model = xgboost.train({"max_depth": 3, "nthread": 1, **params}, data, rounds, **stopping)
    best = {"iteration_range": (0, model.best_iteration + 1)} if stop else {}
    return {
        "text": model.save_raw("json").decode(),
        "ubjson": list(model.save_raw("ubj")),
        "margin": model.predict(data, output_margin=True, **best),
        "prediction": model.predict(data, **best),
        "allMargin": model.predict(data, output_margin=True),
        "shap": model.predict(data, pred_contribs=True, **best)[:5],
    }


def outputs(model, table):
    return {
        "margin": model.predict(table, raw_score=True, num_threads=1),
        "prediction": model.predict(table, num_threads=1),
        "shap": model.predict(table[:5], pred_contrib=True, num_threads=1),
    }


def train_lightgbm(columns, categories, target, params, rounds, group=None):
    table = frame(columns, categories)
    sizes = None if group is None else np.bincount(group)
    small = {"num_leaves": 6, "min_data_in_leaf": 5, "min_data_per_group": 5, "cat_smooth": 1}
    data = lightgbm.Dataset(table, np.array(target), group=sizes)
    model = lightgbm.train({**small, "num_threads": 1, "verbosity": -1, **params}, data, rounds)
    return {"text": model.model_to_string(), **outputs(model, table)}


def load_lightgbm(text, columns, categories):
    model = lightgbm.Booster(model_str=text)
    return {"names": model.dump_model()["feature_names"], **outputs(model, frame(columns, categories))}


def score_csv(text, csv, names, categories, as_text):
    """The manual's recipe for an exported model."""
    booster = lightgbm.Booster(model_str=text)
    table = pandas.read_csv(io.StringIO(csv), skipinitialspace=True, dtype=dict.fromkeys(as_text, str))
    return {"prediction": booster.predict(table[names].astype(dict.fromkeys(categories, "category")), num_threads=1)}


ACTIONS = {action.__name__: action for action in (train_xgboost, train_lightgbm, load_lightgbm, score_csv)}

serve(lambda request: ACTIONS[request.pop("action")](**request))
