"""The bakery's posterior by numerical integration."""
