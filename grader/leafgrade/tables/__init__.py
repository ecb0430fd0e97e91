"""Tables as people and platforms save them."""
