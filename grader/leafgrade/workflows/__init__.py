"""One module for each command: the steps, in order, with the details left to lower layers."""
