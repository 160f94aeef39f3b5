"""Trains one LightGBM model, converts it to ONNX, and times its `predict`. See bench/suites/predict.js."""

import time

import lightgbm
import numpy as np
import onnxmltools
from onnxmltools.convert.common.data_types import FloatTensorType
from protocol import serve

held = {}


def train(table, test, target, categorical, names, rounds):
    matrix, held["test"] = (one["values"].reshape(one["shape"]) for one in (table, test))
    data = lightgbm.Dataset(matrix, target, feature_name=names, categorical_feature=categorical)
    model = held["model"] = lightgbm.train({"objective": "binary", "verbosity": -1}, data, rounds)
    inputs = [("rows", FloatTensorType([None, len(names)]))]
    onnx = onnxmltools.convert_lightgbm(model, initial_types=inputs, zipmap=False)
    return {
        "text": model.model_to_string(),
        "onnx": np.frombuffer(onnx.SerializeToString(), np.uint8),
        "predictions": model.predict(held["test"]),
    }


def predict():
    start = time.perf_counter()
    held["model"].predict(held["test"], num_threads=1)
    return {"seconds": time.perf_counter() - start}


serve(lambda request: {"train": train, "predict": predict}[request.pop("action")](**request))
