"""Ask people how alike concepts are, study their answers, and fit a measure to them."""
