"""Speed, memory and accuracy, measured beside the peers. Run with `make bench`."""
