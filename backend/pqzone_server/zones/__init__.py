"""Zones: uploaded, generated or fetched, then read by a worker."""
