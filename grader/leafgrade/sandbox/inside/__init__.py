"""What runs in a sandbox's own process. Like `runtime`, it needs only Python 3.7 and numpy."""
