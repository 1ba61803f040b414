"""trc in GDB: commands, breakpoints, parameters and the host. The library does the rest."""
