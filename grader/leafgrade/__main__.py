from leafgrade.cli import main

main()
