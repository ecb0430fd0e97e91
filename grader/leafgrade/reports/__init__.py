"""The sentences and pages that people read, made from records. Nothing here prints."""
