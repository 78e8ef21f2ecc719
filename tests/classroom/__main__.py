from tests.classroom import main

main()
