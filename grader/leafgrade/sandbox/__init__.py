"""Runs untrusted files and brings back plain observations. It never sees an expected value."""
