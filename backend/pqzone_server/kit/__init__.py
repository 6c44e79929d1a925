"""The plumbing that every feature uses: settings, the database, files, paging and errors."""
