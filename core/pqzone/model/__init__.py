"""Every document that pqzone stores or serves. Import each from its subject's module."""
