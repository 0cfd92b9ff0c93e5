"""Reading English: the lexicon, the analyser and meaning representations."""
