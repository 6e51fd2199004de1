from breadwater.cli import main

main(prog_name="breadwater")
