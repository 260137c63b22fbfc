"""The Hugging Face interfaces. Only `metric`, `publishing` and `training.records` import Hugging Face's libraries."""

from arabicwer.resources import bundled


def metric_path() -> str:
    """The metric's script, which `evaluate.load` takes even where the start-up hook is off."""
    return str(bundled("metric/metric.py"))
