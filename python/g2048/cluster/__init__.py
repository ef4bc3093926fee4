"""Sweeps and evaluations on a Dask cluster. Run `python -m g2048.cluster --help`."""
