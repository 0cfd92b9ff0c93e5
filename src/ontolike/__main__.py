from ontolike.cli import main

main()
