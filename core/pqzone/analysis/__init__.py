"""From a study's facts to its report. Every function here is pure."""
