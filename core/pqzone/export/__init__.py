"""A report for other readers: a colleague, a spreadsheet, a ticket."""
