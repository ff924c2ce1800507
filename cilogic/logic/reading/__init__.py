"""From the text of definitions to checked trees."""
