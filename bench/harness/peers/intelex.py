"""scikit-learn-intelex's KMeans, which runs on oneDAL."""

from importlib.metadata import version

from sklearnex.cluster import KMeans

from .scikit import ScikitLearn


class Intelex(ScikitLearn):
    def __init__(self, threads: int) -> None:
        super().__init__(threads)

        def on_threads(k: int, **settings: object) -> object:
            model = KMeans(k, **settings)
            model.n_jobs = threads
            return model

        self.estimator = on_threads

    def describe(self) -> str:
        return f"scikit-learn-intelex {version('scikit-learn-intelex')}"
