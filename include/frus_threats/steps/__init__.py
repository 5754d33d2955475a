"""A step is declared once. Its key, its Airflow task, its edges and its assets follow from the declaration."""

from frus_threats.steps.declare import Outcome, Output, Step, Wait, Work, step
from frus_threats.steps.run import due_partitions, run_step

__all__ = ["Outcome", "Output", "Step", "Wait", "Work", "due_partitions", "run_step", "step"]
