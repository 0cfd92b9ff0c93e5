"""The command line: take arguments, call the library, show the result."""
