"""Downloads and a roster in; each student's submissions out."""
