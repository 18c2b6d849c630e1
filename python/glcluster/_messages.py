"""The library's messages, which put its own options in backticks, in this package's words."""

import re

_PARAMETERS = {"min_points": "min_samples", "restarts": "n_init", "fuzzifier": "fuzzifier m",
               "distance": "shape", "selection": "cluster_selection_method",
               "selection_eps": "cluster_selection_epsilon", "weights": "sample_weight",
               "precomputed": 'metric="precomputed"',
               "GLC_ENGINE_CPU": 'engine="cpu"', "GLC_ENGINE_COMPUTE": 'engine="compute"',
               "GLC_ENGINE_RASTER": 'engine="raster"', "GLC_METRIC_COSINE": 'metric="cosine"',
               "GLC_COVARIANCE_DIAGONAL": 'covariance_type="diag"',
               "GLC_SCALE_ZSCORE": "StandardScaler", "glcluster devices": "glcluster.devices()"}

# A remedy, from the "or" or the semicolon before it, that needs an option which Python lacks.
_OUT_OF_REACH = re.compile(r"(?:,? or |; )(?:(?! or )[^`;])*"
                           r"`(?:unit|shift|scale|memory|GLC_PLATFORM_\w+)`(?:(?! or )[^;,])*")


def in_python_terms(raw: bytes) -> str:
    message = raw.decode(errors="replace")
    # scikit-learn's checks look for "NaN".
    message = re.sub("nan is a missing value.*", "X contains NaN; fill it in or drop the row",
                     message)
    message = _OUT_OF_REACH.sub("", message)
    return re.sub("`([^`]+)`", lambda name: _PARAMETERS.get(name[1], name[1]), message)
