//===- Commands.c - The commands inside libgpuidx_compile -----------------===//
//
// A command registers its flags with LLVM in static constructors, and two
// commands have flags of one name. So the build takes each one's constructors
// off the dynamic linker's list, and they run only when that command does.
//
//===----------------------------------------------------------------------===//

typedef void (*Constructor)(void);

// The linker defines the two ends of a section. A command may have none.
#define EDGE(Symbol) __asm__(Symbol) __attribute__((weak))

#define COMMAND(Name)                                                          \
  extern const Constructor First##Name[] EDGE("__start_" #Name "_init");       \
  extern const Constructor End##Name[] EDGE("__stop_" #Name "_init");          \
  int Name##_main(int Argc, char **Argv);                                      \
                                                                               \
  int gpuidx_command_##Name(int Argc, char **Argv) {                           \
    for (const Constructor *Each = First##Name; Each < End##Name; ++Each)      \
      (*Each)();                                                               \
    return Name##_main(Argc, Argv);                                            \
  }

COMMAND(nvcc)
COMMAND(opt)
COMMAND(plan)
COMMAND(run)
