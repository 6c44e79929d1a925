"""The machines that run the engine, and what they can run."""
