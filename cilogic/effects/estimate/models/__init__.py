"""The models behind an adjusted estimate: their terms, their links, and the chances of each level of the cause."""
