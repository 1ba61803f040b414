# The trc commands for a GDB that has no Python (version 9 or later). `trc gdb` loads this itself.
#
# GDB dumps the recorder into a hidden file in the working folder, and the trc program reads that.
# If the program is not on PATH, say where it is:  set $trc_program = "/path/to/trc"

init-if-undefined $trc_program = "trc"

# Each answer of the program says how large the recorder is, as far as the bytes so far tell.
# $trc_wanted ends as its size, or as 0 after a complaint.
define maintenance trc-fetch
  set $trc_fetched = 32
  dump binary memory .trc-fetched.bin $trc_start $trc_start+$trc_fetched
  while 1
    set $trc_wanted = 0
    eval "shell %s fetched > .trc-fetched.gdb", $trc_program
    source .trc-fetched.gdb
    if $trc_wanted <= $trc_fetched
      loop_break
    end
    append binary memory .trc-fetched.bin $trc_start+$trc_fetched $trc_start+$trc_wanted
    set $trc_fetched = $trc_wanted
  end
end

document maintenance trc-fetch
Dump the recorder at $trc_start, as a step of the trc commands.
end

define trc
  dont-repeat
  if $argc == 0 || $argc > 10
    help trc
  else
    if $_thread == 0
      echo trc: no target: connect with "target extended-remote :3333"\n
    else
      set $trc_start = *(unsigned char **) &RecorderDataPtr
      if $trc_start == 0
        echo trc: the recorder is not yet initialised: RecorderDataPtr is null\n
      else
        maintenance trc-fetch
        # A script cannot pass all its arguments on, so this names ten and cuts off the surplus.
        set $trc_words = "\044arg0 \044arg1 \044arg2 \044arg3 \044arg4 \044arg5 \044arg6 \044arg7 \044arg8 \044arg9 "
        set $trc_words[$trc_wanted ? 6 * $argc : 0] = 0
        eval "shell %s fetched %#llx %s", $trc_program, (unsigned long long) $trc_start, $trc_words
      end
    end
  end
end

document trc
Read the trace recorder in the halted target.
Usage: trc snapshot [FILE]
       trc events|info|stats|why|timeline|export|check [OPTION]...

At most ten words, which are quoted as for the shell. The recorder is found by RecorderDataPtr.
"trace events", "trc autodump", "trc break", "trc catch fault", "trc swo" and "trc rtt" need a GDB
with Python; OpenOCD's hook has "monitor trc autodump", "monitor trc swo" and "monitor trc rtt".

For the kernel's tasks, and for firmware with no recorder, ask the hook or a core file:
  monitor trc why -elf firmware.elf
  gcore hang.core
  shell trc tasks hang.core --elf firmware.elf
end

define info recorder
  dont-repeat
  trc info
end

document info recorder
Describe the trace recorder: its format, clock and fill, and the kernel's objects.
end
