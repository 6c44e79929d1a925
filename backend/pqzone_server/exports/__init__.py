"""Signed copies of a zone, made on request."""
