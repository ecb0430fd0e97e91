"""Tables as people and platforms save them, and the class lists in them."""
