"""Systems that need no pretrained encoder."""
