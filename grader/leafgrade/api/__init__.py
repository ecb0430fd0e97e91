"""One function for each thing that a user does. Each returns records, and none prints."""
