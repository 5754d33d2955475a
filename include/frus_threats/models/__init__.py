"""Models of threat: training, evaluation, the gate and scoring."""
