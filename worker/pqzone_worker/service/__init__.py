"""`pqzone worker`: takes task ids from Celery, and does their work through the API."""
