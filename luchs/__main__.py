from luchs.cli import main

main()
