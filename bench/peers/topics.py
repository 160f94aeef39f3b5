"""tomotopy on a corpus of tokens, with fixed priors."""

import time
import warnings

import numpy as np
import tomotopy
from protocol import serve
from scipy.special import gammaln

documents = []
# It warns that several workers do not repeat their results.
warnings.simplefilter("ignore", RuntimeWarning)


def log_polya(groups, outcomes, size, prior):
    """The log-probability of each group's outcomes, under a symmetric Dirichlet over `size` of them."""
    pairs = np.unique(groups.astype(np.int64) * size + outcomes, return_counts=True)[1]
    lengths = np.bincount(groups)
    return (gammaln(pairs + prior) - gammaln(prior)).sum() + (
        gammaln(size * prior) - gammaln(lengths + size * prior)
    ).sum()


def per_token(model, alpha, beta):
    """From the assignments, so that both libraries are scored by one formula."""
    topics = np.concatenate([np.asarray(doc.topics) for doc in model.docs]).astype(np.int64)
    words = np.concatenate([np.asarray(doc.words) for doc in model.docs]).astype(np.int64)
    rows = np.repeat(np.arange(len(model.docs)), [len(doc.words) for doc in model.docs])
    total = log_polya(rows, topics, model.k, alpha) + log_polya(topics, words, len(model.used_vocabs), beta)
    return total / len(words)


def fit(topics, iterations, threads, alpha, beta):
    start = time.perf_counter()
    model = tomotopy.LDAModel(k=topics, alpha=alpha, eta=beta, seed=1)
    model.optim_interval = 0
    for tokens in documents:
        model.add_doc(tokens)
    model.train(iterations // 2, workers=threads)
    halfway = time.perf_counter() - start
    model.train(iterations - iterations // 2, workers=threads)
    seconds = time.perf_counter() - start
    return {"seconds": seconds, "halfway": halfway, "perToken": per_token(model, alpha, beta), "isa": tomotopy.isa}


def handle(request):
    if "lines" in request:
        documents[:] = [line.split(" ") for line in request["lines"]]
        return None
    return fit(**request)


serve(handle)
