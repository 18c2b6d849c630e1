"""The parts of fit.py, one table each."""
