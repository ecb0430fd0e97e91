"""From downloads as the platforms hand them out to a list of entries."""
