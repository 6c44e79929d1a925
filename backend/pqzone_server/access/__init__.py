"""Tokens, browser sessions, and the gate that every request passes."""
