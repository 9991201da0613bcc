from figtool.cli.main import main

main()
