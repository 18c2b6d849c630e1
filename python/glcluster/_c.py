"""The declarations of include/glcluster, but for joins, in ctypes. They need nothing else.

glc_kmeans_options is KmeansOptions, and GLC_INIT_GIVEN is INIT_GIVEN. A function takes each pointer
as an address, byref() or None. tests/python/test_declarations.py compares all this with the C.
"""

from ctypes import (CDLL, POINTER, Structure, byref, c_bool, c_char_p, c_double, c_int, c_int32,
                    c_size_t, c_uint8, c_uint32, c_uint64, c_void_p, sizeof)
from numbers import Integral
from typing import Any

MAX_COLUMNS = 131072
MAX_CLUSTERS = 65536
MAX_FCM_CLUSTERS = 4096
MAX_FCM_COLUMNS = 16384
MAX_FCM_SHAPED_COLUMNS = 256
MAX_FLOCK_ROWS = 20000
MAX_GMM_CLUSTERS = 4096
KCENTERS_RANDOM_FIRST = 18446744073709551615
MAX_SPARSE_COLUMNS = 1048576
OK, ERR_ARGUMENT, ERR_DATA, ERR_MEMORY, ERR_UNSUPPORTED, ERR_GL, ERR_CANCELED, ERR_GROUP = range(8)
ENGINE_RASTER, ENGINE_COMPUTE, ENGINE_CPU, ENGINE_FASTEST, ENGINE_AUTO = range(5)
PLATFORM_ANY, PLATFORM_EGL, PLATFORM_GLFW, PLATFORM_GLES = range(4)
PROFILE_MODERN, PROFILE_2007 = range(2)
PRUNE_ON, PRUNE_OFF = range(2)
LOG_NOTE, LOG_WARNING = range(2)
FLOAT32, FLOAT64 = range(2)
SCALE_NONE, SCALE_ZSCORE, SCALE_MINMAX, SCALE_ROBUST = range(4)
MISSING_ERROR, MISSING_DROP, MISSING_MEAN, MISSING_AS_FITTED, MISSING_MEDIAN = range(5)
(METRIC_EUCLIDEAN, METRIC_COSINE, METRIC_MANHATTAN, METRIC_CHEBYSHEV, METRIC_PEARSON,
 METRIC_RMSD) = range(6)
FCM_DISTANCE_EUCLIDEAN, FCM_DISTANCE_MAHALANOBIS, FCM_DISTANCE_GUSTAFSON_KESSEL = range(3)
DISTRIBUTION_MIXTURE, DISTRIBUTION_UNIFORM = range(2)
COVARIANCE_FULL, COVARIANCE_DIAGONAL = range(2)
(LINKAGE_SINGLE, LINKAGE_COMPLETE, LINKAGE_AVERAGE, LINKAGE_CENTROID, LINKAGE_WARD,
 LINKAGE_GENIE) = range(6)
SELECTION_EOM, SELECTION_LEAF = range(2)
INIT_KMEANSPP, INIT_RANDOM, INIT_FIRST, INIT_GIVEN = range(4)
EMPTY_RELOCATE, EMPTY_KEEP = range(2)
CHOOSE_OBJECTIVE, CHOOSE_DUNN, CHOOSE_DAVIES_BOULDIN = range(3)
UPDATE_ENGINE, UPDATE_CPU, UPDATE_GPU = range(3)
(ALGORITHM_KMEANS, ALGORITHM_FCM, ALGORITHM_GMM, ALGORITHM_KMEDOIDS, ALGORITHM_KCENTERS,
 ALGORITHM_SOM, ALGORITHM_HAC, ALGORITHM_DBSCAN, ALGORITHM_CAST, ALGORITHM_FLOCK, ALGORITHM_STREAM,
 ALGORITHM_HDBSCAN) = range(12)
TOPOLOGY_RECTANGULAR, TOPOLOGY_HEXAGONAL = range(2)
(STREAM_METHOD_STREAM, STREAM_METHOD_CLUSTREAM, STREAM_METHOD_WINDOW, STREAM_METHOD_LOCAL_SEARCH,
 STREAM_METHOD_BIRCH) = range(5)


class CastOptions(Structure):
    _fields_ = [
        ("size", c_size_t), ("threshold", c_double), ("radius", c_double)]


class CastDetails(Structure):
    _fields_ = [
        ("additions", c_uint64), ("removals", c_uint64)]


class Checkpoint(Structure):
    _fields_ = [
        ("size", c_size_t), ("resume", c_void_p), ("resume_size", c_size_t), ("due", c_void_p),
        ("save", c_void_p), ("user", c_void_p)]


class Group(Structure):
    _fields_ = [
        ("size", c_size_t), ("rank", c_uint32), ("count", c_uint32), ("host_ranks", c_uint32),
        ("device_ranks", c_uint32), ("user", c_void_p), ("sum", c_void_p), ("broadcast", c_void_p)]


class ContextOptions(Structure):
    _fields_ = [
        ("size", c_size_t), ("engine", c_int), ("platform", c_int), ("device", c_int32),
        ("threads", c_uint32), ("memory", c_uint64), ("log", c_void_p), ("progress", c_void_p),
        ("user", c_void_p), ("profile", c_int), ("prune", c_int), ("shaders", c_char_p),
        ("group", POINTER(Group))]


class Device(Structure):
    _fields_ = [
        ("index", c_int32), ("platform", c_int), ("renderer", c_char_p), ("vendor", c_char_p),
        ("version", c_char_p), ("software", c_bool), ("raster", c_bool), ("compute", c_bool),
        ("exact", c_bool)]


class Matrix(Structure):
    _fields_ = [
        ("values", c_void_p), ("n", c_size_t), ("d", c_size_t), ("stride", c_size_t),
        ("type", c_int)]


class DataOptions(Structure):
    _fields_ = [
        ("size", c_size_t), ("scale", c_int), ("missing", c_int), ("names", POINTER(c_char_p)),
        ("numbers", POINTER(c_uint32)), ("shift", POINTER(c_double)), ("unit", c_double),
        ("note", c_char_p), ("metric", c_int), ("mapped", c_uint32), ("keep_doubles", c_uint64),
        ("categories", POINTER(c_uint32))]


class ColumnSummary(Structure):
    _fields_ = [
        ("size", c_size_t), ("mean", c_double), ("deviation", c_double), ("scale", c_double),
        ("variance_share", c_double)]


class DbscanOptions(Structure):
    _fields_ = [
        ("size", c_size_t), ("eps", c_double), ("min_points", c_uint32), ("haversine", c_uint32)]


class DbscanDetails(Structure):
    _fields_ = [
        ("core", c_uint64), ("border", c_uint64), ("noise", c_uint64),
        ("is_core", POINTER(c_uint8))]


class FcmOptions(Structure):
    _fields_ = [
        ("size", c_size_t), ("k", c_uint32), ("init", c_int), ("start", POINTER(Matrix)),
        ("restarts", c_uint32), ("max_iter", c_uint32), ("tol", c_double), ("seed", c_uint64),
        ("fuzzifier", c_double), ("distance", c_int), ("checkpoint", POINTER(Checkpoint))]


class FcmDetails(Structure):
    _fields_ = [
        ("objective", c_double), ("partition_coefficient", c_double), ("mdl", c_double)]


class FlockOptions(Structure):
    _fields_ = [
        ("size", c_size_t), ("k", c_uint32), ("steps", c_uint32), ("seed", c_uint64)]


class FlockDetails(Structure):
    _fields_ = [
        ("positions", POINTER(c_double))]


class GenerateOptions(Structure):
    _fields_ = [
        ("size", c_size_t), ("d", c_size_t), ("distribution", c_int), ("k", c_uint32),
        ("sigma", c_double), ("seed", c_uint64), ("drift", c_uint64)]


class Model(Structure):
    _fields_ = [
        ("d", c_size_t), ("k", c_size_t), ("centers", POINTER(c_double)),
        ("names", POINTER(c_char_p)), ("numbers", POINTER(c_uint32)), ("scale", c_int),
        ("missing", c_int), ("note", c_char_p), ("metric", c_int), ("algorithm", c_int),
        ("categories", POINTER(c_uint32)), ("least", POINTER(c_double)),
        ("greatest", POINTER(c_double))]


class GmmOptions(Structure):
    _fields_ = [
        ("size", c_size_t), ("k", c_uint32), ("init", c_int), ("start", POINTER(Matrix)),
        ("restarts", c_uint32), ("max_iter", c_uint32), ("tol", c_double), ("seed", c_uint64),
        ("variance_floor", c_double), ("merge_from", POINTER(Model)), ("covariance", c_int),
        ("checkpoint", POINTER(Checkpoint))]


class GmmDetails(Structure):
    _fields_ = [
        ("covariance", c_int), ("proportions", POINTER(c_double)),
        ("covariances", POINTER(c_double)), ("log_likelihood", c_double), ("parameters", c_uint64),
        ("bic", c_double), ("aic", c_double), ("excess", c_double)]


class HacOptions(Structure):
    _fields_ = [
        ("size", c_size_t), ("linkage", c_int), ("k", c_uint32), ("height", c_double),
        ("memory", c_uint64), ("precomputed", c_uint64), ("gini", c_double)]


class HacDetails(Structure):
    _fields_ = [
        ("leaves", c_size_t), ("rows", POINTER(c_uint64)), ("linkage", POINTER(c_double)),
        ("height", c_double)]


class HdbscanOptions(Structure):
    _fields_ = [
        ("size", c_size_t), ("min_cluster_size", c_uint32), ("min_points", c_uint32),
        ("selection_eps", c_double), ("selection", c_int), ("max_cluster_size", c_uint32),
        ("allow_single_cluster", c_uint32), ("haversine", c_uint32)]


class CondensedNode(Structure):
    _fields_ = [
        ("parent", c_int32), ("label", c_int32), ("size", c_uint64), ("birth", c_double),
        ("death", c_double), ("stability", c_double)]


class HdbscanDetails(Structure):
    _fields_ = [
        ("noise", c_uint64), ("strengths", POINTER(c_double)),
        ("outlier_scores", POINTER(c_double)), ("node_count", c_size_t),
        ("nodes", POINTER(CondensedNode)), ("row_nodes", POINTER(c_int32)),
        ("row_lambdas", POINTER(c_double))]


class KcentersOptions(Structure):
    _fields_ = [
        ("size", c_size_t), ("k", c_uint32), ("radius", c_double), ("first", c_uint64),
        ("seed", c_uint64)]


class KcentersDetails(Structure):
    _fields_ = [
        ("rows", POINTER(c_uint64)), ("radius", c_double)]


class KmeansOptions(Structure):
    _fields_ = [
        ("size", c_size_t), ("k", c_uint32), ("init", c_int), ("start", POINTER(Matrix)),
        ("restarts", c_uint32), ("max_iter", c_uint32), ("tol", c_double), ("seed", c_uint64),
        ("empty", c_int), ("choose", c_int), ("update", c_int), ("checkpoint", POINTER(Checkpoint)),
        ("refine", c_uint32), ("reserved", c_uint32)]


class KmedoidsOptions(Structure):
    _fields_ = [
        ("size", c_size_t), ("k", c_uint32), ("init", c_int), ("start", POINTER(Matrix)),
        ("restarts", c_uint32), ("max_iter", c_uint32), ("seed", c_uint64),
        ("clara_rows", c_uint64), ("clara_samples", c_uint32), ("precomputed", c_uint32)]


class KmedoidsDetails(Structure):
    _fields_ = [
        ("rows", POINTER(c_uint64)), ("loss", c_double), ("bic", c_double),
        ("medoid_silhouette", c_double), ("swaps", c_uint64), ("clara_rows", c_uint64)]


class PredictOptions(Structure):
    _fields_ = [
        ("size", c_size_t), ("missing", c_int), ("first_row", c_uint64)]


class NeighborsOptions(Structure):
    _fields_ = [
        ("size", c_size_t), ("k", c_uint32), ("missing", c_int)]


class Seconds(Structure):
    _fields_ = [
        ("upload", c_double), ("init", c_double), ("fit", c_double), ("assign", c_double),
        ("readback", c_double), ("update", c_double)]


class Result(Structure):
    _fields_ = [
        ("n", c_size_t), ("d", c_size_t), ("k", c_size_t), ("dropped", c_size_t),
        ("labels", POINTER(c_int32)), ("centers", POINTER(c_double)), ("sizes", POINTER(c_uint64)),
        ("inertia", c_double), ("iterations", c_uint32), ("assignments", c_uint32),
        ("converged", c_bool), ("engine", c_char_p), ("renderer", c_char_p),
        ("seconds", POINTER(Seconds)), ("model", POINTER(Model)), ("algorithm", c_int),
        ("details", c_void_p), ("streamed_bytes", c_uint64)]


class ScoreOptions(Structure):
    _fields_ = [
        ("size", c_size_t), ("sample", c_uint64), ("seed", c_uint64)]


class Scores(Structure):
    _fields_ = [
        ("size", c_size_t), ("n", c_size_t), ("k", c_size_t), ("pairwise_rows", c_size_t),
        ("inertia", c_double), ("davies_bouldin", c_double), ("calinski_harabasz", c_double),
        ("dunn", c_double), ("silhouette", c_double), ("engine", c_char_p)]


class Agreement(Structure):
    _fields_ = [
        ("size", c_size_t), ("n", c_size_t), ("adjusted_rand", c_double),
        ("normalized_mutual_information", c_double), ("purity", c_double)]


class SomOptions(Structure):
    _fields_ = [
        ("size", c_size_t), ("columns", c_uint32), ("rows", c_uint32), ("topology", c_int),
        ("init", c_int), ("start", POINTER(Matrix)), ("restarts", c_uint32), ("epochs", c_uint32),
        ("first_width", c_double), ("last_width", c_double), ("seed", c_uint64)]


class SomDetails(Structure):
    _fields_ = [
        ("columns", c_uint32), ("rows", c_uint32), ("topology", c_int),
        ("quantization_error", c_double), ("topographic_error", c_double),
        ("u_matrix", POINTER(c_double))]


class SparseMatrix(Structure):
    _fields_ = [
        ("n", c_size_t), ("d", c_size_t), ("starts", POINTER(c_size_t)),
        ("columns", POINTER(c_uint32)), ("values", c_void_p), ("type", c_int)]


class StreamOptions(Structure):
    _fields_ = [
        ("size", c_size_t), ("method", c_int), ("k", c_uint32), ("block", c_uint64),
        ("window", c_uint64), ("horizon", c_uint64), ("threshold", c_double), ("beta", c_uint32),
        ("restarts", c_uint32), ("seed", c_uint64)]


class StreamQuery(Structure):
    _fields_ = [
        ("size", c_size_t), ("horizon", c_uint64), ("k", c_uint32), ("summaries", c_uint32),
        ("quick", c_uint64)]


class StreamDetails(Structure):
    _fields_ = [
        ("radii", POINTER(c_double))]


class StreamInfo(Structure):
    _fields_ = [
        ("d", c_size_t), ("rows", c_uint64), ("dropped", c_uint64), ("skipped", c_uint64),
        ("options", POINTER(StreamOptions)), ("names", POINTER(c_char_p)),
        ("numbers", POINTER(c_uint32)), ("scale", c_int), ("missing", c_int), ("note", c_char_p)]


# The result's type, and then the arguments'.
FUNCTIONS: dict[str, list[Any]] = {
    "glc_version": [c_char_p],
    "glc_cast_options_init": [None, c_void_p, c_size_t],
    "glc_cast": [c_int, c_void_p, c_void_p, c_void_p],
    "glc_context_options_init": [None, c_void_p, c_size_t],
    "glc_context_create": [c_int, c_void_p, c_void_p],
    "glc_context_destroy": [None, c_void_p],
    "glc_error_message": [c_char_p, c_void_p],
    "glc_cpu_description": [c_char_p, c_void_p],
    "glc_devices": [c_int, c_void_p, c_void_p, c_void_p],
    "glc_data_options_init": [None, c_void_p, c_size_t],
    "glc_data_from_matrix": [c_int, c_void_p, c_void_p, c_void_p, c_void_p, c_void_p],
    "glc_data_create": [c_int, c_void_p, c_size_t, c_void_p, c_void_p],
    "glc_data_append": [c_int, c_void_p, c_void_p, c_void_p],
    "glc_data_skip": [c_int, c_void_p, c_size_t],
    "glc_data_finish": [c_int, c_void_p],
    "glc_data_read": [c_int, c_void_p, c_size_t, c_size_t, c_void_p],
    "glc_data_summarize": [c_int, c_void_p, c_size_t, c_void_p],
    "glc_data_expect": [None, c_void_p, c_uint32, c_uint64],
    "glc_data_destroy": [None, c_void_p],
    "glc_dbscan_options_init": [None, c_void_p, c_size_t],
    "glc_dbscan": [c_int, c_void_p, c_void_p, c_void_p],
    "glc_dbscan_k_distances": [c_int, c_void_p, c_void_p, c_void_p, c_void_p],
    "glc_fcm_options_init": [None, c_void_p, c_size_t],
    "glc_fcm": [c_int, c_void_p, c_void_p, c_void_p],
    "glc_flock_options_init": [None, c_void_p, c_size_t],
    "glc_flock": [c_int, c_void_p, c_void_p, c_void_p],
    "glc_generate_options_init": [None, c_void_p, c_size_t],
    "glc_generate": [c_int, c_void_p, c_void_p, c_uint64, c_size_t, c_void_p, c_void_p],
    "glc_gmm_options_init": [None, c_void_p, c_size_t],
    "glc_gmm": [c_int, c_void_p, c_void_p, c_void_p],
    "glc_group_agree": [c_int, c_void_p, c_int, c_char_p],
    "glc_hac_options_init": [None, c_void_p, c_size_t],
    "glc_hac": [c_int, c_void_p, c_void_p, c_void_p],
    "glc_hac_cut": [c_int, c_void_p, c_void_p, c_void_p, c_void_p],
    "glc_hdbscan_options_init": [None, c_void_p, c_size_t],
    "glc_hdbscan": [c_int, c_void_p, c_void_p, c_void_p],
    "glc_kcenters_options_init": [None, c_void_p, c_size_t],
    "glc_kcenters": [c_int, c_void_p, c_void_p, c_void_p],
    "glc_kmeans_options_init": [None, c_void_p, c_size_t],
    "glc_kmeans": [c_int, c_void_p, c_void_p, c_void_p],
    "glc_kmeans_many": [c_int, c_void_p, c_void_p, c_size_t, c_void_p, c_void_p, c_void_p,
                        c_void_p],
    "glc_kmedoids_options_init": [None, c_void_p, c_size_t],
    "glc_kmedoids": [c_int, c_void_p, c_void_p, c_void_p],
    "glc_predict_options_init": [None, c_void_p, c_size_t],
    "glc_predict": [c_int, c_void_p, c_void_p, c_void_p, c_void_p, c_void_p, c_void_p],
    "glc_predict_memberships": [c_int, c_void_p, c_void_p, c_void_p, c_void_p, c_void_p, c_void_p],
    "glc_predict_nearest": [c_int, c_void_p, c_void_p, c_void_p, c_void_p, c_uint32, c_void_p,
                            c_void_p, c_void_p],
    "glc_predict_log_likelihoods": [c_int, c_void_p, c_void_p, c_void_p, c_void_p, c_void_p],
    "glc_model_save": [c_size_t, c_void_p, c_void_p, c_size_t],
    "glc_model_load": [c_int, c_void_p, c_void_p, c_size_t, c_void_p],
    "glc_model_destroy": [None, c_void_p],
    "glc_neighbors_options_init": [None, c_void_p, c_size_t],
    "glc_neighbors": [c_int, c_void_p, c_void_p, c_void_p, c_void_p, c_void_p, c_void_p],
    "glc_result_hash": [c_uint64, c_void_p],
    "glc_result_destroy": [None, c_void_p],
    "glc_score_options_init": [None, c_void_p, c_size_t],
    "glc_score": [c_int, c_void_p, c_void_p, c_size_t, c_void_p, c_void_p],
    "glc_score_agreement": [c_int, c_void_p, c_void_p, c_void_p, c_size_t, c_void_p],
    "glc_som_options_init": [None, c_void_p, c_size_t],
    "glc_som": [c_int, c_void_p, c_void_p, c_void_p],
    "glc_data_from_sparse": [c_int, c_void_p, c_void_p, c_void_p, c_void_p, c_void_p],
    "glc_predict_sparse": [c_int, c_void_p, c_void_p, c_void_p, c_void_p, c_void_p, c_void_p],
    "glc_stream_options_init": [None, c_void_p, c_size_t],
    "glc_stream_create": [c_int, c_void_p, c_size_t, c_void_p, c_void_p, c_void_p],
    "glc_stream_destroy": [None, c_void_p],
    "glc_stream_survey": [c_int, c_void_p, c_void_p, c_void_p],
    "glc_stream_end_survey": [c_int, c_void_p],
    "glc_stream_feed": [c_int, c_void_p, c_void_p, c_void_p],
    "glc_stream_skip": [None, c_void_p, c_uint64],
    "glc_stream_query_init": [None, c_void_p, c_size_t],
    "glc_stream_clusters": [c_int, c_void_p, c_void_p, c_void_p],
    "glc_stream_renumber": [c_int, c_void_p, c_void_p, c_void_p],
    "glc_stream_describe": [POINTER(StreamInfo), c_void_p],
    "glc_stream_save": [c_size_t, c_void_p, c_void_p, c_size_t],
    "glc_stream_load": [c_int, c_void_p, c_void_p, c_size_t, c_void_p],
}

OPTIONS: dict[str, type[Structure]] = {
    "cast": CastOptions, "context": ContextOptions, "data": DataOptions, "dbscan": DbscanOptions,
    "fcm": FcmOptions, "flock": FlockOptions, "generate": GenerateOptions, "gmm": GmmOptions,
    "hac": HacOptions, "hdbscan": HdbscanOptions, "kcenters": KcentersOptions,
    "kmeans": KmeansOptions, "kmedoids": KmedoidsOptions, "predict": PredictOptions,
    "neighbors": NeighborsOptions, "score": ScoreOptions, "som": SomOptions,
    "stream": StreamOptions}


def load(path: str) -> CDLL:
    """The library, with its functions declared. Each releases the GIL while it runs."""
    library = CDLL(path)
    for name, (result, *arguments) in FUNCTIONS.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library


def options(library: CDLL, name: str, /, **values: object) -> Any:
    """A glc_NAME_options, with the defaults but for `values`."""
    made = OPTIONS[name]()
    getattr(library, f"glc_{name}_options_init")(byref(made), sizeof(made))
    for field, value in values.items():
        getattr(made, field)  # ctypes would take a misspelled field in silence,
        setattr(made, field, value)
        stored = getattr(made, field)  # and wrap an integer around
        if isinstance(stored, int) and isinstance(value, Integral) and stored != value:
            raise ValueError(f"{field} is out of range: {value}")
    return made
