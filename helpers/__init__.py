"""The code behind Bread and Water. Start with `globe` and `bakery`."""
