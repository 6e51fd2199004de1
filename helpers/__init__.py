"""The code behind Bread and Water. Start with `globe` and `bakery`."""

CHART_TYPE = "application/vnd.breadwater.chart+json"  # the output from which the site draws sliders
