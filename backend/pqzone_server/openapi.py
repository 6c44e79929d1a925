"""`python -m pqzone_server.openapi` prints the OpenAPI document. It needs no database."""

import json

from pqzone_server.app import create_app

if __name__ == "__main__":
    print(json.dumps(create_app(None).openapi(), indent=1, ensure_ascii=False))
