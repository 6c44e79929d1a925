"""The commands that describe this machine and its libraries."""
