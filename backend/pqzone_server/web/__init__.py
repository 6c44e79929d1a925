"""What the service answers besides its features: the page, health, metrics and OpenAPI."""
