"""The list of a zone's names by how their responses fit, such as all that need TCP."""
