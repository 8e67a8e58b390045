from readreel.cli import main

main()
