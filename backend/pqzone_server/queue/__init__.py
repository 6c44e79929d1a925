"""Tasks, and the workers that can take them. PostgreSQL holds the state; Redis carries ids."""
