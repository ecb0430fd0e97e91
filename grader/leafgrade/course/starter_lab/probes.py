"""Probes, judges and measures go here. A lab of plain functions may need none.

Students can read this file.
"""
