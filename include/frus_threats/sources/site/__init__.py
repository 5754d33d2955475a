"""history.state.gov, crawled a page at a time."""
