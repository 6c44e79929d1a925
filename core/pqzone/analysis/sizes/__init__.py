"""The sizes of a signed zone and of its responses, worked out from shapes without signing."""
