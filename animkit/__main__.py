from animkit.cli import main

main()
