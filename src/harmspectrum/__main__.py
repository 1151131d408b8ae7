from harmspectrum.cli import main

main(prog_name="harmspectrum")
