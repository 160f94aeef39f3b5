"""scikit-learn's TF-IDF and linear support vector machine, with their defaults."""

import time

from protocol import serve
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC


def handle(request):
    start = time.perf_counter()
    # Its rule for words needs spaces, so scripts without them are read in runs of characters.
    features = TfidfVectorizer(analyzer="char", ngram_range=(1, 3)) if request["unspaced"] else TfidfVectorizer()
    model = make_pipeline(features, LinearSVC(random_state=0)).fit(request["texts"], request["labels"])
    seconds = time.perf_counter() - start
    return {"predicted": model.predict(request["tested"]).tolist(), "seconds": seconds}


serve(handle)
