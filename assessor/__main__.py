from assessor.cli.main import main

main()
