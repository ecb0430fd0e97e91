"""The browser's face of the kit: an app for staff, on this machine only."""
