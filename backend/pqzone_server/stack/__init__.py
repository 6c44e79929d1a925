"""The processes behind `pqzone up`: a private PostgreSQL and Redis, the API and a worker."""
