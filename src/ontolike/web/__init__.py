"""The workbench: take requests, call the library, show the result; and the store of surveys and reviews."""
