"""scikit-learn's NMF and k-means on TF-IDF. Each gives the topic of every text."""

import time
import warnings

from protocol import serve
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer

warnings.simplefilter("ignore", ConvergenceWarning)


def handle(request):
    start = time.perf_counter()
    topics, seed = request["topics"], request["seed"]
    matrix = TfidfVectorizer(stop_words="english", min_df=2, max_df=0.5).fit_transform(request["texts"])
    if request["learner"] == "NMF":
        found = NMF(topics, random_state=seed).fit_transform(matrix).argmax(axis=1)
    else:
        found = KMeans(topics, random_state=seed).fit_predict(matrix)
    return {"found": found, "seconds": time.perf_counter() - start}


serve(handle)
