"""Results as text. Each view is a function of a result's JSON document, so the two cannot disagree."""
