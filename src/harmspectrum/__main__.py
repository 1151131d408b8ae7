from harmspectrum.cli.main import main

main(prog_name="harmspectrum")
