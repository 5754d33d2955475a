"""Each chart, described once in Vega-Lite, for the page, the report and `frus-threats figure`."""
