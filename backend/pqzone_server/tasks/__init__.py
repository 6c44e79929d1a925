"""Work for the workers. PostgreSQL holds its state; Redis only carries task ids."""
