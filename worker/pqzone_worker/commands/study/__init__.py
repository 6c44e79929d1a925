"""The commands that run a study or report on one."""
