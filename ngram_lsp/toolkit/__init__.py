"""Judging and exploring models: what the analysis commands and the Python API share."""
