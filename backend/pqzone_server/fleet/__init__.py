"""Many zones in one table: each one's latest verdicts and advice, and the totals."""
